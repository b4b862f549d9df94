//! The twin of `kernels/scan_lines.cl`.

use std::f32::consts::PI;

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::PixelBatch;

vectorised! {
    pub fn scan_lines(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let &[strength, period] = numbers else { return };
        let row_in_line = site.y as f32 % period + 1.0;
        let darkness = (PI * row_in_line / period).cos().powi(2);
        let light = 1.0 - strength * darkness;
        for value in batch[..3].as_flattened_mut() {
            *value *= light;
        }
    }
}
