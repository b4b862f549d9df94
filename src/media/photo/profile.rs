//! What a picture's values mean, and the way from there to sRGB.

use std::path::Path;
use std::sync::Arc;

use image::DynamicImage;
use moxcms::{
    Chromaticity, CmsError, ColorPrimaries, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor,
    Transform16BitExecutor, TransformOptions, curve_from_gamma,
};
use png::ScaledFloat;
use rayon::prelude::*;

use super::code_points::CodePoints;
use super::tone_map::ToneMap;
use crate::picture::Rgba;

/// The pixels that one thread converts at a time.
pub const PIXELS_PER_TASK: usize = 1 << 14;

/// What a file says of its colours. `None` is sRGB, which needs no conversion.
pub type FoundProfile = Result<Option<Profile>, CmsError>;

/// Converts the RGB or grey pixels of one colour space to sRGB.
///
/// Each `of_` function makes one from what a kind of file says, and gives `None` where nothing needs converting.
/// Making one builds its tables, so a film keeps one for all its frames.
pub struct Profile {
    conversion: Conversion,
    /// Whether black is 16 and white is 235, as in video.
    is_narrow: bool,
}

enum Conversion {
    Standard {
        eight_bit: Arc<Transform8BitExecutor>,
        sixteen_bit: Arc<Transform16BitExecutor>,
        is_grey: bool,
    },
    HighRange(ToneMap),
}

impl Profile {
    /// Reads an ICC profile. Other spaces than RGB and grey, such as that of inks, are left to the decoder.
    pub fn of_icc(bytes: &[u8]) -> FoundProfile {
        let colours = ColorProfile::new_from_slice(bytes)?;
        if !matches!(colours.color_space, DataColorSpace::Rgb | DataColorSpace::Gray) {
            return Ok(None);
        }
        let points =
            colours.cicp.map(|tag| CodePoints::new(tag.color_primaries, tag.transfer_characteristics));
        match points {
            Some(points) if points.is_hdr() => Self::of_code_points(points),
            _ => Self::standard(&colours).map(Some),
        }
    }

    /// Like `of_icc`, for a file that may have no profile, and is then taken for sRGB.
    pub fn of_optional_icc(bytes: Option<&[u8]>) -> FoundProfile {
        match bytes {
            Some(bytes) => Self::of_icc(bytes),
            None => Ok(None),
        }
    }

    pub fn of_code_points(points: CodePoints) -> FoundProfile {
        if points == CodePoints::SRGB {
            return Ok(None);
        }
        if points.is_hdr() {
            return Ok(Some(Self {
                conversion: Conversion::HighRange(ToneMap::new(points)),
                is_narrow: false,
            }));
        }
        Self::standard(&points.to_icc()).map(Some)
    }

    /// Reads the colour chunks of a PNG file. They rank as in the specification: cICP, iCCP, sRGB, and then gAMA
    /// with cHRM.
    pub fn of_png(info: &png::Info<'_>) -> FoundProfile {
        if let Some(chunk) = info.coding_independent_code_points {
            let points = CodePoints::of_numbers(chunk.color_primaries, chunk.transfer_function);
            let profile = Self::of_code_points(points)?;
            if chunk.is_video_full_range_image {
                return Ok(profile);
            }
            let profile = match profile {
                Some(profile) => profile,
                None => Self::standard(&ColorProfile::new_srgb())?,
            };
            return Ok(Some(Self { is_narrow: true, ..profile }));
        }
        if let Some(bytes) = &info.icc_profile {
            return Self::of_icc(bytes);
        }
        if info.srgb.is_some() {
            return Ok(None);
        }
        let gamma = unusual_gamma(info);
        let chromaticities = unusual_chromaticities(info);
        if gamma.is_none() && chromaticities.is_none() {
            return Ok(None);
        }
        let mut colours = ColorProfile::new_srgb();
        colours.cicp = None;
        if let Some([white, red, green, blue]) = chromaticities {
            colours.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        if let Some(gamma) = gamma {
            for curve in [&mut colours.red_trc, &mut colours.green_trc, &mut colours.blue_trc] {
                *curve = Some(curve_from_gamma(1.0 / gamma));
            }
        }
        Self::standard(&colours).map(Some)
    }

    /// The profile that was found, or `None` with a warning if it is damaged. The file is then taken for sRGB, as
    /// in a browser.
    pub fn or_warn(found: FoundProfile, path: &Path) -> Option<Self> {
        match found {
            Ok(profile) => profile,
            Err(error) => {
                log::warn!(
                    "the colour profile of {} cannot be used ({error}), so its colours may be off",
                    path.display()
                );
                None
            }
        }
    }

    fn standard(colours: &ColorProfile) -> Result<Self, CmsError> {
        let srgb = ColorProfile::new_srgb();
        let options = TransformOptions::default();
        let is_grey = colours.color_space == DataColorSpace::Gray;
        let layout = if is_grey { Layout::GrayAlpha } else { Layout::Rgba };
        let conversion = Conversion::Standard {
            eight_bit: colours.create_transform_8bit(layout, &srgb, Layout::Rgba, options)?,
            sixteen_bit: colours.create_transform_16bit(layout, &srgb, Layout::Rgba, options)?,
            is_grey,
        };
        Ok(Self { conversion, is_narrow: false })
    }

    /// Converts eight-bit pixels in place.
    pub fn convert(&self, pixels: &mut [Rgba]) -> Result<(), CmsError> {
        pixels.par_chunks_mut(PIXELS_PER_TASK).try_for_each(|pixels| {
            if let Conversion::Standard { eight_bit, is_grey, .. } = &self.conversion
                && !self.is_narrow
            {
                return eight_bit.transform(&samples(pixels, *is_grey), pixels.as_flattened_mut());
            }
            let deepen = |pixel: &Rgba| pixel.map(|value| u16::from(value) * 257);
            let mut stored: Vec<[u16; 4]> = pixels.iter().map(deepen).collect();
            self.convert_deep(&mut stored, pixels)
        })
    }

    /// Converts a picture of more than eight bits. It is rounded to eight only afterwards, because rounding first
    /// would leave bands in linear light and in HDR.
    pub fn convert_deep_picture(&self, picture: &DynamicImage) -> Result<Vec<Rgba>, CmsError> {
        let width = picture.width();
        let mut pixels = vec![[0; 4]; width as usize * picture.height() as usize];
        pixels.par_chunks_mut(width as usize).enumerate().try_for_each(|(y, pixels)| {
            let mut row = picture.crop_imm(0, y as u32, width, 1).into_rgba16().into_raw();
            self.convert_deep(row.as_chunks_mut().0, pixels)
        })?;
        Ok(pixels)
    }

    /// Converts a run of sixteen-bit pixels on this thread. `stored` is overwritten on the way.
    pub fn convert_deep(&self, stored: &mut [[u16; 4]], pixels: &mut [Rgba]) -> Result<(), CmsError> {
        if self.is_narrow {
            for pixel in stored.iter_mut() {
                for value in &mut pixel[..3] {
                    *value = to_full_range(*value);
                }
            }
        }
        match &self.conversion {
            Conversion::HighRange(tone_map) => tone_map.apply(stored, pixels),
            Conversion::Standard { sixteen_bit, is_grey, .. } => {
                sixteen_bit.transform(&samples(stored, *is_grey), stored.as_flattened_mut())?;
                for (byte, value) in pixels.as_flattened_mut().iter_mut().zip(stored.as_flattened()) {
                    *byte = ((u32::from(*value) + 128) / 257) as u8;
                }
            }
        }
        Ok(())
    }
}

/// A copy of the pixels as a transform reads them: four samples each, or two for grey and alpha.
fn samples<T: Copy>(pixels: &[[T; 4]], is_grey: bool) -> Vec<T> {
    if is_grey {
        pixels.iter().flat_map(|pixel| [pixel[0], pixel[3]]).collect()
    } else {
        pixels.as_flattened().to_vec()
    }
}

fn to_full_range(value: u16) -> u16 {
    const BLACK: f32 = 16.0 * 256.0;
    const WHITE: f32 = 235.0 * 256.0;
    ((f32::from(value) - BLACK) * f32::from(u16::MAX) / (WHITE - BLACK)).round() as u16
}

/// The gamma of a PNG file, unless it has none, or the one that programs write when they mean sRGB.
fn unusual_gamma(info: &png::Info<'_>) -> Option<f32> {
    let gamma = info.gama_chunk.map(ScaledFloat::into_value)?;
    (gamma > 0.0 && (gamma - 1.0 / 2.2).abs() > 0.005).then_some(gamma)
}

/// The white, red, green and blue of a PNG file, unless they are missing, impossible, or those of sRGB.
fn unusual_chromaticities(info: &png::Info<'_>) -> Option<[Chromaticity; 4]> {
    let chunk = info.chrm_chunk?;
    let points = [chunk.white, chunk.red, chunk.green, chunk.blue]
        .map(|(x, y)| Chromaticity { x: x.into_value(), y: y.into_value() });
    let ColorPrimaries { red, green, blue } = ColorPrimaries::BT_709;
    let mut pairs = points.iter().zip([Chromaticity::D65, red, green, blue]);
    let is_unusual = pairs.any(|(point, usual)| (point.x - usual.x).hypot(point.y - usual.y) > 0.002);
    let is_possible = points.iter().all(|point| point.y > 0.0);
    (is_unusual && is_possible).then_some(points)
}
