//! Pixels on the host: images, colours, palettes, and the view that maps pixels to cells.

mod arithmetic;
mod blocks;
pub mod colour;
mod colour_table;
mod curve;
mod extraction;
mod gradient;
mod image;
mod memory_need;
mod palette;
mod place;
pub mod saturate;
pub mod thresholds;
mod viewport;

pub use arithmetic::Arithmetic;
pub use blocks::Blocks;
pub use colour::Colour;
pub use colour_table::{ColourTable, ColourTables};
pub use curve::{Curve, CurvePiece};
pub use gradient::Gradient;
pub use image::{Image, Rgba, Size, capacity_for, holds, pixel_count};
pub use memory_need::{MemoryNeed, OutOfMemory};
pub use palette::Palette;
pub use place::Place;
pub use viewport::{Tiling, Viewport};
