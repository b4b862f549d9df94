//! Pictures and films. Frames are asked for one at a time, so memory does not grow with length.

mod gif;
mod indexed;
mod png;
mod video;

use std::fs::File;
use std::io::{self, BufWriter, Seek as _, Write};
use std::path::Path;

use anyhow::{Context as _, ensure};
use image::codecs::jpeg::JpegEncoder;

use crate::formats::save_atomically;
use crate::picture::{Image, Size};
use crate::render::Look;

const JPEG_QUALITY: u8 = 92;

/// Makes the next frame. An error, such as being cancelled, leaves the old file as it was.
type NextFrame<'a> = &'a mut dyn FnMut() -> anyhow::Result<Image>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Png,
    Jpeg,
    Gif,
    Apng,
    Mp4,
    WebM,
}

impl Medium {
    pub const ALL: [Self; 6] = [Self::Png, Self::Jpeg, Self::Gif, Self::Apng, Self::Mp4, Self::WebM];

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Png => &["png"],
            Self::Jpeg => &["jpg", "jpeg"],
            Self::Gif => &["gif"],
            Self::Apng => &["apng"],
            Self::Mp4 => &["mp4"],
            Self::WebM => &["webm"],
        }
    }

    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Self::ALL.into_iter().find(|medium| medium.extensions().contains(&&*extension)).with_context(|| {
            let known = Self::ALL.map(|medium| medium.extensions()[0]).join(", .");
            format!("cannot tell what kind of picture {} should be; end its name in .{known}", path.display())
        })
    }

    /// Whether it is meant for more than one frame.
    pub fn is_film(self) -> bool {
        !matches!(self, Self::Png | Self::Jpeg)
    }
}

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
        // A film takes long, and a file with no name leaves nothing behind if the program is killed meanwhile.
        let mut encode = || -> anyhow::Result<File> {
            let folder = std::path::absolute(path)?.with_file_name("");
            let mut out = BufWriter::new(tempfile::tempfile_in(folder).or_else(|_| tempfile::tempfile())?);
            match medium {
                Medium::Png | Medium::Apng => png::write(self, &mut out, next)?,
                Medium::Jpeg => write_jpeg(&next()?, &mut out)?,
                Medium::Gif => gif::write(self, &mut out, next)?,
                Medium::Mp4 | Medium::WebM => video::write(self, medium, &mut out, next)?,
            }
            out.rewind()?;
            Ok(out.into_inner()?)
        };
        let mut encoded = encode().with_context(|| format!("cannot save {}", path.display()))?;
        save_atomically(path, |out| Ok(io::copy(&mut encoded, out).map(drop)?))
    }
}

fn write_jpeg(picture: &Image, out: &mut dyn Write) -> anyhow::Result<()> {
    let ([width, height], mut encoder) = (picture.size, JpegEncoder::new_with_quality(out, JPEG_QUALITY));
    Ok(encoder.encode(&over_black(picture), width, height, image::ExtendedColorType::Rgb8)?)
}

/// Red, green and blue, as the window shows them.
fn over_black(picture: &Image) -> Vec<u8> {
    let shown = |channel: u8, alpha: u8| ((u32::from(channel) * u32::from(alpha) + 127) / 255) as u8;
    let pixels = picture
        .pixels
        .iter()
        .map(|&[red, green, blue, alpha]| [red, green, blue].map(|channel| shown(channel, alpha)));
    pixels.collect::<Vec<_>>().into_flattened()
}
