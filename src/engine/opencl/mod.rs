//! The OpenCL engine: bit grids on the device, in pairs that swap roles.
//!
//! The kernels of `plain` step the commonest rules and grids, and are the fastest. `general` steps the rest.

mod backlog;
mod chunks;
mod compilation;
mod engine;
mod gates;
mod general;
mod grid;
pub mod plain;
mod specialise;
mod stack;
mod window;

pub use engine::OpenCl;
pub use gates::Form;

fn groups_too_small() -> super::Error {
    crate::cl::Error::Other("the OpenCL device's work-groups are too small".to_owned()).into()
}
