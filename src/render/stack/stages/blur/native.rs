//! The twin of `kernels/blur.cl`.

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{PixelBatch, unpremultiply};

pub fn blur(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
    let factor = numbers[0] as usize;
    site.load_stretched(factor, batch);
    unpremultiply(batch);
}
