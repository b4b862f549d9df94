//! The first page of a TIFF file.

use std::io::{Read, Seek};
use std::path::Path;

use anyhow::{Context as _, Result, bail};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, RgbaImage};
use oxiarc_tiff::{
    Decoder, ExtraSamples, ImageInfo, Limits, PhotometricInterpretation, Samples, TiffError,
    UnsupportedError, colour, f16_bits_to_f32,
};

use super::decoded::{Decoded, damaged};
use super::inks::InkProfile;
use super::{Dpi, Profile, density};
use crate::picture::{Image, MemoryNeed, Size, pixel_count};

const MAX_TAG_BYTES: usize = 64 << 20;

pub fn size(file: impl Read + Seek) -> Option<Size> {
    let limits = Limits::default().with_ifd_value_size(MAX_TAG_BYTES);
    let mut decoder = Decoder::new(file).ok()?.with_limits(limits);
    let info = decoder.info().ok()?;
    Some([info.width, info.height])
}

pub fn decode(file: impl Read + Seek, path: &Path) -> Result<Decoded> {
    let max_bytes = Image::MOST_PIXELS * size_of::<[u16; 4]>();
    let limits = Limits::default()
        .with_max_image_bytes(max_bytes)
        .with_decoding_buffer_size(max_bytes)
        .with_intermediate_buffer_size(max_bytes)
        .with_ifd_value_size(MAX_TAG_BYTES);
    let mut decoder = Decoder::new(file).map_err(damaged)?.with_limits(limits);
    let mut info = decoder.info().map_err(damaged)?.clone();
    let size = Image::check_size([info.width, info.height]).map_err(anyhow::Error::msg)?;
    let pixel_bytes: usize = info.bits_per_sample.iter().map(|bits| usize::from(bits.div_ceil(8))).sum();
    // The samples are held as bytes and as numbers, beside one strip, which may be the whole picture.
    MemoryNeed::default().plus(3 * pixel_count(size) * pixel_bytes).plus_image(size).check()?;

    let mut samples = decoder.read_image().map_err(unreadable)?;
    if let Some(numbers) = floats_as_whole_numbers(&samples)? {
        samples = Samples::U16(numbers);
        info.bits_per_sample.fill(16);
    }
    let icc = decoder.icc_profile().ok().flatten();
    let mut profile = Profile::of_optional_icc(icc.as_deref());
    let mut inks = None;
    if let Some(icc) = &icc
        && info.photometric == PhotometricInterpretation::Separated
    {
        match InkProfile::of_icc(icc) {
            Ok(found) => inks = found,
            Err(error) => profile = Err(error),
        }
    }
    let picture = match (samples, inks) {
        (samples, Some(inks)) => picture_of_inks(&info, &samples, &inks)?,
        (Samples::U16(samples), None) if is_plain_and_deep(&info) => deep_picture(&info, samples),
        (samples, None) => rgba_picture(&info, colour::to_rgba8(&info, &samples).map_err(damaged)?),
    };
    if decoder.more_images().unwrap_or(false) {
        log::warn!("{} has several pages, and only the first is read", path.display());
    }
    let orientation = u8::try_from(info.orientation.to_u16()).ok().and_then(Orientation::from_exif);
    Ok(Decoded {
        picture: picture.context("pixels are missing")?,
        profile,
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        dpi: dpi_of(&info),
    })
}

fn dpi_of(info: &ImageInfo) -> Option<Dpi> {
    let (across, down, unit) = info.resolution;
    let dots = [across?.as_f64()?, down?.as_f64()?];
    density::of_tags(dots, unit.to_u16().into())
}

/// Scales floats, which run from 0 to 1, to sixteen bits, since the decoder would take them for whole numbers.
/// Returns `None` if the samples are whole numbers already.
fn floats_as_whole_numbers(samples: &Samples) -> Result<Option<Vec<u16>>> {
    let whole = |value: f32| (f32::from(u16::MAX) * value).round() as u16;
    Ok(Some(match samples {
        Samples::F16(values) => values.iter().map(|&bits| whole(f16_bits_to_f32(bits))).collect(),
        Samples::F32(values) => values.iter().copied().map(whole).collect(),
        Samples::F64(values) => values.iter().map(|&value| whole(value as f32)).collect(),
        Samples::U8(_) | Samples::U16(_) | Samples::U32(_) | Samples::U64(_) => return Ok(None),
        _ => bail!("its samples are signed numbers, which do not say where black is"),
    }))
}

/// Whether the samples are grey or RGB of sixteen bits, with at most a plain alpha. These keep their depth until
/// their profile has been applied.
fn is_plain_and_deep(info: &ImageInfo) -> bool {
    let colours = match info.photometric {
        PhotometricInterpretation::BlackIsZero => 1,
        PhotometricInterpretation::Rgb => 3,
        _ => return false,
    };
    let channels = match info.extra_samples[..] {
        [] => colours,
        [ExtraSamples::UnassociatedAlpha] => colours + 1,
        _ => return false,
    };
    info.samples_per_pixel == channels && info.bits_per_sample.iter().all(|bits| *bits == 16)
}

fn deep_picture(info: &ImageInfo, samples: Vec<u16>) -> Option<DynamicImage> {
    let ImageInfo { width, height, .. } = *info;
    match info.samples_per_pixel {
        1 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLuma16),
        2 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageLumaA16),
        3 => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgb16),
        _ => ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba16),
    }
}

fn rgba_picture(info: &ImageInfo, bytes: Vec<u8>) -> Option<DynamicImage> {
    RgbaImage::from_raw(info.width, info.height, bytes).map(DynamicImage::from)
}

/// Converts CMYK samples to sRGB by their profile. A fifth sample may be the alpha.
fn picture_of_inks(info: &ImageInfo, samples: &Samples, inks: &InkProfile) -> Result<Option<DynamicImage>> {
    const INKS: usize = 4;
    let channels = usize::from(info.samples_per_pixel);
    let bits = info.bits_per_sample.first().copied().unwrap_or(8);
    let bytes: Vec<u8> = match samples {
        _ if channels < INKS => bail!("it has a CMYK profile, but fewer than four inks"),
        Samples::U8(values) => values.iter().map(|&value| colour::scale_to_u8(value.into(), bits)).collect(),
        Samples::U16(values) => values.iter().map(|&value| colour::scale_to_u8(value.into(), bits)).collect(),
        _ => bail!("its inks have more than 16 bits"),
    };
    let mut pixels: Vec<[u8; INKS]> =
        bytes.chunks_exact(channels).map(|stored| [stored[0], stored[1], stored[2], stored[3]]).collect();
    let alpha = info.extra_samples.first().copied().filter(|_| channels > INKS);
    if alpha == Some(ExtraSamples::AssociatedAlpha) {
        for (pixel, stored) in pixels.iter_mut().zip(bytes.chunks_exact(channels)) {
            *pixel = pixel.map(|ink| colour::unpremultiply(ink, stored[INKS]));
        }
    }
    inks.convert(&mut pixels)?;
    if matches!(alpha, Some(ExtraSamples::AssociatedAlpha | ExtraSamples::UnassociatedAlpha)) {
        for (pixel, stored) in pixels.iter_mut().zip(bytes.chunks_exact(channels)) {
            pixel[3] = stored[INKS];
        }
    }
    Ok(rgba_picture(info, pixels.into_flattened()))
}

fn unreadable(error: TiffError) -> anyhow::Error {
    match error {
        TiffError::Unsupported(UnsupportedError::FeatureNotCompiled { feature }) => {
            anyhow::anyhow!("it is compressed with {feature}; save it again with LZW or deflate")
        }
        error => damaged(error),
    }
}
