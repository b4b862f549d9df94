//! The twin of `kernels/resample.cl`.

use super::maths::{length, max, min};
use super::pixels::{BATCH, Lanes, byte, pack, word};
use super::sampler::add_samples;
use super::warp::{Spots, trace};
use crate::picture::Rgba;
use crate::picture::saturate::{small_index, within};
use crate::render::Border;
use crate::render::mapping::{MOST_SAMPLES, Mapping, SAMPLE_SLACK};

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
        let untouched = untouched_start(source, mapping, &spots);
        for (y, row) in rows.iter_mut().enumerate().filter(|(_, row)| !row.is_empty()) {
            let count = BATCH.min(row.len() - left);
            let shown = match untouched {
                Some(start) => &source[start + y * mapping.source[0] as usize..],
                None => {
                    if mapping.averages_footprints() {
                        measure(mapping, &spots[y], &spots[1 - y], &mut sides);
                    }
                    shade(source, mapping, &spots[y], &sides, &mut pixels);
                    &pixels[..]
                }
            };
            row[left..][..count].copy_from_slice(&shown[..count]);
        }
    }
}

vectorised! {
    /// Where the source's pixels start, if these spots show them just as they are.
    fn untouched_start(source: &[Rgba], mapping: &Mapping, rows: &[Spots; 2]) -> Option<usize> {
        /// Too little to move a channel by a half.
        const SLIP: f32 = 1.0 / 1024.0;
        let corner = [rows[0].points[0][0], rows[0].points[1][0]];
        let ([left, top], [width, height]) = (corner.map(f32::round_ties_even), mapping.source.map(|side| side as f32));
        let is_inside = left >= 0.0 && top >= 0.0 && left + BATCH as f32 <= width && top + 2.0 <= height;
        if !is_inside || (corner[0] - left).abs() > SLIP {
            return None;
        }
        let start = top as usize * width as usize + left as usize;
        let must_be_opaque = mapping.is_premultiplied || mapping.backdrop[3] > 0.0;
        let mut changed = 0;
        for (y, spots) in rows.iter().enumerate() {
            let pixels = source[start + y * width as usize..].first_chunk::<BATCH>()?;
            for (n, &pixel) in pixels.iter().enumerate() {
                let slip = (spots.points[0][n] - left - n as i32 as f32).abs()
                    + (spots.points[1][n] - top - y as f32).abs();
                let is_plain = (spots.cover[n] == 1.0) & (spots.light[n] == 1.0) & (spots.haze[n] == 0.0);
                changed |= u32::from(!((slip < SLIP) & is_plain) | (must_be_opaque & (word(pixel) < 0xff00_0000)));
            }
        }
        (changed == 0).then_some(start)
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
    fn shade(
        source: &[Rgba],
        mapping: &Mapping,
        spots: &Spots,
        [across, down]: &[Side; 2],
        pixels: &mut [Rgba; BATCH],
    ) {
        let mut sums = [[0.0; BATCH]; 4];
        let is_any_shown = spots.cover.iter().fold(0, |any, cover| any | cover.to_bits()) != 0;
        for sample in 0..u32::from(is_any_shown) * across.most_samples * down.most_samples {
            let (column, row) = ((sample % across.most_samples) as f32, (sample / across.most_samples) as f32);
            let (mut points, mut weights) = ([[0.0; BATCH]; 2], [0.0; BATCH]);
            for n in 0..BATCH {
                let (columns, rows) = (across.samples[n], down.samples[n]);
                let (right, below) = (column - (columns - 1.0) * 0.5, row - (rows - 1.0) * 0.5);
                points[0][n] = spots.points[0][n] + right * across.step[0][n] + below * down.step[0][n];
                points[1][n] = spots.points[1][n] + right * across.step[1][n] + below * down.step[1][n];
                let is_sampled = (column < columns) & (row < rows) & (spots.cover[n] > 0.0);
                weights[n] = if is_sampled { 1.0 / (columns * rows) } else { 0.0 };
            }
            add_samples(source, mapping, &points, &weights, &mut sums);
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
