//! Pictures and films. Frames are asked for one at a time, so memory does not grow with length.

mod codecs;
mod frames;
mod gif;
mod indexed;
mod medium;
mod numbered;
mod png;
mod video;

use std::fs::File;
use std::io::{self, BufWriter, Seek as _, Write};
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};

use self::frames::{Frames, first, into_rgb};
pub use self::medium::Medium;
pub use self::numbered::is_frame_of;
use super::{Dpi, Film, Tick, TimedFrame};
use crate::formats::{save_atomically, save_atomically_by_name};
use crate::picture::{Image, Size};
use crate::render::Look;

const JPEG_QUALITY: u8 = 92;

/// What is known of a picture or a film before its frames are.
pub struct Reel<'a> {
    pub size: Size,
    pub frames: u32,
    /// On average, if frames differ in length.
    pub frames_a_second: f64,
    pub tick: Tick,
    pub look: &'a Look,
    /// A PNG file carries these, and the look.
    pub notes: Vec<(&'static str, String)>,
    /// Whether any frame of a film may be translucent. A format without alpha shows such a frame over black.
    pub has_alpha: bool,
    /// How often a GIF or an APNG plays. 0 is for ever.
    pub plays: u32,
    pub dpi: Option<Dpi>,
    /// The film whose frames these are made from. A video takes its sound.
    pub film: Option<&'a Film>,
}

impl<'a> Reel<'a> {
    pub const FASTEST_GIF: u16 = gif::FASTEST;

    /// Opaque frames at a steady rate, which loop for ever.
    pub fn new(size: Size, frames: u32, frames_a_second: u16, look: &'a Look) -> Self {
        Self {
            size,
            frames,
            frames_a_second: frames_a_second.into(),
            tick: Tick::one_in(frames_a_second.into()),
            look,
            notes: Vec::new(),
            has_alpha: false,
            plays: 0,
            dpi: None,
            film: None,
        }
    }

    /// With the times and the sound of a film.
    pub fn like(film: &'a Film, size: Size, look: &'a Look) -> Self {
        Self {
            frames_a_second: film.schedule.frames_a_second(),
            tick: film.schedule.tick,
            has_alpha: film.has_alpha,
            plays: film.plays,
            film: Some(film),
            ..Self::new(size, film.schedule.frames, 1, look)
        }
    }

    /// Finds what would keep it from being saved under this name.
    pub fn check(&self, path: &Path) -> Result<Medium> {
        Image::check_size(self.size).map_err(anyhow::Error::msg)?;
        let medium = Medium::of(path)?;
        ensure!(
            !matches!(medium, Medium::Jpeg | Medium::Svg) || self.frames == 1,
            "{} file holds one frame; use .gif, .apng, .mp4 or .webm",
            if medium == Medium::Svg { "an SVG" } else { "a JPEG" }
        );
        ensure!(
            medium != Medium::Gif || self.film.is_some() || self.frames_a_second <= gif::FASTEST.into(),
            "a GIF plays at most {} frames a second",
            gif::FASTEST
        );
        Ok(medium)
    }

    /// Asks `next` for each frame, and gives each one tick.
    pub fn save(&self, path: &Path, next: &mut dyn FnMut() -> Result<Image>) -> Result<()> {
        let timed = |start| Ok(TimedFrame { picture: next()?, start, end: start + 1 });
        self.save_timed(path, &mut (0..u64::from(self.frames)).map(timed))
    }

    /// Takes as many frames as there are.
    pub fn save_timed(&self, path: &Path, frames: Frames<'_>) -> Result<()> {
        let medium = self.check(path)?;
        let failure = || format!("cannot save {}", path.display());
        match medium {
            Medium::Mp4 | Medium::WebM => {
                save_atomically_by_name(path, |file| video::write(self, frames, medium, file))
            }
            Medium::NumberedPng => numbered::write(self, frames, path).with_context(failure),
            _ => {
                let mut encoded = self.encode(path, medium, frames).with_context(failure)?;
                save_atomically(path, |out| Ok(io::copy(&mut encoded, out).map(drop)?))
            }
        }
    }

    /// A film takes long, and a file with no name leaves nothing behind if the program is killed meanwhile.
    fn encode(&self, path: &Path, medium: Medium, frames: Frames<'_>) -> Result<File> {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut file = tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?;
        if matches!(medium, Medium::Png | Medium::Apng) && self.frames > 1 {
            png::write_film(self, frames, &mut file)?;
        } else {
            let mut out = BufWriter::new(&file);
            match medium {
                Medium::Png | Medium::Apng => png::write_still(self, first(frames)?.picture, &mut out)?,
                Medium::Jpeg => self.write_jpeg(first(frames)?.picture, &mut out)?,
                Medium::Gif => gif::write(self, frames, &mut out)?,
                _ => anyhow::bail!("an SVG file holds cells, and not a photo"),
            }
            out.flush()?;
        }
        file.rewind()?;
        Ok(file)
    }

    fn write_jpeg(&self, picture: Image, out: &mut dyn Write) -> Result<()> {
        let [width, height] = picture.size;
        let mut encoder = JpegEncoder::new_with_quality(out, JPEG_QUALITY);
        if let Some(dpi) = self.dpi {
            let density = dpi.map(|dots| (dots.round() as u16).max(1)).into();
            encoder.set_pixel_density(PixelDensity { density, unit: PixelDensityUnit::Inches });
        }
        Ok(encoder.encode(&into_rgb(picture), width, height, image::ExtendedColorType::Rgb8)?)
    }
}
