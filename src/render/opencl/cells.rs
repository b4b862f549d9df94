//! Launches the kernels that draw cells, and holds each block's memory.

use super::memory::MirroredBuffer;
use crate::cl::{self, Buffer, Compute, Image, Kernel, Program};
use crate::frame::Values;
use crate::picture::{Rgba, pixel_count};
use crate::render::drawing::{DrawingPlan, GridLine, LINES, MemoryUpdate};
use crate::render::lattice::Lattice;
use crate::render::taps::Tap;

/// The kernels that draw cells, with their buffers on the device.
///
/// For each picture, `advance_memories` uploads the tables of a `DrawingPlan` and colours the blocks. `draw` must then be
/// given the same `DrawingPlan`.
pub struct CellPainter {
    advance_memories: Kernel,
    draw: Kernel,
    draw_hexagons: Kernel,
    draw_shapes: Kernel,
    draw_liquid: Kernel,
    /// A copy of coverage that came from the host.
    coverage: Buffer<u8>,
    next_coverage: Buffer<u8>,
    /// Each block's memory, in reading order.
    pub memory: Buffer<u32>,
    /// The memories that `memory` was made from.
    old_memory: Buffer<u32>,
    /// Each block's colour. The alpha is full where something lives.
    colours: Buffer<Rgba>,
    old_places: MirroredBuffer<i32>,
    inks: MirroredBuffer<Rgba>,
    icons: MirroredBuffer<Rgba>,
    taps: MirroredBuffer<Tap>,
    places: MirroredBuffer<[i32; 2]>,
    liquid: MirroredBuffer<f32>,
}

impl CellPainter {
    pub fn new(compute: &Compute, program: &Program) -> cl::Result<Self> {
        Ok(Self {
            advance_memories: Kernel::new(compute, program, "remember")?,
            draw: Kernel::new(compute, program, "draw")?,
            draw_hexagons: Kernel::new(compute, program, "draw_hexagons")?,
            draw_shapes: Kernel::new(compute, program, "draw_shapes")?,
            draw_liquid: Kernel::new(compute, program, "draw_liquid")?,
            liquid: MirroredBuffer::new(compute)?,
            coverage: Buffer::new(compute, 1)?,
            next_coverage: Buffer::new(compute, 1)?,
            memory: Buffer::new(compute, 1)?,
            old_memory: Buffer::new(compute, 1)?,
            colours: Buffer::new(compute, 1)?,
            old_places: MirroredBuffer::new(compute)?,
            inks: MirroredBuffer::new(compute)?,
            icons: MirroredBuffer::new(compute)?,
            taps: MirroredBuffer::new(compute)?,
            places: MirroredBuffer::new(compute)?,
        })
    }

    /// Updates each block's memory and colour. `next` is the coverage one generation later.
    pub fn advance_memories(
        &mut self,
        coverage: &Values<'_>,
        next: Option<&[u8]>,
        drawing: &DrawingPlan,
    ) -> cl::Result<()> {
        self.old_places.set(&drawing.old_places)?;
        self.inks.set(&*drawing.inks)?;
        if let Some(liquid) = drawing.liquid {
            self.liquid.set(bytemuck::cast_slice(&[liquid]))?;
        }
        if let Some(icons) = &drawing.icons {
            self.icons.set(&icons.pixels)?;
        }
        match &drawing.lattice {
            Some(lattice) => self.places.set(&lattice.places)?,
            None => self.taps.set(&drawing.taps)?,
        }
        let coverage = match coverage {
            Values::Device(buffer) => *buffer,
            Values::Host(values) => {
                self.coverage.write(values)?;
                &self.coverage
            }
        };
        let next = match next {
            Some(values) => {
                self.next_coverage.write(values)?;
                &self.next_coverage
            }
            None => coverage,
        };
        if drawing.update != MemoryUpdate::RedrawAgain {
            std::mem::swap(&mut self.memory, &mut self.old_memory);
        }
        self.memory.reserve(pixel_count(drawing.blocks))?;
        self.colours.reserve(pixel_count(drawing.blocks))?;
        self.advance_memories.cover(
            drawing.blocks,
            &[
                coverage,
                next,
                &drawing.blocks,
                &self.old_memory,
                &drawing.old_row_length,
                &self.old_places.buffer,
                &drawing.steps(),
                &drawing.fade,
                &drawing.boost_step,
                &u32::from(drawing.least_live),
                &self.inks.buffer,
                &self.memory,
                &self.colours,
            ],
        )
    }

    /// Draws the blocks as `advance_memories` coloured them.
    pub fn draw(&mut self, drawing: &DrawingPlan, target: &Image) -> cl::Result<()> {
        match &drawing.lattice {
            Some(lattice) => self.draw_on_lattice(drawing, lattice, target),
            None if drawing.liquid.is_some() => self.draw_liquid.cover(
                drawing.size,
                &[
                    &self.colours,
                    &self.memory,
                    &drawing.blocks[0],
                    &self.taps.buffer,
                    &self.inks.buffer,
                    &self.liquid.buffer,
                    &drawing.size,
                    target,
                ],
            ),
            None => self.draw_tiles(drawing, target),
        }
    }

    fn draw_tiles(&mut self, drawing: &DrawingPlan, target: &Image) -> cl::Result<()> {
        let row_length = drawing.blocks[0];
        let is_crisp = u32::from(drawing.is_crisp);
        let icon_side = drawing.icons.as_ref().map_or(0, |icons| icons.side);
        self.draw.cover(
            drawing.size,
            &[
                &self.colours,
                &row_length,
                &self.taps.buffer,
                &self.inks.buffer,
                &is_crisp,
                &self.memory,
                &self.icons.buffer,
                &icon_side,
                &drawing.size,
                target,
            ],
        )
    }

    fn draw_on_lattice(
        &mut self,
        drawing: &DrawingPlan,
        lattice: &Lattice,
        target: &Image,
    ) -> cl::Result<()> {
        let DrawingPlan { blocks, size, .. } = drawing;
        let Lattice { grid, pixel, bold_phase, .. } = lattice;
        let colours = &self.colours;
        let places = &self.places.buffer;
        let inks = &self.inks.buffer;
        let [fine, edge, outside] =
            [GridLine::Fine, GridLine::Edge, GridLine::Outside].map(|line| (LINES + line as usize) as u32);
        let lines = &[fine, edge, outside, lattice.line_strength];
        let Some(outline) = &drawing.outline else {
            return self.draw_hexagons.cover(
                *size,
                &[colours, blocks, places, grid, pixel, &(lattice.borders as i32), inks, lines, size, target],
            );
        };
        // The kernel takes the outline as three vectors.
        let geometry = &[outline.cos, outline.sin, outline.half_tan, outline.zoom];
        let tile = &[outline.straight, outline.radius, outline.line_strength, outline.bold_strength];
        let blob = &[outline.inverse_square_reach, outline.blob_level];
        let bold_ink = &((LINES + GridLine::Bold as usize) as u32);
        self.draw_shapes.cover(
            *size,
            &[
                colours, blocks, places, grid, geometry, tile, blob, inks, lines, bold_phase, bold_ink, size,
                target,
            ],
        )
    }
}
