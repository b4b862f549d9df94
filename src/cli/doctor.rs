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
pub struct Doctor {
    /// Answer in JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    path: Path,
    device: String,
    refused: Vec<Refusal>,
    cpu: String,
    opengl: Option<String>,
    devices: &'static [Device],
}

impl Doctor {
    pub fn perform(&self, hardware: &Hardware) -> Result<()> {
        let (report, no_gl) = crate::app::with_hidden_window(|gl| {
            let (opengl, no_gl) = (gl.clone().ok().map(Gl::renderer), gl.clone().err());
            let PathChoice { path, backend, refusals } =
                PathChoice::by_trying(gl, hardware.preference()?, hardware.device.as_deref())?;
            let (device, cpu, devices) =
                (backend.hardware(), Backend::default().hardware(), cl::devices().unwrap_or_default());
            Ok((Report { path, device, refused: refusals, cpu, opengl, devices }, no_gl))
        })?;
        if self.json {
            return print_json(&report);
        }
        print(format_args!("Path     {} ({})", report.path.name(), report.device))?;
        for Refusal { path, reason } in &report.refused {
            print(format_args!("         not {}: {reason}", path.name()))?;
        }
        print(format_args!("CPU      {}", report.cpu))?;
        print(format_args!("OpenGL   {}", report.opengl.or(no_gl).unwrap_or_default()))?;
        if let Err(error) = cl::devices() {
            print(format_args!("OpenCL   {error}"))?;
        }
        for (number, Device { name, platform, driver, is_gpu, compute_units, memory_bytes, .. }) in
            report.devices.iter().enumerate()
        {
            let (kind, gigabytes) = (if *is_gpu { "GPU" } else { "not a GPU" }, *memory_bytes as f64 / 1e9);
            print(format_args!(
                "OpenCL {number} {name}: {kind}, {compute_units} units, {gigabytes:.1} GB, {platform} {driver}"
            ))?;
        }
        Ok(())
    }
}
