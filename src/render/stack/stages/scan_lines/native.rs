//! The twin of `kernels/scan_lines.cl`.

use std::f32::consts::PI;

use crate::render::stack::native::Site;
use crate::render::stack::native::batch::Batch;

vectorised! {
    pub fn scan_lines(numbers: &[f32], site: &Site<'_>, batch: &mut Batch) {
        let &[strength, period] = numbers else { return };
        let light = 1.0 - strength * (PI * (site.y % period as usize + 1) as f32 / period).cos().powi(2);
        batch[..3].as_flattened_mut().iter_mut().for_each(|value| *value *= light);
    }
}
