//! The twins of the kernels in `kernels/passes.cl`. Each fills the batch at `x` in row `y`.

use super::batch::{EMPTY, HostPicture, PixelBatch, add_loaded, load};
use super::pixels::BATCH;

/// Repeats each pixel of the source `factor` times across and down.
pub fn repeat(source: &HostPicture<'_>, factor: usize, [x, y]: [usize; 2], batch: &mut PixelBatch) {
    load(source, (x / factor) as isize, (y / factor) as isize, batch);
    if factor > 1 {
        // From the right, so that no pixel is overwritten before it is read.
        for lanes in batch {
            let mut end = BATCH;
            for place in (0..=(x % factor + BATCH - 1) / factor).rev() {
                let start = (place * factor).saturating_sub(x % factor);
                let value = lanes[place];
                lanes[start..end].fill(value);
                end = start;
            }
        }
    }
}

/// Takes the mean of each square of side `factor`. The last square of a row or a column may be cut short.
pub fn shrink(source: &HostPicture<'_>, factor: usize, [x, y]: [usize; 2], batch: &mut PixelBatch) {
    let [width, height] = source.size.map(|side| side as usize);
    let rows = y * factor..height.min((y + 1) * factor);
    let end = width.min((x + BATCH) * factor);
    *batch = EMPTY;
    for start in (x * factor..end).step_by(BATCH) {
        let mut sums = EMPTY;
        for y in rows.clone() {
            add_loaded(source, start as isize, y as isize, 1.0 / rows.len() as f32, &mut sums);
        }
        // The columns' means are now summed square by square. A square may reach into the next batch of the source.
        let mut square = start / factor;
        let mut left = start;
        while left < end.min(start + BATCH) {
            let right = end.min((square + 1) * factor);
            let mut sum = [0.0; 4];
            for n in left - start..(right - start).min(BATCH) {
                sum = std::array::from_fn(|number| sum[number] + sums[number][n]);
            }
            let share = 1.0 / (right - square * factor) as i32 as f32;
            for number in 0..4 {
                batch[number][square - x] += share * sum[number];
            }
            square += 1;
            left = right;
        }
    }
}

/// Takes the weighted sum of each pixel's neighbours, along its row or down its column.
pub fn convolve(
    source: &HostPicture<'_>,
    weights: &[f32],
    is_down: bool,
    [x, y]: [usize; 2],
    batch: &mut PixelBatch,
) {
    *batch = EMPTY;
    for (offset, &weight) in (-(weights.len() as isize / 2)..).zip(weights) {
        let [across, down] = if is_down { [0, offset] } else { [offset, 0] };
        add_loaded(source, x as isize + across, y as isize + down, weight, batch);
    }
}
