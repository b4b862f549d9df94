//! Files that are not patterns: photos, films, palettes, coordinate grids, looks and kernels in; pictures and films out.

mod cube_file;
mod encode;
mod ffmpeg;
mod film;
mod kernel_file;
mod look_assignment;
mod look_file;
mod look_reader;
mod npy;
mod palette_file;
mod photo;
mod saved_looks;
mod start;
#[cfg(test)]
mod tests;
mod timing;

pub use cube_file::{MAX_CUBE_BYTES, cube_text, load_cube, load_cubes, parse_cube};
pub use encode::{
    EncodeSettings, Medium, OutputSize, OutputSizes, Paper, existing_frames, save_frames, save_timed,
};
use film::holds_video;
pub use film::{Film, FilmSchedule, frames_from, open_film};
pub use kernel_file::{MAX_KERNEL_BYTES, example_kernel, read_kernel};
pub use look_assignment::set_in_look;
pub use look_file::{load_look, look_text, parse_look, portable_look_text, save_look};
pub use npy::load_remap;
pub use palette_file::load_palette;
use photo::holds_photo;
pub use photo::{Dpi, load_photo, load_photo_with_dpi, photo_size};
pub use saved_looks::{GalleryChange, SavedLooks};
pub use start::read_start;
pub use timing::{Tick, TimedFrame};

/// Whether a file is a photo or a film, and so no pattern.
pub fn holds_pictures(path: &std::path::Path) -> bool {
    holds_photo(path) || holds_video(path)
}
