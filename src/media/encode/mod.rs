//! Pictures and films. Frames are asked for one at a time, so memory does not grow with length.

mod carried_tracks;
mod codecs;
mod encode_settings;
mod frames;
mod gif;
mod indexed;
mod jpeg;
mod medium;
mod numbered;
mod numbering;
mod output_size;
mod paper;
mod png;
mod video;

use std::fs::File;
use std::io::{self, Seek as _};
use std::path::Path;

use anyhow::{Context as _, Result, anyhow};

pub use self::encode_settings::EncodeSettings;
use self::frames::{Frames, first};
pub use self::medium::Medium;
pub use self::numbered::existing_frames;
pub use self::output_size::{OutputSize, OutputSizes};
pub use self::paper::Paper;
use super::TimedFrame;
use crate::formats::{save_atomically, save_atomically_by_name};
use crate::picture::Image;

/// Saves `settings.frames` frames at a steady rate, in the format that the path's extension names. Asks
/// `next_picture` for each, and gives each one tick.
pub fn save_frames(
    settings: &EncodeSettings<'_>,
    path: &Path,
    next_picture: &mut dyn FnMut() -> Result<Image>,
) -> Result<()> {
    let timed = |start| Ok(TimedFrame { picture: next_picture()?, start, end: start + 1 });
    save_timed(settings, path, &mut (0..u64::from(settings.frames)).map(timed))
}

/// Saves frames that bring their own times. It takes as many as there are, whatever `settings.frames` says.
pub fn save_timed(settings: &EncodeSettings<'_>, path: &Path, frames: Frames<'_>) -> Result<()> {
    let medium = settings.check(path)?;
    let failure = || format!("cannot save {}", path.display());
    match medium {
        Medium::Mp4 | Medium::WebM => {
            save_atomically_by_name(path, |file| video::write(settings, frames, medium, file))
        }
        Medium::NumberedPng => numbered::write(settings, frames, path).with_context(failure),
        Medium::Gif => save_film(path, |file| gif::write(settings, frames, file)),
        Medium::Png | Medium::Apng if settings.frames > 1 => {
            save_film(path, |file| png::write_film(settings, frames, file))
        }
        Medium::Png | Medium::Apng => {
            let picture = first(frames).with_context(failure)?.picture;
            save_atomically(path, |out| png::write_still(settings, &picture, out))
        }
        Medium::Jpeg => {
            let picture = first(frames).with_context(failure)?.picture;
            save_atomically(path, |out| jpeg::write(settings, picture, out))
        }
        Medium::Svg => Err(anyhow!("an SVG file holds cells, and not a photo").context(failure())),
    }
}

/// Has `encode` fill a temporary file, and then saves that. A film takes long, and a file with no name leaves nothing
/// behind if the program is killed meanwhile.
fn save_film(path: &Path, encode: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let encoded = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut file = tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?;
        encode(&mut file)?;
        file.rewind()?;
        anyhow::Ok(file)
    };
    let mut file = encoded().with_context(|| format!("cannot save {}", path.display()))?;
    save_atomically(path, |out| {
        io::copy(&mut file, out)?;
        Ok(())
    })
}
