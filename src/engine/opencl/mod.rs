//! The OpenCL engines: bit grids on the device, in pairs that swap roles.
//!
//! `Plain` is the fastest, for the commonest rules and grids. `Planes` runs the rest.

mod backlog;
mod chunks;
mod compilation;
mod gates;
mod grid;
pub mod plain;
mod planes;
mod window;

pub use gates::Form;
pub use plain::Plain;
pub use planes::Planes;

fn groups_too_small() -> super::Error {
    crate::cl::Error::Other("the OpenCL device's work-groups are too small".to_owned()).into()
}
