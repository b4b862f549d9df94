//! The twins of the functions in `kernels/relief.cl`.

use super::heights::Heights;
use super::lighting::{BAND_FREQUENCY, Finish, Lighting, METAL_GLINT, RAISED_SHELTER, SLOPE_UNIT};
use crate::picture::saturate::within;
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{EMPTY, PixelBatch, add_first_channel};
use crate::render::stack::native::maths::{max, min, sin_cos};
use crate::render::stack::native::pixels::BATCH;

/// A line in the distance of a colour from the background, kept between 0 and 1.
#[inline(always)]
fn ramp(colour: [f32; 3], background: [f32; 3], [start, gain]: [f32; 2]) -> f32 {
    let away = [colour[0] - background[0], colour[1] - background[1], colour[2] - background[2]];
    within(start + gain * dot(away, away).sqrt(), 0.0, 1.0)
}

#[inline(always)]
fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline(always)]
fn highlight_of(cosine: f32, sharpness: f32) -> f32 {
    let lobe = cosine / (sharpness - sharpness * cosine + cosine);
    (lobe * lobe) * (lobe * lobe)
}

vectorised! {
    pub fn height(numbers: &[f32], _site: &Site<'_>, batch: &mut PixelBatch) {
        let heights: Heights = bytemuck::cast_slice(numbers)[0];
        for n in 0..BATCH {
            let colour = [batch[0][n], batch[1][n], batch[2][n]];
            let top = within(heights.top + dot(colour, heights.top_gains), heights.lowest_top, 1.0);
            batch[0][n] = ramp(colour, heights.background, heights.rise) * top * batch[3][n];
        }
        *batch = [batch[0], batch[0], batch[0], [255.0; BATCH]];
    }
}

pub fn surface(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
    let &[gain, _, ref shadow_taps @ ..] = numbers else { return };
    let across = [[1.0, 0.0, gain], [-1.0, 0.0, -gain]];
    let down = [[0.0, 1.0, gain], [0.0, -1.0, -gain]];
    *batch = [[0.0; BATCH], [0.0; BATCH], batch[0].map(|height| -height), [255.0; BATCH]];
    for (sums, taps) in batch.iter_mut().zip([&across[..], &down, shadow_taps.as_chunks().0]) {
        for &[x, y, weight] in taps {
            add_first_channel(
                &site.extra,
                site.x as isize + x as isize,
                site.y as isize + y as isize,
                weight,
                sums,
            );
        }
    }
    for shadow in &mut batch[2] {
        *shadow = within(*shadow, 0.0, 255.0);
    }
}

vectorised! {
    pub fn shade(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let lighting: Lighting = bytemuck::cast_slice(numbers)[0];
        let Lighting { background, light, halfway, .. } = lighting;
        let Finish { diffuse, gloss, sharpness, tint, bands, rim, clearness } = lighting.finish;
        let flat_highlight = highlight_of(halfway[2], sharpness);
        let mut surface = EMPTY;
        site.load_stretched(lighting.factor as usize, &mut surface);
        for n in 0..BATCH {
            let colour = [batch[0][n], batch[1][n], batch[2][n]];
            let raised = ramp(colour, background, lighting.raised);
            let slope_scale = raised * (-1.0 / SLOPE_UNIT);
            let tilted = [surface[0][n] * slope_scale, surface[1][n] * slope_scale, 1.0];
            let upright = 1.0 / dot(tilted, tilted).sqrt();
            let normal = [tilted[0] * upright, tilted[1] * upright, upright];

            let mut shade = 1.0 + diffuse * (max(dot(normal, light), 0.0) - light[2]) + rim * (1.0 - upright);
            shade += bands * sin_cos(BAND_FREQUENCY * (normal[0] * light[0] + normal[1] * light[1])).0;
            shade *= 1.0 - lighting.shadow * surface[2][n] * (1.0 - RAISED_SHELTER * raised);
            let clear = clearness * (upright * upright) * (upright * upright);
            let highlight = highlight_of(max(dot(normal, halfway), 0.0), sharpness) - flat_highlight;
            let glinting = within(gloss * highlight, 0.0, 1.0) * ramp(colour, background, lighting.shine);
            for channel in 0..3 {
                let own = colour[channel];
                let lit = within((own + (background[channel] - own) * clear) * shade, 0.0, 255.0);
                let glint = 255.0 + (min(own + METAL_GLINT, 255.0) - 255.0) * tint;
                batch[channel][n] = lit + (glint - lit) * glinting;
            }
        }
    }
}
