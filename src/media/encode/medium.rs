//! The kinds of file that pictures and films are saved as.

use std::path::Path;

use anyhow::Context as _;

use super::numbering::Numbering;
use crate::formats::check_writable;

/// A format that an export can have. The name of the output file chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Png,
    Jpeg,
    Gif,
    Apng,
    Mp4,
    WebM,
    /// A PNG file for each frame, under a name such as `%04d.png`.
    NumberedPng,
    /// Cells as shapes. It has no pixels, so the encoders here do not write it.
    Svg,
}

impl Medium {
    /// The formats that have an extension of their own, which `NumberedPng` has not.
    pub const ALL: [Self; 7] =
        [Self::Png, Self::Jpeg, Self::Gif, Self::Apng, Self::Mp4, Self::WebM, Self::Svg];

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Png | Self::NumberedPng => &["png"],
            Self::Jpeg => &["jpg", "jpeg"],
            Self::Gif => &["gif"],
            Self::Apng => &["apng"],
            Self::Mp4 => &["mp4"],
            Self::WebM => &["webm"],
            Self::Svg => &["svg"],
        }
    }

    pub fn of(path: &Path) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if extension == "png" && Numbering::of(path).is_some() {
            return Ok(Self::NumberedPng);
        }
        Self::ALL.into_iter().find(|medium| medium.extensions().contains(&&*extension)).with_context(|| {
            let known = Self::ALL.map(|medium| medium.extensions()[0]).join(", .");
            format!("cannot tell what kind of picture {} should be; end its name in .{known}", path.display())
        })
    }

    /// Whether it is meant for more than one frame.
    pub fn is_film(self) -> bool {
        !matches!(self, Self::Png | Self::Jpeg | Self::Svg)
    }

    /// Whether it can leave the background out. In a GIF, each pixel is either clear or opaque.
    pub fn has_alpha(self) -> bool {
        !matches!(self, Self::Jpeg | Self::Mp4)
    }

    pub fn is_video(self) -> bool {
        matches!(self, Self::Mp4 | Self::WebM)
    }

    /// Finds what would stop a save under this name, before the work that leads up to it. Numbered frames get
    /// their folder.
    pub fn prepare(path: &Path) -> anyhow::Result<Self> {
        let medium = Self::of(path)?;
        if medium == Self::NumberedPng
            && let Some(folder) = path.parent()
        {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        }
        check_writable(path)?;
        Ok(medium)
    }
}
