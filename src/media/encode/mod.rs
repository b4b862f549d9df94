//! Pictures and films. Frames are asked for one at a time, so memory does not grow with length.

mod frames;
mod gif;
mod indexed;
mod medium;
mod png;
mod video;

use std::fs::File;
use std::io::{self, BufWriter, Seek as _, Write};
use std::path::Path;

use anyhow::{Context as _, ensure};
use image::codecs::jpeg::JpegEncoder;

use self::frames::{Frames, NextFrame, into_rgb};
pub use self::medium::Medium;
use crate::formats::save_atomically;
use crate::picture::{Image, Size};
use crate::render::Look;

const JPEG_QUALITY: u8 = 92;

/// What is known of a picture or a film before its frames are.
pub struct Reel<'a> {
    pub size: Size,
    pub frames: u32,
    pub frames_a_second: u16,
    pub look: &'a Look,
    /// A PNG file carries these, and the look.
    pub notes: Vec<(&'static str, String)>,
}

impl Reel<'_> {
    /// Finds what would keep it from being saved under this name.
    pub fn check(&self, path: &Path) -> anyhow::Result<Medium> {
        Image::check_size(self.size).map_err(anyhow::Error::msg)?;
        let medium = Medium::of(path)?;
        ensure!(
            medium != Medium::Jpeg || self.frames == 1,
            "a JPEG file holds one frame; use .gif, .apng, .mp4 or .webm"
        );
        ensure!(
            medium != Medium::Gif || self.frames_a_second <= gif::FASTEST,
            "a GIF plays at most {} frames a second",
            gif::FASTEST
        );
        Ok(medium)
    }

    pub fn save(&self, path: &Path, next: NextFrame<'_>) -> anyhow::Result<()> {
        let medium = self.check(path)?;
        let frames = Frames {
            size: self.size,
            count: self.frames,
            a_second: self.frames_a_second,
            look: self.look,
            next,
        };
        // A film takes long, and a file with no name leaves nothing behind if the program is killed meanwhile.
        let encode = || -> anyhow::Result<File> {
            let folder = std::path::absolute(path)?.with_file_name("");
            let mut out = BufWriter::new(tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?);
            match medium {
                Medium::Png | Medium::Apng => png::write(frames, &self.notes, &mut out)?,
                Medium::Jpeg => write_jpeg((frames.next)()?, &mut out)?,
                Medium::Gif => gif::write(frames, &mut out)?,
                Medium::Mp4 | Medium::WebM => video::write(frames, medium, &mut out)?,
            }
            out.rewind()?;
            Ok(out.into_inner()?)
        };
        let mut encoded = encode().with_context(|| format!("cannot save {}", path.display()))?;
        save_atomically(path, |out| Ok(io::copy(&mut encoded, out).map(drop)?))
    }
}

fn write_jpeg(picture: Image, out: &mut dyn Write) -> anyhow::Result<()> {
    let [width, height] = picture.size;
    let mut encoder = JpegEncoder::new_with_quality(out, JPEG_QUALITY);
    Ok(encoder.encode(&into_rgb(picture), width, height, image::ExtendedColorType::Rgb8)?)
}
