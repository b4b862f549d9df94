//! Every kind of stage. Each folder has its settings and its plan, and the native twin of its kernel.

pub mod blur;
pub mod feedback;
pub mod glow;
pub mod gradient_map;
pub mod grain;
pub mod kernel;
pub mod lut;
pub mod palette;
pub mod pixel_size;
pub mod relief;
pub mod scan_lines;
pub mod sharpen;
pub mod tone;
pub mod vignette;
pub mod warp;

mod list;

pub use list::{Filter, Variant};
