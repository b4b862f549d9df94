//! Pixels in the shapes that vectorise.

use crate::picture::{Rgba, saturate, thresholds};

/// The pixels that are worked on together: one row of a dither's tile.
pub const BATCH: usize = thresholds::SIDE;
pub type Lanes = [f32; BATCH];

/// Pads the last batch of a row.
pub fn in_batches(row: &mut [Rgba], mut change: impl FnMut(&mut [Rgba; BATCH])) {
    let (batches, rest) = row.as_chunks_mut();
    batches.iter_mut().for_each(&mut change);
    if !rest.is_empty() {
        let mut padded = [[0; 4]; BATCH];
        padded[..rest.len()].copy_from_slice(rest);
        change(&mut padded);
        rest.copy_from_slice(&padded[..rest.len()]);
    }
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
pub fn colour(word: u32) -> [f32; 3] {
    [channel(word, 0), channel(word, 1), channel(word, 2)]
}

/// Rounds and clips a colour, and gives it the alpha of another pixel.
#[inline(always)]
pub fn pack([red, green, blue]: [f32; 3], other: u32) -> Rgba {
    with_alpha(byte(red) | byte(green) << 8 | byte(blue) << 16, other)
}

#[inline(always)]
pub fn with_alpha(word: u32, other: u32) -> Rgba {
    (word & 0x00ff_ffff | other & 0xff00_0000).to_le_bytes()
}

#[inline(always)]
pub fn byte(value: f32) -> u32 {
    saturate::small_index(value, 255.0)
}
