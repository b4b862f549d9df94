//! HEIC and AVIF, which are two kinds of HEIF file. The user's libheif decodes them.

mod boxes;
mod library;

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context as _, Result};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Primitive};

pub use self::boxes::{is_animated_avif, is_heif};
use self::library::{HeifFile, HeifPixels};
use super::decoded::Decoded;
use super::{Profile, density};
use crate::picture::{Image, MemoryNeed, Size, pixel_count};

/// The samples that are in memory for each pixel while it is decoded. libheif holds the planes, a turned copy of
/// them and the interleaved pixels, and we hold a copy of those.
const SAMPLES_HELD_PER_PIXEL: usize = 14;

pub fn size(path: &Path) -> Option<Size> {
    let (bytes, _) = read(path).ok()?;
    Some(HeifFile::read(&bytes).ok()?.size())
}

/// The bytes of a file, and whether some references between its pictures had to be hidden from libheif.
fn read(path: &Path) -> Result<(Vec<u8>, bool)> {
    MemoryNeed::default().plus(fs::metadata(path)?.len().try_into()?).check()?;
    let mut bytes = fs::read(path)?;
    let mut has_hidden_references = false;
    if HeifFile::read(&bytes).is_err() {
        // An old libheif may accept the file once the references that it cannot read are gone.
        has_hidden_references = boxes::hide_shared_references(&mut bytes);
    }
    Ok((bytes, has_hidden_references))
}

pub fn decode(path: &Path) -> Result<Decoded> {
    let (bytes, has_hidden_references) = read(path)?;
    let file = HeifFile::read(&bytes)?;
    let size = Image::check_size(file.size()).map_err(anyhow::Error::msg)?;
    let sample_bytes = if file.is_deep() { 2 } else { 1 };
    MemoryNeed::default().plus(pixel_count(size) * SAMPLES_HELD_PER_PIXEL * sample_bytes).check()?;

    let pixels = file.decode()?;
    Image::check_size(pixels.size()).map_err(anyhow::Error::msg)?;
    // Without its references, a gain map or a thumbnail passes for a picture of its own.
    if file.picture_count() > 1 && !has_hidden_references {
        log::warn!("{} holds several pictures, and only the main one is read", path.display());
    }
    let profile = match (file.code_points(&pixels), file.icc_profile()?) {
        (Some(points), _) if points.is_hdr() => Profile::of_code_points(points),
        (_, Some(icc)) => Profile::of_icc(&icc),
        (Some(points), None) => Profile::of_code_points(points),
        (None, None) => Ok(None),
    };
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(&bytes)).ok();
    Ok(Decoded {
        picture: copy_picture(&pixels, file.is_premultiplied()).context("pixels are missing")?,
        profile,
        // libheif has turned the picture. In HEIF the EXIF orientation only repeats that turn.
        orientation: Orientation::NoTransforms,
        dpi: exif.and_then(|exif| density::of_exif(exif.buf().to_vec())),
    })
}

/// Copies the pixels out of libheif's memory, as eight or sixteen bits with a straight alpha.
fn copy_picture(pixels: &HeifPixels, is_premultiplied: bool) -> Option<DynamicImage> {
    let [width, height] = pixels.size();
    if pixels.bits() == 8 {
        let mut samples = pixels.rows().collect::<Vec<_>>().concat();
        if is_premultiplied {
            divide_by_alpha(&mut samples);
        }
        return ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8);
    }
    let bits = pixels.bits();
    // Repeating the high bits below the low ones takes the largest sample to 65,535.
    let widen = |bytes: &[u8; 2]| {
        let high = u32::from(u16::from_le_bytes(*bytes)) << (16 - bits);
        (high | high >> bits) as u16
    };
    let mut samples = Vec::with_capacity(4 * pixel_count(pixels.size()));
    for row in pixels.rows() {
        samples.extend(row.as_chunks().0.iter().map(widen));
    }
    if is_premultiplied {
        divide_by_alpha(&mut samples);
    }
    ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba16)
}

fn divide_by_alpha<T: Primitive + Into<u32> + TryFrom<u32>>(samples: &mut [T]) {
    let opaque: u32 = T::DEFAULT_MAX_VALUE.into();
    for [colours @ .., alpha] in samples.as_chunks_mut::<4>().0 {
        let alpha: u32 = (*alpha).into();
        for colour in colours {
            let straight = ((*colour).into() * opaque + alpha / 2) / alpha.max(1);
            *colour = T::try_from(straight).unwrap_or(T::DEFAULT_MAX_VALUE);
        }
    }
}
