//! Runs a plan on the processor. A batch goes through a whole pass while it is in the nearest cache.

use anyhow::Result;
use rayon::prelude::*;

use super::batch::{self, Batch, EMPTY, Half, Picture, Pixels, Site};
use super::pixels::{BAND, BATCH};
use super::{heads, resample};
use crate::picture::{MemoryNeed, Rgba, Size, pixel_count};
use crate::render::stack::plan::{Head, Input, Pass, Plan};
use crate::render::stack::surfaces::{Surfaces, Work};

struct Surface {
    size: Size,
    pixels: Vec<Half>,
}

#[derive(Default)]
pub struct NativeRunner {
    surfaces: Surfaces<Surface>,
}

impl NativeRunner {
    pub fn forget_echoes(&mut self) {
        self.surfaces.forget_echoes();
    }

    /// Without an output, only the echoes move on. `held` is named in a refusal for want of memory.
    pub fn run(
        &mut self,
        plan: &Plan,
        sheet: Picture<'_>,
        stepped: bool,
        held: MemoryNeed,
        mut output: Option<&mut [Rgba]>,
    ) -> Result<()> {
        let mut need = held;
        let make = |size: Size| {
            need = need.plus(pixel_count(size) * size_of::<Half>()).granted()?;
            Ok(Surface { size, pixels: bytemuck::zeroed_vec(pixel_count(size)) })
        };
        self.surfaces.run(plan, stepped, output.is_some(), make, |work| {
            let has_extra = work.has_extra();
            let Work { pass, source, extra, target, .. } = work;
            let [source, extra] = [source, extra].map(|surface| {
                surface.map_or(sheet, |surface| Picture {
                    pixels: Pixels::Halves(&surface.pixels),
                    size: surface.size,
                })
            });
            let source = match &pass.source {
                Input::Photo(photo) => Picture { pixels: Pixels::Bytes(&photo.pixels), size: photo.size },
                _ => source,
            };
            let job = Job { pass, source, extra, has_extra, is_translucent: plan.is_translucent };
            match (target, &pass.head, source.pixels) {
                (Some(target), Head::Diffuse(targets), Pixels::Halves(pixels)) => {
                    target.pixels.copy_from_slice(pixels);
                    targets.diffuse(&mut target.pixels, pass.size[0] as usize, 1.0);
                }
                (Some(target), ..) => job.fill(&mut target.pixels, |batch, pixels| {
                    if plan.is_translucent {
                        batch::premultiply(batch);
                    }
                    batch::halve(batch, pixels);
                }),
                (None, ..) => job.fill(output.as_deref_mut().unwrap_or_default(), |batch, pixels| {
                    batch::narrow(batch, pixels)
                }),
            }
            Ok(())
        })
    }
}

struct Job<'a> {
    pass: &'a Pass,
    source: Picture<'a>,
    extra: Picture<'a>,
    has_extra: bool,
    is_translucent: bool,
}

impl Job<'_> {
    fn fill<T: Copy + Default + Send>(
        &self,
        target: &mut [T],
        store: impl Fn(&mut Batch, &mut [T; BATCH]) + Sync,
    ) {
        let width = self.pass.size[0] as usize;
        let operations = &self.pass.operations;
        let repeats = !operations.is_empty() && operations.iter().all(|operation| operation.kind.repeats);
        // Footprints are measured within squares of four pixels, so rows go in pairs.
        target.par_chunks_mut(2 * width).with_min_len(BAND / 2).enumerate().for_each(|(pair, rows)| {
            let (mut batches, mut last, mut stored) = ([EMPTY; 2], [EMPTY; 2], [[T::default(); BATCH]; 2]);
            for x in (0..width).step_by(BATCH) {
                self.fetch([x, 2 * pair], &mut batches[..rows.len() / width]);
                for (n, row) in rows.chunks_mut(width).enumerate() {
                    // Empty space is not worked out again.
                    if !(repeats && x > 0 && batches[n] == last[n]) {
                        if repeats {
                            last[n] = batches[n];
                        }
                        self.operate([x, 2 * pair + n], &mut batches[n]);
                        store(&mut batches[n], &mut stored[n]);
                    }
                    let count = BATCH.min(width - x);
                    row[x..x + count].copy_from_slice(&stored[n][..count]);
                }
            }
        });
    }

    fn fetch(&self, [x, top]: [usize; 2], batches: &mut [Batch]) {
        if let Head::Resample(mapping) = &self.pass.head {
            return resample::two_rows(self.source.pixels, mapping, [x, top], batches);
        }
        for (y, batch) in (top..).zip(batches) {
            match &self.pass.head {
                Head::Repeat(factor) => heads::repeat(&self.source, *factor as usize, [x, y], batch),
                Head::Shrink(factor) => heads::shrink(&self.source, *factor as usize, [x, y], batch),
                Head::Convolve { weights, is_down } => {
                    heads::convolve(&self.source, weights, *is_down, [x, y], batch)
                }
                // A user's kernel has no twin.
                _ => heads::repeat(&self.source, 1, [x, y], batch),
            }
            if self.is_translucent {
                batch::unpremultiply(batch);
            }
        }
    }

    fn operate(&self, [x, y]: [usize; 2], batch: &mut Batch) {
        let site = Site { x, y, size: self.pass.size, extra: self.extra };
        for operation in
            self.pass.operations.iter().filter(|operation| self.has_extra || !operation.reads_extra)
        {
            if operation.mix < 1.0 {
                let before = *batch;
                (operation.kind.native)(&operation.numbers, &site, batch);
                batch::mix_from(&before, operation.mix, batch);
            } else {
                (operation.kind.native)(&operation.numbers, &site, batch);
            }
        }
    }
}
