//! Photos, upright and in sRGB.

use std::fs::File;
use std::io::{BufRead as _, BufReader};
use std::path::Path;

use anyhow::{Context as _, anyhow, ensure};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};
use rayon::prelude::*;

use crate::picture::{Image, MemoryNeed, Rgba, pixel_count};

/// Its decoder holds the whole file in memory.
const LONGEST_JPEG: u64 = 1 << 30;

/// Looks only into a plain file, because reading would empty a pipe.
pub fn holds_photo(path: &Path) -> bool {
    path.is_file() && super::read_start(path, 32).is_ok_and(|start| is_photo(&start))
}

pub(super) fn is_photo(first_bytes: &[u8]) -> bool {
    format_of(first_bytes).is_some()
}

fn format_of(first_bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(first_bytes).ok().filter(ImageFormat::reading_enabled)
}

pub fn load_photo(path: &Path) -> anyhow::Result<Image> {
    decode(path).with_context(|| format!("cannot open {}", path.display()))
}

pub(super) fn decode(path: &Path) -> anyhow::Result<Image> {
    let mut file = BufReader::new(File::open(path)?);
    let format =
        format_of(file.fill_buf()?).context("it is not a PNG, JPEG, WebP, GIF, BMP or TIFF picture")?;
    let length = file.get_ref().metadata()?.len();
    if format == ImageFormat::Jpeg {
        ensure!(length <= LONGEST_JPEG, "the file is over the limit of {} GB for a JPEG", LONGEST_JPEG >> 30);
        ensure!(jpeg_is_whole(&std::fs::read(path)?), "the JPEG file is cut short");
    }
    // The decoders' errors repeat their causes, so each is kept as one sentence.
    let damaged =
        |error: image::ImageError| anyhow!("the picture is damaged or of an unsupported kind ({error})");
    let mut reader = ImageReader::with_format(file, format);
    let mut limits = Limits::default();
    limits.max_alloc = Some((Image::MOST_PIXELS * size_of::<[u16; 4]>()) as u64);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    Image::check_size(decoder.dimensions().into()).map_err(anyhow::Error::msg)?;
    let profile = decoder.icc_profile().ok().flatten();
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    need_of_decoding(&decoder, format, orientation, length).check()?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    decoded.apply_orientation(orientation);
    let size = [decoded.width(), decoded.height()];
    let pixels = bytemuck::try_cast_vec(decoded.into_rgba8().into_raw());
    let mut pixels = pixels.unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
    if let Some(Err(error)) = profile.map(|profile| to_srgb(&profile, &mut pixels)) {
        log::warn!("the colour profile of {} was ignored: {error}", path.display());
    }
    Ok(Image { size, pixels })
}

/// The pixels as the file has them, and the largest of what is held beside them in turn.
fn need_of_decoding(
    decoder: &impl ImageDecoder,
    format: ImageFormat,
    orientation: Orientation,
    file_length: u64,
) -> MemoryNeed {
    let decoded = decoder.total_bytes() as usize;
    let rgba = pixel_count(decoder.dimensions().into()) * size_of::<Rgba>();
    let scratch = match format {
        ImageFormat::Png | ImageFormat::Bmp => 0,
        // These may hold the file, and two more forms of the whole picture, such as a JPEG's coefficients.
        _ => 2 * decoded.max(rgba) + file_length as usize,
    };
    let turned = if orientation == Orientation::NoTransforms { 0 } else { decoded };
    let converted = if decoder.color_type() == ColorType::Rgba8 { 0 } else { rgba };
    MemoryNeed::default().plus(decoded).plus(scratch.max(turned).max(converted))
}

/// The decoder fills in what is missing with grey, and says nothing.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // Segments are skipped whole, because a thumbnail in one has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == [0xff, 0xd9])
}

fn to_srgb(profile: &[u8], pixels: &mut [Rgba]) -> Result<(), moxcms::CmsError> {
    let profile = ColorProfile::new_from_slice(profile)?;
    let layout = match profile.color_space {
        DataColorSpace::Rgb => Layout::Rgba,
        DataColorSpace::Gray => Layout::GrayAlpha,
        // The decoder has already turned inks into RGB.
        _ => return Ok(()),
    };
    let transform = profile.create_transform_8bit(
        layout,
        &ColorProfile::new_srgb(),
        Layout::Rgba,
        TransformOptions::default(),
    )?;
    pixels.par_chunks_mut(1 << 14).try_for_each(|pixels| {
        let stored: Vec<u8> = match layout {
            Layout::GrayAlpha => pixels.iter().flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
            _ => pixels.as_flattened().to_vec(),
        };
        transform.transform(&stored, pixels.as_flattened_mut())
    })
}
