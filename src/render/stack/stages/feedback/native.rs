//! The twin of `kernels/feedback.cl`.

use crate::render::stack::choice::{Border, Sampling};
use crate::render::stack::native::Site;
use crate::render::stack::native::batch::{EMPTY, PixelBatch};
use crate::render::stack::native::pixels::BATCH;
use crate::render::stack::native::sampler::{Sampler, add_samples};

vectorised! {
    pub fn feedback(numbers: &[f32], site: &Site<'_>, batch: &mut PixelBatch) {
        let &[persistence, cos, sin, rise, red, green, blue] = numbers else { return };
        let middle = site.size.map(|side| side as f32 / 2.0 - 0.5);
        let left = site.x as f32 - middle[0];
        let y = site.y as f32 - middle[1] + rise;
        let mut points = [[0.0; BATCH]; 2];
        let mut echo = EMPTY;
        for n in 0..BATCH {
            let x = left + n as i32 as f32;
            points[0][n] = middle[0] + x * cos + y * sin;
            points[1][n] = middle[1] + y * cos - x * sin;
        }
        let sampler =
            Sampler { size: site.size, sampling: Sampling::Bilinear, borders: [Border::Transparent; 2] };
        add_samples(site.extra.pixels, &sampler, &points, &[persistence; BATCH], &mut echo);
        for (number, background) in [red, green, blue].into_iter().enumerate() {
            for n in 0..BATCH {
                // Both are measured from the background, which in the echo has faded with its alpha.
                let old = echo[number][n] - background * (1.0 / 255.0) * echo[3][n];
                let new = batch[number][n] - background;
                batch[number][n] = background + if old.abs() > new.abs() { old } else { new };
            }
        }
    }
}
