//! Runs the stages, on a device or natively, and keeps what must last from one picture to the next.

use std::sync::Arc;

use anyhow::{Context as _, ensure};

use super::drawing::{Drawing, Planner};
use super::reduction::Reductions;
use super::stages::{Colouring, GlowPlan, PalettePlan};
use super::{Dither, Lens, Look, Subject, cpu, opencl};
use crate::cl::Compute;
use crate::frame::{Coverage, Frame, Values};
use crate::picture::{Blocks, Image, MemoryNeed, Rgba, Size, pixel_count};

pub struct Chain {
    renderer: Renderer,
    /// The blocks whose ages and trails the renderer holds.
    remembered: Blocks,
    planner: Planner,
    reductions: Reductions,
}

enum Renderer {
    Native(cpu::NativeRenderer),
    OpenCl(Box<opencl::DeviceRenderer>),
}

impl Chain {
    pub fn native() -> Self {
        Self::remembering(Blocks::default(), Vec::new())
    }

    /// Without a device, the chain is native.
    pub fn new(compute: Option<&Compute>) -> anyhow::Result<Self> {
        let renderer = compute.map(opencl::DeviceRenderer::new).transpose()?;
        Ok(renderer.map_or_else(Self::native, |renderer| Self {
            renderer: Renderer::OpenCl(Box::new(renderer)),
            ..Self::native()
        }))
    }

    /// A native chain that already holds these memories.
    pub(super) fn remembering(blocks: Blocks, memories: Vec<u32>) -> Self {
        let mut renderer = cpu::NativeRenderer::default();
        *renderer.memory() = memories;
        Self {
            renderer: Renderer::Native(renderer),
            remembered: blocks,
            planner: Planner::default(),
            reductions: Reductions::default(),
        }
    }

    /// The photo that was last drawn, unless cells were drawn since.
    pub(super) fn last_photo(&self) -> Option<Arc<Image>> {
        self.reductions.photo()
    }

    /// The blocks that were last drawn, and the memories of at most so many of their middle rows.
    pub(super) fn middle_memories(&mut self, most_rows: usize) -> anyhow::Result<(Blocks, Vec<u32>)> {
        let [width, height] = self.remembered.size.map(|side| side as usize);
        let rows = height.min(most_rows);
        let start = (height - rows) / 2 * width;
        let length = rows * width;
        let memories = match &mut self.renderer {
            _ if length == 0 => Vec::new(),
            Renderer::Native(renderer) => renderer.memory()[start..][..length].to_vec(),
            Renderer::OpenCl(renderer) => renderer.read_memory(start, length)?,
        };
        Ok((self.remembered, memories))
    }

    /// Moves ages and trails on as `draw_cells` would, and draws nothing.
    pub fn remember(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
    ) -> anyhow::Result<()> {
        // The frame that will follow is counted, so that a refusal comes early and names the whole amount.
        self.need_of_cells(look, lens, &coverage).plus_image(lens.size).check()?;
        let drawing = self.plan(look, lens, &coverage, stepped)?;
        match &mut self.renderer {
            Renderer::Native(renderer) => renderer.remember(&coverage.into_host()?, &drawing),
            Renderer::OpenCl(renderer) => renderer.remember(&coverage.values, &drawing)?,
        }
        self.remembered = lens.blocks();
        Ok(())
    }

    /// The host memory that drawing takes, apart from the frame.
    fn need_of_cells(&self, look: &Look, lens: &Lens, coverage: &Coverage<'_>) -> MemoryNeed {
        let glow = GlowPlan::new(look, lens);
        let need = match (&coverage.values, &self.renderer) {
            (Values::Host(values), _) => MemoryNeed::default().plus_held(values.len()),
            (Values::Device(_), Renderer::Native(_)) => {
                MemoryNeed::default().plus(pixel_count(coverage.blocks.size))
            }
            (Values::Device(_), Renderer::OpenCl(_)) => MemoryNeed::default(),
        };
        match &self.renderer {
            Renderer::Native(renderer) => renderer.add_need(need, lens, glow.as_ref()),
            Renderer::OpenCl(renderer) => renderer.add_need_of_cells(need, lens, glow.as_ref()),
        }
    }

    fn plan(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: &Coverage<'_>,
        stepped: bool,
    ) -> anyhow::Result<Drawing> {
        ensure!(coverage.blocks == lens.blocks(), "the survey is of another view");
        self.reductions = Reductions::default();
        // Taken, so that a failure leaves nothing half remembered.
        Ok(self.planner.plan(look, lens, std::mem::take(&mut self.remembered), stepped))
    }

    /// Pretends that the device holds no larger image.
    #[cfg(test)]
    pub(super) fn limit_images(&mut self, side: u32) {
        if let Renderer::OpenCl(renderer) = &mut self.renderer {
            renderer.longest_side = side;
        }
    }

    /// Drops ages and trails.
    pub fn forget(&mut self) {
        self.remembered = Blocks::default();
    }

    /// Ages and trails move on if the generation has `stepped` since the last call.
    pub fn draw_cells(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
        frame: &mut Frame,
    ) -> anyhow::Result<()> {
        prepare(frame, lens.size, self.need_of_cells(look, lens, &coverage))?;
        if pixel_count(lens.size) == 0 {
            return Ok(());
        }
        let drawing = self.plan(look, lens, &coverage, stepped)?;
        let (glow, colouring) = (GlowPlan::new(look, lens), Colouring::new(look));
        let warp = lens.mapping.as_ref().map(|mapping| (mapping, lens.size));
        match &mut self.renderer {
            Renderer::Native(renderer) => {
                let coverage = coverage.into_host()?;
                edit(frame, lens.size, |pixels| {
                    renderer.draw_cells(&coverage, &drawing, glow.as_ref(), warp, &colouring, pixels);
                })?;
            }
            Renderer::OpenCl(renderer) => {
                renderer.draw_cells(coverage.values, &drawing, glow.as_ref(), warp, &colouring, frame)?;
            }
        }
        self.remembered = lens.blocks();
        diffuse(look, lens, frame)
    }

    pub fn draw_photo(
        &mut self,
        look: &Look,
        lens: &Lens,
        photo: &Arc<Image>,
        frame: &mut Frame,
    ) -> anyhow::Result<()> {
        let mapping = lens.mapping.as_ref().filter(|_| lens.subject == Subject::Photo(photo.size));
        let mapping = mapping.context("the lens is for another photo")?;
        if pixel_count(lens.size) == 0 {
            return prepare(frame, lens.size, MemoryNeed::default());
        }
        let after = self.reductions.source_for(photo, mapping)?;
        let before = match &lens.before {
            Some((columns, mapping)) => Some((*columns, self.reductions.source_for(photo, mapping)?)),
            None => None,
        };
        let need = match &self.renderer {
            Renderer::Native(_) => MemoryNeed::beside(photo),
            Renderer::OpenCl(renderer) => {
                renderer.add_need_of_photo(MemoryNeed::beside(photo), lens, &after.0)
            }
        };
        prepare(frame, lens.size, need)?;
        let colouring = Colouring::new(look);
        match &mut self.renderer {
            Renderer::Native(_) => edit(frame, lens.size, |pixels| {
                let width = lens.size[0];
                cpu::resample(&after.0.pixels, &after.1, &colouring, pixels, width, width);
                if let Some((columns, (source, mapping))) = &before {
                    cpu::resample(&source.pixels, mapping, &Colouring::default(), pixels, width, *columns);
                }
            })?,
            Renderer::OpenCl(renderer) => {
                renderer.draw_photo(&after, before.as_ref(), &colouring, lens.size, frame)?
            }
        }
        diffuse(look, lens, frame)
    }

    /// All of a photo, at this size.
    pub fn filter(&mut self, look: &Look, photo: &Arc<Image>, size: Size) -> anyhow::Result<Image> {
        self.picture_of_photo(look, &Lens::whole_photo(look, photo.size, size), photo)
    }

    pub(super) fn picture_of_photo(
        &mut self,
        look: &Look,
        lens: &Lens,
        photo: &Arc<Image>,
    ) -> anyhow::Result<Image> {
        let mut frame = Frame::Host(Image::default());
        self.draw_photo(look, lens, photo, &mut frame)?;
        Ok(into_image(frame))
    }

    /// Like `draw_cells`, into a new image on the host.
    pub fn picture_of(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
    ) -> anyhow::Result<Image> {
        let mut frame = Frame::Host(Image::default());
        self.draw_cells(look, lens, coverage, stepped, &mut frame)?;
        Ok(into_image(frame))
    }
}

fn into_image(frame: Frame) -> Image {
    if let Frame::Host(image) = frame { image } else { Image::default() }
}

/// Gives the frame its size, if there is memory for that and for what drawing needs.
fn prepare(frame: &mut Frame, size: Size, need: MemoryNeed) -> anyhow::Result<()> {
    ensure!(frame.fits(size), "the frame is smaller than the picture");
    match frame {
        Frame::Host(image) => {
            need.plus_resized(&image.pixels, pixel_count(size)).check()?;
            image.reshape(size);
        }
        Frame::Pinned { .. } | Frame::Shared(_) => need.check()?,
    }
    Ok(())
}

/// Lends a frame's pixels to the host.
fn edit(frame: &mut Frame, size: Size, change: impl FnOnce(&mut [Rgba])) -> anyhow::Result<()> {
    match frame {
        Frame::Host(image) => change(&mut image.pixels),
        Frame::Pinned { memory, .. } => change(&mut memory.pixels_mut()[..pixel_count(size)]),
        Frame::Shared(image) => {
            let mut pixels = vec![[0; 4]; pixel_count(size)];
            image.read(size, &mut pixels)?;
            change(&mut pixels);
            image.write(size, &pixels)?;
        }
    }
    Ok(())
}

/// Each pixel of Floyd and Steinberg's dither waits for the one before, so it is always done on the host.
fn diffuse(look: &Look, lens: &Lens, frame: &mut Frame) -> anyhow::Result<()> {
    if !look.palette.on || look.palette.dither != Dither::FloydSteinberg {
        return Ok(());
    }
    let (plan, untouched) =
        (PalettePlan::new(look), lens.before.as_ref().map_or(0, |before| before.0 as usize));
    edit(frame, lens.size, |pixels| {
        let rows = pixels.chunks_mut(lens.size[0] as usize).map(|row| &mut row[untouched..]);
        cpu::diffuse(&plan, look.palette.dither_strength, rows);
    })
}
