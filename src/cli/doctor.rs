//! `lifelens doctor`.

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::{Hardware, print, print_json};
use crate::cl::{self, Device};
use crate::engine::Backend;
use crate::gl::Gl;
use crate::present::{Path, PathChoice, Refusal};

#[derive(Debug, Args)]
pub struct DoctorArgs {
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct DoctorReport {
    path: Path,
    device: String,
    refused: Vec<Refusal>,
    cpu: String,
    opengl: Option<String>,
    devices: &'static [Device],
}

impl DoctorArgs {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let (report, gl_error) = crate::app::with_hidden_window(|gl| {
            let opengl = gl.clone().ok().map(Gl::renderer);
            let gl_error = gl.clone().err();
            let PathChoice { path, backend, refusals } =
                PathChoice::by_trying(gl, hardware.preference()?, hardware.device.as_deref())?;
            let report = DoctorReport {
                path,
                device: backend.hardware(),
                refused: refusals,
                cpu: Backend::default().hardware(),
                opengl,
                devices: cl::devices().unwrap_or_default(),
            };
            Ok((report, gl_error))
        })?;
        if self.json {
            return print_json(&report);
        }
        print(format_args!("Path     {} ({})", report.path.name(), report.device))?;
        for Refusal { path, reason } in &report.refused {
            print(format_args!("         not {}: {reason}", path.name()))?;
        }
        print(format_args!("CPU      {}", report.cpu))?;
        print(format_args!("OpenGL   {}", report.opengl.or(gl_error).unwrap_or_default()))?;
        if let Err(error) = cl::devices() {
            print(format_args!("OpenCL   {error}"))?;
        }
        for (number, device) in report.devices.iter().enumerate() {
            let Device { name, platform, driver, compute_units, .. } = device;
            let kind = if device.is_gpu { "GPU" } else { "not a GPU" };
            let gigabytes = device.memory_bytes as f64 / 1e9;
            print(format_args!(
                "OpenCL {number} {name}: {kind}, {compute_units} units, {gigabytes:.1} GB, {platform} {driver}"
            ))?;
        }
        Ok(())
    }
}
