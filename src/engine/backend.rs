//! The choice between the native engine and OpenCL.

use super::opencl::{Form, OpenCl};
use super::{Engine, Kind, Result, native};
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
    /// The device computes every cell of a box, so it loses on a box emptier than this.
    const LEAST_DENSITY: f64 = 1e-4;

    /// For work without a window.
    pub fn open(preference: Preference, device: Option<&str>) -> cl::Result<Self> {
        let pinned = preference != Preference::Auto;
        match preference.devices(device).and_then(|devices| Compute::new(devices[0])) {
            Ok(compute) => Ok(Self { compute: Some(compute), pinned }),
            Err(error) if preference == Preference::Opencl => Err(error),
            Err(_) => Ok(Self { compute: None, pinned }),
        }
    }

    /// The engine that suits these cells.
    pub fn choose(&self, rule: Rule, census: Census) -> Kind {
        if self.compute.is_some() && (self.pinned || Self::device_area(rule, census).is_some()) {
            Kind::OpenCl
        } else {
            Kind::Native
        }
    }

    /// How many cells a device would compute, where that is worth doing.
    pub fn device_area(rule: Rule, census: Census) -> Option<f64> {
        let dense = census.bounds.filter(|bounds| census.population.0 as f64 >= Self::LEAST_DENSITY * bounds.area());
        rule.topology.grid().or(dense).map(|area| area.area()).filter(|&area| area >= Self::LEAST_AREA)
    }

    pub fn engine(&self, kind: Kind, rule: Rule) -> Result<Box<dyn Engine>> {
        match (&self.compute, kind) {
            (Some(compute), Kind::OpenCl) => Ok(Box::new(OpenCl::new(compute, rule, Form::best(compute.device))?)),
            _ => native(rule),
        }
    }
}
