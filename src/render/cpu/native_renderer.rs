//! Draws cells and runs a plan on the processor.

use anyhow::Result;

use super::conways::BlockMemories;
use super::{hexagons, liquid, shapes};
use crate::frame::{Coverage, Frame};
use crate::picture::{MemoryNeed, Rgba, pixel_count};
use crate::render::drawing::DrawingPlan;
use crate::render::renderer::{BufferSizes, RenderJob, RenderOutput, Renderer};
use crate::render::stack::native::NativeRunner;
use crate::render::stack::native::batch::{HostPicture, Pixels};
use crate::render::stack::plan::PassPlan;

/// The renderer that needs no device. Its buffers are on the host, and each call returns with its work done.
#[derive(Default)]
pub struct NativeRenderer {
    blocks: BlockMemories,
    /// The flat picture of the cells, for a plan that has passes.
    sheet: Vec<Rgba>,
    runner: NativeRunner,
}

impl NativeRenderer {
    /// A renderer whose blocks start with these memories.
    pub fn with_memories(memories: Vec<u32>) -> Self {
        let mut renderer = Self::default();
        renderer.blocks.memory = memories;
        renderer
    }

    /// Does `job` with `pixels` in place of its output.
    fn run_into(&mut self, job: &RenderJob<'_>, pixels: Option<&mut [Rgba]>) -> Result<()> {
        let mut sheet_size = [0; 2];
        if let Some(drawing) = job.drawing {
            if job.plan.passes.is_empty() {
                if let Some(pixels) = pixels {
                    draw_cells(&self.blocks, drawing, pixels);
                }
                return Ok(());
            }
            sheet_size = drawing.size;
            self.sheet.resize(pixel_count(sheet_size), [0; 4]);
            draw_cells(&self.blocks, drawing, &mut self.sheet);
        }
        let sheet = HostPicture { pixels: Pixels::Bytes(&self.sheet), size: sheet_size };
        self.runner.run(job.plan, sheet, job.stepped, job.held, pixels)
    }
}

impl Renderer for NativeRenderer {
    fn longest_side(&self) -> u32 {
        u32::MAX
    }

    fn reads_device_coverage(&self) -> bool {
        false
    }

    fn add_need(&self, need: MemoryNeed, sizes: BufferSizes) -> MemoryNeed {
        let need = need.plus_resized(&self.sheet, sizes.sheet.map_or(0, pixel_count));
        self.blocks.add_need(need, pixel_count(sizes.blocks))
    }

    fn prepare(&mut self, _: &PassPlan) -> Result<()> {
        Ok(())
    }

    fn update_memories(
        &mut self,
        coverage: Coverage<'_>,
        next: Option<&[u8]>,
        drawing: &DrawingPlan,
    ) -> Result<()> {
        self.blocks.advance_memories(&coverage.into_host()?, next, drawing);
        Ok(())
    }

    fn run(&mut self, mut job: RenderJob<'_>) -> Result<()> {
        let output = job.output.take();
        let Some(RenderOutput { frame, size }) = output else { return self.run_into(&job, None) };
        match frame {
            Frame::Host(image) => self.run_into(&job, Some(&mut image.pixels)),
            Frame::Pinned { memory, .. } => {
                let pixels = &mut memory.pixels_mut()[..pixel_count(size)];
                self.run_into(&job, Some(pixels))
            }
            Frame::Shared(image) => {
                let mut pixels = vec![[0; 4]; pixel_count(size)];
                self.run_into(&job, Some(&mut pixels))?;
                Ok(image.write(size, &pixels)?)
            }
        }
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    fn read_memories(&self, start: usize, count: usize) -> Result<Vec<u32>> {
        Ok(self.blocks.memory[start..][..count].to_vec())
    }

    fn forget_echoes(&mut self) {
        self.runner.forget_echoes();
    }
}

fn draw_cells(blocks: &BlockMemories, drawing: &DrawingPlan, picture: &mut [Rgba]) {
    match (&drawing.lattice, &drawing.outline) {
        (Some(lattice), Some(outline)) => shapes::draw(&blocks.colours, drawing, lattice, outline, picture),
        (Some(lattice), None) => hexagons::draw(&blocks.colours, drawing, lattice, picture),
        (None, _) if let Some(plan) = &drawing.liquid => liquid::draw(blocks, drawing, plan, picture),
        (None, _) => blocks.draw(drawing, picture),
    }
}
