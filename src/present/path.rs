//! The three ways to run, tried from the fastest down.

use anyhow::Result;
use serde::Serialize;

use super::shared::open_sharing;
use crate::cl::Compute;
use crate::device_check;
use crate::engine::{Backend, EnginePreference, device_rate};
use crate::gl::Gl;

/// How pictures are drawn, and how they reach the window's texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Path {
    /// OpenCL writes the window's texture.
    Shared,
    /// OpenCL draws; the picture is read back and uploaded.
    Copy,
    /// No OpenCL.
    Cpu,
}

impl Path {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shared => "shared",
            Self::Copy => "copy",
            Self::Cpu => "cpu",
        }
    }
}

/// Why a path cannot be used, in words for the user.
#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    pub path: Path,
    pub reason: String,
}

/// The best path that works on this machine, and the backend that goes with it.
pub struct PathChoice {
    pub path: Path,
    pub backend: Backend,
    /// Why each better path is not in use.
    pub refusals: Vec<Refusal>,
}

impl PathChoice {
    /// Tries each path on each device, from the fastest down. `gl` is the current context, or the reason that there is
    /// none. It fails only where OpenCL was asked for and no device works.
    pub fn by_trying(
        gl: Result<&Gl, String>,
        preference: EnginePreference,
        device: Option<&str>,
    ) -> Result<Self> {
        let backend = |compute| Backend { compute, pinned: preference.pinned(), ..Backend::default() };
        let mut shared_faults = Vec::new();
        let mut copy_faults = Vec::new();
        let devices = match preference.devices(device) {
            Ok(devices) => devices,
            Err(error) => {
                shared_faults.push(error.to_string());
                copy_faults.push(error.to_string());
                Vec::new()
            }
        };

        // Measuring takes time, so it is done only where there are GPUs to choose between.
        let has_choice = devices.iter().filter(|device| device.is_gpu).count() > 1;
        let rates =
            devices.iter().map(|&device| if has_choice && device.is_gpu { device_rate(device) } else { 0.0 });
        for (path, index) in by_speed(rates) {
            let device = devices[index];
            let opened = match (path, &gl) {
                (Path::Shared, Ok(gl)) => open_sharing(gl, device),
                (Path::Shared, Err(reason)) => Err(anyhow::anyhow!("{reason}")),
                _ => Compute::new(device).map_err(Into::into),
            };
            let checked = opened.and_then(|compute| {
                device_check::check(&compute)?;
                Ok(compute)
            });
            match checked {
                Ok(compute) => {
                    let mut refusals = Vec::new();
                    if path == Path::Copy {
                        refusals.push(Refusal { path: Path::Shared, reason: shared_faults.join("; ") });
                    }
                    return Ok(Self { path, backend: backend(Some(compute)), refusals });
                }
                Err(error) => {
                    let faults = if path == Path::Copy { &mut copy_faults } else { &mut shared_faults };
                    faults.push(format!("{}: {error:#}", device.name));
                }
            }
        }

        let shared = Refusal { path: Path::Shared, reason: shared_faults.join("; ") };
        let copy = Refusal { path: Path::Copy, reason: copy_faults.join("; ") };
        anyhow::ensure!(
            preference != EnginePreference::Opencl,
            "the OpenCL engine is not available: {}",
            copy.reason
        );
        Ok(Self { path: Path::Cpu, backend: backend(None), refusals: vec![shared, copy] })
    }
}

/// Each path with the index of each device, by the time that a frame would take. `rates` are the devices' cell
/// updates a second, with 0 where that is not known.
fn by_speed(rates: impl Iterator<Item = f64>) -> Vec<(Path, usize)> {
    /// The work of drawing 1920x1080 pixels, as cell updates.
    const FRAME_UPDATES: f64 = 1e10;
    /// The time to read such a picture back and upload it.
    const COPY_SECONDS: f64 = 0.008;
    let mut options = Vec::new();
    for (index, rate) in rates.enumerate() {
        let draw_seconds = FRAME_UPDATES / rate.max(1e9);
        options.push((draw_seconds, Path::Shared, index));
        options.push((draw_seconds + COPY_SECONDS, Path::Copy, index));
    }
    options.sort_by(|(a, ..), (b, ..)| a.total_cmp(b));
    options.into_iter().map(|(_, path, index)| (path, index)).collect()
}

#[cfg(test)]
mod tests {
    use super::Path::{Copy, Shared};
    use super::by_speed;

    #[test]
    fn a_strong_gpu_that_must_copy_comes_before_a_weak_one_that_can_share() {
        let order = |rates: [f64; 2]| by_speed(rates.into_iter());
        assert_eq!(order([0.3e12, 8e12]), [(Shared, 1), (Copy, 1), (Shared, 0), (Copy, 0)]);
        assert_eq!(order([8e12, 4e12]), [(Shared, 0), (Shared, 1), (Copy, 0), (Copy, 1)]);
        assert_eq!(order([0.0; 2]), [(Shared, 0), (Shared, 1), (Copy, 0), (Copy, 1)]);
    }
}
