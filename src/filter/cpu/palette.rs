//! The twin of `kernels/palette.cl`, and the dither that has no kernel.

use super::pixels::{BATCH, colour, with_alpha, word};
use crate::filter::Metric;
use crate::filter::stages::PalettePlan;
use crate::picture::Rgba;
use crate::picture::colour::to_lab;
use crate::picture::saturate::within;

vectorised! {
    /// The batch starts at a multiple of its length along row `y`.
    pub fn match_colours(plan: &PalettePlan, pixels: &mut [Rgba; BATCH], y: usize) {
        let thresholds = &plan.thresholds[y % BATCH];
        let (mut xs, mut ys, mut zs) = ([0.0; BATCH], [0.0; BATCH], [0.0; BATCH]);
        for n in 0..BATCH {
            let nudge = ((f32::from(thresholds[n]) - 127.5) * plan.grain).round_ties_even();
            [xs[n], ys[n], zs[n]] = nudged(colour(word(pixels[n])), [nudge; 3]);
        }
        if plan.metric == Metric::Lab {
            for n in 0..BATCH {
                [xs[n], ys[n], zs[n]] = to_lab([xs[n], ys[n], zs[n]]);
            }
        }
        let (mut least, mut nearest) = ([f32::INFINITY; BATCH], [0; BATCH]);
        for (point, &entry) in plan.points.iter().zip(&plan.colours) {
            for n in 0..BATCH {
                let distance = squared_distance([xs[n], ys[n], zs[n]], point);
                // A mask, because a choice would be compiled as a store that is slow to read back.
                nearest[n] ^= (nearest[n] ^ word(entry)) & u32::from(distance < least[n]).wrapping_neg();
                least[n] = f32::from_bits(least[n].to_bits().min(distance.to_bits()));
            }
        }
        for n in 0..BATCH {
            pixels[n] = with_alpha(nearest[n], word(pixels[n]));
        }
    }
}

#[inline(always)]
fn nudged([red, green, blue]: [f32; 3], by: [f32; 3]) -> [f32; 3] {
    [within(red + by[0], 0.0, 255.0), within(green + by[1], 0.0, 255.0), within(blue + by[2], 0.0, 255.0)]
}

#[inline(always)]
fn squared_distance([x, y, z]: [f32; 3], point: &[f32; 4]) -> f32 {
    let (x, y, z) = (x - point[0], y - point[1], z - point[2]);
    x * x + y * y + z * z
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
            let nearest = entries.min_by_key(|(entry, _)| squared_distance(point, entry).to_bits());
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
