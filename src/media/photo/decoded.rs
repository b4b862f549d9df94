//! What every decoder of photos gives, and how it fails.

use std::fmt::Display;

use anyhow::anyhow;
use image::DynamicImage;
use image::metadata::Orientation;

use super::density::Dpi;
use super::profile::FoundProfile;

/// A picture as its file has it, before it is turned upright and converted to sRGB.
pub struct Decoded {
    pub picture: DynamicImage,
    pub profile: FoundProfile,
    pub orientation: Orientation,
    pub dpi: Option<Dpi>,
}

/// The error for a picture that a decoder refuses. The decoders' errors repeat their causes, so only the text is
/// kept.
pub fn damaged(error: impl Display) -> anyhow::Error {
    anyhow!("the picture is damaged or of an unsupported kind ({error})")
}
