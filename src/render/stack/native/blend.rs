//! The twin of `blend_in` in `kernels/passes.cl`.

use super::batch::{Batch, EMPTY, load, premultiply, unpremultiply};
use super::pixels::BATCH;
use super::site::Site;
use crate::render::stack::plan::OperationKind;

/// Its numbers are the extra picture's share, and the columns on the left in which it has that.
pub static BLEND: OperationKind = OperationKind { name: "blend_in", native: blend_in, repeats: false };

vectorised! {
    fn blend_in(numbers: &[f32], site: &Site<'_>, batch: &mut Batch) {
        let (share, columns, mut other) = (numbers[0], numbers[1] - site.x as f32, EMPTY);
        if columns <= 0.0 {
            return;
        }
        load(&site.extra, site.x as isize, site.y as isize, &mut other);
        premultiply(batch);
        for (ours, theirs) in batch.iter_mut().zip(&other) {
            for n in 0..BATCH {
                ours[n] += (theirs[n] - ours[n]) * if (n as i32 as f32) < columns { share } else { 0.0 };
            }
        }
        unpremultiply(batch);
    }
}
