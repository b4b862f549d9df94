//! Draws cells and runs a plan as kernels.

use anyhow::Result;

use super::cells::CellPainter;
use super::passes::Passes;
use super::program;
use crate::cl::{self, Compute, Image};
use crate::frame::{Coverage, Frame};
use crate::picture::{MemoryNeed, Rgba, Size, pixel_count};
use crate::render::drawing::DrawingPlan;
use crate::render::renderer::{BufferSizes, RenderJob, RenderOutput, Renderer};
use crate::render::stack::native::batch::HalfPixel;
use crate::render::stack::plan::PassPlan;
use crate::render::stack::surfaces::Surfaces;

/// A block's coverage, two memories and a colour, each in a buffer with a quarter to spare.
const BYTES_PER_BLOCK: usize = 17;

/// The renderer whose buffers are on an OpenCL device.
///
/// Kernels are queued, and `run` and `finish` wait for the queue. Where the frame is the window's texture, the last
/// kernel writes it directly. Any other frame is read back from `result`.
pub struct OpenClRenderer {
    compute: Compute,
    cells: CellPainter,
    passes: Passes,
    surfaces: Surfaces<Image>,
    /// The flat picture of the cells, for a plan that has passes.
    sheet: Image,
    /// The finished picture, for a frame that is on the host.
    result: Image,
}

impl OpenClRenderer {
    pub fn new(compute: &Compute) -> cl::Result<Self> {
        let program = compute.program(&program::source(&[]))?;
        Ok(Self {
            compute: compute.clone(),
            cells: CellPainter::new(compute, &program)?,
            passes: Passes::new(compute, &program)?,
            surfaces: Surfaces::default(),
            sheet: Image::new(compute, [1, 1])?,
            result: Image::new(compute, [1, 1])?,
        })
    }

    /// Waits for the kernels, and copies the picture if its frame is on the host.
    fn deliver(&self, output: Option<RenderOutput<'_>>) -> cl::Result<()> {
        let Some(RenderOutput { frame, size }) = output else { return self.compute.finish() };
        match frame {
            Frame::Host(image) => self.result.read(size, &mut image.pixels),
            Frame::Pinned { memory, .. } => self.result.read(size, memory.pixels_mut()),
            Frame::Shared(_) => self.compute.finish(),
        }
    }
}

impl Renderer for OpenClRenderer {
    fn longest_side(&self) -> u32 {
        self.compute.device.limits.image_side as u32
    }

    fn reads_device_coverage(&self) -> bool {
        true
    }

    /// A device other than a GPU has no memory of its own, so its buffers count against the host's.
    fn add_need(&self, need: MemoryNeed, sizes: BufferSizes) -> MemoryNeed {
        if self.compute.device.is_gpu {
            return need;
        }
        let pixels = sizes.sheet.map_or(0, pixel_count) + pixel_count(sizes.output);
        let bytes = BYTES_PER_BLOCK * pixel_count(sizes.blocks) + size_of::<Rgba>() * pixels;
        let is_allocated = self.result.size == sizes.output;
        if is_allocated { need.plus_held(bytes) } else { need.plus(bytes) }
    }

    fn prepare(&mut self, plan: &PassPlan) -> Result<()> {
        self.passes.prepare(plan)
    }

    fn update_memories(
        &mut self,
        coverage: Coverage<'_>,
        next: Option<&[u8]>,
        drawing: &DrawingPlan,
    ) -> Result<()> {
        Ok(self.cells.advance_memories(&coverage.values, next, drawing)?)
    }

    fn run(&mut self, job: RenderJob<'_>) -> Result<()> {
        let RenderJob { drawing, plan, stepped, held, output } = job;
        let compute = &self.compute;
        let target = match &output {
            Some(RenderOutput { frame: Frame::Shared(image), .. }) => image,
            Some(RenderOutput { size, .. }) => {
                resize(compute, &mut self.result, *size)?;
                &self.result
            }
            None => &self.result,
        };
        if let Some(drawing) = drawing {
            if plan.passes.is_empty() {
                self.cells.draw(drawing, target)?;
            } else {
                resize(compute, &mut self.sheet, drawing.size)?;
                self.cells.draw(drawing, &self.sheet)?;
            }
        }
        let mut need = held;
        let make_surface = |size: Size| {
            let host_bytes =
                if compute.device.is_gpu { 0 } else { size_of::<HalfPixel>() * pixel_count(size) };
            need = need.plus(host_bytes).granted()?;
            Ok(Image::of_halves(compute, size)?)
        };
        let has_frame = output.is_some();
        self.surfaces.run(plan, stepped, has_frame, make_surface, |work| {
            Ok(self.passes.launch(work, &self.sheet, target)?)
        })?;
        Ok(self.deliver(output)?)
    }

    fn finish(&mut self) -> Result<()> {
        Ok(self.compute.finish()?)
    }

    fn read_memories(&self, start: usize, count: usize) -> Result<Vec<u32>> {
        Ok(self.cells.memory.read_from(start, count)?)
    }

    fn forget_echoes(&mut self) {
        self.surfaces.forget_echoes();
    }

    #[cfg(test)]
    fn tile_photos(&mut self, side: u32) {
        self.passes.uploads.longest_side = side;
    }
}

/// Replaces `image` with a blank one, unless it has this size already.
fn resize(compute: &Compute, image: &mut Image, size: Size) -> cl::Result<()> {
    if image.size != size {
        *image = Image::new(compute, size)?;
    }
    Ok(())
}
