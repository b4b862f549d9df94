//! From cells or a photo to a finished picture: draw, glow, resample, Lab tone, palette.
//!
//! A [`Look`] says what is wanted, and a [`Lens`] where it lands. A [`Chain`] turns the two into plans
//! (`drawing`, `mapping`, `stages`) that the kernels and their native twins both follow.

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
mod presets;
mod preview_source;
mod reduction;
mod seeding;
mod stages;
#[cfg(test)]
mod tests;
mod theme;

pub use chain::Chain;
pub use choices::{Border, Choice, Dither, Metric, Sampling, Shape};
pub use lens::{Lens, Subject};
pub use look::{Look, Remap};
pub use preview_source::PreviewSource;
pub use seeding::Seeding;
pub use theme::Theme;
