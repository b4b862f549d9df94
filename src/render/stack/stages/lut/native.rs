//! The twins of the functions in `kernels/lut.cl`.

use crate::picture::saturate::{small_index, within};
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;
use crate::render::stack::native::maths::{max, min};
use crate::render::stack::native::pixels::{BATCH, Floats, Words};

/// How many numbers come before the entries.
const HEADER: usize = 7;

/// For each channel of each pixel: the first of the entries around it, and its share of the way to the next.
#[inline(always)]
fn places(numbers: &[f32], batch: &PixelBatch) -> ([Words; 3], [Floats; 3]) {
    let last = numbers[0] - 1.0;
    let mut firsts = [[0; BATCH]; 3];
    let mut shares = [[0.0; BATCH]; 3];
    for channel in 0..3 {
        let start = numbers[1 + channel];
        let scale = numbers[4 + channel];
        for n in 0..BATCH {
            let along = within((batch[channel][n] - start) * scale, 0.0, last);
            firsts[channel][n] = small_index(along.floor(), last - 1.0);
            shares[channel][n] = along - firsts[channel][n] as i32 as f32;
        }
    }
    (firsts, shares)
}

vectorised! {
    pub fn curves(numbers: &[f32], _site: &Site<'_>, batch: &mut PixelBatch) {
        let (firsts, shares) = places(numbers, batch);
        for channel in 0..3 {
            for n in 0..BATCH {
                let at = HEADER + 3 * firsts[channel][n] as usize + channel;
                batch[channel][n] = numbers[at] + (numbers[at + 3] - numbers[at]) * shares[channel][n];
            }
        }
    }
}

vectorised! {
    pub fn cube(numbers: &[f32], _site: &Site<'_>, batch: &mut PixelBatch) {
        let (firsts, shares) = places(numbers, batch);
        let side = numbers[0] as u32;
        let area = side * side;
        let mut corners = [[0; BATCH]; 4];
        let mut weights = [[0.0; BATCH]; 4];
        for n in 0..BATCH {
            let [red, green, blue] = [shares[0][n], shares[1][n], shares[2][n]];
            let most = max(max(red, green), blue);
            let least = min(min(red, green), blue);
            let middle = red + green + blue - most - least;
            let start = firsts[0][n] + firsts[1][n] * side + firsts[2][n] * area;
            let end = start + 1 + side + area;
            corners[0][n] = start;
            corners[1][n] = start + if red == most { 1 } else if green == most { side } else { area };
            corners[2][n] = end - if blue == least { area } else if green == least { side } else { 1 };
            corners[3][n] = end;
            weights[0][n] = 1.0 - most;
            weights[1][n] = most - middle;
            weights[2][n] = middle - least;
            weights[3][n] = least;
        }
        sum_corners(&numbers[HEADER..], &corners, &weights, batch);
    }
}

/// Kept out of the vectorised function, so that the channels of one entry make a vector and nothing is gathered.
#[inline(never)]
fn sum_corners(entries: &[f32], corners: &[Words; 4], weights: &[Floats; 4], batch: &mut PixelBatch) {
    let mut sums = [[0.0; 4]; BATCH];
    for (corners, weights) in corners.iter().zip(weights) {
        for n in 0..BATCH {
            let start = 3 * corners[n] as usize;
            let Some(entry) = entries.get(start..start + 4) else { continue };
            sums[n] = std::array::from_fn(|channel| sums[n][channel] + weights[n] * entry[channel]);
        }
    }
    for n in 0..BATCH {
        for channel in 0..3 {
            batch[channel][n] = sums[n][channel];
        }
    }
}
