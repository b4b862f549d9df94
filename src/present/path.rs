//! The three ways to run, tried from the fastest down.

use anyhow::Result;
use serde::Serialize;

use super::shared::open_sharing;
use crate::cl::Compute;
use crate::engine::{Backend, Preference, device_rate};
use crate::gl::Gl;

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

#[derive(Clone, Debug, Serialize)]
pub struct Refusal {
    pub path: Path,
    pub reason: String,
}

pub struct Choice {
    pub path: Path,
    pub backend: Backend,
    /// Why each better path is not in use.
    pub refusals: Vec<Refusal>,
}

impl Choice {
    /// `gl` is the current context, or the reason that there is none.
    pub fn by_trying(gl: Result<&Gl, String>, preference: Preference, device: Option<&str>) -> Result<Self> {
        let (devices, mut refusals) = (preference.devices(device), Vec::new());
        let chosen = |path, compute, refusals| Self {
            path,
            backend: Backend { compute, pinned: preference.pinned(), ..Backend::default() },
            refusals,
        };
        let (all, mut reasons) = (devices.as_deref().unwrap_or_default(), [Vec::new(), Vec::new()]);
        devices.as_ref().err().into_iter().for_each(|error| reasons.fill(vec![error.to_string()]));
        let has_choice = all.iter().filter(|device| device.is_gpu).count() > 1;
        let rates =
            all.iter().map(|&device| if has_choice && device.is_gpu { device_rate(device) } else { 0.0 });
        for (path, place) in by_speed(rates) {
            let opened = match (path, &gl) {
                (Path::Shared, Ok(gl)) => open_sharing(gl, all[place]),
                (Path::Shared, Err(reason)) => Err(anyhow::anyhow!("{reason}")),
                _ => Compute::new(all[place]).map_err(Into::into),
            };
            match opened {
                Ok(compute) => {
                    refusals.extend(
                        (path == Path::Copy)
                            .then(|| Refusal { path: Path::Shared, reason: reasons[0].join("; ") }),
                    );
                    return Ok(chosen(path, Some(compute), refusals));
                }
                Err(error) => {
                    reasons[usize::from(path == Path::Copy)].push(format!("{}: {error:#}", all[place].name))
                }
            }
        }
        let paths = [Path::Shared, Path::Copy].into_iter().zip(reasons);
        refusals.extend(paths.map(|(path, reasons)| Refusal { path, reason: reasons.join("; ") }));
        anyhow::ensure!(
            preference != Preference::Opencl,
            "the OpenCL engine is not available: {}",
            refusals[1].reason
        );
        Ok(chosen(Path::Cpu, None, refusals))
    }
}

/// Each path on each device, by the time that a frame would take. A rate of 0 is not known.
fn by_speed(rates: impl Iterator<Item = f64>) -> Vec<(Path, usize)> {
    // For 1920x1080 pixels: the work as cell updates, and the seconds to read the picture back and upload it.
    const FRAME: f64 = 1e10;
    const COPYING: f64 = 0.008;
    let paths = |(place, rate): (usize, f64)| {
        [(Path::Shared, 0.0), (Path::Copy, COPYING)]
            .map(|(path, more)| (FRAME / rate.max(1e9) + more, path, place))
    };
    let mut all: Vec<_> = rates.enumerate().flat_map(paths).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    all.into_iter().map(|(_, path, place)| (path, place)).collect()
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
