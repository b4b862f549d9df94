//! The twins of the kernels in `kernels/passes.cl`. Each fills the batch at `x` in row `y`.

use super::batch::{EMPTY, HostPicture, PixelBatch, add_loaded, load};
use super::pixels::BATCH;
use crate::render::stack::pitch::Pitch;

/// Repeats each pixel of the source over a square.
pub fn repeat(source: &HostPicture<'_>, pitch: Pitch, [x, y]: [usize; 2], batch: &mut PixelBatch) {
    let first = pitch.square_of(x);
    load(source, first as isize, pitch.square_of(y) as isize, batch);
    if !pitch.is_coarse() {
        return;
    }
    // From the right, so that no pixel is overwritten before it is read.
    let mut end = BATCH;
    for square in (first..=pitch.square_of(x + BATCH - 1)).rev() {
        let start = pitch.start_of(square).saturating_sub(x);
        for lanes in &mut *batch {
            let value = lanes[square - first];
            lanes[start..end].fill(value);
        }
        end = start;
    }
}

/// Takes the mean of each square. The last square of a row or a column may be cut short.
pub fn shrink(source: &HostPicture<'_>, pitch: Pitch, [x, y]: [usize; 2], batch: &mut PixelBatch) {
    let [width, height] = source.size.map(|side| side as usize);
    let rows = pitch.start_of(y)..height.min(pitch.start_of(y + 1));
    let end = width.min(pitch.start_of(x + BATCH));
    *batch = EMPTY;
    for start in (pitch.start_of(x)..end).step_by(BATCH) {
        let mut sums = EMPTY;
        for y in rows.clone() {
            add_loaded(source, start as isize, y as isize, 1.0 / rows.len() as f32, &mut sums);
        }
        // The columns' means are now summed square by square. A square may reach into the next batch of the source.
        let mut square = pitch.square_of(start);
        let mut left = start;
        while left < end.min(start + BATCH) {
            let right = end.min(pitch.start_of(square + 1));
            let mut sum = [0.0; 4];
            for n in left - start..(right - start).min(BATCH) {
                sum = std::array::from_fn(|number| sum[number] + sums[number][n]);
            }
            let share = 1.0 / (right - pitch.start_of(square)) as i32 as f32;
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
