//! Draws cells and runs a plan as kernels. The last kernel writes the frame itself.

mod cells;
mod memory;
mod passes;
pub(super) mod program;

use anyhow::Result;

use self::cells::CellPainter;
use self::passes::Passes;
use super::drawing::Drawing;
use super::stack::plan::Plan;
use super::stack::surfaces::Surfaces;
use crate::cl::{self, Compute, Image};
use crate::frame::{Frame, Values};
use crate::picture::{MemoryNeed, Size, pixel_count};

pub struct DeviceRenderer {
    compute: Compute,
    cells: CellPainter,
    passes: Passes,
    surfaces: Surfaces<Image>,
    sheet: Image,
    /// For a frame that is on the host.
    result: Image,
}

impl DeviceRenderer {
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

    /// Of an image.
    pub fn longest_side(&self) -> u32 {
        self.compute.device.limits.image_side as u32
    }

    #[cfg(test)]
    pub fn tile_photos(&mut self, side: u32) {
        self.passes.uploads.longest_side = side;
    }

    pub fn read_memory(&self, start: usize, length: usize) -> cl::Result<Vec<u32>> {
        self.cells.memory.read_from(start, length)
    }

    pub fn forget_echoes(&mut self) {
        self.surfaces.forget_echoes();
    }

    /// Adds what drawing takes of the host's memory. A device other than a GPU has no memory of its own.
    pub fn add_need(&self, need: MemoryNeed, blocks: Size, sheet: Option<Size>, output: Size) -> MemoryNeed {
        /// Its coverage, two memories and a colour, each in a buffer with a quarter to spare.
        const BYTES_A_BLOCK: usize = 17;
        let bytes =
            BYTES_A_BLOCK * pixel_count(blocks) + 4 * (sheet.map_or(0, pixel_count) + pixel_count(output));
        match (self.compute.device.is_gpu, self.result.size == output) {
            (true, _) => need,
            (false, true) => need.plus_held(bytes),
            (false, false) => need.plus(bytes),
        }
    }

    pub fn remember(
        &mut self,
        coverage: &Values<'_>,
        next: Option<&[u8]>,
        drawing: &Drawing,
    ) -> cl::Result<()> {
        self.cells.remember(coverage, next, drawing)
    }

    pub fn prepare(&mut self, plan: &Plan) -> Result<()> {
        self.passes.prepare(plan)
    }

    /// Follows `prepare`, and with a `drawing` also `remember`. Without a frame, only the echoes move on.
    pub fn run(
        &mut self,
        drawing: Option<&Drawing>,
        plan: &Plan,
        stepped: bool,
        held: MemoryNeed,
        frame: Option<(&mut Frame, Size)>,
    ) -> Result<()> {
        let compute = &self.compute;
        let resize = |image: &mut Image, size: Size| -> cl::Result<()> {
            if image.size != size {
                *image = Image::new(compute, size)?;
            }
            Ok(())
        };
        let target = match &frame {
            Some((Frame::Shared(image), _)) => image,
            Some((_, size)) => resize(&mut self.result, *size).map(|()| &self.result)?,
            None => &self.result,
        };
        match drawing {
            Some(drawing) if plan.passes.is_empty() => self.cells.draw(drawing, target)?,
            Some(drawing) => {
                resize(&mut self.sheet, drawing.size)?;
                self.cells.draw(drawing, &self.sheet)?;
            }
            None => {}
        }
        let mut need = held;
        let make = |size: Size| {
            need = need.plus(if compute.device.is_gpu { 0 } else { 8 * pixel_count(size) }).granted()?;
            Ok(Image::of_halves(compute, size)?)
        };
        self.surfaces.run(plan, stepped, frame.is_some(), make, |work| {
            Ok(self.passes.launch(work, &self.sheet, target)?)
        })?;
        Ok(match frame {
            Some((Frame::Host(image), size)) => self.result.read(size, &mut image.pixels),
            Some((Frame::Pinned { memory, .. }, size)) => self.result.read(size, memory.pixels_mut()),
            _ => compute.finish(),
        }?)
    }
}
