//! Pixels on the host: images, colours, palettes, and the view that maps pixels to cells.

mod blocks;
pub mod colour;
mod image;
mod palette;
pub mod saturate;
mod viewport;

pub use blocks::Blocks;
pub use image::{Image, Rgba, Size, pixel_count};
pub use palette::Palette;
pub use viewport::{Place, Viewport};
