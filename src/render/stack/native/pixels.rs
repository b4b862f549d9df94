//! Pixels in the shapes that vectorise.

use crate::picture::{Rgba, saturate, thresholds};

/// The rows in a thread's share of work. Even, because rows are resampled in pairs.
pub const BAND: usize = 16;
/// The pixels that are worked on together: one row of a dither's tile.
pub const BATCH: usize = thresholds::SIDE;
pub type Lanes = [f32; BATCH];

/// Reads the entry at each place together with the next; a place past the end gives zeros.
///
/// Kept out of the vectorised functions, because gather instructions are slower than plain loads.
#[inline(never)]
pub fn gather_pairs<T: Copy + Default>(entries: &[T], places: &[u32], pairs: &mut [[T; 2]]) {
    for (pair, &place) in pairs.iter_mut().zip(places) {
        let place = place as usize;
        *pair = entries.get(place..place + 2).and_then(<[_]>::first_chunk).copied().unwrap_or_default();
    }
}

/// Like `gather_pairs`, for single entries.
#[inline(never)]
pub fn gather<T: Copy + Default>(entries: &[T], places: &[u32], found: &mut [T]) {
    for (found, &place) in found.iter_mut().zip(places) {
        *found = entries.get(place as usize).copied().unwrap_or_default();
    }
}

/// The words of a pair, read so that a loop over pairs vectorises.
#[inline(always)]
pub fn words(pair: [Rgba; 2]) -> (u32, u32) {
    let both = u64::from_le_bytes(bytemuck::cast(pair));
    (both as u32, (both >> 32) as u32)
}

#[inline(always)]
pub fn word(pixel: Rgba) -> u32 {
    u32::from_le_bytes(pixel)
}

#[inline(always)]
pub fn channel(word: u32, number: usize) -> f32 {
    (word >> (8 * number) & 0xff) as i32 as f32
}

#[inline(always)]
pub fn with_alpha(word: u32, other: u32) -> Rgba {
    (word & 0x00ff_ffff | other & 0xff00_0000).to_le_bytes()
}

#[inline(always)]
pub fn byte(value: f32) -> u32 {
    saturate::small_index(value, 255.0)
}

/// `share` is out of 256. Two channels are blended in each multiplication.
#[inline(always)]
pub fn blend(from: u32, to: u32, share: u32) -> u32 {
    const EVEN: u32 = 0x00ff_00ff;
    const HALF: u32 = 0x0080_0080;
    let even = (from & EVEN) * (256 - share) + (to & EVEN) * share + HALF;
    let odd = (from >> 8 & EVEN) * (256 - share) + (to >> 8 & EVEN) * share + HALF;
    even >> 8 & EVEN | odd & !EVEN
}

/// As `blend`, but in squares, which stand for light. It keeps a fine pattern from getting darker. The result is opaque.
#[inline(always)]
pub fn mix_light(from: u32, to: u32, share: u32) -> u32 {
    let (share, mut mixed) = (share as i32 as f32 / 256.0, 0xff00_0000);
    for number in 0..3 {
        let (from, to) = (channel(from, number), channel(to, number));
        mixed |= byte((from * from + (to * to - from * from) * share).sqrt()) << (8 * number);
    }
    mixed
}
