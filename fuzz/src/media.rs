//! The part of the program's `media` module that reads.

#[path = "../../src/media/look_file.rs"]
mod look_file;
#[path = "../../src/media/npy.rs"]
mod npy;
#[path = "../../src/media/palette_file.rs"]
mod palette_file;
#[path = "../../src/media/photo/mod.rs"]
mod photo;
#[path = "../../src/media/start.rs"]
mod start;

pub use look_file::{load_look, save_look};
pub use npy::load_remap;
pub use palette_file::load_palette;
use start::read_start;
