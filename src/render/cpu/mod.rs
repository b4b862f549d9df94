//! The native twins of the kernels. Each works on batches of pixels in loops without branches, which the
//! compiler vectorises for the processor that is found at run time.

/// Compiles a function for each width of vector, with all that it inlines.
macro_rules! vectorised {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx2+fma+avx512f+avx512bw+avx512dq+avx512vl",
            "x86_64+avx2+fma",
            "x86_64+sse4.1"
        ))]
        $function
    };
}

/// The best arithmetic for the variant of a `vectorised!` function that this stands in.
macro_rules! arithmetic {
    () => {
        crate::picture::Arithmetic {
            is_fused: multiversion::target::target_cfg_f!(any(
                target_feature = "fma",
                target_arch = "aarch64"
            )),
        }
    };
}

mod conways;
mod glow;
mod hexagons;
mod lab;
mod maths;
mod palette;
mod pixels;
mod projections;
mod resample;
mod sampler;
mod warp;

use rayon::prelude::*;

pub use self::palette::diffuse;
use self::pixels::BAND;
pub use self::warp::source_point;
use super::Lens;
use super::drawing::Drawing;
use super::mapping::Mapping;
use super::stages::{Colouring, GlowPlan};
use crate::picture::{MemoryNeed, Rgba, Size, pixel_count};

#[derive(Default)]
pub struct NativeRenderer {
    blocks: conways::BlockMemories,
    sheet: Vec<Rgba>,
}

impl NativeRenderer {
    pub fn memory(&mut self) -> &mut Vec<u32> {
        &mut self.blocks.memory
    }

    /// Adds what `draw_cells` takes besides its coverage and its output.
    pub fn add_need(&self, need: MemoryNeed, lens: &Lens, glow: Option<&GlowPlan>) -> MemoryNeed {
        let sheet = if lens.mapping.is_some() { pixel_count(lens.sheet.size) } else { 0 };
        let need = need.plus_resized(&self.sheet, sheet).plus(glow.map_or(0, GlowPlan::bytes));
        self.blocks.add_need(need, pixel_count(lens.blocks().size))
    }

    pub fn remember(&mut self, coverage: &[u8], drawing: &Drawing) {
        self.blocks.remember(coverage, drawing);
    }

    pub fn draw_cells(
        &mut self,
        coverage: &[u8],
        drawing: &Drawing,
        glow: Option<&GlowPlan>,
        warp: Option<(&Mapping, Size)>,
        colouring: &Colouring,
        output: &mut [Rgba],
    ) {
        self.remember(coverage, drawing);
        let paint = |sheet: &mut [Rgba]| {
            self.blocks.draw(drawing, sheet);
            if let Some(plan) = glow {
                glow::add(plan, sheet, drawing.size);
            }
        };
        if let Some((mapping, [width, _])) = warp {
            self.sheet.resize(pixel_count(drawing.size), [0; 4]);
            paint(&mut self.sheet);
            resample(&self.sheet, mapping, colouring, output, width, width);
        } else {
            paint(output);
            let rows = output.par_chunks_mut(drawing.size[0] as usize).with_min_len(BAND);
            rows.enumerate().for_each(|(y, row)| colour(colouring, row, y));
        }
    }
}

/// Fills the first `columns` of an output `width` wide, and colours each row while it is in the cache.
pub fn resample(
    source: &[Rgba],
    mapping: &Mapping,
    colouring: &Colouring,
    output: &mut [Rgba],
    width: u32,
    columns: u32,
) {
    let (width, columns) = (width as usize, columns as usize);
    output.par_chunks_mut(2 * width).with_min_len(BAND / 2).enumerate().for_each(|(pair, rows)| {
        let (upper, lower) = rows.split_at_mut(width);
        let lower_columns = columns.min(lower.len());
        let (upper, lower) = (&mut upper[..columns], &mut lower[..lower_columns]);
        resample::two_rows(source, mapping, 2 * pair, [upper, lower]);
        colour(colouring, upper, 2 * pair);
        colour(colouring, lower, 2 * pair + 1);
    });
}

fn colour(colouring: &Colouring, row: &mut [Rgba], y: usize) {
    if let Some(plan) = &colouring.tone {
        pixels::in_batches(row, |batch| lab::tone(plan, batch));
    }
    if let Some(plan) = &colouring.palette {
        pixels::in_batches(row, |batch| palette::match_colours(plan, batch, y));
    }
}
