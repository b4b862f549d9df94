//! The launch of each stage, with the tables that it reads.

use std::sync::Arc;

use super::memory::{MirroredBuffer, Texture};
use super::program::Kernels;
use crate::cl::{self, Buffer, Compute, Image, Layers};
use crate::frame::Values;
use crate::picture::{Piece, Rgba, Size, pixel_count};
use crate::render::Remap;
use crate::render::drawing::{Drawing, LINES, Line, Tap};
use crate::render::mapping::Mapping;
use crate::render::stages::{Colouring, GlowPlan, PalettePlan, TonePlan};

pub struct Passes {
    kernels: Kernels,
    coverage: Buffer<u8>,
    pub memory: Buffer<u32>,
    old_memory: Buffer<u32>,
    block_colours: Buffer<Rgba>,
    old_places: MirroredBuffer<i32>,
    inks: MirroredBuffer<Rgba>,
    taps: MirroredBuffer<Tap>,
    hexagon_places: MirroredBuffer<[i32; 2]>,
    texels: [Buffer<[f32; 4]>; 2],
    glow_weights: MirroredBuffer<f32>,
    remap: Option<Arc<Remap>>,
    remap_points: Buffer<[f32; 2]>,
    pieces: MirroredBuffer<Piece>,
    points: MirroredBuffer<[f32; 4]>,
    colours: MirroredBuffer<Rgba>,
    thresholds: MirroredBuffer<u8>,
    /// Stand-ins for whichever kind of source `resample` is not reading.
    no_image: Image,
    no_layers: Layers,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Sheet(&'a Image),
    Photo(&'a Texture),
}

impl Passes {
    pub fn new(compute: &Compute) -> cl::Result<Self> {
        Ok(Self {
            kernels: Kernels::new(compute)?,
            coverage: Buffer::new(compute, 1)?,
            memory: Buffer::new(compute, 1)?,
            old_memory: Buffer::new(compute, 1)?,
            block_colours: Buffer::new(compute, 1)?,
            old_places: MirroredBuffer::new(compute)?,
            inks: MirroredBuffer::new(compute)?,
            taps: MirroredBuffer::new(compute)?,
            hexagon_places: MirroredBuffer::new(compute)?,
            texels: [Buffer::new(compute, 1)?, Buffer::new(compute, 1)?],
            glow_weights: MirroredBuffer::new(compute)?,
            remap: None,
            remap_points: Buffer::new(compute, 1)?,
            pieces: MirroredBuffer::new(compute)?,
            points: MirroredBuffer::new(compute)?,
            colours: MirroredBuffer::new(compute)?,
            thresholds: MirroredBuffer::new(compute)?,
            no_image: Image::new(compute, [1, 1])?,
            no_layers: Layers::new(compute, [1, 1], 2)?,
        })
    }

    /// Comes before every launch, so that the queue is not drained between them.
    pub fn upload_tables(
        &mut self,
        glow: Option<&GlowPlan>,
        mapping: Option<&Mapping>,
        colouring: &Colouring,
    ) -> cl::Result<()> {
        if let Some(plan) = glow {
            self.glow_weights.set(&plan.weights)?;
        }
        if let Some(remap) = mapping.and_then(|mapping| mapping.remap.as_ref())
            && self.remap.as_ref() != Some(remap)
        {
            self.remap_points.write(&remap.points)?;
            self.remap = Some(remap.clone());
        }
        if let Some(plan) = &colouring.tone {
            self.pieces.set(&plan.pieces)?;
        }
        if let Some(plan) = &colouring.palette {
            self.points.set(&plan.points)?;
            self.colours.set(&plan.colours)?;
            self.thresholds.set(plan.thresholds.as_flattened())?;
        }
        Ok(())
    }

    pub fn remember(&mut self, coverage: &Values<'_>, drawing: &Drawing) -> cl::Result<()> {
        self.old_places.set(&drawing.old_places)?;
        self.inks.set(&*drawing.inks)?;
        match &drawing.hexagons {
            Some(plan) => self.hexagon_places.set(&plan.places)?,
            None => self.taps.set(&drawing.taps)?,
        }
        let coverage = match coverage {
            Values::Device(buffer) => *buffer,
            Values::Host(values) => {
                self.coverage.write(values)?;
                &self.coverage
            }
        };
        std::mem::swap(&mut self.memory, &mut self.old_memory);
        self.memory.reserve(pixel_count(drawing.blocks))?;
        self.block_colours.reserve(pixel_count(drawing.blocks))?;
        let (inks, colours, blocks) = (&self.inks.buffer, &self.block_colours, drawing.blocks);
        let (old, places) = (&self.old_memory, &self.old_places.buffer);
        let change = [drawing.stepped, drawing.is_same_level].map(u32::from);
        let remember = &mut self.kernels.remember;
        remember.cover(
            blocks,
            &[coverage, &blocks, old, &drawing.old_row_length, places, &change, inks, &self.memory, colours],
        )
    }

    /// Follows `remember`.
    pub fn draw(&mut self, drawing: &Drawing, target: &Image) -> cl::Result<()> {
        let (inks, colours, blocks) = (&self.inks.buffer, &self.block_colours, drawing.blocks);
        if let Some(plan) = &drawing.hexagons {
            let [fine, edge, outside] =
                [Line::Fine, Line::Edge, Line::Outside].map(|line| (LINES + line as usize) as u32);
            let (places, lines) = (&self.hexagon_places.buffer, [fine, edge, outside, plan.line_strength]);
            return self.kernels.draw_hexagons.cover(
                drawing.size,
                &[colours, &blocks, places, &plan.grid, &plan.pixel, inks, &lines, &drawing.size, target],
            );
        }
        self.kernels
            .draw
            .cover(drawing.size, &[colours, &blocks[0], &self.taps.buffer, inks, &drawing.size, target])
    }

    pub fn glow(&mut self, plan: &GlowPlan, size: Size, source: &Image, target: &Image) -> cl::Result<()> {
        self.texels.iter_mut().try_for_each(|texels| texels.reserve(pixel_count(plan.texels)))?;
        let ([first, second], weights) = (&self.texels, &self.glow_weights.buffer);
        let GlowPlan { factor, texels, background, strength, .. } = plan;
        self.kernels.shrink.cover(*texels, &[source, &size, factor, background, strength, texels, first])?;
        self.kernels.blur.cover(*texels, &[first, texels, &[1, 0], weights, second])?;
        self.kernels.blur.cover(*texels, &[second, texels, &[0, 1], weights, first])?;
        self.kernels.shine.cover(size, &[source, &size, factor, first, texels, target])
    }

    pub fn resample(
        &mut self,
        mapping: &Mapping,
        size: Size,
        source: Source<'_>,
        target: &Image,
    ) -> cl::Result<()> {
        let (image, layers, tile) = match source {
            Source::Sheet(image) | Source::Photo(Texture::Whole(image)) => (image, &self.no_layers, [0; 2]),
            Source::Photo(Texture::Tiled(layers, tile)) => (&self.no_image, layers, *tile),
        };
        let Mapping { origin, gain, offset, source: sides, borders, .. } = mapping;
        self.kernels.resample.cover(
            size,
            &[
                image,
                layers,
                &[sides[0], sides[1], tile[0], tile[1]],
                &[
                    mapping.sampling as u32,
                    borders[0] as u32,
                    borders[1] as u32,
                    mapping.is_premultiplied.into(),
                ],
                &u32::from(mapping.averages_footprints()),
                &(mapping.shape as u32),
                &mapping.parameters,
                &mapping.canvas,
                origin,
                &mapping.pixel,
                &[gain[0], gain[1], offset[0], offset[1]],
                &self.remap_points,
                &mapping.remap.as_ref().map_or([0; 2], |remap| remap.size),
                &mapping.backdrop,
                &mapping.haze,
                &size,
                target,
            ],
        )
    }

    pub fn tone(&mut self, plan: &TonePlan, size: Size, source: &Image, target: &Image) -> cl::Result<()> {
        let (pieces, count) = (&self.pieces.buffer, plan.pieces.len() as u32);
        self.kernels
            .tone
            .cover(size, &[source, &plan.start, pieces, &count, &plan.strength, &plan.turn, &size, target])
    }

    pub fn palette(
        &mut self,
        plan: &PalettePlan,
        size: Size,
        source: &Image,
        target: &Image,
    ) -> cl::Result<()> {
        let (points, colours, thresholds) =
            (&self.points.buffer, &self.colours.buffer, &self.thresholds.buffer);
        let (count, metric) = (plan.colours.len() as u32, plan.metric as u32);
        self.kernels
            .match_colours
            .cover(size, &[source, points, colours, &count, &metric, thresholds, &plan.grain, &size, target])
    }
}
