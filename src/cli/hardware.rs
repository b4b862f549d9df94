//! The flags that say where to compute.

use anyhow::Result;
use clap::Args;

use crate::device_check::open_backend;
use crate::engine::{Backend, Background, EnginePreference, is_device_fault};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Hardware")]
pub struct Hardware {
    /// Where to compute
    #[arg(long, global = true, value_enum, default_value_t)]
    pub engine: EnginePreference,
    /// An OpenCL device, by its number in `doctor` or part of its name
    #[arg(long, global = true)]
    pub device: Option<String>,
    /// HashLife's memory [default: a quarter of the machine's, up to 2048]
    #[arg(long, global = true, value_name = "MB", value_parser = clap::value_parser!(u32).range(16..=32_768))]
    pub memory: Option<u32>,
    /// Threads for stepping and for filters on the processor [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Set for the second attempt at a command, after the OpenCL device has failed in the first.
    #[arg(skip)]
    pub has_failed_device: bool,
}

impl Hardware {
    /// A job of fewer cell updates is over before a GPU has woken.
    const MIN_UPDATES_FOR_DEVICE: f64 = 2e11;

    /// The engine that the flags ask for. Naming a device asks for OpenCL.
    pub fn preference(&self) -> Result<EnginePreference> {
        match (self.engine, &self.device) {
            (EnginePreference::Cpu, Some(_)) => {
                anyhow::bail!("--device names an OpenCL device, which --engine cpu does not use")
            }
            (EnginePreference::Hashlife, Some(_)) => {
                anyhow::bail!("--device names an OpenCL device, which --engine hashlife does not use")
            }
            (_, Some(_)) => Ok(EnginePreference::Opencl),
            (preference, None) => Ok(preference),
        }
    }

    /// The hardware on which to try again after an error, or else the error.
    pub fn fallback_after(&self, error: anyhow::Error) -> Result<Self> {
        if !is_device_fault(&error)
            || self.has_failed_device
            || self.preference()? == EnginePreference::Opencl
        {
            return Err(error);
        }
        log::warn!("the OpenCL device failed ({}); starting again without it", error.root_cause());
        Ok(Self { has_failed_device: true, ..self.clone() })
    }

    pub fn backend(&self) -> Result<Backend> {
        if self.has_failed_device {
            return Ok(self.without_device());
        }
        Ok(Backend { megabytes: self.memory, ..open_backend(self.preference()?, self.device.as_deref())? })
    }

    /// The backend for a job of about this many cell updates. A small job opens no device unless the user asks for one.
    pub fn backend_for(&self, updates: f64) -> Result<Backend> {
        if self.preference()? != EnginePreference::Opencl && updates < Self::MIN_UPDATES_FOR_DEVICE {
            Ok(self.without_device())
        } else {
            self.backend()
        }
    }

    /// As `backend_for`, for stepping alone. A run that takes longer than `updates` suggests wakes the GPU on its way.
    pub fn backend_for_run(&self, updates: f64) -> Result<Backend> {
        let is_hashlife = self.engine == EnginePreference::Hashlife;
        let backend = self.backend_for(if is_hashlife { 0.0 } else { updates })?;
        let may_choose = self.preference()? == EnginePreference::Auto && !self.has_failed_device;
        Ok(Backend { may_wake_device: may_choose && updates < Self::MIN_UPDATES_FOR_DEVICE, ..backend })
    }

    /// Starts to open the device for a job that is likely to need it, so that a large file can be read meanwhile.
    pub fn open_in_background(&self, updates: f64) -> Result<Option<Background<Backend>>> {
        let preference = self.preference()?;
        let may_use_device = matches!(preference, EnginePreference::Auto | EnginePreference::Opencl);
        if !may_use_device || self.has_failed_device || updates < Self::MIN_UPDATES_FOR_DEVICE {
            return Ok(None);
        }
        let Self { device, memory: megabytes, .. } = self.clone();
        let mut opening = Background::default();
        opening.start(move || Ok(Backend { megabytes, ..open_backend(preference, device.as_deref())? }));
        Ok(Some(opening))
    }

    fn without_device(&self) -> Backend {
        Backend { pinned: self.engine.pinned(), megabytes: self.memory, ..Backend::default() }
    }
}
