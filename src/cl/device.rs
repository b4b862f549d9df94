//! The devices on this machine, and the choice among them.

use std::sync::LazyLock;

use ocl::core::{self, DeviceId, DeviceInfo, DeviceInfoResult, DeviceType, PlatformId, PlatformInfo};
use serde::Serialize;

use super::{Error, Result};

/// What a driver says of one device that has OpenCL 1.2 with images.
///
/// The list is made once and lives as long as the process. `Compute::new` opens a device for work.
#[derive(Clone, Debug, Serialize)]
pub struct Device {
    pub name: String,
    pub platform: String,
    pub driver: String,
    pub is_gpu: bool,
    pub compute_units: u32,
    pub memory_bytes: u64,
    /// Whether its memory is the host's, as that of an integrated GPU is.
    #[serde(skip)]
    pub shares_host_memory: bool,
    #[serde(skip)]
    pub limits: Limits,
    /// Whether kernels may use the three-input logic and warp shuffles of PTX.
    #[serde(skip)]
    pub has_ptx: bool,
    /// Whether it has `cl_intel_subgroups`, the one form of sub-groups that OpenCL C 1.2 can use.
    #[serde(skip)]
    pub has_sub_groups: bool,
    /// Whether PTX can also copy into local memory in the background.
    #[serde(skip)]
    pub has_async_copies: bool,
    #[serde(skip)]
    pub(super) ids: DeviceIds,
}

/// The largest things that a device can make.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The size of one buffer.
    pub buffer_bytes: u64,
    /// The memory that the work-items of one group share.
    pub local_bytes: u64,
    /// The width or height of an image, in pixels.
    pub image_side: usize,
}

/// The handles by which the driver knows a device.
#[derive(Clone, Copy, Debug)]
pub(super) struct DeviceIds {
    pub platform: PlatformId,
    pub device: DeviceId,
}

/// All usable devices: GPUs first, NVIDIA's leading, and then by size. Never empty: the error says why there is none.
pub fn devices() -> Result<&'static [Device]> {
    static FOUND: LazyLock<Result<Vec<Device>>> = LazyLock::new(find);
    FOUND.as_deref().map_err(Clone::clone)
}

/// The devices that `wanted` names by number or by part of the name; all of them without it.
pub fn choose_devices(wanted: Option<&str>) -> Result<Vec<&'static Device>> {
    let all = devices()?;
    let Some(wanted) = wanted else { return Ok(all.iter().collect()) };
    let by_number = wanted.parse().ok().and_then(|number: usize| all.get(number));
    // A single digit is a number, never the 1 in "H100".
    let is_named =
        |device: &&Device| wanted.len() > 1 && device.name.to_lowercase().contains(&wanted.to_lowercase());
    if let Some(device) = by_number.or_else(|| all.iter().find(is_named)) {
        return Ok(vec![device]);
    }
    let listed: Vec<String> =
        all.iter().enumerate().map(|(number, device)| format!("{number} ({})", device.name)).collect();
    Err(Error::Other(format!("no OpenCL device matches '{wanted}'; choose from {}", listed.join(", "))))
}

fn find() -> Result<Vec<Device>> {
    if std::env::var_os("LIFELENS_NO_OPENCL").is_some_and(|value| !value.is_empty()) {
        return Err(Error::Other("no OpenCL driver is loaded, as LIFELENS_NO_OPENCL is set".to_owned()));
    }
    #[cfg(any(target_os = "linux", windows))]
    if !super::loader::is_installed() {
        return Err(Error::Other(format!("no OpenCL library is installed ({})", super::loader::LIBRARY)));
    }
    let mut found = Vec::new();
    let mut refusal = Error::Other("no OpenCL driver offers a device".to_owned());
    for platform in core::get_platform_ids()? {
        // A platform with no devices answers with an error.
        for id in core::get_device_ids(platform, Some(DeviceType::ALL), None).unwrap_or_default() {
            match describe(platform, id) {
                Ok(device) => found.push(device),
                Err(error) => refusal = error,
            }
        }
    }
    found.sort_by_key(|device| std::cmp::Reverse((device.is_gpu, device.has_ptx, device.compute_units)));
    if found.is_empty() { Err(refusal) } else { Ok(found) }
}

fn describe(platform: PlatformId, id: DeviceId) -> Result<Device> {
    macro_rules! info {
        ($key:ident) => {
            match core::get_device_info(id, DeviceInfo::$key)? {
                DeviceInfoResult::$key(value) => value,
                _ => return Err(Error::Other(format!("a device did not report its {}", stringify!($key)))),
            }
        };
    }
    let name = info!(Name).trim().to_owned();
    if !info!(ImageSupport) || info!(Version) < [1, 2].into() {
        return Err(Error::Other(format!("{name} lacks OpenCL 1.2 with images")));
    }
    Ok(Device {
        name,
        platform: core::get_platform_info(platform, PlatformInfo::Name)?.to_string(),
        driver: info!(DriverVersion),
        is_gpu: info!(Type).contains(DeviceType::GPU) && !info!(Type).contains(DeviceType::CPU),
        compute_units: info!(MaxComputeUnits),
        memory_bytes: info!(GlobalMemSize),
        shares_host_memory: info!(HostUnifiedMemory),
        limits: Limits {
            buffer_bytes: info!(MaxMemAllocSize),
            local_bytes: info!(LocalMemSize),
            image_side: info!(Image2dMaxWidth).min(info!(Image2dMaxHeight)),
        },
        has_ptx: nvidia_generation(id) >= Some(5),
        has_sub_groups: info!(Extensions).split_whitespace().any(|name| name == "cl_intel_subgroups"),
        has_async_copies: nvidia_generation(id) >= Some(8),
        ids: DeviceIds { platform, device: id },
    })
}

/// The major compute capability, which only NVIDIA's driver reports.
fn nvidia_generation(id: DeviceId) -> Option<u32> {
    const COMPUTE_CAPABILITY_MAJOR_NV: u32 = 0x4000;
    let extensions = core::get_device_info(id, DeviceInfo::Extensions).ok()?.to_string();
    if !extensions.contains("cl_nv_compiler_options") {
        return None;
    }
    let bytes = core::get_device_info_raw(id, COMPUTE_CAPABILITY_MAJOR_NV).ok()?;
    Some(u32::from_ne_bytes(bytes.try_into().ok()?))
}
