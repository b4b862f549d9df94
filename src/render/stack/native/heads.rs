//! The twins of the kernels in `kernels/passes.cl`. Each fills the batch at `x` in row `y`.

use super::batch::{Batch, EMPTY, Picture, add_scaled, load};
use super::pixels::BATCH;

pub fn repeat(source: &Picture<'_>, factor: usize, [x, y]: [usize; 2], batch: &mut Batch) {
    load(source, (x / factor) as isize, (y / factor) as isize, batch);
    if factor > 1 {
        let places: [usize; BATCH] = std::array::from_fn(|n| (x % factor + n) / factor);
        *batch = batch.map(|lanes| places.map(|place| lanes[place]));
    }
}

/// The last square of a row or a column may be cut short.
pub fn shrink(source: &Picture<'_>, factor: usize, [x, y]: [usize; 2], batch: &mut Batch) {
    let [width, height] = source.size.map(|side| side as usize);
    let (rows, end) = (y * factor..height.min((y + 1) * factor), width.min((x + BATCH) * factor));
    let mut row = EMPTY;
    *batch = EMPTY;
    for start in (x * factor..end).step_by(BATCH) {
        let mut sums = EMPTY;
        for y in rows.clone() {
            load(source, start as isize, y as isize, &mut row);
            add_scaled(&row, 1.0 / rows.len() as f32, &mut sums);
        }
        for square in start / factor..(start + BATCH).min(end).div_ceil(factor) {
            let (left, right) = (square * factor, end.min((square + 1) * factor));
            let lanes = left.max(start) - start..(right - start).min(BATCH);
            let share = 1.0 / (right - left) as f32;
            for (means, sums) in batch.iter_mut().zip(&sums) {
                means[square - x] += share * sums[lanes.clone()].iter().sum::<f32>();
            }
        }
    }
}

pub fn convolve(source: &Picture<'_>, weights: &[f32], is_down: bool, [x, y]: [usize; 2], batch: &mut Batch) {
    let mut row = EMPTY;
    *batch = EMPTY;
    for (offset, &weight) in (-(weights.len() as isize / 2)..).zip(weights) {
        let [across, down] = if is_down { [0, offset] } else { [offset, 0] };
        load(source, x as isize + across, y as isize + down, &mut row);
        add_scaled(&row, weight, batch);
    }
}
