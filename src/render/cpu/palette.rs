//! The twin of `kernels/palette.cl`, and the dither that has no kernel.

use super::maths::max;
use super::pixels::{BATCH, Lanes, colour, gather, planes, with_alpha, word};
use crate::picture::colour::{planes_to_lab, to_lab};
use crate::picture::saturate::within;
use crate::picture::{Arithmetic, Rgba};
use crate::render::Metric;
use crate::render::stages::{COARSENESS, PalettePlan};

vectorised! {
    /// The batch starts at a multiple of its length along row `y`.
    pub fn match_colours(plan: &PalettePlan, pixels: &mut [Rgba; BATCH], y: usize) {
        let (with, mut planes) = (arithmetic!(), planes(pixels));
        if plan.metric == Metric::Lab {
            planes_to_lab(with, &mut planes);
        }
        let [xs, ys, zs] = &planes;
        let (mut least, mut nearest) = ([u32::MAX; BATCH], [0; BATCH]);
        // Two entries a pass halve the loads and stores. An odd one out is paired with itself.
        for (entry, pair) in (0..).step_by(2).zip(plan.points.chunks(2)) {
            let (first, second) = (pair[0], pair[pair.len() - 1]);
            for n in 0..BATCH {
                // The bits of a float that is not negative sort as it does.
                let point = [xs[n], ys[n], zs[n]];
                let (first, second) =
                    (squared_distance(with, point, &first).to_bits(), squared_distance(with, point, &second).to_bits());
                let distance = first.min(second);
                nearest[n] = choose(distance < least[n], entry + u32::from(second < first), nearest[n]);
                least[n] = least[n].min(distance);
            }
        }
        if plan.grain > 0.0 {
            dither(plan, &planes, &plan.thresholds[y % BATCH], &mut nearest);
        }
        let mut colours = [0; BATCH];
        gather(&plan.colours, &nearest, &mut colours);
        for n in 0..BATCH {
            pixels[n] = with_alpha(colours[n], word(pixels[n]));
        }
    }
}

/// Finds the colour that best mixes with the nearest, and gives it its share of the thresholds.
#[inline(always)]
fn dither(
    plan: &PalettePlan,
    [xs, ys, zs]: &[Lanes; 3],
    thresholds: &[u8; BATCH],
    nearest: &mut [u32; BATCH],
) {
    let mut from = [[0.0; BATCH]; 3];
    for (n, &entry) in nearest.iter().enumerate() {
        [from[0][n], from[1][n], from[2][n], _] = plan.points[entry as usize];
    }
    let (mut best, mut partner, mut shares) = ([0; BATCH], [0; BATCH], [0; BATCH]);
    for (entry, to) in (0..).zip(&plan.points) {
        for n in 0..BATCH {
            let (x, y, z) = (to[0] - from[0][n], to[1] - from[1][n], to[2] - from[2][n]);
            let square = x * x + y * y + z * z;
            let along = (xs[n] - from[0][n]) * x + (ys[n] - from[1][n]) * y + (zs[n] - from[2][n]) * z;
            let share = max(along, 0.0) / max(square, 1e-6);
            let gain = (along * share / (1.0 + square * COARSENESS)).abs().to_bits();
            partner[n] = choose(gain > best[n], entry, partner[n]);
            shares[n] = choose(gain > best[n], share.to_bits(), shares[n]);
            best[n] = best[n].max(gain);
        }
    }
    for n in 0..BATCH {
        // The later colour takes the low thresholds, so that the pattern does not flip halfway between two.
        let threshold = choose(partner[n] > nearest[n], thresholds[n].into(), (255 - thresholds[n]).into());
        let is_mixed_in = (threshold as i32 as f32 + 0.5) < f32::from_bits(shares[n]) * plan.grain;
        nearest[n] = choose(is_mixed_in, partner[n], nearest[n]);
    }
}

/// By a mask, because an `if` would be compiled as a store that is slow to read back.
#[inline(always)]
fn choose(condition: bool, yes: u32, no: u32) -> u32 {
    no ^ (no ^ yes) & u32::from(condition).wrapping_neg()
}

#[inline(always)]
fn nudged([red, green, blue]: [f32; 3], by: [f32; 3]) -> [f32; 3] {
    [within(red + by[0], 0.0, 255.0), within(green + by[1], 0.0, 255.0), within(blue + by[2], 0.0, 255.0)]
}

#[inline(always)]
fn squared_distance(with: Arithmetic, [x, y, z]: [f32; 3], point: &[f32; 4]) -> f32 {
    let gap = [x - point[0], y - point[1], z - point[2]];
    with.dot(gap, gap)
}

/// Floyd and Steinberg's dither, along each row in turn and back along the next.
pub fn diffuse<'a>(plan: &PalettePlan, strength: f32, rows: impl Iterator<Item = &'a mut [Rgba]>) {
    let mut errors: Vec<[f32; 3]> = Vec::new();
    for (y, row) in rows.enumerate() {
        // A place to spare at each end.
        errors.resize(row.len() + 2, [0.0; 3]);
        let mut below = vec![[0.0; 3]; errors.len()];
        for step in 0..row.len() {
            let x = if y % 2 == 0 { step } else { row.len() - 1 - step };
            let (behind, ahead) = if y % 2 == 0 { (x, x + 2) } else { (x + 2, x) };
            let wanted = nudged(colour(word(row[x])), errors[x + 1]);
            let point = if plan.metric == Metric::Lab { to_lab(wanted) } else { wanted };
            let entries = plan.points.iter().zip(&plan.colours);
            let nearest =
                entries.min_by_key(|(entry, _)| squared_distance(Arithmetic::PLAIN, point, entry).to_bits());
            let nearest = nearest.map_or(0, |(_, &entry)| word(entry));
            row[x] = with_alpha(nearest, word(row[x]));
            // What cannot be seen must not tint what can.
            let weight = if row[x][3] == 0 { 0.0 } else { strength / 16.0 };
            for (n, shown) in colour(nearest).into_iter().enumerate() {
                let error = (wanted[n] - shown) * weight;
                errors[ahead][n] += 7.0 * error;
                below[behind][n] += 3.0 * error;
                below[x + 1][n] += 5.0 * error;
                below[ahead][n] += error;
            }
        }
        errors = below;
    }
}
