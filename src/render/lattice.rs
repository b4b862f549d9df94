//! The plan for placing pixels among hexagons, triangles or shaped cells. It is in whole numbers, so both twins agree.

use super::taps::CELLS_PER_BOLD_LINE;
use crate::life::{Rect, Rule};
use crate::picture::{Blocks, Tiling, Viewport};

/// Places are in blocks from the centre of the first, with this many binary digits after the point.
pub const FRACTION_BITS: u32 = 12;
/// The place of one whole block.
pub const ONE: i32 = 1 << FRACTION_BITS;

/// Where each pixel of the sheet lies among the blocks. A pixel's place is the sum of its column's entry in
/// `places` and its row's, which also serves the slanted rows of hexagons.
#[derive(Clone)]
pub struct Lattice {
    /// For each column of pixels and then each row: what it adds to a pixel's place.
    pub places: Vec<[i32; 2]>,
    /// The first column and row of blocks on the grid, and those after the last.
    pub grid: [i32; 4],
    /// The width of a pixel, on the scale of places.
    pub pixel: i32,
    /// The strength of the lines between cells, out of 256.
    pub line_strength: u32,
    /// Added to a block's column and row, these give a multiple of ten where a bold line follows the block.
    pub bold_phase: [i32; 2],
    pub borders: Borders,
}

/// Where the borders between blocks run. The kernel knows these by their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Borders {
    Hexagons,
    /// For blocks of several triangles.
    Rectangles,
    /// The direction is that in which the first block points.
    TrianglesFromDown,
    TrianglesFromUp,
}

/// The shapes that the cells of a rule are drawn as.
pub fn tiling_of(rule: &Rule) -> Tiling {
    if rule.transition.is_triangular() {
        // On a bounded grid it is the top-left cell that points down.
        let corner = rule.topology.grid().map(Rect::corner).unwrap_or_default();
        return Tiling::Triangles { are_flipped: (corner.x ^ corner.y) & 1 == 1 };
    }
    if rule.transition.is_hexagonal() { Tiling::Hexagons } else { Tiling::Squares }
}

impl Lattice {
    /// `bounds` are the first cell of a bounded grid and the one past its last.
    pub fn new(sheet: &Viewport, blocks: &Blocks, bounds: Option<[[i64; 2]; 2]>, line_strength: u32) -> Self {
        let scale = f64::from(ONE) / (1u64 << blocks.level) as f64;
        let fixed = |cells: [f64; 2]| cells.map(|cells| (cells * scale).round() as i32);
        let first = sheet.places([0.5; 2]);
        let start = [0, 1].map(|axis| (first[axis].cell - blocks.span(axis).0) as f64 + first[axis].fraction);
        let columns = (0..sheet.size[0]).map(|x| fixed(sheet.cells_in([x.into(), 0.0])));
        let rows = (0..sheet.size[1]).map(|y| {
            let down = sheet.cells_in([0.0, y.into()]);
            fixed([start[0] + down[0], start[1] + down[1]]).map(|place| place - ONE / 2)
        });
        let block =
            |axis: usize, cell: i64| ((cell >> blocks.level) - blocks.corner[axis]).clamp(-2, 1 << 20) as i32;
        let grid = match bounds {
            Some([start, end]) => {
                [block(0, start[0]), block(1, start[1]), block(0, end[0] - 1) + 1, block(1, end[1] - 1) + 1]
            }
            None => [i32::MIN, i32::MIN, i32::MAX, i32::MAX],
        };
        Self {
            places: columns.chain(rows).collect(),
            grid,
            pixel: (scale / sheet.zoom).ceil() as i32,
            line_strength,
            borders: match sheet.tiling.points_down(blocks.corner) {
                None => Borders::Hexagons,
                Some(_) if blocks.level > 0 => Borders::Rectangles,
                Some(true) => Borders::TrianglesFromDown,
                Some(false) => Borders::TrianglesFromUp,
            },
            bold_phase: blocks.corner.map(|block| (block + 1).rem_euclid(CELLS_PER_BOLD_LINE) as i32),
        }
    }
}
