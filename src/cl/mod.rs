//! A small safe face on OpenCL: devices, memory, programs and launches.
#![expect(unsafe_code, reason = "OpenCL is a C interface")]

mod cache;
mod compute;
mod device;
#[cfg(any(target_os = "linux", windows))]
mod entry_points;
mod error;
mod fault;
#[cfg(target_os = "linux")]
mod glx;
mod kernel;
#[cfg(any(target_os = "linux", windows))]
mod loader;
mod memory;

pub use compute::{Compute, GlContext};
pub use device::{Device, choose_devices, devices};
pub use error::{Error, Result};
pub use kernel::{Argument, Kernel, LocalBytes, Program, ProgramSource};
pub use memory::{Buffer, Image, Layers, Pinned};
