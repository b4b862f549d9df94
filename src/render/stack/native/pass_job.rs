//! Fills the picture of one pass. A batch goes through the whole pass while it is in the nearest cache.

use rayon::prelude::*;

use super::batch::{self, EMPTY, HostPicture, PixelBatch};
use super::heads;
use super::pixels::{Aligned, BAND, BATCH};
use super::resample::Resampler;
use super::site::Site;
use crate::render::stack::pitch::Pitch;
use crate::render::stack::plan::{Pass, PassHead};
use crate::render::stack::stages::warp::native::WarpSpots;

/// One pass with all that it reads. Threads share it, and each fills a band of rows.
pub struct PassJob<'a> {
    pub pass: &'a Pass,
    pub source: HostPicture<'a>,
    /// The second picture. Unless `has_extra`, this is a stand-in, and the operation that reads it is left out.
    pub extra: HostPicture<'a>,
    pub has_extra: bool,
    /// Where each pixel looks, if that is known from earlier frames. See `Traces::of_pass`.
    pub traces: &'a [[WarpSpots; 2]],
    pub is_translucent: bool,
}

impl PassJob<'_> {
    /// Fills `target`, whose pixels `store` makes from each finished batch.
    pub fn fill<T: Copy + Default + Send>(
        &self,
        target: &mut [T],
        store: impl Fn(&mut PixelBatch, &mut [T; BATCH]) + Sync,
    ) {
        let width = self.pass.size[0] as usize;
        let operations = &self.pass.operations;
        let can_reuse =
            !operations.is_empty() && operations.iter().all(|operation| operation.kind.is_same_along_row);
        // A small picture still gives every thread a share.
        let band = (self.pass.size[1] as usize / 32).clamp(1, BAND) * 2;
        target.par_chunks_mut(band * width).enumerate().for_each(|(number, pixels)| {
            let mut site = Site::new(self.pass.size, self.extra);
            let mut resampler = Resampler::NEW;
            // Each of these has an entry for the upper row of a pair, and one for the lower.
            let Aligned([batches, last_flat]) = &mut Aligned([[EMPTY; 2]; 2]);
            let Aligned(stored) = &mut Aligned([[T::default(); BATCH]; 2]);
            // Footprints are measured within squares of four pixels, so rows go in pairs.
            for (top, rows) in (number * band..).step_by(2).zip(pixels.chunks_mut(2 * width)) {
                let mut was_flat = [false; 2];
                for x in (0..width).step_by(BATCH) {
                    self.fetch(&mut resampler, [x, top], &mut batches[..rows.len() / width]);
                    for (n, row) in rows.chunks_mut(width).enumerate() {
                        // Empty space is not worked out again. Two lanes tell cheaply whether a batch may be that.
                        let is_flat =
                            can_reuse && batches[n].iter().all(|lanes| lanes[0] == lanes[BATCH / 2]);
                        let is_stored = is_flat && was_flat[n] && batches[n] == last_flat[n];
                        if !is_stored {
                            if is_flat {
                                last_flat[n] = batches[n];
                            }
                            was_flat[n] = is_flat;
                            site.x = x;
                            site.y = top + n;
                            self.operate(&site, &mut batches[n]);
                            store(&mut batches[n], &mut stored[n]);
                        }
                        match row[x..].first_chunk_mut() {
                            Some(whole) => *whole = stored[n],
                            None => row[x..].copy_from_slice(&stored[n][..width - x]),
                        }
                    }
                }
            }
        });
    }

    /// Runs the pass's head for the batches at column `x`, in one or two rows from `top`.
    fn fetch(&self, resampler: &mut Resampler, [x, top]: [usize; 2], batches: &mut [PixelBatch]) {
        if let PassHead::Resample(mapping) = &self.pass.head {
            let batches_across = (self.pass.size[0] as usize).div_ceil(BATCH);
            let known = self.traces.get(top / 2 * batches_across + x / BATCH);
            resampler.trace(mapping, [x, top], known);
            resampler.fill(self.source.pixels, mapping, batches);
            return;
        }
        for (y, batch) in (top..).zip(batches) {
            match &self.pass.head {
                PassHead::Repeat(pitch) => heads::repeat(&self.source, *pitch, [x, y], batch),
                PassHead::Shrink(pitch) => heads::shrink(&self.source, *pitch, [x, y], batch),
                PassHead::Convolve { weights, is_down } => {
                    heads::convolve(&self.source, weights, *is_down, [x, y], batch)
                }
                // A user's kernel has run already, and its picture is the source.
                _ => heads::repeat(&self.source, Pitch::whole(1), [x, y], batch),
            }
            if self.is_translucent {
                batch::unpremultiply(batch);
            }
        }
    }

    /// Runs the pass's operations on one batch.
    fn operate(&self, site: &Site<'_>, batch: &mut PixelBatch) {
        for operation in &self.pass.operations {
            if operation.reads_extra && !self.has_extra {
                continue;
            }
            if operation.mix < 1.0 {
                let before = *batch;
                (operation.kind.native)(&operation.numbers, site, batch);
                batch::mix_from(&before, operation.mix, batch);
            } else {
                (operation.kind.native)(&operation.numbers, site, batch);
            }
        }
    }
}
