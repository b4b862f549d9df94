//! Reads a source between its pixels: the twin of `interpolate` in `kernels/resample.cl`.

use super::batch::{PixelBatch, Pixels, channel_in};
use super::pixels::{BATCH, Floats, planes_at};
use crate::picture::saturate::{small_index, within};
use crate::picture::{Arithmetic, Rgba, Size};
use crate::render::stack::choice::{Border, Sampling};

/// Source points are kept this near the origin, where floats still tell pixels apart.
pub const FARTHEST: f32 = 1e6;

/// How a source is read.
pub struct Sampler {
    /// The size of the source.
    pub size: Size,
    pub sampling: Sampling,
    /// What lies beyond its left and right, and beyond its top and bottom.
    pub borders: [Border; 2],
}

vectorised! {
    /// Adds a weighted sample at each point to the sums of the four channels.
    pub fn add_samples(
        source: Pixels<'_>,
        sampler: &Sampler,
        points: &[Floats; 2],
        weights: &Floats,
        sums: &mut PixelBatch,
    ) {
        let arithmetic = arithmetic!();
        match source {
            Pixels::Bytes(source) => add_texels::<1, 2>(arithmetic, source, sampler, points, weights, sums),
            Pixels::Halves(source) => {
                add_texels::<2, 4>(arithmetic, bytemuck::cast_slice(source), sampler, points, weights, sums)
            }
        }
    }
}

/// `add_samples` for a source whose pixels have `WORDS` words each. `PAIR` must be twice that.
#[inline(always)]
fn add_texels<const WORDS: usize, const PAIR: usize>(
    arithmetic: Arithmetic,
    source: &[Rgba],
    sampler: &Sampler,
    points: &[Floats; 2],
    weights: &Floats,
    sums: &mut PixelBatch,
) {
    match sampler.sampling {
        Sampling::Nearest => add_sample::<WORDS, 1>(source, sampler, points, weights, sums),
        Sampling::Bilinear => {
            let is_added =
                add_inner_sample::<WORDS, PAIR>(arithmetic, source, sampler, points, weights, sums);
            if !is_added {
                add_sample::<WORDS, 2>(source, sampler, points, weights, sums);
            }
        }
        Sampling::Bicubic => add_sample::<WORDS, 4>(source, sampler, points, weights, sums),
    }
}

/// Adds bilinear samples in the usual case, where none lies astride a border, at a third of the cost. Otherwise it
/// adds nothing, and returns false.
#[inline(always)]
fn add_inner_sample<const WORDS: usize, const PAIR: usize>(
    arithmetic: Arithmetic,
    source: &[Rgba],
    sampler: &Sampler,
    points: &[Floats; 2],
    weights: &Floats,
    sums: &mut PixelBatch,
) -> bool {
    // For each axis, the first of a sample's two pixels, and the share of the second.
    let mut firsts = [[0; BATCH]; 2];
    let mut shares = [[0.0; BATCH]; 2];
    let mut outside = 0;
    for axis in 0..2 {
        let side = sampler.size[axis] as f32;
        let per_lap = if sampler.borders[axis] == Border::Wrap { 1.0 / side } else { 0.0 };
        for n in 0..BATCH {
            let laps = (points[axis][n] * per_lap).floor();
            let along = arithmetic.mul_add(laps, -side, points[axis][n]);
            let is_inside = (along >= 0.0) & (along < side - 1.0);
            outside |= u32::from(!is_inside & (weights[n] > 0.0));
            let along = within(along, 0.0, side - 1.0);
            firsts[axis][n] = small_index(along.floor(), side);
            shares[axis][n] = along - along.floor();
        }
    }
    if outside != 0 {
        return false;
    }
    let [mut places, rows] = firsts;
    let width = sampler.size[0];
    for n in 0..BATCH {
        // A sample with no weight reads the first pixel, which is surely in the cache.
        places[n] = if weights[n] > 0.0 { places[n] + rows[n] * width } else { 0 };
    }
    let upper = planes_at::<PAIR, WORDS>(source, &places);
    let lower = planes_at::<PAIR, WORDS>(&source[WORDS * width as usize..], &places);
    let corners = [&upper[..WORDS], &upper[WORDS..], &lower[..WORDS], &lower[WORDS..]];
    for n in 0..BATCH {
        let right = shares[0][n];
        let below = weights[n] * shares[1][n];
        let above = weights[n] - below;
        let shares = [above - above * right, above * right, below - below * right, below * right];
        for (number, sum) in sums.iter_mut().enumerate() {
            for corner in 0..4 {
                sum[n] = arithmetic.mul_add(channel_in(corners[corner], n, number), shares[corner], sum[n]);
            }
        }
    }
    true
}

/// Adds a weighted sample that reads `TAPS` pixels each way.
#[inline(always)]
fn add_sample<const WORDS: usize, const TAPS: usize>(
    source: &[Rgba],
    sampler: &Sampler,
    [xs, ys]: &[Floats; 2],
    weights: &Floats,
    sums: &mut [Floats; 4],
) {
    let mut places = [0; BATCH];
    let (columns, column_weights) = taps::<TAPS>(xs, sampler.size[0], sampler.borders[0]);
    let (rows, row_weights) = taps::<TAPS>(ys, sampler.size[1], sampler.borders[1]);
    let width = sampler.size[0];
    for (rows, row_weights) in rows.iter().zip(&row_weights) {
        for (columns, column_weights) in columns.iter().zip(&column_weights) {
            for n in 0..BATCH {
                places[n] = rows[n] * width + columns[n];
            }
            let texels = planes_at::<WORDS, WORDS>(source, &places);
            for n in 0..BATCH {
                let weight = weights[n] * row_weights[n] * column_weights[n];
                for (number, sum) in sums.iter_mut().enumerate() {
                    sum[n] += weight * channel_in(&texels, n, number);
                }
            }
        }
    }
}

/// Along one axis, the pixels that each sample reads, and their weights.
#[inline(always)]
fn taps<const TAPS: usize>(
    places: &Floats,
    side: u32,
    border: Border,
) -> ([[u32; BATCH]; TAPS], [Floats; TAPS]) {
    let mut pixels = [[0; BATCH]; TAPS];
    let mut weights = [[0.0; BATCH]; TAPS];
    let side = side as f32;
    let per_side = 1.0 / side;
    for (tap, (pixels, weights)) in pixels.iter_mut().zip(&mut weights).enumerate() {
        let shift = tap as f32 - ((TAPS - 1) / 2) as f32;
        // Each border gets a loop of its own, without a branch in it. `$inside` is the pixel that stands in for one
        // that may lie outside, and `$counts` whether it has any weight.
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

/// The weight of a pixel at this distance from a sample: a box, a tent, or Catmull and Rom's cubic.
#[inline(always)]
fn weight<const TAPS: usize>(distance: f32) -> f32 {
    match TAPS {
        1 => 1.0,
        2 => 1.0 - distance,
        _ if distance < 1.0 => 1.0 + distance * distance * (1.5 * distance - 2.5),
        _ => 2.0 + distance * (distance * (2.5 - 0.5 * distance) - 4.0),
    }
}
