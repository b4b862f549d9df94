//! The twin of `kernels/resample.cl`.

use super::maths::{length, max, min};
use super::pixels::{BATCH, Lanes, byte, channel, pack, word};
use super::warp::{Spots, trace};
use crate::filter::mapping::{FARTHEST, MOST_SAMPLES, Mapping, SAMPLE_SLACK};
use crate::filter::{Border, Sampling};
use crate::picture::Rgba;
use crate::picture::saturate::{small_index, within};

/// One side of the patch of source that each pixel covers.
struct Side {
    samples: Lanes,
    /// From one sample to the next.
    step: [Lanes; 2],
    most_samples: u32,
}

impl Side {
    const POINT: Self = Self { samples: [1.0; BATCH], step: [[0.0; BATCH]; 2], most_samples: 1 };
}

/// Footprints are measured within squares of four pixels, so rows go in pairs. The second may be empty.
pub fn two_rows(source: &[Rgba], mapping: &Mapping, top: usize, mut rows: [&mut [Rgba]; 2]) {
    let (mut spots, mut sides) = ([Spots::EMPTY; 2], [Side::POINT; 2]);
    let mut pixels = [[0; 4]; BATCH];
    for left in (0..rows[0].len()).step_by(BATCH) {
        for (y, spots) in (top..).zip(&mut spots) {
            trace(mapping, [left as f32, y as f32], spots);
        }
        for (y, row) in rows.iter_mut().enumerate().filter(|(_, row)| !row.is_empty()) {
            if mapping.averages_footprints() {
                measure(mapping, &spots[y], &spots[1 - y], &mut sides);
            }
            shade(source, mapping, &spots[y], &sides, &mut pixels);
            let count = BATCH.min(row.len() - left);
            row[left..][..count].copy_from_slice(&pixels[..count]);
        }
    }
}

vectorised! {
    fn measure(mapping: &Mapping, here: &Spots, other_row: &Spots, [across, down]: &mut [Side; 2]) {
        let beside = [&swap_pairs(&here.points[0]), &swap_pairs(&here.points[1]), &swap_pairs(&here.cover)];
        measure_side(mapping, here, beside, across);
        measure_side(mapping, here, [&other_row.points[0], &other_row.points[1], &other_row.cover], down);
    }
}

#[inline(always)]
fn swap_pairs(lanes: &Lanes) -> Lanes {
    let mut pairs: [u64; BATCH / 2] = bytemuck::cast(*lanes);
    for pair in &mut pairs {
        *pair = pair.rotate_left(32);
    }
    bytemuck::cast(pairs)
}

#[inline(always)]
fn measure_side(mapping: &Mapping, here: &Spots, [xs, ys, cover]: [&Lanes; 3], side: &mut Side) {
    let [width, height] = mapping.source.map(|side| side as f32);
    // Neighbours on the two sides of a map's seam are close together.
    let per_lap =
        [0, 1].map(|axis| f32::from(mapping.borders[axis] == Border::Wrap) / mapping.source[axis] as f32);
    let mut most = 1;
    for n in 0..BATCH {
        let (x, y) = (xs[n] - here.points[0][n], ys[n] - here.points[1][n]);
        let x = x - width * (x * per_lap[0]).round_ties_even();
        let y = y - height * (y * per_lap[1]).round_ties_even();
        let span = if min(cover[n], here.cover[n]) > 0.0 { length(x, y) } else { 0.0 };
        let samples = within((span - SAMPLE_SLACK).ceil(), 1.0, MOST_SAMPLES);
        // A sample already spans a pixel, so the samples spread over one less than the side.
        let scale = within(span - 1.0, 0.0, 2.0 * MOST_SAMPLES) / max(span * (samples - 1.0), 1.0);
        (side.samples[n], side.step[0][n], side.step[1][n]) = (samples, x * scale, y * scale);
        most = most.max(small_index(samples, MOST_SAMPLES));
    }
    side.most_samples = most;
}

vectorised! {
    fn shade(source: &[Rgba], mapping: &Mapping, spots: &Spots, [across, down]: &[Side; 2], pixels: &mut [Rgba; BATCH]) {
        let mut sums = [[0.0; BATCH]; 4];
        let is_any_shown = spots.cover.iter().fold(0, |any, cover| any | cover.to_bits()) != 0;
        for sample in 0..u32::from(is_any_shown) * across.most_samples * down.most_samples {
            let (column, row) = ((sample % across.most_samples) as f32, (sample / across.most_samples) as f32);
            let (mut xs, mut ys, mut weights) = ([0.0; BATCH], [0.0; BATCH], [0.0; BATCH]);
            for n in 0..BATCH {
                let (columns, rows) = (across.samples[n], down.samples[n]);
                let (right, below) = (column - (columns - 1.0) * 0.5, row - (rows - 1.0) * 0.5);
                xs[n] = spots.points[0][n] + right * across.step[0][n] + below * down.step[0][n];
                ys[n] = spots.points[1][n] + right * across.step[1][n] + below * down.step[1][n];
                weights[n] = if (column < columns) & (row < rows) { 1.0 / (columns * rows) } else { 0.0 };
            }
            match mapping.sampling {
                Sampling::Nearest => add_sample::<1>(source, mapping, [&xs, &ys], &weights, &mut sums),
                Sampling::Bilinear => add_sample::<2>(source, mapping, [&xs, &ys], &weights, &mut sums),
                Sampling::Bicubic => add_sample::<4>(source, mapping, [&xs, &ys], &weights, &mut sums),
            }
        }
        let (backdrop, haze, is_premultiplied) = (mapping.backdrop, mapping.haze, mapping.is_premultiplied);
        for n in 0..BATCH {
            let bare = 1.0 - spots.cover[n] * sums[3][n] * (1.0 / 255.0);
            let (lit, air) = (spots.cover[n] * spots.light[n], spots.haze[n]);
            let alpha = sums[3][n] * spots.cover[n] + backdrop[3] * bare;
            let scale = if is_premultiplied { 255.0 / max(alpha, 1e-3) } else { 1.0 };
            let red = sums[0][n] * lit + backdrop[0] * bare + haze[0] * air;
            let green = sums[1][n] * lit + backdrop[1] * bare + haze[1] * air;
            let blue = sums[2][n] * lit + backdrop[2] * bare + haze[2] * air;
            pixels[n] = pack([red * scale, green * scale, blue * scale], byte(alpha) << 24);
        }
    }
}

/// Adds a weighted sample that reads `TAPS` pixels each way.
#[inline(always)]
fn add_sample<const TAPS: usize>(
    source: &[Rgba],
    mapping: &Mapping,
    [xs, ys]: [&Lanes; 2],
    weights: &Lanes,
    sums: &mut [Lanes; 4],
) {
    let Some(last) = source.len().checked_sub(1) else { return };
    let (columns, column_weights) = taps::<TAPS>(xs, mapping.source[0], mapping.borders[0]);
    let (rows, row_weights) = taps::<TAPS>(ys, mapping.source[1], mapping.borders[1]);
    let width = mapping.source[0];
    for (rows, row_weights) in rows.iter().zip(&row_weights) {
        for (columns, column_weights) in columns.iter().zip(&column_weights) {
            for n in 0..BATCH {
                let pixel = word(source[((rows[n] * width + columns[n]) as usize).min(last)]);
                let weight = weights[n] * row_weights[n] * column_weights[n];
                for (number, sum) in sums.iter_mut().enumerate() {
                    sum[n] += weight * channel(pixel, number);
                }
            }
        }
    }
}

/// Along one axis, the pixels that each sample reads, and their weights.
#[inline(always)]
fn taps<const TAPS: usize>(
    places: &Lanes,
    side: u32,
    border: Border,
) -> ([[u32; BATCH]; TAPS], [Lanes; TAPS]) {
    let (mut pixels, mut weights) = ([[0; BATCH]; TAPS], [[0.0; BATCH]; TAPS]);
    let (side, per_side) = (side as f32, 1.0 / side as f32);
    for (tap, (pixels, weights)) in pixels.iter_mut().zip(&mut weights).enumerate() {
        let shift = tap as f32 - ((TAPS - 1) / 2) as f32;
        macro_rules! each {
            (|$pixel:ident| $inside:expr, $counts:expr) => {
                for n in 0..BATCH {
                    let place = within(places[n], -FARTHEST, FARTHEST);
                    let $pixel = if TAPS == 1 { (place + 0.5).floor() } else { place.floor() + shift };
                    pixels[n] = small_index($inside, side - 1.0);
                    weights[n] = if $counts { weight::<TAPS>((place - $pixel).abs()) } else { 0.0 };
                }
            };
        }
        match border {
            Border::Transparent => each!(|pixel| pixel, (pixel >= 0.0) & (pixel < side)),
            Border::Clamp => each!(|pixel| pixel, true),
            Border::Wrap => each!(|pixel| pixel - side * ((pixel + 0.5) * per_side).floor(), true),
            Border::Mirror => each!(
                |pixel| (pixel + 0.5 - 2.0 * side * ((pixel + 0.5) * per_side * 0.5).round_ties_even()).abs()
                    - 0.5,
                true
            ),
        }
    }
    (pixels, weights)
}

/// A box, a tent, or Catmull and Rom's cubic.
#[inline(always)]
fn weight<const TAPS: usize>(distance: f32) -> f32 {
    match TAPS {
        1 => 1.0,
        2 => 1.0 - distance,
        _ if distance < 1.0 => 1.0 + distance * distance * (1.5 * distance - 2.5),
        _ => 2.0 + distance * (distance * (2.5 - 0.5 * distance) - 4.0),
    }
}
