//! Runs a plan on the processor. A batch goes through a whole pass while it is in the nearest cache.

use anyhow::Result;
use rayon::prelude::*;

use super::batch::{self, Batch, EMPTY, Half, Picture, Pixels};
use super::heads;
use super::pixels::{Aligned, BAND, BATCH};
use super::resample::Resampler;
use super::site::Site;
use super::traces::Traces;
use crate::picture::{MemoryNeed, Rgba, Size, pixel_count};
use crate::render::stack::plan::{Head, Input, Pass, Plan};
use crate::render::stack::stages::kernel::HostedRun;
use crate::render::stack::stages::warp::native::Spots;
use crate::render::stack::surfaces::{Surfaces, Work};

struct Surface {
    size: Size,
    pixels: Vec<Half>,
}

#[derive(Default)]
pub struct NativeRunner {
    surfaces: Surfaces<Surface>,
    traces: Traces,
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
        self.traces.follow(plan);
        let mut need = held;
        let make = |size: Size| {
            need = need.plus(pixel_count(size) * size_of::<Half>()).granted()?;
            Ok(Surface { size, pixels: bytemuck::zeroed_vec(pixel_count(size)) })
        };
        self.surfaces.run(plan, stepped, output.is_some(), make, |work| {
            let has_extra = work.has_extra();
            let Work { number, pass, source, extra, target, .. } = work;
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
            let shaded;
            let source = if let Head::Kernel { code, constants, seconds } = &pass.head {
                let run =
                    HostedRun { code, constants, seconds: *seconds, is_translucent: plan.is_translucent };
                shaded = run.apply(source, pass.size)?;
                Picture { pixels: Pixels::Halves(&shaded), size: pass.size }
            } else {
                source
            };
            let job = Job {
                pass,
                source,
                extra,
                has_extra,
                traces: self.traces.of_pass(number),
                is_translucent: plan.is_translucent,
            };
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
    traces: &'a [[Spots; 2]],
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
        // A small picture still gives every thread a share.
        let band = (self.pass.size[1] as usize / 32).clamp(1, BAND) * 2;
        target.par_chunks_mut(band * width).enumerate().for_each(|(number, pixels)| {
            let (mut site, mut resampler) = (Site::new(self.pass.size, self.extra), Resampler::NEW);
            let Aligned([batches, last]) = &mut Aligned([[EMPTY; 2]; 2]);
            let Aligned(stored) = &mut Aligned([[T::default(); BATCH]; 2]);
            // Footprints are measured within squares of four pixels, so rows go in pairs.
            for (top, rows) in (number * band..).step_by(2).zip(pixels.chunks_mut(2 * width)) {
                let mut was_flat = [false; 2];
                for x in (0..width).step_by(BATCH) {
                    self.fetch(&mut resampler, [x, top], &mut batches[..rows.len() / width]);
                    for (n, row) in rows.chunks_mut(width).enumerate() {
                        // Empty space is not worked out again.
                        let is_flat = repeats && batches[n].iter().all(|lanes| lanes[0] == lanes[BATCH / 2]);
                        if !(is_flat && was_flat[n] && batches[n] == last[n]) {
                            if is_flat {
                                last[n] = batches[n];
                            }
                            (site.x, site.y, was_flat[n]) = (x, top + n, is_flat);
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

    fn fetch(&self, resampler: &mut Resampler, [x, top]: [usize; 2], batches: &mut [Batch]) {
        if let Head::Resample(mapping) = &self.pass.head {
            let across = (self.pass.size[0] as usize).div_ceil(BATCH);
            resampler.trace(mapping, [x, top], self.traces.get(top / 2 * across + x / BATCH));
            return resampler.fill(self.source.pixels, mapping, batches);
        }
        for (y, batch) in (top..).zip(batches) {
            match &self.pass.head {
                Head::Repeat(factor) => heads::repeat(&self.source, *factor as usize, [x, y], batch),
                Head::Shrink(factor) => heads::shrink(&self.source, *factor as usize, [x, y], batch),
                Head::Convolve { weights, is_down } => {
                    heads::convolve(&self.source, weights, *is_down, [x, y], batch)
                }
                // A user's kernel has run already, and its picture is the source.
                _ => heads::repeat(&self.source, 1, [x, y], batch),
            }
            if self.is_translucent {
                batch::unpremultiply(batch);
            }
        }
    }

    fn operate(&self, site: &Site<'_>, batch: &mut Batch) {
        for operation in
            self.pass.operations.iter().filter(|operation| self.has_extra || !operation.reads_extra)
        {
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
