//! The twin of `kernels/glow.cl`.

use rayon::prelude::*;

use super::pixels::{BAND, byte};
use crate::picture::{Rgba, Size, pixel_count};
use crate::render::stages::{GLOW_REACH, GlowPlan};

type Texel = [f32; 4];

pub fn add(plan: &GlowPlan, picture: &mut [Rgba], size: Size) {
    let (width, factor) = (size[0] as usize, plan.factor as usize);
    let [across, down] = plan.texels.map(|side| side as usize);

    let mut streaked = vec![[0.0; 4]; pixel_count(plan.texels)];
    streaked.par_chunks_mut(across).zip(picture.par_chunks(factor * width)).for_each(|(row, pixels)| {
        let shrunk = shrink(plan, pixels, width);
        let edges = [shrunk[0], shrunk[across - 1]].map(|edge| [edge; GLOW_REACH]);
        let padded = [&edges[0][..], &shrunk, &edges[1]].concat();
        for (start, &weight) in plan.weights.iter().enumerate() {
            add_scaled(row, &padded[start..], weight);
        }
    });

    let mut blurred = vec![[0.0; 4]; streaked.len()];
    blurred.par_chunks_mut(across).enumerate().for_each(|(y, row)| {
        for (offset, &weight) in plan.weights.iter().enumerate() {
            add_scaled(
                row,
                &streaked[(y + offset).saturating_sub(GLOW_REACH).min(down - 1) * across..],
                weight,
            );
        }
        // Eased to between -1 and 1.
        row.as_flattened_mut().iter_mut().for_each(|light| *light /= 1.0 + light.abs());
    });

    let columns: Vec<_> = (0..width).map(|x| between(x, plan.factor, across)).collect();
    picture.par_chunks_mut(4 * BAND * width).enumerate().for_each(|(band, pixels)| {
        let stretch = |from: usize, to: &mut [Texel]| stretch(&blurred[from * across..], &columns, to);
        let (mut held, mut upper, mut lower) = (None, vec![[0.0; 4]; width], vec![[0.0; 4]; width]);
        for (y, row) in (4 * BAND * band..).zip(pixels.chunks_mut(width)) {
            let (above, below, share) = between(y, plan.factor, down);
            if held != Some(above) {
                if held.replace(above).is_none() {
                    stretch(above, &mut lower);
                }
                std::mem::swap(&mut upper, &mut lower);
                stretch(below, &mut lower);
            }
            shine(row.as_flattened_mut(), upper.as_flattened(), lower.as_flattened(), share);
        }
    });
}

/// The two texels that a pixel lies between, and its share of the second.
fn between(pixel: usize, factor: u32, texels: usize) -> (usize, usize, f32) {
    let place = ((pixel as f32 + 0.5) / factor as f32 - 0.5).max(0.0);
    (place as usize, (place as usize + 1).min(texels - 1), place.fract())
}

vectorised! {
    /// One row of texels, in units of full brightness.
    fn shrink(plan: &GlowPlan, pixels: &[Rgba], width: usize) -> Vec<Texel> {
        let (mut sums, rows) = (vec![[0i32; 4]; width], pixels.len() / width);
        for row in pixels.chunks(width) {
            for (sum, &channel) in sums.as_flattened_mut().iter_mut().zip(row.as_flattened()) {
                *sum += i32::from(channel);
            }
        }
        let mut texels = Vec::with_capacity(plan.texels[0] as usize);
        for columns in sums.chunks(plan.factor as usize) {
            let (mut total, mut texel) = ([0; 4], [0.0; 4]);
            for column in columns {
                for n in 0..4 {
                    total[n] += column[n];
                }
            }
            let count = (columns.len() * rows) as f32;
            for n in 0..4 {
                texel[n] = (total[n] as f32 / count - plan.background[n]) * (plan.strength / 255.0);
            }
            texels.push(texel);
        }
        texels
    }
}

vectorised! {
    fn add_scaled(sums: &mut [Texel], texels: &[Texel], weight: f32) {
        for (sum, value) in sums.as_flattened_mut().iter_mut().zip(texels.as_flattened()) {
            *sum += weight * value;
        }
    }
}

fn stretch(texels: &[Texel], columns: &[(usize, usize, f32)], row: &mut [Texel]) {
    for (light, &(left, right, share)) in row.iter_mut().zip(columns) {
        let (left, right) = (texels[left], texels[right]);
        for n in 0..4 {
            light[n] = left[n] + (right[n] - left[n]) * share;
        }
    }
}

vectorised! {
    /// Light fills a share of the room above a channel, and shadow of that below, so that neither clips.
    fn shine(channels: &mut [u8], upper: &[f32], lower: &[f32], share: f32) {
        for ((channel, upper), lower) in channels.iter_mut().zip(upper).zip(lower) {
            let (value, light) = (f32::from(*channel), upper + (lower - upper) * share);
            *channel = byte(value + light * if light > 0.0 { 255.0 - value } else { value }) as u8;
        }
    }
}
