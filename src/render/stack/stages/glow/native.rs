//! The twin of `kernels/glow.cl`.

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{EMPTY, PixelBatch};
use crate::render::stack::native::pixels::BATCH;

vectorised! {
    pub fn glow(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let factor = numbers[0] as usize;
        let strength = numbers[1];
        let mut blurred = EMPTY;
        site.load_stretched(factor, &mut blurred);
        for ((values, blurred), background) in batch.iter_mut().zip(&blurred).zip(&numbers[2..5]) {
            for n in 0..BATCH {
                let light = (blurred[n] - background) * strength;
                let eased = light / (1.0 + light.abs());
                let room = if light > 0.0 { 255.0 - values[n] } else { values[n] };
                values[n] += eased * room;
            }
        }
    }
}
