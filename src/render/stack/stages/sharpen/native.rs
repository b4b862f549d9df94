//! The twin of `kernels/sharpen.cl`.

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{Batch, EMPTY, unpremultiply};
use crate::render::stack::native::pixels::BATCH;

vectorised! {
    pub fn sharpen(numbers: &[f32], site: &Site<'_>, batch: &mut Batch) {
        let (amount, mut blurred) = (numbers[1], EMPTY);
        site.load_stretched(numbers[0] as usize, &mut blurred);
        unpremultiply(&mut blurred);
        for (values, blurred) in batch[..3].iter_mut().zip(&blurred) {
            for n in 0..BATCH {
                values[n] += amount * (values[n] - blurred[n]);
            }
        }
    }
}
