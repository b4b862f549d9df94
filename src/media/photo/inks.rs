//! Pictures for print, whose pixels are amounts of cyan, magenta, yellow and black ink.

use std::sync::Arc;

use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};
use rayon::prelude::*;

use super::profile::PIXELS_PER_TASK;
use crate::picture::Colour;

/// Converts inks to sRGB by a CMYK profile, which says how they look on paper.
pub struct InkProfile(Arc<Transform8BitExecutor>);

impl InkProfile {
    /// Reads an ICC profile, or returns `None` if it is not for CMYK.
    pub fn of_icc(bytes: &[u8]) -> Result<Option<Self>, CmsError> {
        let inks = ColorProfile::new_from_slice(bytes)?;
        if inks.color_space != DataColorSpace::Cmyk {
            return Ok(None);
        }
        let srgb = ColorProfile::new_srgb();
        // To moxcms, `Rgba` means any four channels.
        let transform =
            inks.create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgb, TransformOptions::default())?;
        Ok(Some(Self(transform)))
    }

    /// Replaces four inks, of which 0 is none, by an opaque colour.
    pub fn convert(&self, pixels: &mut [[u8; 4]]) -> Result<(), CmsError> {
        pixels.par_chunks_mut(PIXELS_PER_TASK).try_for_each(|pixels| {
            let mut colours = vec![[0; 3]; pixels.len()];
            self.0.transform(pixels.as_flattened(), colours.as_flattened_mut())?;
            for (pixel, colour) in pixels.iter_mut().zip(colours) {
                *pixel = Colour(colour).opaque();
            }
            Ok(())
        })
    }
}
