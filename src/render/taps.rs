//! The plan for drawing square tiles: which block, and which line, each column and each row of pixels shows.

use std::sync::Arc;

use crate::picture::{Blocks, Place, Viewport};

/// What is drawn over a column or a row of pixels. Where two cross, the later one in this list shows.
#[derive(Clone, Copy)]
pub enum GridLine {
    /// No line. Its ink is the background.
    None,
    Fine,
    Bold,
    /// The edge of a bounded grid.
    Edge,
    /// All that lies beyond that edge.
    Outside,
}

/// Cells this many pixels wide are never blended with their neighbours.
pub const CRISP_ZOOM: f64 = 4.0;
/// Fine grid lines fade in from `CRISP_ZOOM` up to this zoom.
const FINE_LINE_ZOOM: f64 = 11.0;
/// Bold lines are far apart, so they can be at full strength sooner.
const BOLD_LINE_ZOOM: f64 = 8.0;
pub const CELLS_PER_BOLD_LINE: i64 = 10;
/// The whole number that stands for a share or a strength of one.
pub const WHOLE: u16 = 256;

/// What a column or a row of pixels shows. The `draw` kernel reads it as a `ushort4`.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Tap {
    /// The column or row of blocks. It is never the last, so the next one can always be read.
    pub block: u16,
    /// How much of the next block is blended in or, where cells are parted into places, which of them it is.
    pub share: u16,
    /// A `GridLine`, as a number.
    pub line: u16,
    pub line_strength: u16,
}

/// All that the taps depend on.
#[derive(Clone, Copy, PartialEq)]
pub struct TapLayout {
    pub sheet: Viewport,
    pub blocks: Blocks,
    /// The first cell of a bounded grid and the one past its last, if its edge is to show.
    pub bounds: Option<[[i64; 2]; 2]>,
    pub has_lines: bool,
    pub has_bold_lines: bool,
    /// Into how many places a cell is parted each way, for its icon or for a liquid.
    pub places_per_cell: Option<u32>,
}

impl TapLayout {
    /// A tap for each column of pixels and then each row.
    pub fn taps(&self) -> Arc<[Tap]> {
        let along = |axis: usize| (0..self.sheet.size[axis]).map(move |pixel| self.tap(axis, pixel));
        along(0).chain(along(1)).collect()
    }

    fn tap(&self, axis: usize, pixel: u32) -> Tap {
        let (block, share) = self.block_and_share(axis, pixel);
        let (line, strength) = self.line_and_strength(axis, pixel);
        let last_but_one = i64::from(self.blocks.size[axis]) - 2;
        Tap {
            block: (block - self.blocks.corner[axis]).clamp(0, last_but_one) as u16,
            share,
            line: line as u16,
            line_strength: (strength * f64::from(WHOLE)) as u16,
        }
    }

    /// The block is counted from the origin of the plane.
    fn block_and_share(&self, axis: usize, pixel: u32) -> (i64, u16) {
        if self.sheet.zoom >= CRISP_ZOOM || self.places_per_cell.is_some() {
            let middle = self.place(axis, pixel, 0.5);
            let place = match self.places_per_cell {
                Some(side) => ((middle.fraction * f64::from(side)) as u16).min(side as u16 - 1),
                None => 0,
            };
            return (middle.cell, place);
        }
        let start = self.place(axis, pixel, 0.0);
        let block = start.cell >> self.blocks.level;
        let block_end = (block + 1) << self.blocks.level;
        let pixels_left = ((block_end - start.cell) as f64 - start.fraction) * self.sheet.zoom;
        let share_of_next = (1.0 - pixels_left).max(0.0);
        (block, (share_of_next * f64::from(WHOLE)).round() as u16)
    }

    /// A line takes the first pixel of a cell, and the grid's edge the first pixel outside it.
    fn line_and_strength(&self, axis: usize, pixel: u32) -> (GridLine, f64) {
        let [before, here, after] = [-0.5, 0.5, 1.5].map(|offset| self.place(axis, pixel, offset).cell);
        if let Some([start, end]) = self.bounds {
            if after < start[axis] || before >= end[axis] {
                return (GridLine::Outside, 1.0);
            }
            if here < start[axis] || here >= end[axis] {
                return (GridLine::Edge, 1.0);
            }
        }
        if !self.has_lines || self.sheet.zoom <= CRISP_ZOOM || before == here {
            return (GridLine::None, 0.0);
        }
        let is_bold = self.has_bold_lines && here.rem_euclid(CELLS_PER_BOLD_LINE) == 0;
        let line = if is_bold { GridLine::Bold } else { GridLine::Fine };
        (line, line_fade(&self.sheet, line))
    }

    /// What lies `offset` pixels past the start of `pixel`.
    fn place(&self, axis: usize, pixel: u32, offset: f64) -> Place {
        self.sheet.place(axis, f64::from(pixel) + offset)
    }
}

/// How strongly a fine or a bold line shows at the sheet's zoom, from 0 to 1.
pub fn line_fade(sheet: &Viewport, line: GridLine) -> f64 {
    let full_zoom = if matches!(line, GridLine::Bold) { BOLD_LINE_ZOOM } else { FINE_LINE_ZOOM };
    ((sheet.zoom - CRISP_ZOOM) / (full_zoom - CRISP_ZOOM)).clamp(0.0, 1.0)
}
