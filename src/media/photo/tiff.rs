//! The first page of a TIFF file.

use std::io::{Read, Seek};

use anyhow::{Context as _, Result, bail};
use image::metadata::Orientation;
use image::{DynamicImage, RgbaImage};
use oxiarc_tiff::{Decoder, Limits, Samples, colour, f16_bits_to_f32};

use super::decoded::{Decoded, damaged};
use super::{Profile, density};
use crate::picture::{Image, MemoryNeed, pixel_count};

const LONGEST_TAG: usize = 64 << 20;

pub fn decode(file: impl Read + Seek) -> Result<Decoded> {
    let most = Image::MOST_PIXELS * size_of::<[u16; 4]>();
    let limits = Limits::default()
        .with_max_image_bytes(most)
        .with_decoding_buffer_size(most)
        .with_intermediate_buffer_size(most)
        .with_ifd_value_size(LONGEST_TAG);
    let mut decoder = Decoder::new(file).map_err(damaged)?.with_limits(limits);
    let mut info = decoder.info().map_err(damaged)?.clone();
    let size = Image::check_size([info.width, info.height]).map_err(anyhow::Error::msg)?;
    let pixel_bytes: usize = info.bits_per_sample.iter().map(|bits| usize::from(bits.div_ceil(8))).sum();
    // The samples are held as bytes and as numbers, beside one strip, which may be the whole picture.
    MemoryNeed::default().plus(3 * pixel_count(size) * pixel_bytes).plus_image(size).check()?;

    let mut samples = decoder.read_image().map_err(damaged)?;
    if let Some(bytes) = floats_as_bytes(&samples)? {
        samples = Samples::U8(bytes);
        info.bits_per_sample.fill(8);
    }
    let bytes = colour::to_rgba8(&info, &samples).map_err(damaged)?;
    if decoder.more_images().unwrap_or(false) {
        log::warn!("the TIFF file has several pages, and only the first is read");
    }
    let (across, down, unit) = info.resolution;
    let dots = || Some([across?.as_f64()?, down?.as_f64()?]);
    let orientation = u8::try_from(info.orientation.to_u16()).ok().and_then(Orientation::from_exif);
    Ok(Decoded {
        picture: DynamicImage::from(
            RgbaImage::from_raw(size[0], size[1], bytes).context("pixels are missing")?,
        ),
        profile: decoder.icc_profile().ok().flatten().map_or(Ok(None), |bytes| Profile::of_icc(&bytes)),
        orientation: orientation.unwrap_or(Orientation::NoTransforms),
        dpi: dots().and_then(|dots| density::of_tags(dots, unit.to_u16().into())),
    })
}

/// The decoder would take floats, which run from 0 to 1, for whole numbers.
fn floats_as_bytes(samples: &Samples) -> Result<Option<Vec<u8>>> {
    let byte = |value: f32| (255.0 * value).round() as u8;
    Ok(Some(match samples {
        Samples::F16(values) => values.iter().map(|&bits| byte(f16_bits_to_f32(bits))).collect(),
        Samples::F32(values) => values.iter().copied().map(byte).collect(),
        Samples::F64(values) => values.iter().map(|&value| byte(value as f32)).collect(),
        Samples::U8(_) | Samples::U16(_) | Samples::U32(_) | Samples::U64(_) => return Ok(None),
        _ => bail!("its samples are signed numbers, which do not say where black is"),
    }))
}
