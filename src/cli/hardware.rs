//! The flags that say where to compute.

use anyhow::Result;
use clap::Args;

use crate::engine::{Backend, Preference};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Hardware")]
pub struct Hardware {
    /// Where to compute
    #[arg(long, global = true, value_enum, default_value_t)]
    pub engine: Preference,
    /// An OpenCL device, by its number in `doctor` or part of its name
    #[arg(long, global = true)]
    pub device: Option<String>,
    /// HashLife's memory [default: a quarter of the machine's, up to 2048]
    #[arg(long, global = true, value_name = "MB", value_parser = clap::value_parser!(u32).range(16..=32_768))]
    pub memory: Option<u32>,
    #[arg(skip)]
    pub has_failed_device: bool,
}

impl Hardware {
    /// Naming a device asks for OpenCL.
    pub fn preference(&self) -> Result<Preference> {
        match (self.engine, &self.device) {
            (Preference::Cpu, Some(_)) => {
                anyhow::bail!("--device names an OpenCL device, which --engine cpu does not use")
            }
            (Preference::Hashlife, Some(_)) => {
                anyhow::bail!("--device names an OpenCL device, which --engine hashlife does not use")
            }
            (_, Some(_)) => Ok(Preference::Opencl),
            (preference, None) => Ok(preference),
        }
    }

    pub fn backend(&self) -> Result<Backend> {
        if self.has_failed_device {
            return Ok(self.without_device());
        }
        Ok(Backend { megabytes: self.memory, ..Backend::open(self.preference()?, self.device.as_deref())? })
    }

    /// For a job of about this many cell updates. A small one is over before a GPU has woken.
    pub fn backend_for(&self, updates: f64) -> Result<Backend> {
        const WORTH_WAKING: f64 = 2e11;
        if self.preference()? != Preference::Opencl && updates < WORTH_WAKING {
            Ok(self.without_device())
        } else {
            self.backend()
        }
    }

    fn without_device(&self) -> Backend {
        Backend { compute: None, pinned: self.engine.pinned(), megabytes: self.memory }
    }
}
