//! What an operation knows besides its batch.

use std::cell::RefCell;

use super::batch::{EMPTY, HostPicture, PixelBatch, load};
use super::pixels::{Aligned, BATCH};
use crate::picture::Size;

/// A batch of stretched pixels, with the row of the extra picture that it came from.
type NumberedRow = (isize, Aligned<PixelBatch>);

/// Where a batch lies, and the second picture that its operations may read.
///
/// One site serves a whole band of rows, and is moved from batch to batch. That lets it keep the rows that it has
/// stretched, which the batches below need again.
pub struct Site<'a> {
    /// The column of the batch's first pixel.
    pub x: usize,
    pub y: usize,
    /// The size of the picture that is being filled.
    pub size: Size,
    pub extra: HostPicture<'a>,
    /// For each column of batches, two rows of the extra picture, stretched across.
    stretched: RefCell<Vec<[NumberedRow; 2]>>,
}

impl<'a> Site<'a> {
    pub fn new(size: Size, extra: HostPicture<'a>) -> Self {
        Self { x: 0, y: 0, size, extra, stretched: RefCell::default() }
    }

    /// Loads this batch of the extra picture, which is `factor` times too small and is stretched smoothly.
    pub fn load_stretched(&self, factor: usize, batch: &mut PixelBatch) {
        if factor == 1 {
            load(&self.extra, self.x as isize, self.y as isize, batch);
            return;
        }
        let mut columns = self.stretched.borrow_mut();
        columns.resize_with((self.size[0] as usize).div_ceil(BATCH), || [(isize::MIN, Aligned(EMPTY)); 2]);
        let rows = &mut columns[self.x / BATCH];
        let top = (self.y as f32 + 0.5) / factor as f32 - 0.5;
        let upper = top.floor() as isize;
        for y in [upper, upper + 1] {
            let (known, row) = &mut rows[y as usize % 2];
            if *known != y {
                *known = y;
                stretch_row(&self.extra, factor, self.x, y, &mut row.0);
            }
        }
        let [above, below] = [upper, upper + 1].map(|y| &rows[y as usize % 2].1.0);
        between(above, below, top - upper as f32, batch);
    }
}

vectorised! {
    /// Stretches row `y` of a small picture across, into the batch at column `x` of the large one.
    fn stretch_row(picture: &HostPicture<'_>, factor: usize, x: usize, y: isize, batch: &mut PixelBatch) {
        /// The lanes that are written at once.
        const RUN: usize = 8;
        let step = 1.0 / factor as f32;
        let mut small = EMPTY;
        let left = (x as f32 + 0.5) * step - 0.5;
        load(picture, left.floor() as isize, y, &mut small);
        // The first texel's centre lies this many pixels before the batch.
        let lead = (left - left.floor()) * factor as f32;
        for (texels, lanes) in small.iter().zip(batch) {
            let mut start = 0;
            let mut texel = 0;
            // The last run may write past the batch.
            let mut row = [0.0; BATCH + RUN];
            while start < BATCH {
                let end = ((texel + 1) * factor - (lead + 0.25) as usize).min(BATCH);
                let slope = (texels[texel + 1] - texels[texel]) * step;
                while start < end {
                    let first =
                        texels[texel] + slope * ((start as i32 - (texel * factor) as i32) as f32 + lead);
                    for (n, lane) in row[start..start + RUN].iter_mut().enumerate() {
                        *lane = first + slope * n as i32 as f32;
                    }
                    start = end.min(start + RUN);
                }
                texel += 1;
            }
            lanes.copy_from_slice(&row[..BATCH]);
        }
    }
}

vectorised! {
    /// Fills `batch` with what lies this share of the way between two others.
    fn between(from: &PixelBatch, to: &PixelBatch, share: f32, batch: &mut PixelBatch) {
        for ((value, from), to) in
            batch.as_flattened_mut().iter_mut().zip(from.as_flattened()).zip(to.as_flattened())
        {
            *value = arithmetic!().mul_add(to - from, share, *from);
        }
    }
}
