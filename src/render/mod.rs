//! From cells or a photo to a finished picture.
//!
//! A [`Look`] says what is wanted, and a [`Lens`] where the cells land. A [`Chain`] turns the two into a
//! `drawing` and a `plan`, which the kernels and their native twins both follow.

#[macro_use]
pub mod stack;

mod camera;
mod chain;
mod cpu;
mod drawing;
mod icons;
mod lattice;
mod lens;
mod opencl;
mod outline;
mod photo_renderer;
mod preview_source;
mod previews;
mod reduction;
mod seeding;
mod state_colours;
#[cfg(test)]
mod tests;
mod torus;

pub use camera::Camera;
pub use chain::Chain;
pub use lens::Lens;
pub use photo_renderer::{PhotoMode, PhotoRenderer, show_photo};
pub use preview_source::PreviewSource;
pub use previews::{PreviewRenderer, Previews};
pub use seeding::Seeding;
pub use stack::stages::kernel::compile_kernel;
pub use stack::{
    Border, CAMERA, Choice, Dither, Look, Metric, Sampling, Shape, Stage, Theme, Timecode, Tracks, motion,
    stages,
};
pub use state_colours::state_colour;
pub use torus::Torus;
