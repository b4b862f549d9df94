//! From cells or a photo to a finished picture: draw, glow, resample, Lab tone, palette.
//!
//! A [`Look`] says what is wanted, and a [`Lens`] where it lands. A [`Chain`] turns the two into plans
//! (`drawing`, `mapping`, `stages`) that the kernels and their native twins both follow.

mod camera;
mod cell_lens;
mod chain;
mod choices;
mod cpu;
pub mod dials;
mod drawing;
mod hexagons;
mod lens;
mod look;
mod mapping;
mod opencl;
mod photo_renderer;
mod presets;
mod preview_source;
mod previews;
mod reduction;
mod seeding;
mod stages;
#[cfg(test)]
mod tests;
mod theme;

pub use camera::Camera;
pub use cell_lens::lens_of;
pub use chain::Chain;
pub use choices::{Border, Choice, Dither, Metric, Sampling, Shape};
pub use lens::{Lens, Subject};
pub use look::{Look, Remap};
pub use photo_renderer::{PhotoMode, SeedingRenderer};
pub use preview_source::PreviewSource;
pub use previews::{PreviewRenderer, Previews};
pub use seeding::Seeding;
pub use theme::Theme;
