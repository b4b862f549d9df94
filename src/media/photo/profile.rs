//! What a picture's values mean, and the way from there to sRGB.

use image::DynamicImage;
use moxcms::{
    Chromaticity, CicpColorPrimaries, CicpProfile, CmsError, ColorPrimaries, ColorProfile, DataColorSpace,
    Layout, MatrixCoefficients, TransferCharacteristics, TransformOptions, curve_from_gamma,
};
use png::{CodingIndependentCodePoints, ScaledFloat};
use rayon::prelude::*;

use crate::picture::Rgba;

const PIECE: usize = 1 << 14;

#[derive(Debug)]
pub struct Profile {
    colours: ColorProfile,
    /// As in video, black is 16 and white is 235.
    is_narrow: bool,
}

impl Profile {
    /// `None` for inks, which the decoder has already turned into RGB.
    pub fn of_icc(bytes: &[u8]) -> Result<Option<Self>, CmsError> {
        let colours = ColorProfile::new_from_slice(bytes)?;
        let applies = matches!(colours.color_space, DataColorSpace::Rgb | DataColorSpace::Gray);
        Ok(applies.then_some(Self { colours, is_narrow: false }))
    }

    /// The chunks rank as in the PNG specification. `None` is sRGB.
    pub fn of_png(info: &png::Info<'_>) -> Result<Option<Self>, CmsError> {
        if let Some(profile) = info.coding_independent_code_points.and_then(Self::of_code_points) {
            return Ok(Some(profile));
        }
        if let Some(bytes) = &info.icc_profile {
            return Self::of_icc(bytes);
        }
        // Programs that mean sRGB write its nearest gamma and its primaries.
        let gamma = info.gama_chunk.map(ScaledFloat::into_value);
        let gamma = gamma.filter(|gamma| *gamma > 0.0 && (gamma - 1.0 / 2.2).abs() > 0.005);
        let points = info.chrm_chunk.map(|chunk| {
            [chunk.white, chunk.red, chunk.green, chunk.blue]
                .map(|(x, y)| Chromaticity { x: x.into_value(), y: y.into_value() })
        });
        let ColorPrimaries { red, green, blue } = ColorPrimaries::BT_709;
        let is_unusual = |points: &[Chromaticity; 4]| {
            let mut pairs = points.iter().zip([Chromaticity::D65, red, green, blue]);
            pairs.any(|(point, usual)| (point.x - usual.x).hypot(point.y - usual.y) > 0.002)
        };
        let points = points.filter(|points| is_unusual(points) && points.iter().all(|point| point.y > 0.0));
        if info.srgb.is_some() || (gamma.is_none() && points.is_none()) {
            return Ok(None);
        }
        let mut colours = ColorProfile::new_srgb();
        colours.cicp = None;
        if let Some([white, red, green, blue]) = points {
            colours.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        if let Some(gamma) = gamma {
            for curve in [&mut colours.red_trc, &mut colours.green_trc, &mut colours.blue_trc] {
                *curve = Some(curve_from_gamma(1.0 / gamma));
            }
        }
        Ok(Some(Self { colours, is_narrow: false }))
    }

    fn of_code_points(points: CodingIndependentCodePoints) -> Option<Self> {
        let transfer = TransferCharacteristics::try_from(points.transfer_function).ok()?;
        if matches!(transfer, TransferCharacteristics::Smpte2084 | TransferCharacteristics::Hlg) {
            log::warn!(
                "the picture has a high dynamic range, which is not tone-mapped, so it will look dark"
            );
        }
        let colours = ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: CicpColorPrimaries::try_from(points.color_primaries).ok()?,
            transfer_characteristics: transfer,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        });
        colours.red_trc.is_some().then_some(Self { colours, is_narrow: !points.is_video_full_range_image })
    }

    pub fn convert(&self, pixels: &mut [Rgba]) -> Result<(), CmsError> {
        let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
        let transform = self.colours.create_transform_8bit(self.layout(), &srgb, Layout::Rgba, options)?;
        pixels.par_chunks_mut(PIECE).try_for_each(|pixels| {
            let stored =
                self.stored(pixels, |value| ((f32::from(value) - 16.0) * 255.0 / 219.0).round() as u8);
            transform.transform(&stored, pixels.as_flattened_mut())
        })
    }

    /// Converts before it rounds to eight bits, which would leave bands in the shadows of linear light.
    pub fn convert_deep(&self, picture: &DynamicImage) -> Result<Vec<Rgba>, CmsError> {
        let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
        let transform = self.colours.create_transform_16bit(self.layout(), &srgb, Layout::Rgba, options)?;
        let width = picture.width();
        let mut pixels = vec![[0; 4]; width as usize * picture.height() as usize];
        pixels.par_chunks_mut(width as usize).enumerate().try_for_each(|(y, pixels)| {
            let mut row = picture.crop_imm(0, y as u32, width, 1).into_rgba16().into_raw();
            let widen = |value: u16| ((f32::from(value) - 4096.0) * 65535.0 / 56064.0).round() as u16;
            transform.transform(&self.stored(row.as_chunks().0, widen), &mut row)?;
            for (byte, value) in pixels.as_flattened_mut().iter_mut().zip(row) {
                *byte = ((u32::from(value) + 128) / 257) as u8;
            }
            Ok(())
        })?;
        Ok(pixels)
    }

    fn layout(&self) -> Layout {
        if self.colours.color_space == DataColorSpace::Gray { Layout::GrayAlpha } else { Layout::Rgba }
    }

    fn stored<T: Copy>(&self, pixels: &[[T; 4]], widen: impl Fn(T) -> T) -> Vec<T> {
        match self.layout() {
            Layout::GrayAlpha => pixels.iter().flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
            _ if self.is_narrow => {
                pixels.iter().flat_map(|&[r, g, b, alpha]| [widen(r), widen(g), widen(b), alpha]).collect()
            }
            _ => pixels.as_flattened().to_vec(),
        }
    }
}
