//! The engines that may be used, and the choice between the native engine and OpenCL.

use super::hashlife::HashLife;
use super::opencl::{Form, OpenCl};
use super::simd::{InstructionSet, installed_memory};
use super::{Engine, Kind, Result, instruction_set, native};
use crate::cl::{self, Compute, Device};
use crate::life::{Rule, Stats};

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
}

impl Backend {
    /// Below this many cells the processor finishes a pass before the device has started one.
    const LEAST_AREA: f64 = 512.0 * 512.0;
    const LEAST_POPULATION: f64 = 100_000.0;
    /// On the unbounded plane a device computes every cell of a box. One compute unit loses to the
    /// native engine's tiles on a box emptier than this.
    const LEAST_DENSITY: f64 = 0.013;
    /// A device's work for a cell grows with a rule's range, and the processor's hardly does.
    const LONGEST_RANGE: u32 = 64;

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
        Self { compute: None, pinned: self.pinned.filter(|&kind| kind != Kind::OpenCl), ..*self }
    }

    /// HashLife's memory: unless the user said otherwise, a quarter of the machine's, up to 2 GB.
    pub fn budget_in_megabytes(&self) -> u32 {
        static USUAL: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
            installed_memory().map_or(u32::MAX, |bytes| (bytes as u64 >> 22) as u32).min(2048)
        });
        self.megabytes.unwrap_or(*USUAL)
    }

    /// Whether HashLife and the engine from `choose` may take the cells from each other.
    pub fn may_race(&self, rule: &Rule) -> bool {
        self.pinned.is_none() && HashLife::runs(rule)
    }

    /// The pinned engine, or the engine of tiles that suits these cells. A close call goes to the `current` one.
    pub fn choose(&self, rule: &Rule, stats: Stats, current: Kind) -> Kind {
        let (None, Some(compute)) = (self.pinned, &self.compute) else {
            return self.pinned.unwrap_or_default();
        };
        let population = stats.population.0 as f64 * if current == Kind::OpenCl { 2.0 } else { 1.0 };
        let least_density = Self::LEAST_DENSITY / f64::from(compute.device.compute_units);
        let pays = match (rule.topology.grid(), stats.bounds) {
            _ if rule.transition.range() > Self::LONGEST_RANGE => false,
            (Some(grid), _) => grid.area() >= Self::LEAST_AREA,
            (None, Some(bounds)) => population >= Self::LEAST_POPULATION.max(least_density * bounds.area()),
            (None, None) => false,
        };
        if pays { Kind::OpenCl } else { Kind::Native }
    }

    /// The device's name, or the processor's instructions and threads.
    pub fn hardware(&self) -> String {
        let processor = || format!("{} on {} threads", instruction_set(), rayon::current_num_threads());
        self.compute.as_ref().map_or_else(processor, |compute| compute.device.name.clone())
    }

    pub fn engine(&self, kind: Kind, rule: Rule) -> Result<Box<dyn Engine>> {
        match (&self.compute, kind) {
            (Some(compute), Kind::OpenCl) => {
                Ok(Box::new(OpenCl::new(compute, rule, Form::best(compute.device))?))
            }
            (None, Kind::OpenCl) => Err(cl::Error::Other("no OpenCL device is in use".to_owned()).into()),
            (_, Kind::HashLife) => {
                let budget = u64::from(self.budget_in_megabytes()) << 20;
                Ok(Box::new(HashLife::new(rule, budget, InstructionSet::best())?))
            }
            (_, Kind::Native) => native(rule),
        }
    }
}
