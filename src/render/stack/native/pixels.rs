//! Pixels in the shapes that vectorise.

use crate::picture::{Rgba, saturate, thresholds};

/// The rows in a thread's share of work. Even, because rows are resampled in pairs.
pub const BAND: usize = 16;
/// The pixels that are worked on together: one row of a dither's tile.
pub const BATCH: usize = thresholds::SIDE;
/// A float for each pixel of a batch.
pub type Floats = [f32; BATCH];
/// A word for each pixel of a batch.
pub type Words = [u32; BATCH];

/// Keeps vectors from straddling lines of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

/// Reads `N` words from `STRIDE` times each place. A place past the end gives zeros.
///
/// Kept out of the vectorised functions, because gather instructions are slower than plain loads.
#[inline(never)]
pub fn gather<const N: usize, const STRIDE: usize>(words: &[Rgba], places: &[u32], groups: &mut [[u32; N]]) {
    for (group, &place) in groups.iter_mut().zip(places) {
        let start = STRIDE * place as usize;
        let found = words.get(start..start + N).and_then(<[_]>::first_chunk::<N>);
        *group = found.map_or([0; N], |found| bytemuck::pod_read_unaligned(found.as_flattened()));
    }
}

/// Gives each word of the groups a plane. A loop that read the groups themselves would get narrower vectors.
#[inline(always)]
pub fn split<const N: usize>(groups: &[[u32; N]; BATCH]) -> [Words; N] {
    let mut planes = [[0; BATCH]; N];
    for n in 0..BATCH {
        for number in 0..N {
            planes[number][n] = groups[n][number];
        }
    }
    planes
}

/// Reads `N` words from `STRIDE` times each place, into a plane for each word.
#[inline(always)]
pub fn planes_at<const N: usize, const STRIDE: usize>(words: &[Rgba], places: &Words) -> [Words; N] {
    let mut groups = [[0; N]; BATCH];
    gather::<N, STRIDE>(words, places, &mut groups);
    split(&groups)
}

/// Reads `N` numbers from each place in a table of colours, into a plane for each number.
#[inline(always)]
pub fn channel_planes_at<const N: usize>(colours: &[f32], places: &Words) -> [Floats; N] {
    planes_at::<N, 3>(bytemuck::cast_slice(colours), places).map(bytemuck::cast)
}

/// A pixel as one word, with red in the low byte.
#[inline(always)]
pub fn word(pixel: Rgba) -> u32 {
    u32::from_le_bytes(pixel)
}

/// One byte of a word, counted from the lowest. The cast goes through `i32`, which converts in one instruction.
#[inline(always)]
pub fn channel(word: u32, number: usize) -> f32 {
    (word >> (8 * number) & 0xff) as i32 as f32
}

/// The colour of `word`, with the alpha of `other`.
#[inline(always)]
pub fn with_alpha(word: u32, other: u32) -> Rgba {
    (word & 0x00ff_ffff | other & 0xff00_0000).to_le_bytes()
}

/// The nearest value that a byte holds.
#[inline(always)]
pub fn byte(value: f32) -> u32 {
    saturate::small_index(value, 255.0)
}

/// Blends two pixels by a `share` out of 256. Two channels are blended in each multiplication.
#[inline(always)]
pub fn blend(from: u32, to: u32, share: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    const HALF: u32 = 0x0080_0080;
    let even = (from & EVEN) * (256 - share) + (to & EVEN) * share + HALF;
    let odd = (from >> 8 & EVEN) * (256 - share) + (to >> 8 & EVEN) * share + HALF;
    ((even >> 8) & EVEN) | (odd & !EVEN)
}

/// Like `blend`, but it mixes squares, which stand for light. That keeps a fine pattern from getting darker. The
/// result is opaque.
#[inline(always)]
pub fn mix_light(from: u32, to: u32, share: u32) -> u32 {
    let share = share as i32 as f32 / 256.0;
    let mut mixed = 0xff00_0000;
    for number in 0..3 {
        let from = channel(from, number);
        let to = channel(to, number);
        let light = from * from + (to * to - from * from) * share;
        mixed |= byte(light.sqrt()) << (8 * number);
    }
    mixed
}
