//! Pictures and films. Frames are asked for one at a time, so memory does not grow with length.

mod carried_tracks;
mod codecs;
mod encode_settings;
mod frames;
mod gif;
mod indexed;
mod medium;
mod numbered;
mod numbering;
mod output_size;
mod paper;
mod png;
mod video;

use std::fs::File;
use std::io::{self, BufWriter, Seek as _, Write};
use std::path::Path;

use anyhow::{Context as _, Result};
use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};

pub use self::encode_settings::EncodeSettings;
use self::frames::{Frames, first, into_rgb};
pub use self::medium::Medium;
pub use self::numbered::existing_frames;
pub use self::output_size::{OutputSize, OutputSizes};
pub use self::paper::Paper;
use super::TimedFrame;
use crate::formats::{save_atomically, save_atomically_by_name};
use crate::picture::Image;

const JPEG_QUALITY: u8 = 92;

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
        _ => {
            let mut encoded = encode(settings, path, medium, frames).with_context(failure)?;
            save_atomically(path, |out| {
                io::copy(&mut encoded, out)?;
                Ok(())
            })
        }
    }
}

/// Encodes into a temporary file, and rewinds it. A film takes long, and a file with no name leaves nothing behind
/// if the program is killed meanwhile.
fn encode(settings: &EncodeSettings<'_>, path: &Path, medium: Medium, frames: Frames<'_>) -> Result<File> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut file = tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?;
    if matches!(medium, Medium::Png | Medium::Apng) && settings.frames > 1 {
        png::write_film(settings, frames, &mut file)?;
    } else {
        let mut out = BufWriter::new(&file);
        match medium {
            Medium::Png | Medium::Apng => png::write_still(settings, first(frames)?.picture, &mut out)?,
            Medium::Jpeg => write_jpeg(settings, first(frames)?.picture, &mut out)?,
            Medium::Gif => gif::write(settings, frames, &mut out)?,
            _ => anyhow::bail!("an SVG file holds cells, and not a photo"),
        }
        out.flush()?;
    }
    file.rewind()?;
    Ok(file)
}

fn write_jpeg(settings: &EncodeSettings<'_>, picture: Image, out: &mut dyn Write) -> Result<()> {
    let [width, height] = picture.size;
    let mut encoder = JpegEncoder::new_with_quality(out, JPEG_QUALITY);
    if let Some(dpi) = settings.dpi {
        let density = dpi.map(|dots| (dots.round() as u16).max(1)).into();
        encoder.set_pixel_density(PixelDensity { density, unit: PixelDensityUnit::Inches });
    }
    Ok(encoder.encode(&into_rgb(picture), width, height, image::ExtendedColorType::Rgb8)?)
}
