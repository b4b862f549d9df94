//! JPEG, in strips on all cores.
//!
//! A restart marker makes a decoder forget what came before it. So each strip is encoded as a file of its own, with the
//! standard's tables, and the strips' scans are joined by such markers under the first one's header.

use std::io::Write;

use anyhow::{Context as _, Result};
use libjpeg_turbo_rs::{Encoder, PixelFormat, Subsampling};
use rayon::prelude::*;

use super::EncodeSettings;
use super::frames::flatten;
use crate::picture::{Image, MemoryNeed, Rgba};

const QUALITY: u8 = 92;
const BLOCK_SIDE: usize = 8;
/// The rows of blocks in a strip. Even in the widest picture, its blocks can be counted in a header's 16 bits.
const STRIP_BLOCK_ROWS: u16 = 8;
const DOTS_PER_INCH: u8 = 1;

const BASELINE_FRAME: u8 = 0xc0;
const FIRST_RESTART: u8 = 0xd0;
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
const START_OF_SCAN: u8 = 0xda;

pub fn write(settings: &EncodeSettings<'_>, mut picture: Image, out: &mut dyn Write) -> Result<()> {
    flatten(&mut picture);
    let width = picture.size[0] as usize;
    // Even pure noise takes less than three bytes a pixel.
    MemoryNeed::beside(&picture).plus(3 * picture.pixels.len()).check()?;
    let encode = |pixels: &[Rgba]| {
        let mut encoder = Encoder::new(pixels.as_flattened(), width, pixels.len() / width, PixelFormat::Rgba)
            .quality(QUALITY)
            .subsampling(Subsampling::S444)
            .restart_rows(STRIP_BLOCK_ROWS);
        if let Some(dpi) = settings.dpi {
            let [across, down] = dpi.map(|dots| (dots.round() as u16).max(1));
            encoder = encoder.density(DOTS_PER_INCH, across, down);
        }
        let mut strip = encoder.encode()?;
        strip.shrink_to_fit();
        Ok(strip)
    };
    let strip_pixels = width * BLOCK_SIDE * usize::from(STRIP_BLOCK_ROWS);
    let mut strips: Vec<Vec<u8>> =
        picture.pixels.par_chunks(strip_pixels).map(encode).collect::<Result<_>>()?;

    // A frame's header begins with its marker, its length, its bits a sample and its height.
    let height_at = segment(&strips[0], BASELINE_FRAME)?.start + 5;
    strips[0][height_at..][..2].copy_from_slice(&u16::try_from(picture.size[1])?.to_be_bytes());
    for (number, strip) in strips.iter().enumerate() {
        let scan_start = segment(strip, START_OF_SCAN)?.end;
        match number.checked_sub(1) {
            None => out.write_all(&strip[..scan_start])?,
            Some(restarts) => out.write_all(&[0xff, FIRST_RESTART + (restarts % 8) as u8])?,
        }
        out.write_all(&strip[scan_start..strip.len() - END_OF_IMAGE.len()])?;
    }
    Ok(out.write_all(&END_OF_IMAGE)?)
}

/// Where the first segment with this marker lies in a file.
fn segment(file: &[u8], wanted: u8) -> Result<std::ops::Range<usize>> {
    // The file begins with a marker that has no segment.
    let mut start = 2;
    loop {
        let header = file.get(start..).and_then(<[u8]>::first_chunk);
        let &[_, marker, high, low] = header.context("the JPEG encoder left a header out")?;
        let end = start + 2 + usize::from(u16::from_be_bytes([high, low]));
        if marker == wanted {
            return Ok(start..end);
        }
        start = end;
    }
}
