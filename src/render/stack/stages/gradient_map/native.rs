//! The twin of `kernels/gradient_map.cl`.

use crate::picture::colour::luma;
use crate::picture::saturate::{small_index, within};
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;
use crate::render::stack::native::pixels::{BATCH, channel_planes_at};

vectorised! {
    pub fn gradient_map(numbers: &[f32], _site: &Site<'_>, batch: &mut PixelBatch) {
        let &[last, ref ramp @ ..] = numbers else { return };
        let mut steps = [0; BATCH];
        let mut shares = [0.0; BATCH];
        for n in 0..BATCH {
            let along = within(luma([batch[0][n], batch[1][n], batch[2][n]]) * (1.0 / 255.0), 0.0, 1.0) * last;
            steps[n] = small_index(along.floor(), last - 1.0);
            shares[n] = along - steps[n] as i32 as f32;
        }
        let ends = channel_planes_at::<6>(ramp, &steps);
        for channel in 0..3 {
            for n in 0..BATCH {
                batch[channel][n] = ends[channel][n] + (ends[channel + 3][n] - ends[channel][n]) * shares[n];
            }
        }
    }
}
