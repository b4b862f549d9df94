//! The twin of `kernels/palette.cl`.

use super::targets::PaletteEntry;
use crate::picture::Arithmetic;
use crate::picture::colour::{linear_of, luminance_of, planes_to_lab};
use crate::picture::saturate::within;
use crate::render::stack::choice::Metric;
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;
use crate::render::stack::native::maths::{max, min};
use crate::render::stack::native::pixels::{BATCH, Floats, Words, channel};

/// Of two colours that would both mend a pixel's error, an ordered dither takes the nearer, which mixes more
/// finely. Each is marked down by this times its squared distance.
pub const COARSENESS: f32 = 2e-5;

vectorised! {
    /// `Targets::numbers` explains the numbers.
    pub fn match_colours(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let &[count, metric, grain, darkest, spread, ref rest @ ..] = numbers else { return };
        let [colours @ .., _alpha] = batch;
        let (entries, thresholds) =
            rest.split_at(count as usize * size_of::<PaletteEntry>() / size_of::<f32>());
        let entries = bytemuck::cast_slice::<f32, PaletteEntry>(entries);
        let arithmetic = arithmetic!();
        let [is_rgb, is_ramp] = [Metric::Rgb, Metric::Lightness].map(|wanted| metric as u8 == wanted as u8);
        for value in colours.as_flattened_mut() {
            *value = within(*value, 0.0, 255.0);
        }
        let mut points = *colours;
        if !is_rgb {
            planes_to_lab(arithmetic, &mut points);
        }
        if is_ramp {
            for n in 0..BATCH {
                points[0][n] = darkest + spread * points[0][n];
                points[1][n] = 0.0;
                points[2][n] = 0.0;
            }
        }
        let packed = if grain > 0.0 {
            let mut nearest = find_nearest(arithmetic, entries, &points, |place| place as u32);
            // A dither mixes light, so from here on `colours` holds that.
            if is_ramp {
                *colours = points;
                for value in &mut colours[0] {
                    *value = luminance_of(arithmetic, *value);
                }
            } else {
                for value in colours.as_flattened_mut() {
                    *value = linear_of(arithmetic, *value);
                }
            }
            let partners = find_partners(entries, &points, &nearest);
            let row_thresholds = &thresholds[site.y % BATCH * BATCH..][..BATCH];
            dither(entries, colours, &partners, row_thresholds, grain, &mut nearest);
            nearest.map(|place| entries[place as usize].packed())
        } else {
            find_nearest(arithmetic, entries, &points, |place| entries[place].packed())
        };
        for n in 0..BATCH {
            for number in 0..3 {
                colours[number][n] = channel(packed[n], number);
            }
        }
    }
}

/// Gives the `label` of each point's nearest entry.
#[inline(always)]
fn find_nearest(
    arithmetic: Arithmetic,
    entries: &[PaletteEntry],
    [xs, ys, zs]: &[Floats; 3],
    label: impl Fn(usize) -> u32,
) -> Words {
    let mut least = [f32::MAX; BATCH];
    let mut nearest = [0; BATCH];
    // Two entries a pass halve the loads and stores. An odd one out is paired with itself.
    for first in (0..entries.len()).step_by(2) {
        let second = (first + 1).min(entries.len() - 1);
        let pair = [(entries[first].plane(), label(first)), (entries[second].plane(), label(second))];
        for n in 0..BATCH {
            for ([x, y, z, square], label) in pair {
                let distance = arithmetic.mul_add(
                    xs[n],
                    x,
                    arithmetic.mul_add(ys[n], y, arithmetic.mul_add(zs[n], z, square)),
                );
                nearest[n] = choose(distance < least[n], label, nearest[n]);
                least[n] = min(distance, least[n]);
            }
        }
    }
    nearest
}

/// For each point, the entry that best mixes with its nearest one.
#[inline(always)]
fn find_partners(entries: &[PaletteEntry], [xs, ys, zs]: &[Floats; 3], nearest: &Words) -> Words {
    let mut from = [[0.0; BATCH]; 3];
    let mut best = [0; BATCH];
    let mut partners = *nearest;
    gather(entries, nearest, |entry| entry.point, &mut from);
    for (entry, PaletteEntry { point: to, .. }) in (0..).zip(entries) {
        for n in 0..BATCH {
            let x = to[0] - from[0][n];
            let y = to[1] - from[1][n];
            let z = to[2] - from[2][n];
            let square = x * x + y * y + z * z;
            let along =
                max((xs[n] - from[0][n]) * x + (ys[n] - from[1][n]) * y + (zs[n] - from[2][n]) * z, 0.0);
            // The bits of floats that are not negative are in the same order as their values.
            let gain = (along * along / (max(square, 1e-6) * (1.0 + square * COARSENESS))).abs().to_bits();
            partners[n] = choose(gain > best[n], entry, partners[n]);
            best[n] = best[n].max(gain);
        }
    }
    partners
}

/// Gives each partner the share of the thresholds that makes the light come out right.
#[inline(always)]
fn dither(
    entries: &[PaletteEntry],
    light: &[Floats; 3],
    partners: &Words,
    thresholds: &[f32],
    grain: f32,
    nearest: &mut Words,
) {
    let mut from = [[0.0; BATCH]; 3];
    let mut to = [[0.0; BATCH]; 3];
    gather(entries, nearest, |entry| entry.light, &mut from);
    gather(entries, partners, |entry| entry.light, &mut to);
    for n in 0..BATCH {
        let mut along = 0.0;
        let mut square = 0.0;
        for axis in 0..3 {
            let way = to[axis][n] - from[axis][n];
            along += (light[axis][n] - from[axis][n]) * way;
            square += way * way;
        }
        // The later colour takes the low thresholds, so that the pattern does not flip halfway between two.
        let threshold = if partners[n] > nearest[n] { thresholds[n] } else { 255.0 - thresholds[n] };
        nearest[n] = choose((threshold + 0.5) * square < along * grain, partners[n], nearest[n]);
    }
}

/// Reads one `part` of the entry at each place.
///
/// It is kept out of the vectorised functions, because gather instructions are slower than plain loads.
#[inline(never)]
fn gather(
    entries: &[PaletteEntry],
    places: &Words,
    part: impl Fn(&PaletteEntry) -> [f32; 3],
    planes: &mut [Floats; 3],
) {
    for (n, &place) in places.iter().enumerate() {
        let [x, y, z] = part(&entries[place as usize]);
        planes[0][n] = x;
        planes[1][n] = y;
        planes[2][n] = z;
    }
}

/// Chooses by a mask, because an `if` would be compiled as a store that is slow to read back.
#[inline(always)]
fn choose(condition: bool, yes: u32, no: u32) -> u32 {
    let mask = u32::from(condition).wrapping_neg();
    no ^ ((no ^ yes) & mask)
}
