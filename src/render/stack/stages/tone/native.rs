//! The twin of `kernels/tone.cl`.

use crate::picture::CurvePiece;
use crate::picture::colour::{planes_from_lab, planes_to_lab};
use crate::picture::saturate::within;
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;
use crate::render::stack::native::pixels::BATCH;

vectorised! {
    pub fn tone(numbers: &[f32], _site: &Site<'_>, batch: &mut PixelBatch) {
        let &[start, strength, cos, sin, _, ref pieces @ ..] = numbers else { return };
        let [planes @ .., _alpha] = batch;
        let arithmetic = arithmetic!();
        for value in planes.as_flattened_mut() {
            *value = within(*value, 0.0, 255.0);
        }
        planes_to_lab(arithmetic, planes);
        let [lightness, a, b] = &mut *planes;
        let mut curved = [start; BATCH];
        for piece in bytemuck::cast_slice::<f32, CurvePiece>(pieces) {
            for n in 0..BATCH {
                curved[n] = piece.add_rise(arithmetic, lightness[n], curved[n]);
            }
        }
        for n in 0..BATCH {
            lightness[n] += (curved[n] - lightness[n]) * strength;
            let turned_a = a[n] * cos - b[n] * sin;
            let turned_b = a[n] * sin + b[n] * cos;
            a[n] = turned_a;
            b[n] = turned_b;
        }
        planes_from_lab(arithmetic, planes);
    }
}
