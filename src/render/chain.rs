//! Draws cells or a photo through a look, on a device or natively, and keeps what must last from one picture
//! to the next.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::drawing::DrawingPlanner;
use super::reduction::Reductions;
use super::stack::plan::{Head, Input, Plan};
use super::{Lens, Look, Timecode, cpu, motion, opencl};
use crate::cl::Compute;
use crate::frame::{Coverage, Frame, Values};
use crate::picture::{Blocks, Image, MemoryNeed, Rgba, Size, pixel_count};

pub struct Chain {
    renderer: Renderer,
    /// The blocks whose ages and trails the renderer holds.
    remembered: Blocks,
    /// It also still holds them as they were before the edits of this generation.
    is_amended: bool,
    /// For the next picture: the coverage one generation on.
    forecast: Option<Vec<u8>>,
    planner: DrawingPlanner,
    reductions: Reductions,
}

enum Renderer {
    Native(Box<cpu::NativeRenderer>),
    OpenCl(Box<opencl::DeviceRenderer>),
}

impl Chain {
    pub fn native() -> Self {
        Self::remembering(Blocks::default(), Vec::new())
    }

    /// Without a device, the chain is native.
    pub fn new(compute: Option<&Compute>) -> Result<Self> {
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
            renderer: Renderer::Native(renderer.into()),
            remembered: blocks,
            is_amended: false,
            forecast: None,
            planner: DrawingPlanner::default(),
            reductions: Reductions::default(),
        }
    }

    /// The blocks that were last drawn, and the memories of at most so many of their middle rows.
    pub(super) fn middle_memories(&mut self, most_rows: usize) -> Result<(Blocks, Vec<u32>)> {
        let [width, height] = self.remembered.size.map(|side| side as usize);
        let rows = height.min(most_rows);
        let (start, length) = ((height - rows) / 2 * width, rows * width);
        let memories = match &mut self.renderer {
            _ if length == 0 => Vec::new(),
            Renderer::Native(renderer) => renderer.memory()[start..][..length].to_vec(),
            Renderer::OpenCl(renderer) => renderer.read_memory(start, length)?,
        };
        Ok((self.remembered, memories))
    }

    /// Pretends that the device holds no larger photo in one image.
    #[cfg(test)]
    pub(super) fn tile_photos(&mut self, side: u32) {
        if let Renderer::OpenCl(renderer) = &mut self.renderer {
            renderer.tile_photos(side);
        }
    }

    /// Drops ages, trails and echoes.
    pub fn forget(&mut self) {
        self.forget_cells();
        match &mut self.renderer {
            Renderer::Native(renderer) => renderer.forget_echoes(),
            Renderer::OpenCl(renderer) => renderer.forget_echoes(),
        }
    }

    /// Keeps the echoes.
    pub fn forget_cells(&mut self) {
        self.remembered = Blocks::default();
    }

    /// Gives the next picture the coverage of the next generation, to fade towards or else to mark the changes.
    pub fn foresee(&mut self, coverage: Vec<u8>) {
        self.forecast = Some(coverage);
    }

    /// Moves ages and trails on as `draw_cells` would, and the echoes if asked, but makes no picture.
    pub fn remember(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
        has_echoes: bool,
    ) -> Result<()> {
        // The frame that will follow is counted, so that a refusal comes early and names the whole amount.
        let held = self.need_of_cells(lens, &coverage).plus_image(lens.size).granted()?;
        let plan = Some(&lens.plan).filter(|plan| has_echoes && !plan.echoes.is_empty());
        self.run_cells(look, lens, coverage, stepped, plan.map(|plan| (plan, None)), held)
    }

    /// Unless the generation has `stepped` since the last call, this picture takes the place of that one, so that
    /// how many were drawn of one generation makes no difference.
    pub fn draw_cells(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
        frame: &mut Frame,
    ) -> Result<()> {
        let held = prepare(frame, lens.size, self.need_of_cells(lens, &coverage))?;
        self.run_cells(look, lens, coverage, stepped, Some((&lens.plan, Some(frame))), held)
    }

    /// Like `draw_cells`, into a new image on the host.
    pub fn picture_of(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
    ) -> Result<Image> {
        Frame::image_of(|frame| self.draw_cells(look, lens, coverage, stepped, frame))
    }

    /// All of a photo, at this size.
    pub fn filter(&mut self, look: &Look, photo: &Arc<Image>, size: Size, seconds: f64) -> Result<Image> {
        Frame::image_of(|frame| self.draw_photo(look, photo, size, seconds, frame))
    }

    /// A photo has no past, so its echoes are those of standing still for ever.
    pub fn draw_photo(
        &mut self,
        look: &Look,
        photo: &Arc<Image>,
        size: Size,
        seconds: f64,
        frame: &mut Frame,
    ) -> Result<()> {
        let moved = motion::look_at(look, Timecode { seconds, population: 0.0 });
        self.draw_plan(moved.plan_for_photo(photo, size, seconds), look.echo_steps(), frame)
    }

    /// For a plan that reads only photos.
    pub(super) fn draw_plan(&mut self, mut plan: Plan, echo_steps: u32, frame: &mut Frame) -> Result<()> {
        let size = plan.passes.last().map_or([0; 2], |pass| pass.size);
        let mut need = MemoryNeed::default();
        for pass in &mut plan.passes {
            if let (Input::Photo(photo), Head::Resample(mapping)) = (&mut pass.source, &mut pass.head) {
                need = MemoryNeed::beside(photo);
                (*photo, **mapping) = self.reductions.source_for(photo, mapping)?;
            }
        }
        if let Renderer::OpenCl(renderer) = &mut self.renderer {
            if plan.passes.iter().flat_map(|pass| pass.size).any(|side| side > renderer.longest_side()) {
                ensure!(
                    !plan.passes.iter().any(|pass| matches!(pass.head, Head::Kernel { .. })),
                    "that is past the device's largest image, so your kernel cannot run"
                );
                return Self::native().draw_plan(plan, echo_steps, frame);
            }
            need = renderer.add_need(need, [0; 2], None, size);
        }
        let held = prepare(frame, size, need)?;
        self.forget();
        if pixel_count(size) == 0 {
            return Ok(());
        }
        match &mut self.renderer {
            Renderer::Native(renderer) => {
                (0..echo_steps).try_for_each(|_| renderer.run(None, &plan, true, held, None))?;
                edit(frame, size, |pixels| renderer.run(None, &plan, true, held, Some(pixels)))
            }
            Renderer::OpenCl(renderer) => {
                renderer.prepare(&plan)?;
                (0..echo_steps).try_for_each(|_| renderer.run(None, &plan, true, held, None))?;
                renderer.run(None, &plan, true, held, Some((frame, size)))
            }
        }
    }

    fn run_cells(
        &mut self,
        look: &Look,
        lens: &Lens,
        coverage: Coverage<'_>,
        stepped: bool,
        stack: Option<(&Plan, Option<&mut Frame>)>,
        held: MemoryNeed,
    ) -> Result<()> {
        let blocks = lens.blocks();
        ensure!(coverage.blocks == blocks, "the survey is of another view");
        if pixel_count(lens.size) == 0 {
            return Ok(());
        }
        // Taken, so that a failure leaves nothing half remembered.
        let old = std::mem::take(&mut self.remembered);
        let amends = !stepped && old == blocks;
        let drawing = self.planner.plan(
            look,
            lens,
            old,
            stepped,
            std::mem::replace(&mut self.is_amended, amends) && amends,
        );
        let next = self.forecast.take().filter(|next| next.len() == pixel_count(blocks.size));
        match &mut self.renderer {
            Renderer::Native(renderer) => {
                renderer.remember(&coverage.into_host()?, next.as_deref(), &drawing);
                match stack {
                    Some((plan, Some(frame))) => edit(frame, lens.size, |pixels| {
                        renderer.run(Some(&drawing), plan, stepped, held, Some(pixels))
                    })?,
                    Some((plan, None)) => renderer.run(Some(&drawing), plan, stepped, held, None)?,
                    None => {}
                }
            }
            Renderer::OpenCl(renderer) => {
                stack.iter().try_for_each(|(plan, _)| renderer.prepare(plan))?;
                renderer.remember(&coverage.values, next.as_deref(), &drawing)?;
                match stack {
                    Some((plan, frame)) => renderer.run(
                        Some(&drawing),
                        plan,
                        stepped,
                        held,
                        frame.map(|frame| (frame, lens.size)),
                    )?,
                    None => renderer.run(None, &Plan::default(), false, held, None)?,
                }
            }
        }
        self.remembered = blocks;
        Ok(())
    }

    /// The host memory that drawing takes, apart from the frame and the stack.
    fn need_of_cells(&self, lens: &Lens, coverage: &Coverage<'_>) -> MemoryNeed {
        let (blocks, sheet) =
            (coverage.blocks.size, (!lens.plan.passes.is_empty()).then_some(lens.sheet.size));
        let need = match (&coverage.values, &self.renderer) {
            (Values::Host(values), _) => MemoryNeed::default().plus_held(values.len()),
            (Values::Device(_), Renderer::Native(_)) => MemoryNeed::default().plus(pixel_count(blocks)),
            (Values::Device(_), Renderer::OpenCl(_)) => MemoryNeed::default(),
        };
        match &self.renderer {
            Renderer::Native(renderer) => renderer.add_need(need, blocks, sheet),
            Renderer::OpenCl(renderer) => renderer.add_need(need, blocks, sheet, lens.size),
        }
    }
}

/// Gives the frame its size, if there is memory for that and for what drawing needs. Returns all of that.
fn prepare(frame: &mut Frame, size: Size, need: MemoryNeed) -> Result<MemoryNeed> {
    ensure!(frame.fits(size), "the frame is smaller than the picture");
    let Frame::Host(image) = frame else { return Ok(need.granted()?) };
    let held = need.plus_resized(&image.pixels, pixel_count(size)).granted()?;
    image.reshape(size);
    Ok(held)
}

/// Lends a frame's pixels to the host, to be filled.
fn edit(frame: &mut Frame, size: Size, fill: impl FnOnce(&mut [Rgba]) -> Result<()>) -> Result<()> {
    match frame {
        Frame::Host(image) => fill(&mut image.pixels),
        Frame::Pinned { memory, .. } => fill(&mut memory.pixels_mut()[..pixel_count(size)]),
        Frame::Shared(image) => {
            let mut pixels = vec![[0; 4]; pixel_count(size)];
            fill(&mut pixels)?;
            Ok(image.write(size, &pixels)?)
        }
    }
}
