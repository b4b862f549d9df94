//! Pixels as floats, a batch at a time, and the pictures that they are read from and stored in.

use super::maths::{max, min};
use super::pixels::{BATCH, Lanes, byte, channel, word};
use crate::picture::{Rgba, Size};

/// Red, green, blue and alpha, from 0 to 255.
pub type Batch = [Lanes; 4];
pub const EMPTY: Batch = [[0.0; BATCH]; 4];

/// Four half floats, as OpenCL stores them.
pub type Half = [u16; 4];

#[derive(Clone, Copy)]
pub enum Pixels<'a> {
    Bytes(&'a [Rgba]),
    Halves(&'a [Half]),
}

#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub pixels: Pixels<'a>,
    pub size: Size,
}

/// Where a batch lies.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub x: usize,
    pub y: usize,
    pub size: Size,
    pub extra: Picture<'a>,
}

pub trait Texel: Copy + Default {
    fn channel(self, number: usize) -> f32;

    /// Splits two neighbours, in a way that a loop over pairs vectorises.
    fn of_pair(pair: [Self; 2]) -> (Self, Self);
}

impl Texel for Rgba {
    #[inline(always)]
    fn channel(self, number: usize) -> f32 {
        channel(word(self), number)
    }

    #[inline(always)]
    fn of_pair(pair: [Self; 2]) -> (Self, Self) {
        let both = u64::from_le_bytes(bytemuck::cast(pair));
        ((both as u32).to_le_bytes(), ((both >> 32) as u32).to_le_bytes())
    }
}

/// The difference between the exponents of a float and a half, in a float's place.
const BIAS: u32 = (127 - 15) << 23;

impl Texel for Half {
    /// Zero comes out as 2^-15, which spares a branch.
    #[inline(always)]
    fn channel(self, number: usize) -> f32 {
        let words: [u32; 2] = bytemuck::cast(self);
        let high = words[number / 2] << (16 * (1 - number % 2));
        f32::from_bits(((high as i32 >> 3) as u32 & 0x8fff_e000) + BIAS)
    }

    #[inline(always)]
    fn of_pair([left, right]: [Self; 2]) -> (Self, Self) {
        (left, right)
    }
}

/// Saturates, and takes NaN for 0.
#[inline(always)]
pub fn half(value: f32) -> u32 {
    let size = min(max(value.abs(), f32::from_bits(BIAS)), 65504.0);
    (size.to_bits() - BIAS + 0x1000) >> 13 | value.to_bits() >> 16 & 0x8000
}

vectorised! {
    /// A row's pixels from column `x` on. Past an edge, the last one is repeated.
    pub fn load(picture: &Picture<'_>, x: isize, y: isize, batch: &mut Batch) {
        match picture.pixels {
            Pixels::Bytes(pixels) => load_texels(pixels, picture.size, x, y, batch),
            Pixels::Halves(pixels) => load_texels(pixels, picture.size, x, y, batch),
        }
    }
}

#[inline(always)]
fn load_texels<T: Texel>(pixels: &[T], size: Size, x: isize, y: isize, batch: &mut Batch) {
    let [width, height] = size.map(|side| side as isize);
    let row = &pixels[(y.clamp(0, height - 1) * width) as usize..][..width as usize];
    let padded: [T; BATCH];
    let texels = match row.get(x as usize..).and_then(<[T]>::first_chunk::<BATCH>) {
        Some(texels) => texels,
        None => {
            padded = std::array::from_fn(|n| row[(x + n as isize).clamp(0, width - 1) as usize]);
            &padded
        }
    };
    for n in 0..BATCH {
        for number in 0..4 {
            batch[number][n] = texels[n].channel(number);
        }
    }
}

vectorised! {
    /// The site's extra picture, which is `factor` times too small, stretched smoothly.
    pub fn load_stretched(site: &Site<'_>, factor: usize, batch: &mut Batch) {
        /// The lanes that are written at once.
        const RUN: usize = 16;
        if factor == 1 {
            return load(&site.extra, site.x as isize, site.y as isize, batch);
        }
        let step = 1.0 / factor as f32;
        let [left, top] = [site.x, site.y].map(|pixel| (pixel as f32 + 0.5) * step - 0.5);
        let (mut upper, mut lower) = (EMPTY, EMPTY);
        load(&site.extra, left.floor() as isize, top.floor() as isize, &mut upper);
        load(&site.extra, left.floor() as isize, top.floor() as isize + 1, &mut lower);
        let down = top - top.floor();
        // The first texel's centre lies this many pixels before the batch.
        let lead = (left - left.floor()) * factor as f32;
        for number in 0..4 {
            let (texels, mut row) = (&mut upper[number], [0.0; BATCH + RUN]);
            for n in 0..BATCH {
                texels[n] += (lower[number][n] - texels[n]) * down;
            }
            let (mut start, mut texel) = (0, 0);
            while start < BATCH {
                let end = ((texel + 1) * factor - (lead + 0.25) as usize).min(BATCH);
                let slope = (texels[texel + 1] - texels[texel]) * step;
                while start < end {
                    let first = texels[texel] + slope * (start as f32 + lead - (texel * factor) as f32);
                    for (n, lane) in row[start..start + RUN].iter_mut().enumerate() {
                        *lane = first + slope * n as i32 as f32;
                    }
                    start = end.min(start + RUN);
                }
                texel += 1;
            }
            batch[number].copy_from_slice(&row[..BATCH]);
        }
    }
}

vectorised! {
    pub fn premultiply(batch: &mut Batch) {
        for n in 0..BATCH {
            let share = batch[3][n] * (1.0 / 255.0);
            for number in 0..3 {
                batch[number][n] *= share;
            }
        }
    }
}

vectorised! {
    pub fn unpremultiply(batch: &mut Batch) {
        for n in 0..BATCH {
            let scale = 255.0 / max(batch[3][n], 1e-3);
            for number in 0..3 {
                batch[number][n] *= scale;
            }
        }
    }
}

vectorised! {
    pub fn narrow(batch: &Batch, pixels: &mut [Rgba; BATCH]) {
        for n in 0..BATCH {
            pixels[n] = (byte(batch[0][n]) | byte(batch[1][n]) << 8 | byte(batch[2][n]) << 16 | byte(batch[3][n]) << 24).to_le_bytes();
        }
    }
}

vectorised! {
    pub fn halve(batch: &Batch, pixels: &mut [Half; BATCH]) {
        for n in 0..BATCH {
            pixels[n] = bytemuck::cast([half(batch[0][n]) | half(batch[1][n]) << 16, half(batch[2][n]) | half(batch[3][n]) << 16]);
        }
    }
}

vectorised! {
    /// Leaves a share `mix` of the way from `before` to `batch`.
    pub fn mix_from(before: &Batch, mix: f32, batch: &mut Batch) {
        for (after, before) in batch.as_flattened_mut().iter_mut().zip(before.as_flattened()) {
            *after = before + (*after - before) * mix;
        }
    }
}

vectorised! {
    pub fn add_scaled(batch: &Batch, weight: f32, sums: &mut Batch) {
        for (sum, value) in sums.as_flattened_mut().iter_mut().zip(batch.as_flattened()) {
            *sum += weight * value;
        }
    }
}
