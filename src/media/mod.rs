//! Files that are not patterns: photos, palettes, coordinate grids and looks in; pictures and films out.

mod encode;
mod look_file;
mod npy;
mod palette_file;
mod photo;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

pub use encode::{Medium, Reel};
pub use look_file::{load_look, save_look};
pub use npy::load_remap;
pub use palette_file::load_palette;
pub use photo::{holds_photo, load_photo};

/// Reads no further than `most` bytes, whatever the file is.
fn read_start(path: &Path, most: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
