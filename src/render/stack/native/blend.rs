//! The twin of `blend_in` in `kernels/passes.cl`.

use super::batch::{EMPTY, PixelBatch, load, premultiply, unpremultiply};
use super::pixels::BATCH;
use super::site::Site;
use crate::render::stack::plan::{OperationKind, PixelOperation};

/// Blends the extra picture in. Its numbers are that picture's share, and the columns on the left in which it has
/// that share.
pub static BLEND: OperationKind =
    OperationKind { name: "blend_in", native: blend_in, is_same_along_row: false };

/// Blends this share of the extra picture into every pixel.
pub fn everywhere(share: f32) -> PixelOperation {
    PixelOperation::new(&BLEND, [share, f32::MAX], 1.0)
}

/// Shows the extra picture alone in so many columns on the left.
pub fn on_the_left(columns: f32) -> PixelOperation {
    PixelOperation::new(&BLEND, [1.0, columns], 1.0)
}

vectorised! {
    fn blend_in(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let share = numbers[0];
        let columns = numbers[1] - site.x as f32;
        let mut other = EMPTY;
        if columns <= 0.0 {
            return;
        }
        load(&site.extra, site.x as isize, site.y as isize, &mut other);
        premultiply(batch);
        for (ours, theirs) in batch.iter_mut().zip(&other) {
            for n in 0..BATCH {
                let lane_share = if (n as i32 as f32) < columns { share } else { 0.0 };
                ours[n] += (theirs[n] - ours[n]) * lane_share;
            }
        }
        unpremultiply(batch);
    }
}
