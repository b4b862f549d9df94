//! The engines that may be used, and a first guess among their methods.

use super::hashlife::HashLife;
use super::opencl::{DeviceTiles, Form, OpenCl, device_rate};
use super::simd::{Dense, InstructionSet, installed_memory};
use super::{Engine, Kind, Method, Result, instruction_set, native};
use crate::cl::{self, Compute, Device};
use crate::life::{Rect, Rule, Stats};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Preference {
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

impl Preference {
    pub fn pinned(self) -> Option<Kind> {
        match self {
            Self::Auto => None,
            Self::Opencl => Some(Kind::OpenCl),
            Self::Cpu => Some(Kind::Native),
            Self::Hashlife => Some(Kind::HashLife),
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
            devices.sort_by_cached_key(|&device| {
                std::cmp::Reverse(device.is_gpu.then(|| device_rate(device) as u64))
            });
        }
        Ok(devices)
    }
}

/// Where engines and filters may run.
#[derive(Clone, Default)]
pub struct Backend {
    pub compute: Option<Compute>,
    /// The user named the engine, so no other may stand in for it.
    pub pinned: Option<Kind>,
    /// For HashLife, where the user gave it.
    pub megabytes: Option<u32>,
    /// There is no `compute` yet, but a run that turns out to be long may look for a GPU.
    pub may_wake_device: bool,
}

impl Backend {
    /// The processor finishes a pass over so many cells before a device has started one.
    const SMALL_GRID: f64 = 512.0 * 512.0;
    const SMALL_DEVICE_GRID: f64 = 8192.0 * 8192.0;
    /// About a cell in each tile.
    const LEAST_DENSITY: f64 = 1.0 / 4096.0;

    /// For work without a window.
    pub fn open(preference: Preference, device: Option<&str>) -> cl::Result<Self> {
        let without_device = Self { pinned: preference.pinned(), ..Self::default() };
        match preference.devices(device).and_then(|devices| Compute::new(devices[0])) {
            Ok(compute) => Ok(Self { compute: Some(compute), ..without_device }),
            Err(error) if preference == Preference::Opencl => {
                Err(cl::Error::Other(format!("the OpenCL engine is not available: {error}")))
            }
            Err(_) => Ok(without_device),
        }
    }

    pub fn without_device(&self) -> Self {
        Self {
            pinned: self.pinned.filter(|&kind| kind != Kind::OpenCl),
            megabytes: self.megabytes,
            ..Self::default()
        }
    }

    /// HashLife's memory: unless the user said otherwise, a quarter of the machine's, up to 2 GB.
    pub fn budget_in_megabytes(&self) -> u32 {
        static USUAL: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
            installed_memory().map_or(u32::MAX, |bytes| (bytes as u64 >> 22) as u32).min(2048)
        });
        self.megabytes.unwrap_or(*USUAL)
    }

    pub fn runs(&self, method: Method, rule: &Rule) -> bool {
        match method {
            Method::Tiles => true,
            Method::Grid => Dense::runs(rule),
            Method::DeviceTiles => self.compute.is_some() && DeviceTiles::runs(rule),
            Method::DeviceGrid => self.compute.is_some(),
            Method::HashLife => HashLife::runs(rule),
            Method::StreamLife => HashLife::streams(rule),
        }
    }

    /// Those that may step this rule's cells.
    pub fn methods(&self, rule: &Rule) -> Vec<Method> {
        let is_allowed = |method: &Method| self.pinned.is_none_or(|kind| kind == method.kind());
        Method::ALL.into_iter().filter(is_allowed).filter(|&method| self.runs(method, rule)).collect()
    }

    /// A guess at the best method, to start with. `is_regular` says that HashLife is likely to do well.
    pub fn first_method(&self, rule: &Rule, stats: Stats, is_regular: bool) -> Method {
        let area = rule.topology.grid().or(stats.bounds).map_or(0.0, Rect::area);
        let population = stats.population.0 as f64;
        let is_dense = population >= Self::LEAST_DENSITY * area;
        let suits = |method: &Method| match method {
            Method::HashLife => is_regular,
            Method::DeviceGrid if self.pinned.is_some() => is_dense || area <= Self::SMALL_DEVICE_GRID,
            Method::DeviceGrid => is_dense && area >= Self::SMALL_GRID,
            Method::Grid => is_dense || area <= Self::SMALL_GRID,
            _ => self.pinned.is_some(),
        };
        let methods = self.methods(rule);
        let by_preference = [Method::HashLife, Method::DeviceGrid, Method::DeviceTiles, Method::Grid];
        by_preference.into_iter().filter(|method| methods.contains(method)).find(suits).unwrap_or(match self
            .pinned
        {
            Some(Kind::HashLife) => Method::HashLife,
            Some(Kind::OpenCl) => Method::DeviceGrid,
            Some(Kind::Native) | None => Method::Tiles,
        })
    }

    /// For cells that this method has no room for.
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
        let processor = || format!("{} on {} threads", instruction_set(), rayon::current_num_threads());
        self.compute.as_ref().map_or_else(processor, |compute| compute.device.name.clone())
    }

    /// For a method that `runs` the rule. HashLife and OpenCL's grid say why if they do not.
    pub fn engine(&self, method: Method, rule: Rule) -> Result<Box<dyn Engine>> {
        let (budget, instructions) = (u64::from(self.budget_in_megabytes()) << 20, InstructionSet::best());
        let compute =
            || self.compute.as_ref().ok_or_else(|| cl::Error::Other("no OpenCL device is in use".to_owned()));
        Ok(match method {
            Method::Tiles => native(rule)?,
            Method::Grid => Box::new(Dense::new(rule, instructions)?),
            Method::DeviceTiles => {
                Box::new(DeviceTiles::new(compute()?, rule, Form::best(compute()?.device))?)
            }
            Method::DeviceGrid => Box::new(OpenCl::new(compute()?, rule, Form::best(compute()?.device))?),
            Method::HashLife => Box::new(HashLife::new(rule, budget, instructions)?),
            Method::StreamLife => Box::new(HashLife::new(rule, budget, instructions)?.with_layers()),
        })
    }
}
