//! The twin of `kernels/lab.cl`.

use super::pixels::{BATCH, colour, pack, word};
use crate::filter::stages::TonePlan;
use crate::picture::Rgba;
use crate::picture::colour::{from_lab, to_lab};

vectorised! {
    pub fn tone(plan: &TonePlan, pixels: &mut [Rgba; BATCH]) {
        let (mut lightness, mut a, mut b) = ([0.0; BATCH], [0.0; BATCH], [0.0; BATCH]);
        for n in 0..BATCH {
            [lightness[n], a[n], b[n]] = to_lab(colour(word(pixels[n])));
        }
        let mut curved = [plan.start; BATCH];
        for piece in &plan.pieces {
            for n in 0..BATCH {
                curved[n] += piece.rise(lightness[n]);
            }
        }
        let [cos, sin] = plan.turn;
        for n in 0..BATCH {
            let toned = lightness[n] + (curved[n] - lightness[n]) * plan.strength;
            pixels[n] = pack(from_lab([toned, a[n] * cos - b[n] * sin, a[n] * sin + b[n] * cos]), word(pixels[n]));
        }
    }
}
