//! The twin of `kernels/blur.cl`.

use crate::render::stack::native::batch::{Batch, Site, load_stretched, unpremultiply};

pub fn blur(numbers: &[f32], site: &Site<'_>, batch: &mut Batch) {
    load_stretched(site, numbers[0] as usize, batch);
    unpremultiply(batch);
}
