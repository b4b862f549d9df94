//! A small safe face on OpenCL: devices, memory, programs and launches.
#![expect(unsafe_code, reason = "OpenCL is a C interface")]

mod argument;
mod buffer;
mod cache;
mod compute;
mod device;
#[cfg(any(target_os = "linux", windows))]
mod entry_points;
mod error;
mod fault;
#[cfg(target_os = "linux")]
mod glx;
mod image;
mod kernel;
#[cfg(any(target_os = "linux", windows))]
mod loader;
mod program;

pub use argument::{Argument, LocalBytes};
pub use buffer::{Buffer, Pinned};
pub use cache::CacheEntry;
pub use compute::{Compute, GlContext};
pub use device::{Device, choose_devices, devices};
pub use error::{Error, Result};
pub use fault::without_planned_faults;
pub use image::{Image, ImageLayers, TextureLoan};
#[cfg(test)]
pub use kernel::SPLITS_ALL;
pub use kernel::{Kernel, OPERATIONS_PER_LAUNCH};
pub use program::{Program, ProgramSource};

// Each queue is in order, so no call waits on events or asks for one.
const NO_WAIT: Option<&ocl::core::Event> = None;
const NO_EVENT: Option<&mut ocl::core::Event> = None;
