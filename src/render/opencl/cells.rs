//! Launches the kernels that draw cells, and holds each block's memory.

use super::memory::MirroredBuffer;
use crate::cl::{self, Buffer, Compute, Image, Kernel, Program};
use crate::frame::Values;
use crate::picture::{Rgba, pixel_count};
use crate::render::drawing::{Drawing, LINES, Line, Tap};

pub struct CellPainter {
    remember: Kernel,
    draw: Kernel,
    draw_hexagons: Kernel,
    draw_shapes: Kernel,
    coverage: Buffer<u8>,
    next_coverage: Buffer<u8>,
    pub memory: Buffer<u32>,
    old_memory: Buffer<u32>,
    colours: Buffer<Rgba>,
    old_places: MirroredBuffer<i32>,
    inks: MirroredBuffer<Rgba>,
    icons: MirroredBuffer<Rgba>,
    taps: MirroredBuffer<Tap>,
    places: MirroredBuffer<[i32; 2]>,
}

impl CellPainter {
    pub fn new(compute: &Compute, program: &Program) -> cl::Result<Self> {
        Ok(Self {
            remember: Kernel::new(compute, program, "remember")?,
            draw: Kernel::new(compute, program, "draw")?,
            draw_hexagons: Kernel::new(compute, program, "draw_hexagons")?,
            draw_shapes: Kernel::new(compute, program, "draw_shapes")?,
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

    pub fn remember(
        &mut self,
        coverage: &Values<'_>,
        next: Option<&[u8]>,
        drawing: &Drawing,
    ) -> cl::Result<()> {
        self.old_places.set(&drawing.old_places)?;
        self.inks.set(&*drawing.inks)?;
        if let Some(icons) = &drawing.icons {
            self.icons.set(&icons.pixels)?;
        }
        match &drawing.lattice {
            Some(lattice) => self.places.set(&lattice.places)?,
            None => self.taps.set(&drawing.taps)?,
        }
        let coverage = match coverage {
            Values::Device(buffer) => *buffer,
            Values::Host(values) => self.coverage.write(values).map(|()| &self.coverage)?,
        };
        let next = match next {
            Some(values) => self.next_coverage.write(values).map(|()| &self.next_coverage)?,
            None => coverage,
        };
        if !drawing.amends_again {
            std::mem::swap(&mut self.memory, &mut self.old_memory);
        }
        self.memory.reserve(pixel_count(drawing.blocks))?;
        self.colours.reserve(pixel_count(drawing.blocks))?;
        let (old, places, step) = (&self.old_memory, &self.old_places.buffer, u32::from(drawing.stepped));
        self.remember.cover(
            drawing.blocks,
            &[
                coverage,
                next,
                &drawing.blocks,
                old,
                &drawing.old_row_length,
                places,
                &step,
                &drawing.fade,
                &self.inks.buffer,
                &self.memory,
                &self.colours,
            ],
        )
    }

    /// Follows `remember`.
    pub fn draw(&mut self, drawing: &Drawing, target: &Image) -> cl::Result<()> {
        let (inks, colours, places) = (&self.inks.buffer, &self.colours, &self.places.buffer);
        let Drawing { blocks, size, .. } = drawing;
        let Some(lattice) = &drawing.lattice else {
            let (is_crisp, side) =
                (u32::from(drawing.is_crisp), drawing.icons.as_ref().map_or(0, |icons| icons.side));
            return self.draw.cover(
                *size,
                &[
                    colours,
                    &blocks[0],
                    &self.taps.buffer,
                    inks,
                    &is_crisp,
                    &self.memory,
                    &self.icons.buffer,
                    &side,
                    size,
                    target,
                ],
            );
        };
        let [fine, edge, outside] =
            [Line::Fine, Line::Edge, Line::Outside].map(|line| (LINES + line as usize) as u32);
        let (lines, grid) = (&[fine, edge, outside, lattice.line_strength], &lattice.grid);
        match &drawing.outline {
            Some(outline) => self.draw_shapes.cover(
                *size,
                &[
                    colours,
                    blocks,
                    places,
                    grid,
                    &outline.lattice,
                    &outline.tile,
                    &outline.blob,
                    inks,
                    lines,
                    size,
                    target,
                ],
            ),
            None => self
                .draw_hexagons
                .cover(*size, &[colours, blocks, places, grid, &lattice.pixel, inks, lines, size, target]),
        }
    }
}
