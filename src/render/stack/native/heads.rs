//! The twins of the kernels in `kernels/passes.cl`. Each fills the batch at `x` in row `y`.

use super::batch::{Batch, EMPTY, Picture, add_loaded, load};
use super::pixels::BATCH;

pub fn repeat(source: &Picture<'_>, factor: usize, [x, y]: [usize; 2], batch: &mut Batch) {
    load(source, (x / factor) as isize, (y / factor) as isize, batch);
    if factor > 1 {
        // From the right, so that no pixel is overwritten before it is read.
        for lanes in batch {
            let mut end = BATCH;
            for place in (0..=(x % factor + BATCH - 1) / factor).rev() {
                let (start, value) = ((place * factor).saturating_sub(x % factor), lanes[place]);
                lanes[start..end].fill(value);
                end = start;
            }
        }
    }
}

/// The last square of a row or a column may be cut short.
pub fn shrink(source: &Picture<'_>, factor: usize, [x, y]: [usize; 2], batch: &mut Batch) {
    let [width, height] = source.size.map(|side| side as usize);
    let (rows, end) = (y * factor..height.min((y + 1) * factor), width.min((x + BATCH) * factor));
    *batch = EMPTY;
    for start in (x * factor..end).step_by(BATCH) {
        let mut sums = EMPTY;
        for y in rows.clone() {
            add_loaded(source, start as isize, y as isize, 1.0 / rows.len() as f32, &mut sums);
        }
        let (mut square, mut left) = (start / factor, start);
        while left < end.min(start + BATCH) {
            let right = end.min((square + 1) * factor);
            let mut sum = [0.0; 4];
            for n in left - start..(right - start).min(BATCH) {
                sum = std::array::from_fn(|number| sum[number] + sums[number][n]);
            }
            let share = 1.0 / (right - square * factor) as i32 as f32;
            (0..4).for_each(|number| batch[number][square - x] += share * sum[number]);
            (square, left) = (square + 1, right);
        }
    }
}

pub fn convolve(source: &Picture<'_>, weights: &[f32], is_down: bool, [x, y]: [usize; 2], batch: &mut Batch) {
    *batch = EMPTY;
    for (offset, &weight) in (-(weights.len() as isize / 2)..).zip(weights) {
        let [across, down] = if is_down { [0, offset] } else { [offset, 0] };
        add_loaded(source, x as isize + across, y as isize + down, weight, batch);
    }
}
