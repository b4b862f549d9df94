//! The OpenCL engine: bit grids on the device, in pairs that swap roles.
//!
//! The kernels of `plain` step the commonest rules and grids, and are the fastest. `general` steps the rest.
//! `tiles` keeps only the parts of a universe that have cells. `settler` runs many small universes at once.

mod backlog;
mod chunks;
mod engine;
mod gates;
mod general;
mod grid;
mod grid_window;
mod kernel_dialect;
pub mod plain;
mod plane_stack;
mod rating;
mod settler;
mod specialise;
mod tiles;

pub use engine::OpenCl;
pub use kernel_dialect::KernelDialect;
pub use rating::device_rate;
pub use settler::DeviceSettler;
pub use tiles::DeviceTiles;

/// The memory that one universe may take on a device.
pub fn usable_bytes(device: &crate::cl::Device) -> f64 {
    let own = 0.9 * device.memory_bytes as f64;
    if device.shares_host_memory { own.min(crate::memory::usable_memory()) } else { own }
}

fn groups_too_small() -> super::Error {
    crate::cl::Error::Other("the OpenCL device's work-groups are too small".to_owned()).into()
}
