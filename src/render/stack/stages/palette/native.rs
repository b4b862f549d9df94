//! The twin of `kernels/palette.cl`.

use super::targets::Entry;
use crate::picture::Arithmetic;
use crate::picture::colour::{linear_of, luminance_of, planes_to_lab};
use crate::picture::saturate::within;
use crate::render::stack::choice::Metric;
use crate::render::stack::native::batch::{Batch, Site};
use crate::render::stack::native::maths::max;
use crate::render::stack::native::pixels::{BATCH, Lanes};

/// Of two colours that would both mend a pixel's error, an ordered dither takes the nearer, which mixes more
/// finely. Each is marked down by this times its squared distance.
pub const COARSENESS: f32 = 2e-5;

vectorised! {
    pub fn match_colours(numbers: &[f32], site: &Site<'_>, batch: &mut Batch) {
        let (&[count, metric, grain, darkest, spread, ref rest @ ..], Some(colours)) = (numbers, batch.first_chunk_mut::<3>()) else { return };
        let (entries, thresholds) = rest.split_at(count as usize * size_of::<Entry>() / size_of::<f32>());
        let (with, entries) = (arithmetic!(), bytemuck::cast_slice::<f32, Entry>(entries));
        let [is_rgb, is_ramp] = [Metric::Rgb, Metric::Lightness].map(|wanted| metric as u8 == wanted as u8);
        for value in colours.as_flattened_mut() {
            *value = within(*value, 0.0, 255.0);
        }
        let mut points = *colours;
        if !is_rgb {
            planes_to_lab(with, &mut points);
        }
        if is_ramp {
            for n in 0..BATCH {
                (points[0][n], points[1][n], points[2][n]) = (darkest + spread * points[0][n], 0.0, 0.0);
            }
        }
        let mut nearest = find_nearest(with, entries, &points);
        if grain > 0.0 {
            if is_ramp {
                *colours = points;
                for value in &mut colours[0] {
                    *value = luminance_of(with, *value);
                }
            } else {
                for value in colours.as_flattened_mut() {
                    *value = linear_of(with, *value);
                }
            }
            let partners = find_partners(entries, &points, &nearest);
            dither(entries, colours, &partners, &thresholds[site.y % BATCH * BATCH..][..BATCH], grain, &mut nearest);
        }
        gather(entries, &nearest, |entry| entry.colour, colours);
    }
}

#[inline(always)]
fn find_nearest(with: Arithmetic, entries: &[Entry], [xs, ys, zs]: &[Lanes; 3]) -> [u32; BATCH] {
    let (mut least, mut nearest) = ([u32::MAX; BATCH], [0; BATCH]);
    // Two entries a pass halve the loads and stores. An odd one out is paired with itself.
    for (entry, pair) in (0..).step_by(2).zip(entries.chunks(2)) {
        let (first, second) = (pair[0].point, pair[pair.len() - 1].point);
        for n in 0..BATCH {
            let point = [xs[n], ys[n], zs[n]];
            let (first, second) = (distance(with, point, first), distance(with, point, second));
            let distance = first.min(second);
            nearest[n] = choose(distance < least[n], entry + u32::from(second < first), nearest[n]);
            least[n] = least[n].min(distance);
        }
    }
    nearest
}

/// The colours that best mix with the nearest.
#[inline(always)]
fn find_partners(entries: &[Entry], [xs, ys, zs]: &[Lanes; 3], nearest: &[u32; BATCH]) -> [u32; BATCH] {
    let (mut from, mut best, mut partners) = ([[0.0; BATCH]; 3], [0; BATCH], *nearest);
    gather(entries, nearest, |entry| entry.point, &mut from);
    for (entry, Entry { point: to, .. }) in (0..).zip(entries) {
        for n in 0..BATCH {
            let (x, y, z) = (to[0] - from[0][n], to[1] - from[1][n], to[2] - from[2][n]);
            let square = x * x + y * y + z * z;
            let along =
                max((xs[n] - from[0][n]) * x + (ys[n] - from[1][n]) * y + (zs[n] - from[2][n]) * z, 0.0);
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
    entries: &[Entry],
    light: &[Lanes; 3],
    partners: &[u32; BATCH],
    thresholds: &[f32],
    grain: f32,
    nearest: &mut [u32; BATCH],
) {
    let (mut from, mut to) = ([[0.0; BATCH]; 3], [[0.0; BATCH]; 3]);
    gather(entries, nearest, |entry| entry.light, &mut from);
    gather(entries, partners, |entry| entry.light, &mut to);
    for n in 0..BATCH {
        let (mut along, mut square) = (0.0, 0.0);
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

/// Kept out of the vectorised functions, because gather instructions are slower than plain loads.
#[inline(never)]
fn gather(
    entries: &[Entry],
    places: &[u32; BATCH],
    part: impl Fn(&Entry) -> [f32; 3],
    planes: &mut [Lanes; 3],
) {
    for (n, &place) in places.iter().enumerate() {
        [planes[0][n], planes[1][n], planes[2][n]] = part(&entries[place as usize]);
    }
}

/// By a mask, because an `if` would be compiled as a store that is slow to read back.
#[inline(always)]
fn choose(condition: bool, yes: u32, no: u32) -> u32 {
    no ^ (no ^ yes) & u32::from(condition).wrapping_neg()
}

/// Squared, as the bits of a float, which sort as it does.
#[inline(always)]
fn distance(with: Arithmetic, [x, y, z]: [f32; 3], point: [f32; 3]) -> u32 {
    let gap = [x - point[0], y - point[1], z - point[2]];
    with.dot(gap, gap).to_bits()
}
