//! The twin of `kernels/vignette.cl`.

use crate::picture::saturate::within;
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;
use crate::render::stack::native::pixels::BATCH;

vectorised! {
    pub fn vignette(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let &[strength, radius, red, green, blue] = numbers else { return };
        // The picture runs from -1 to 1 each way.
        let [across, down] = site.size.map(|side| 2.0 / side as f32);
        let left = site.x as f32 + 0.5;
        let y = (site.y as f32 + 0.5) * down - 1.0;
        let per_reach = 1.0 / (1.0 - radius);
        for n in 0..BATCH {
            let x = (left + n as i32 as f32) * across - 1.0;
            let way_to_corner = (0.5 * (x * x + y * y)).sqrt();
            let far = within((way_to_corner - radius) * per_reach, 0.0, 1.0);
            let share = strength * far * far * (3.0 - 2.0 * far);
            batch[0][n] += (red - batch[0][n]) * share;
            batch[1][n] += (green - batch[1][n]) * share;
            batch[2][n] += (blue - batch[2][n]) * share;
        }
    }
}
