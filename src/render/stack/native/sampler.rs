//! Reads a source between its pixels: the twin of `interpolate` in `kernels/resample.cl`.

use super::batch::{Batch, Pixels, Texel};
use super::pixels::{BATCH, Lanes, gather, gather_pairs};
use crate::picture::Size;
use crate::picture::saturate::{small_index, within};
use crate::render::stack::choice::{Border, Sampling};

/// Source points are kept this near the origin, where floats still tell pixels apart.
pub const FARTHEST: f32 = 1e6;

pub struct Sampler {
    pub size: Size,
    pub sampling: Sampling,
    pub borders: [Border; 2],
}

vectorised! {
    /// Adds a weighted sample at each point to the sums of the four channels.
    pub fn add_samples(source: Pixels<'_>, sampler: &Sampler, points: &[Lanes; 2], weights: &Lanes, sums: &mut Batch) {
        match source {
            Pixels::Bytes(source) => add_texels(source, sampler, points.each_ref(), weights, sums),
            Pixels::Halves(source) => add_texels(source, sampler, points.each_ref(), weights, sums),
        }
    }
}

#[inline(always)]
fn add_texels<T: Texel>(
    source: &[T],
    sampler: &Sampler,
    points: [&Lanes; 2],
    weights: &Lanes,
    sums: &mut Batch,
) {
    match sampler.sampling {
        Sampling::Nearest => add_sample::<T, 1>(source, sampler, points, weights, sums),
        Sampling::Bilinear if add_inner_sample(source, sampler, points, weights, sums) => {}
        Sampling::Bilinear => add_sample::<T, 2>(source, sampler, points, weights, sums),
        Sampling::Bicubic => add_sample::<T, 4>(source, sampler, points, weights, sums),
    }
}

/// The usual case, at a third of the cost: bilinear, with no border in reach. Says whether that was so.
#[inline(always)]
fn add_inner_sample<T: Texel>(
    source: &[T],
    sampler: &Sampler,
    [xs, ys]: [&Lanes; 2],
    weights: &Lanes,
    sums: &mut [Lanes; 4],
) -> bool {
    let (width, [last_x, last_y]) = (sampler.size[0], sampler.size.map(|side| side as f32 - 1.0));
    let (mut places, mut outside) = ([0; BATCH], 0);
    for n in 0..BATCH {
        let is_inside = (xs[n] >= 0.0) & (xs[n] < last_x) & (ys[n] >= 0.0) & (ys[n] < last_y);
        outside |= u32::from(!is_inside & (weights[n] > 0.0));
        places[n] = small_index(ys[n].floor(), last_y) * width + small_index(xs[n].floor(), last_x);
    }
    if outside != 0 {
        return false;
    }
    let (mut upper, mut lower) = ([[T::default(); 2]; BATCH], [[T::default(); 2]; BATCH]);
    gather_pairs(source, &places, &mut upper);
    gather_pairs(&source[width as usize..], &places, &mut lower);
    for n in 0..BATCH {
        let ((first, second), (third, fourth)) = (T::of_pair(upper[n]), T::of_pair(lower[n]));
        let (right, below) =
            (within(xs[n] - xs[n].floor(), 0.0, 1.0), weights[n] * within(ys[n] - ys[n].floor(), 0.0, 1.0));
        let above = weights[n] - below;
        let shares = [above - above * right, above * right, below - below * right, below * right];
        for (number, sum) in sums.iter_mut().enumerate() {
            sum[n] += (shares[0] * first.channel(number) + shares[1] * second.channel(number))
                + (shares[2] * third.channel(number) + shares[3] * fourth.channel(number));
        }
    }
    true
}

/// Adds a weighted sample that reads `TAPS` pixels each way.
#[inline(always)]
fn add_sample<T: Texel, const TAPS: usize>(
    source: &[T],
    sampler: &Sampler,
    [xs, ys]: [&Lanes; 2],
    weights: &Lanes,
    sums: &mut [Lanes; 4],
) {
    let (mut places, mut pixels) = ([0; BATCH], [T::default(); BATCH]);
    let (columns, column_weights) = taps::<TAPS>(xs, sampler.size[0], sampler.borders[0]);
    let (rows, row_weights) = taps::<TAPS>(ys, sampler.size[1], sampler.borders[1]);
    let width = sampler.size[0];
    for (rows, row_weights) in rows.iter().zip(&row_weights) {
        for (columns, column_weights) in columns.iter().zip(&column_weights) {
            for n in 0..BATCH {
                places[n] = rows[n] * width + columns[n];
            }
            gather(source, &places, &mut pixels);
            for n in 0..BATCH {
                let weight = weights[n] * row_weights[n] * column_weights[n];
                for (number, sum) in sums.iter_mut().enumerate() {
                    sum[n] += weight * pixels[n].channel(number);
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
