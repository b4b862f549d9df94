//! Pixels as floats, a batch at a time, and the pictures that they are read from and stored in.

use super::maths::{max, min};
use super::pixels::{BATCH, Floats, Words, byte, channel, split};
use crate::picture::{Arithmetic, Rgba, Size};

/// `BATCH` pixels of one row, as planes of red, green, blue and alpha from 0 to 255.
pub type PixelBatch = [Floats; 4];
pub const EMPTY: PixelBatch = [[0.0; BATCH]; 4];

/// One pixel as four half floats, as OpenCL stores them.
pub type HalfPixel = [u16; 4];

/// The sheet and photos are bytes, and the pictures between passes are half floats.
#[derive(Clone, Copy)]
pub enum Pixels<'a> {
    Bytes(&'a [Rgba]),
    Halves(&'a [HalfPixel]),
}

/// A borrowed picture on the host, in rows from the top.
#[derive(Clone, Copy)]
pub struct HostPicture<'a> {
    pub pixels: Pixels<'a>,
    pub size: Size,
}

/// The difference between the exponents of a float and a half, in a float's place.
const BIAS: u32 = (127 - 15) << 23;

/// Channel `number` of the stored pixel in lane `n`. A stored pixel, or texel, is one word of bytes or two of halves.
#[inline(always)]
pub fn channel_in(texels: &[Words], n: usize, number: usize) -> f32 {
    match texels {
        [bytes] => channel(bytes[n], number),
        _ => of_half(texels[number / 2][n] >> (16 * (number % 2))),
    }
}

/// The value of the half float in the low 16 bits. Zero comes out as 2^-15, which spares a branch.
#[inline(always)]
pub fn of_half(bits: u32) -> f32 {
    // The shift copies the sign into the bits that a half's exponent lacks, and the mask clears those again.
    let spread = ((bits << 16) as i32 >> 3) as u32;
    f32::from_bits((spread & 0x8fff_e000) + BIAS)
}

/// The bits of the nearest half float. It saturates, and takes NaN for 0.
#[inline(always)]
pub fn half(value: f32) -> u32 {
    let size = min(max(value.abs(), f32::from_bits(BIAS)), 65504.0);
    let magnitude = (size.to_bits() - BIAS + 0x1000) >> 13;
    let sign = (value.to_bits() >> 16) & 0x8000;
    magnitude | sign
}

vectorised! {
    /// Loads the pixels of row `y` from column `x` on. Past an edge, the last one is repeated.
    pub fn load(picture: &HostPicture<'_>, x: isize, y: isize, batch: &mut PixelBatch) {
        match picture.pixels {
            Pixels::Bytes(pixels) => decode(&texels::<1>(pixels, picture.size, x, y), None, batch),
            Pixels::Halves(pixels) => {
                decode(&texels::<2>(bytemuck::cast_slice(pixels), picture.size, x, y), None, batch)
            }
        }
    }
}

vectorised! {
    /// Adds what `load` gives, times a weight.
    pub fn add_loaded(picture: &HostPicture<'_>, x: isize, y: isize, weight: f32, sums: &mut PixelBatch) {
        let adding = Some((arithmetic!(), weight));
        match picture.pixels {
            Pixels::Bytes(pixels) => decode(&texels::<1>(pixels, picture.size, x, y), adding, sums),
            Pixels::Halves(pixels) => {
                decode(&texels::<2>(bytemuck::cast_slice(pixels), picture.size, x, y), adding, sums)
            }
        }
    }
}

vectorised! {
    /// As `add_loaded`, for the first channel alone.
    pub fn add_first_channel(picture: &HostPicture<'_>, x: isize, y: isize, weight: f32, sums: &mut Floats) {
        match picture.pixels {
            Pixels::Bytes(pixels) => add_first(&texels::<1>(pixels, picture.size, x, y), weight, sums),
            Pixels::Halves(pixels) => add_first(&texels::<2>(bytemuck::cast_slice(pixels), picture.size, x, y), weight, sums),
        }
    }
}

#[inline(always)]
fn add_first(texels: &[Words], weight: f32, sums: &mut Floats) {
    for n in 0..BATCH {
        sums[n] += weight * channel_in(texels, n, 0);
    }
}

/// A batch of stored pixels of `WORDS` words each, with a plane for each word.
#[inline(always)]
fn texels<const WORDS: usize>(words: &[Rgba], size: Size, x: isize, y: isize) -> [Words; WORDS] {
    let [width, height] = size.map(|side| side as isize);
    let row_start = (y.clamp(0, height - 1) * width) as usize;
    let row = &words.as_chunks::<WORDS>().0[row_start..][..width as usize];
    let mut padded;
    let texels = match row.get(x as usize..).and_then(<[_]>::first_chunk::<BATCH>) {
        Some(texels) => texels,
        None => {
            let [start, end] = [-x, width - x].map(|lane| lane.clamp(0, BATCH as isize) as usize);
            padded = [row[row.len() - 1]; BATCH];
            padded[..start].fill(row[0]);
            padded[start..end].copy_from_slice(&row[x.clamp(0, width) as usize..][..end - start]);
            &padded
        }
    };
    split(&bytemuck::pod_read_unaligned(bytemuck::bytes_of(texels)))
}

/// Stores the texels in `batch` as floats or, given a weight for `adding`, adds them to it.
#[inline(always)]
fn decode(texels: &[Words], adding: Option<(Arithmetic, f32)>, batch: &mut PixelBatch) {
    for n in 0..BATCH {
        for number in 0..4 {
            let value = channel_in(texels, n, number);
            batch[number][n] = match adding {
                Some((arithmetic, weight)) => arithmetic.mul_add(value, weight, batch[number][n]),
                None => value,
            };
        }
    }
}

vectorised! {
    /// Multiplies each colour by its alpha.
    pub fn premultiply(batch: &mut PixelBatch) {
        for n in 0..BATCH {
            let share = batch[3][n] * (1.0 / 255.0);
            for number in 0..3 {
                batch[number][n] *= share;
            }
        }
    }
}

vectorised! {
    /// Divides each colour by its alpha.
    pub fn unpremultiply(batch: &mut PixelBatch) {
        for n in 0..BATCH {
            let scale = 255.0 / max(batch[3][n], 1e-3);
            for number in 0..3 {
                batch[number][n] *= scale;
            }
        }
    }
}

vectorised! {
    /// Stores a batch as bytes.
    pub fn store_bytes(batch: &PixelBatch, pixels: &mut [Rgba; BATCH]) {
        for n in 0..BATCH {
            let red = byte(batch[0][n]);
            let green = byte(batch[1][n]);
            let blue = byte(batch[2][n]);
            let alpha = byte(batch[3][n]);
            pixels[n] = (red | green << 8 | blue << 16 | alpha << 24).to_le_bytes();
        }
    }
}

vectorised! {
    /// Stores a batch as half floats.
    pub fn store_halves(batch: &PixelBatch, pixels: &mut [HalfPixel; BATCH]) {
        let mut planes = [[0; BATCH]; 2];
        for n in 0..BATCH {
            for (number, plane) in planes.iter_mut().enumerate() {
                plane[n] = half(batch[2 * number][n]) | half(batch[2 * number + 1][n]) << 16;
            }
        }
        for n in 0..BATCH {
            pixels[n] = bytemuck::cast([planes[0][n], planes[1][n]]);
        }
    }
}

vectorised! {
    /// Leaves a share `mix` of the way from `before` to `batch`.
    pub fn mix_from(before: &PixelBatch, mix: f32, batch: &mut PixelBatch) {
        for (after, before) in batch.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
            *after = before + (*after - before) * mix;
        }
    }
}
