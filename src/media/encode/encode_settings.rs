//! What an encoder is told before it gets a frame.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};

use super::medium::Medium;
use crate::media::{Dpi, Film, Tick};
use crate::picture::{Image, Size};
use crate::render::Look;

/// What is known of a picture or a film before its frames are.
///
/// It is made by `new` or `like`, changed by the caller, and given to `save_frames` or `save_timed`. Every frame
/// must have this size, and count its times in this tick.
pub struct EncodeSettings<'a> {
    pub size: Size,
    pub frames: u32,
    /// The rate, which is an average if frames differ in length.
    pub frames_per_second: f64,
    pub tick: Tick,
    pub look: &'a Look,
    /// Keywords and their texts, which a PNG file carries beside the look.
    pub notes: Vec<(&'static str, String)>,
    /// Whether any frame of a film may be translucent. A format without alpha shows such a frame over black.
    pub has_alpha: bool,
    /// How often a GIF or an APNG plays. 0 is for ever.
    pub plays: u32,
    pub dpi: Option<Dpi>,
    /// The film whose frames these are made from. A video takes its sound.
    pub film: Option<&'a Film>,
    /// The ticks of that film that the frames are made from, if not all. Their own times begin at 0.
    pub trim: Option<Range<u64>>,
}

impl<'a> EncodeSettings<'a> {
    /// The most frames a second in a GIF. Browsers slow anything faster down to ten.
    pub const MAX_GIF_FRAMES_PER_SECOND: u16 = 50;

    /// Opaque frames at a steady rate, which loop for ever.
    pub fn new(size: Size, frames: u32, frames_per_second: u16, look: &'a Look) -> Self {
        Self {
            size,
            frames,
            frames_per_second: frames_per_second.into(),
            tick: Tick::one_in(frames_per_second.into()),
            look,
            notes: Vec::new(),
            has_alpha: false,
            plays: 0,
            dpi: None,
            film: None,
            trim: None,
        }
    }

    /// The settings for frames that are made from those of `film`, and keep its times and its sound.
    pub fn like(film: &'a Film, trim: Option<Range<u64>>, size: Size, look: &'a Look) -> Self {
        let frames = trim.clone().map_or(film.schedule.frames, |trim| film.schedule.frames_within(trim));
        Self {
            frames_per_second: film.schedule.frames_per_second(),
            tick: film.schedule.tick,
            has_alpha: film.has_alpha,
            plays: film.plays,
            film: Some(film),
            trim,
            ..Self::new(size, frames, 1, look)
        }
    }

    /// Finds what would keep it from being saved under this name.
    pub fn check(&self, path: &Path) -> Result<Medium> {
        Image::check_size(self.size).map_err(anyhow::Error::msg)?;
        let medium = Medium::of(path)?;
        match medium {
            Medium::Jpeg | Medium::Svg => {
                let kind = if medium == Medium::Svg { "an SVG" } else { "a JPEG" };
                ensure!(self.frames == 1, "{kind} file holds one frame; use .gif, .apng, .mp4 or .webm");
            }
            // A film that is too fast is not refused, because the user did not choose its rate. It loses frames.
            Medium::Gif if self.film.is_none() => {
                let limit = Self::MAX_GIF_FRAMES_PER_SECOND;
                ensure!(
                    self.frames_per_second <= limit.into(),
                    "a GIF plays at most {limit} frames a second"
                );
            }
            _ => {}
        }
        Ok(medium)
    }
}
