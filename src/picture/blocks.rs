//! The squares of cells that a view tells apart.

use super::{Size, Tiling, Viewport};

/// A rectangle of blocks, each `2^level` cells a side and at least a pixel wide.
///
/// Blocks are aligned to the plane and not to the view, so panning does not make them shimmer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Blocks {
    pub level: u32,
    /// The top-left block, counted in blocks from the origin.
    pub corner: [i64; 2],
    pub size: Size,
}

impl Blocks {
    /// The blocks that cover a view, at the finest level that it can show.
    pub fn of(view: &Viewport) -> Self {
        let level = (-view.zoom.log2()).ceil().max(0.0) as u32;
        let [first, last] = view.cells_shown();
        // A hexagon or a triangle reaches into the places of its neighbours.
        let margin = i64::from(view.tiling != Tiling::Squares);
        let corner = first.map(|cell| (cell >> level) - margin);
        // There is one block to spare, which the last pixel may blend with.
        let size = [0, 1].map(|axis| ((last[axis] >> level) - corner[axis] + 2) as u32);
        Self { level, corner, size }
    }

    /// The first cell along an axis, and the one after the last.
    pub fn span(&self, axis: usize) -> (i64, i64) {
        (self.corner[axis] << self.level, (self.corner[axis] + i64::from(self.size[axis])) << self.level)
    }

    /// As `coverage`, for rules whose cells fade. A live cell weighs `full`, and a dying one less with each state, down
    /// to 1. `weight` is the sum over the block.
    pub fn fading_coverage(level: u32, weight: u64, full: u64) -> u8 {
        if weight == 0 { 0 } else { ((weight * 255 - 1).unbounded_shr(2 * level) / full + 1) as u8 }
    }

    /// A block of one cell tells its state: each of the rule's `states` has a coverage of its own.
    pub fn coverage_of_state(state: u16, states: u16) -> u8 {
        let weight = if state == 0 { 0 } else { states - state };
        Self::fading_coverage(0, weight.into(), (states - 1).into())
    }

    /// The share of a block that lives, out of 255. Rounding up keeps a lone cell visible.
    #[inline]
    pub fn coverage(level: u32, live: u64) -> u8 {
        if live == 0 { 0 } else { ((live * 255 - 1).unbounded_shr(2 * level) + 1) as u8 }
    }
}
