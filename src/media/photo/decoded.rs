//! What every decoder of photos gives, and how it fails.

use std::fmt::Display;

use anyhow::anyhow;
use image::DynamicImage;
use image::metadata::Orientation;

use super::density::Dpi;
use super::profile::FoundProfile;

/// A picture as its file has it.
pub struct Decoded {
    pub picture: DynamicImage,
    pub profile: FoundProfile,
    pub orientation: Orientation,
    pub dpi: Option<Dpi>,
}

/// The decoders' errors repeat their causes, so each is kept as one sentence.
pub fn damaged(error: impl Display) -> anyhow::Error {
    anyhow!("the picture is damaged or of an unsupported kind ({error})")
}
