//! The twin of `kernels/lab.cl`.

use super::pixels::{BATCH, pack, planes, word};
use crate::picture::Rgba;
use crate::picture::colour::{planes_from_lab, planes_to_lab};
use crate::render::stages::TonePlan;

vectorised! {
    pub fn tone(plan: &TonePlan, pixels: &mut [Rgba; BATCH]) {
        let (with, mut planes) = (arithmetic!(), planes(pixels));
        planes_to_lab(with, &mut planes);
        let [lightness, a, b] = &mut planes;
        let mut curved = [plan.start; BATCH];
        for piece in &plan.pieces {
            for n in 0..BATCH {
                curved[n] = piece.add_rise(with, lightness[n], curved[n]);
            }
        }
        let [cos, sin] = plan.turn;
        for n in 0..BATCH {
            lightness[n] += (curved[n] - lightness[n]) * plan.strength;
            (a[n], b[n]) = (a[n] * cos - b[n] * sin, a[n] * sin + b[n] * cos);
        }
        planes_from_lab(with, &mut planes);
        for (n, pixel) in pixels.iter_mut().enumerate() {
            *pixel = pack([planes[0][n], planes[1][n], planes[2][n]], word(*pixel));
        }
    }
}
