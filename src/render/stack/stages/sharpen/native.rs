//! The twin of `kernels/sharpen.cl`.

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{EMPTY, PixelBatch, unpremultiply};
use crate::render::stack::native::pixels::BATCH;

vectorised! {
    pub fn sharpen(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let factor = numbers[0] as usize;
        let amount = numbers[1];
        let mut blurred = EMPTY;
        site.load_stretched(factor, &mut blurred);
        unpremultiply(&mut blurred);
        for (values, blurred) in batch[..3].iter_mut().zip(&blurred) {
            for n in 0..BATCH {
                values[n] += amount * (values[n] - blurred[n]);
            }
        }
    }
}
