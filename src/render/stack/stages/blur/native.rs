//! The twin of `kernels/blur.cl`.

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{Batch, unpremultiply};

pub fn blur(numbers: &[f32], site: &Site<'_>, batch: &mut Batch) {
    site.load_stretched(numbers[0] as usize, batch);
    unpremultiply(batch);
}
