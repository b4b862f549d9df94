//! From cells or a photo to a finished picture.
//!
//! A [`Look`] says what is wanted, and a [`FramePlan`] where the cells land. A [`RenderPipeline`] turns the two into plans, which
//! a `Renderer` carries out with OpenCL kernels or with their native twins.
//!
//! Some words have one meaning throughout:
//!
//! - A *block* is a square of cells that is drawn as one, and its *coverage* is the share of it that lives.
//! - A block's *memory* holds its age, or how long ago it died.
//! - The *sheet* is the flat picture of the cells, before any stage.
//! - An *echo* is a picture that a feedback stage keeps from one step for the next.
//! - A kernel's *twin* is the Rust function that does the same on the processor.

#[macro_use]
pub mod stack;

mod camera;
mod cpu;
mod drawing;
mod frame_plan;
mod icons;
mod lattice;
mod liquid;
mod opencl;
mod outline;
mod paints;
mod photo_renderer;
mod preview_source;
mod previews;
mod reduction;
mod render_pipeline;
mod renderer;
mod seeding;
mod shades;
mod state_colours;
mod taps;
#[cfg(test)]
mod tests;
mod torus;

pub use camera::Camera;
pub use frame_plan::FramePlan;
pub use lattice::tiling_of;
pub use paints::paints_of_palette;
pub use photo_renderer::{PhotoMode, PhotoRenderer, show_photo};
pub use preview_source::PreviewSource;
pub use previews::{PreviewRenderer, Previews};
pub use render_pipeline::RenderPipeline;
pub use seeding::{Painting, Seeding};
pub use stack::stages::kernel::compile_kernel;
pub use stack::{
    Border, CAMERA_KEYS, Choice, Dither, Look, Metric, Sampling, Shape, Stage, Theme, Timecode, Tracks,
    motion, stages,
};
pub use state_colours::{paint_colour, state_colour};
pub use torus::Torus;
