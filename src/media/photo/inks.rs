//! Pictures for print, whose pixels are amounts of cyan, magenta, yellow and black ink.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use image::RgbaImage;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions};
use rayon::prelude::*;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::decoded::damaged;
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

    /// Decodes a JPEG file and converts its inks, or returns `None` if it holds no inks after all. The `image`
    /// crate gives a JPEG file only as RGB, so this goes to the decoder behind it.
    pub fn decode_jpeg(&self, file: &[u8]) -> Result<Option<RgbaImage>> {
        let options = DecoderOptions::default()
            .set_strict_mode(false)
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX)
            .jpeg_set_out_colorspace(ColorSpace::CMYK);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(file), options);
        decoder.decode_headers().map_err(damaged)?;
        if !matches!(decoder.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK)) {
            return Ok(None);
        }
        let (width, height) = decoder.dimensions().context("the picture has no size")?;
        let mut bytes = decoder.decode().map_err(damaged)?;
        // JPEG files follow Photoshop, which stores 255 for no ink.
        for ink in &mut bytes {
            *ink = u8::MAX - *ink;
        }
        self.convert(bytes.as_chunks_mut().0)?;
        RgbaImage::from_raw(width as u32, height as u32, bytes).context("pixels are missing").map(Some)
    }
}
