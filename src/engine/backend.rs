//! The choice between the native engine and OpenCL.

use super::opencl::{Form, OpenCl};
use super::{Engine, Kind, Result, instruction_set, native};
use crate::cl::{self, Compute, Device};
use crate::life::{Census, Rule};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Preference {
    /// A GPU where there is one and it pays, else the processor
    #[default]
    Auto,
    /// Any OpenCL device
    Opencl,
    /// The processor's SIMD units
    Cpu,
}

impl Preference {
    /// The devices to try, best first. The error says why there is none.
    pub fn devices(self, wanted: Option<&str>) -> cl::Result<Vec<&'static Device>> {
        if self == Self::Cpu {
            return Err(cl::Error::Other("--engine cpu was given".to_owned()));
        }
        let mut devices = cl::choose_devices(wanted)?;
        if self == Self::Auto {
            devices.retain(|device| device.is_gpu);
        }
        if devices.is_empty() {
            return Err(cl::Error::Other("OpenCL offers no GPU, and the native engine is faster than OpenCL on a CPU".to_owned()));
        }
        Ok(devices)
    }
}

/// Where engines and filters may run.
#[derive(Clone, Default)]
pub struct Backend {
    pub compute: Option<Compute>,
    /// The user named the engine, so no other may stand in for it.
    pub pinned: bool,
}

impl Backend {
    /// Below this many cells the processor finishes a pass before the device has started one.
    const LEAST_AREA: f64 = 512.0 * 512.0;
    const LEAST_POPULATION: f64 = 100_000.0;
    /// On the unbounded plane a device computes every cell of a box. One compute unit loses to the
    /// native engine's tiles on a box emptier than this.
    const LEAST_DENSITY: f64 = 0.013;

    /// For work without a window.
    pub fn open(preference: Preference, device: Option<&str>) -> cl::Result<Self> {
        let pinned = preference != Preference::Auto;
        match preference.devices(device).and_then(|devices| Compute::new(devices[0])) {
            Ok(compute) => Ok(Self { compute: Some(compute), pinned }),
            Err(error) if preference == Preference::Opencl => Err(cl::Error::Other(format!("the OpenCL engine is not available: {error}"))),
            Err(_) => Ok(Self { compute: None, pinned }),
        }
    }

    /// The engine that suits these cells. A close call goes to the `current` one.
    pub fn choose(&self, rule: Rule, census: Census, current: Kind) -> Kind {
        let Some(compute) = &self.compute else { return Kind::Native };
        let population = census.population.0 as f64 * if current == Kind::OpenCl { 2.0 } else { 1.0 };
        let least_density = Self::LEAST_DENSITY / f64::from(compute.device.compute_units);
        let pays = match (rule.topology.grid(), census.bounds) {
            (Some(grid), _) => grid.area() >= Self::LEAST_AREA,
            (None, Some(bounds)) => population >= Self::LEAST_POPULATION.max(least_density * bounds.area()),
            (None, None) => false,
        };
        if self.pinned || pays { Kind::OpenCl } else { Kind::Native }
    }

    /// The device's name, or the processor's instructions and threads.
    pub fn hardware(&self) -> String {
        let processor = || format!("{} on {} threads", instruction_set(), rayon::current_num_threads());
        self.compute.as_ref().map_or_else(processor, |compute| compute.device.name.clone())
    }

    pub fn engine(&self, kind: Kind, rule: Rule) -> Result<Box<dyn Engine>> {
        match (&self.compute, kind) {
            (Some(compute), Kind::OpenCl) => Ok(Box::new(OpenCl::new(compute, rule, Form::best(compute.device))?)),
            _ => native(rule),
        }
    }
}
