//! Pictures and films. Frames are asked for one at a time, so memory does not grow with length.

mod gif;
mod indexed;
mod png;
mod video;

use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, ensure};
use image::codecs::jpeg::JpegEncoder;

use crate::filter::Look;
use crate::formats::save_atomically;
use crate::picture::{Image, Size};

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
    pub fn save(&self, path: &Path, next: NextFrame<'_>) -> anyhow::Result<()> {
        let medium = Medium::of(path)?;
        ensure!(
            medium != Medium::Jpeg || self.frames == 1,
            "a JPEG file holds one frame; use .gif, .apng, .mp4 or .webm"
        );
        save_atomically(path, |out| match medium {
            Medium::Png | Medium::Apng => png::write(self, out, next),
            Medium::Jpeg => write_jpeg(&next()?, out),
            Medium::Gif => gif::write(self, out, next),
            Medium::Mp4 | Medium::WebM => video::write(self, medium, out, next),
        })
    }
}

pub fn save_picture(picture: &Image, path: &Path) -> anyhow::Result<()> {
    let reel = Reel {
        size: picture.size,
        frames: 1,
        frames_a_second: 1,
        look: &Look::for_photos(),
        notes: Vec::new(),
    };
    reel.save(path, &mut || Ok(picture.clone()))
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
