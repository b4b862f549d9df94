//! JPEG files. The `image` crate has the same decoder, but gives neither inks nor pixels of four bytes.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::{ZByteReaderTrait, ZCursor};
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::decoded::{Decoded, damaged};
use super::inks::InkProfile;
use super::{Profile, density};
use crate::picture::{Image, MemoryNeed, Size, pixel_count};

/// The limit for a file, since the whole of it is held in memory.
const MAX_FILE_BYTES: u64 = 1 << 30;
/// A progressive file's coefficients are all held, as two bytes for each of up to four channels.
const COEFFICIENT_BYTES_PER_PIXEL: usize = 8;

/// A decoder that has read the headers, and the size that they give.
fn open<T: ZByteReaderTrait>(file: T, wanted: ColorSpace) -> Result<(JpegDecoder<T>, Size)> {
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(wanted);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    decoder.decode_headers().map_err(damaged)?;
    let (width, height) = decoder.dimensions().context("the picture has no size")?;
    let size = Image::check_size([width as u32, height as u32]).map_err(anyhow::Error::msg)?;
    Ok((decoder, size))
}

pub fn size(file: BufReader<File>) -> Option<Size> {
    let (_, size) = open(file, ColorSpace::RGB).ok()?;
    Some(size)
}

pub fn decode(path: &Path) -> Result<Decoded> {
    let file_bytes = fs::metadata(path)?.len();
    ensure!(
        file_bytes <= MAX_FILE_BYTES,
        "the file is over the limit of {} GB for a JPEG",
        MAX_FILE_BYTES >> 30
    );
    let need = MemoryNeed::default().plus(file_bytes as usize).granted()?;
    let file = fs::read(path)?;
    ensure!(is_whole(&file), "the JPEG file is cut short");
    let (headers, size) = open(ZCursor::new(&file), ColorSpace::RGB)?;
    // The coefficients leave room for a turned copy too.
    need.plus_image(size).plus(COEFFICIENT_BYTES_PER_PIXEL * pixel_count(size)).check()?;

    let icc = headers.icc_profile();
    let mut profile = Profile::of_optional_icc(icc.as_deref());
    let inks = match icc.as_deref().map(InkProfile::of_icc) {
        Some(Ok(inks)) => inks,
        Some(Err(error)) => {
            profile = Err(error);
            None
        }
        None => None,
    };
    let [width, height] = size;
    let samples_as = |space| open(ZCursor::new(&file), space)?.0.decode().map_err(damaged);
    let picture = match (headers.input_colorspace(), inks) {
        (Some(ColorSpace::CMYK | ColorSpace::YCCK), Some(inks)) => {
            let mut samples = samples_as(ColorSpace::CMYK)?;
            // JPEG files follow Photoshop, which stores 255 for no ink.
            for ink in &mut samples {
                *ink = u8::MAX - *ink;
            }
            inks.convert(samples.as_chunks_mut().0)?;
            ImageBuffer::from_raw(width, height, samples).map(DynamicImage::ImageRgba8)
        }
        (Some(ColorSpace::YCbCr), _) => {
            ImageBuffer::from_raw(width, height, samples_as(ColorSpace::RGBA)?).map(DynamicImage::ImageRgba8)
        }
        (Some(ColorSpace::Luma), _) => {
            ImageBuffer::from_raw(width, height, samples_as(ColorSpace::Luma)?).map(DynamicImage::ImageLuma8)
        }
        _ => ImageBuffer::from_raw(width, height, samples_as(ColorSpace::RGB)?).map(DynamicImage::ImageRgb8),
    };
    let exif = headers.exif();
    Ok(Decoded {
        picture: picture.context("pixels are missing")?,
        profile,
        orientation: exif
            .and_then(|exif| Orientation::from_exif_chunk(exif))
            .unwrap_or(Orientation::NoTransforms),
        dpi: density::of_header(&file).or_else(|| density::of_exif(exif?.clone())),
    })
}

/// Whether a file has its end marker. The decoder fills in what is missing with grey, and says nothing.
fn is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // Segments are skipped whole, because a thumbnail in one has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xff, marker @ 0xc0..=0xfe, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.windows(2).rev().any(|pair| pair == END_OF_IMAGE)
}
