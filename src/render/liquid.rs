//! The plan for cells that are drawn as a liquid, with their trails as terraces.
//!
//! Each cell adds a quadratic B-spline, three cells wide, to a field, and an outline runs where the field has one level.
//! Those splines sum to a constant along any row, so a straight edge is straight, and every outline is smooth at any
//! size. A second field holds how lately cells have lived, and the terraces are its levels.

use super::stack::{CellShape, Look};
use crate::picture::{Tiling, Viewport};

pub const TERRACES: usize = 6;
/// The second field's height from one terrace to the next. The first is at one such step.
pub const TERRACE_STEP: f32 = 0.135;
/// What a live cell adds to the second field. Less would leave a moat around it, and more a wide halo.
pub const LIVE_RECENCY: f32 = 0.3;
/// A tap tells its pixel's place in a cell to one part in so many.
pub const PLACES_PER_CELL: u32 = 4096;

/// Below this zoom, plain tiles are drawn.
const LEAST_ZOOM: f64 = 2.0;
/// The field is 7/16 in a hole of one cell, and 9/16 on a lone cell. The outline lies between, so both show.
const LEVELS: [f32; 2] = [0.445, 0.54];
const WIDEST_GAP: f32 = 0.6;
/// How much a trail counts, beside a live cell, in the colour of a place under a rule in colours.
const TRAIL_WEIGHT: f32 = 0.05;

/// The numbers of the `draw_liquid` kernel.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Liquid {
    /// Pixels to a cell.
    pub zoom: f32,
    /// The level of the first field at the outline of live cells.
    pub level: f32,
    /// What a dead cell loses of its recency, from 1, in each step.
    pub fading: f32,
    /// It is 0 unless trails take the colours of their cells.
    pub trail_weight: f32,
    /// What each terrace adds to the one below: to red, green and blue, and to the share of the cells' own colour.
    pub terraces: [[f32; 4]; TERRACES],
}

impl Liquid {
    pub fn is_drawn(look: &Look, sheet: &Viewport) -> bool {
        look.cells.shape == CellShape::Liquid && sheet.tiling == Tiling::Squares && sheet.zoom >= LEAST_ZOOM
    }

    /// `trail` gives the colour of a cell that died so many steps ago, and the share of its own colour in that.
    pub fn new(look: &Look, sheet: &Viewport, trail: impl Fn(u8) -> [f32; 4]) -> Self {
        let length = look.theme.trail_length;
        let height = |terrace: usize| {
            trail(if terrace == 0 {
                u8::MAX
            } else {
                (length * (1.0 - terrace as f32 / TERRACES as f32)) as u8
            })
        };
        let rise = |terrace: usize| {
            std::array::from_fn(|channel| height(terrace + 1)[channel] - height(terrace)[channel])
        };
        Self {
            zoom: sheet.zoom as f32,
            level: LEVELS[0] + (LEVELS[1] - LEVELS[0]) * look.cells.gap / WIDEST_GAP,
            fading: 1.0 / length.max(1.0),
            trail_weight: if trail(0)[3] > 0.0 { TRAIL_WEIGHT } else { 0.0 },
            terraces: std::array::from_fn(rise),
        }
    }
}
