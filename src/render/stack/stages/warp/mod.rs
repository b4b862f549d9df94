//! Bends the picture, or wraps it around a shape. Its kernel is `kernels/warp.cl`, which `resample` calls.

mod mapping;
pub mod native;
mod placing;
mod projections;
mod settings;
mod sheet;
mod stage;

pub use mapping::*;
pub use placing::{fitting, resizing};
pub use settings::Warp;
pub use sheet::sheet_for;
