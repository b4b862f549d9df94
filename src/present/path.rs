//! The three ways to run, tried in order.

use anyhow::Result;
use serde::Serialize;

use super::shared::SharedTextures;
use crate::cl::{Compute, Device, GlContext};
use crate::engine::{Backend, Preference};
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
            backend: Backend { compute, pinned: preference.pinned(), megabytes: None },
            refusals,
        };
        for path in [Path::Shared, Path::Copy] {
            let mut reasons: Vec<String> =
                devices.as_ref().err().map(ToString::to_string).into_iter().collect();
            for &device in devices.iter().flatten() {
                let opened = match (path, &gl) {
                    (Path::Shared, Ok(gl)) => share(gl, device),
                    (Path::Shared, Err(reason)) => Err(anyhow::anyhow!("{reason}")),
                    _ => Compute::new(device).map_err(Into::into),
                };
                match opened {
                    Ok(compute) => return Ok(chosen(path, Some(compute), refusals)),
                    Err(error) => reasons.push(format!("{}: {error:#}", device.name)),
                }
            }
            refusals.push(Refusal { path, reason: reasons.join("; ") });
        }
        anyhow::ensure!(
            preference != Preference::Opencl,
            "the OpenCL engine is not available: {}",
            refusals[1].reason
        );
        Ok(chosen(Path::Cpu, None, refusals))
    }
}

fn share(gl: &Gl, device: &'static Device) -> Result<Compute> {
    let context =
        gl.egl_handles().map_or(GlContext::Native, |(context, display)| GlContext::Egl { context, display });
    let compute = Compute::sharing(device, context)?;
    SharedTextures::new(gl, compute.clone()).prove()?;
    Ok(compute)
}
