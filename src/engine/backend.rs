//! The engines that may be used.

use super::hashlife::HashLife;
use super::opencl::{DeviceTiles, KernelDialect, OpenCl, device_rate};
use super::simd::{Dense, InstructionSet};
use super::{Engine, EngineKind, Method, Result, instruction_set, native};
use crate::cl::{self, Compute, Device};
use crate::life::Rule;
use crate::memory::installed_memory;

// The value of `--engine`. The doc comments on its variants are the flag's help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum EnginePreference {
    /// Whichever is fastest for the pattern, changing as it does
    #[default]
    Auto,
    /// Any OpenCL device
    Opencl,
    /// The processor's SIMD units
    Cpu,
    /// HashLife, for huge or regular patterns on the unbounded plane
    Hashlife,
}

impl EnginePreference {
    /// The one engine that may be used, unless the choice is automatic.
    pub fn pinned(self) -> Option<EngineKind> {
        match self {
            Self::Auto => None,
            Self::Opencl => Some(EngineKind::OpenCl),
            Self::Cpu => Some(EngineKind::Native),
            Self::Hashlife => Some(EngineKind::HashLife),
        }
    }

    /// The devices to try, best first. The error says why there is none.
    pub fn devices(self, wanted: Option<&str>) -> cl::Result<Vec<&'static Device>> {
        if self == Self::Cpu {
            return Err(cl::Error::Other("--engine cpu was given".to_owned()));
        }
        let mut devices = cl::choose_devices(wanted)?;
        if self != Self::Opencl {
            devices.retain(|device| device.is_gpu);
        }
        if devices.is_empty() {
            return Err(cl::Error::Other(
                "OpenCL offers no GPU, and the native engine is faster than OpenCL on a CPU".to_owned(),
            ));
        }
        if devices.iter().filter(|device| device.is_gpu).count() > 1 {
            // Fastest first. Devices that are not GPUs are not measured, and come last.
            devices.sort_by_cached_key(|&device| {
                let rate = device.is_gpu.then(|| device_rate(device) as u64);
                std::cmp::Reverse(rate)
            });
        }
        Ok(devices)
    }
}

/// The hardware and the limits under which engines and filters may run.
///
/// It says which methods can run a rule, and makes their engines. It holds no cells, and its
/// clones share one device. The default has no device and pins nothing.
#[derive(Clone, Default)]
pub struct Backend {
    /// The OpenCL device, if one is in use.
    pub compute: Option<Compute>,
    /// The engine that the user named, for which no other may stand in.
    pub pinned: Option<EngineKind>,
    /// HashLife's budget of memory, if the user gave one.
    pub megabytes: Option<u32>,
    /// Whether a run that turns out to be long may look for a GPU, although there is no `compute` yet.
    pub may_wake_device: bool,
}

impl Backend {
    /// The same backend for the processor alone. A pin on OpenCL is dropped.
    pub fn without_device(&self) -> Self {
        Self {
            pinned: self.pinned.filter(|&kind| kind != EngineKind::OpenCl),
            megabytes: self.megabytes,
            ..Self::default()
        }
    }

    /// HashLife's memory: unless the user said otherwise, a quarter of the machine's, up to 2 GB.
    pub fn budget_in_megabytes(&self) -> u32 {
        static DEFAULT_MEGABYTES: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
            let Some(bytes) = installed_memory() else { return 2048 };
            let megabytes = bytes as u64 >> 20;
            ((megabytes / 4) as u32).min(2048)
        });
        self.megabytes.unwrap_or(*DEFAULT_MEGABYTES)
    }

    /// Whether `method` can step this rule on the hardware at hand, pinned or not.
    pub fn runs(&self, method: Method, rule: &Rule) -> bool {
        match method {
            Method::Tiles => true,
            Method::Grid => Dense::runs(rule),
            Method::DeviceTiles => self.compute.is_some() && DeviceTiles::runs(rule),
            Method::DeviceGrid => self.compute.is_some(),
            Method::HashLife => HashLife::runs(rule),
            Method::StreamLife => HashLife::runs_in_layers(rule),
        }
    }

    /// The methods that can step this rule and that the pin allows, in the order of `Method::ALL`.
    pub fn methods(&self, rule: &Rule) -> Vec<Method> {
        let is_allowed = |method: &Method| self.pinned.is_none_or(|kind| kind == method.kind());
        Method::ALL.into_iter().filter(is_allowed).filter(|&method| self.runs(method, rule)).collect()
    }

    /// Another method to try when `method` has no room for the cells.
    pub fn fallback(&self, method: Method, rule: &Rule) -> Option<Method> {
        let is_roomier =
            |other: &Method| *other != method && method != Method::Tiles && *other != Method::StreamLife;
        self.methods(rule).into_iter().find(is_roomier)
    }

    /// Generations a second that no hardware of this size exceeds, for cells that span so large an area.
    pub fn highest_rate(&self, method: Method, area: f64) -> f64 {
        let units = self.compute.as_ref().map_or(0, |compute| compute.device.compute_units);
        // A device also takes some microseconds to start each pass.
        match method {
            Method::Grid => 4e11 * rayon::current_num_threads() as f64 / area,
            Method::DeviceGrid => (6e11 * f64::from(units) / area).min(6e6),
            Method::DeviceTiles => 2e6,
            Method::Tiles | Method::HashLife | Method::StreamLife => f64::INFINITY,
        }
    }

    /// The device's name, or the processor's instructions and threads.
    pub fn hardware(&self) -> String {
        match &self.compute {
            Some(compute) => compute.device.name.clone(),
            None => format!("{} on {} threads", instruction_set(), rayon::current_num_threads()),
        }
    }

    /// Makes an empty engine. The method should be one that `runs` the rule, though HashLife and OpenCL's grid
    /// return an error that says why if it is not.
    pub fn engine(&self, method: Method, rule: Rule) -> Result<Box<dyn Engine>> {
        let budget_bytes = u64::from(self.budget_in_megabytes()) << 20;
        let instructions = InstructionSet::best();
        let compute =
            || self.compute.as_ref().ok_or_else(|| cl::Error::Other("no OpenCL device is in use".to_owned()));
        Ok(match method {
            Method::Tiles => native(rule)?,
            Method::Grid => Box::new(Dense::new(rule, instructions)?),
            Method::DeviceTiles => {
                Box::new(DeviceTiles::new(compute()?, rule, KernelDialect::best(compute()?.device))?)
            }
            Method::DeviceGrid => {
                Box::new(OpenCl::new(compute()?, rule, KernelDialect::best(compute()?.device))?)
            }
            Method::HashLife => Box::new(HashLife::new(rule, budget_bytes, instructions)?),
            Method::StreamLife => Box::new(HashLife::new(rule, budget_bytes, instructions)?.with_layers()),
        })
    }
}
