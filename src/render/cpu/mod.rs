//! The native twins of the kernels that draw cells.

mod conways;
mod hexagons;
mod shapes;

use anyhow::Result;

use super::drawing::Drawing;
use super::stack::native::NativeRunner;
use super::stack::native::batch::{Picture, Pixels};
use super::stack::plan::Plan;
use crate::picture::{MemoryNeed, Rgba, Size, pixel_count};

#[derive(Default)]
pub struct NativeRenderer {
    blocks: conways::BlockMemories,
    sheet: Vec<Rgba>,
    runner: NativeRunner,
}

impl NativeRenderer {
    pub fn memory(&mut self) -> &mut Vec<u32> {
        &mut self.blocks.memory
    }

    pub fn forget_echoes(&mut self) {
        self.runner.forget_echoes();
    }

    /// Adds what drawing takes, besides its coverage and the stack.
    pub fn add_need(&self, need: MemoryNeed, blocks: Size, sheet: Option<Size>) -> MemoryNeed {
        self.blocks
            .add_need(need.plus_resized(&self.sheet, sheet.map_or(0, pixel_count)), pixel_count(blocks))
    }

    pub fn remember(&mut self, coverage: &[u8], next: Option<&[u8]>, drawing: &Drawing) {
        self.blocks.remember(coverage, next, drawing);
    }

    /// With a `drawing`, this follows `remember`. Without an output, only the echoes move on.
    pub fn run(
        &mut self,
        drawing: Option<&Drawing>,
        plan: &Plan,
        stepped: bool,
        held: MemoryNeed,
        output: Option<&mut [Rgba]>,
    ) -> Result<()> {
        let size = drawing.map_or([0; 2], |drawing| drawing.size);
        if let Some(drawing) = drawing {
            if plan.passes.is_empty() {
                output.into_iter().for_each(|output| self.draw(drawing, output));
                return Ok(());
            }
            let mut sheet = std::mem::take(&mut self.sheet);
            sheet.resize(pixel_count(size), [0; 4]);
            self.draw(drawing, &mut sheet);
            self.sheet = sheet;
        }
        self.runner.run(plan, Picture { pixels: Pixels::Bytes(&self.sheet), size }, stepped, held, output)
    }

    fn draw(&self, drawing: &Drawing, picture: &mut [Rgba]) {
        match (&drawing.lattice, &drawing.outline) {
            (Some(lattice), Some(outline)) => {
                shapes::draw(&self.blocks.colours, drawing, lattice, outline, picture)
            }
            (Some(lattice), None) => hexagons::draw(&self.blocks.colours, drawing, lattice, picture),
            (None, _) => self.blocks.draw(drawing, picture),
        }
    }
}
