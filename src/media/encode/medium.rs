//! The kinds of file that pictures and films are saved as.

use std::path::Path;

use anyhow::Context as _;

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
