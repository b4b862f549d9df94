//! Files that are not patterns: photos, palettes, coordinate grids, looks and kernels in; pictures and films out.

mod encode;
mod kernel_file;
mod look_file;
mod npy;
mod palette_file;
mod photo;
mod saved_looks;
mod start;
#[cfg(test)]
mod tests;

pub use encode::{Medium, Reel};
pub use kernel_file::{example_kernel, load_kernel};
pub use look_file::{load_look, parse as parse_look, save_look, set as set_in_look, text_of as look_text};
pub use npy::load_remap;
pub use palette_file::load_palette;
pub use photo::{holds_photo, load_photo};
pub use saved_looks::{GalleryChange, SavedLooks};
use start::read_start;
