//! Cells that fit a square of 32 by 32.

use bytemuck::{Pod, Zeroable};

use super::{Pattern, Point, Rect};

/// The rows of a small pattern from the top, each with its leftmost cell in the lowest bit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SmallPattern(pub [u32; 32]);

impl SmallPattern {
    pub const SIDE: i64 = 32;

    /// The cells, moved so that their box starts at the origin. `None` if they do not fit.
    pub fn of_points(cells: impl Iterator<Item = Point> + Clone) -> Option<Self> {
        let mut small = Self::default();
        let Some(bounds) = cells.clone().map(|cell| Rect::spanning(cell, cell)).reduce(Rect::union) else {
            return Some(small);
        };
        if bounds.width().max(bounds.height()) > Self::SIDE {
            return None;
        }
        for cell in cells {
            small.0[(cell.y - bounds.top) as usize] |= 1 << (cell.x - bounds.left);
        }
        Some(small)
    }

    /// The live cells in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + Clone {
        (0..).zip(&self.0).flat_map(|(y, &row)| {
            let without_first = |cells: &u32| Some(cells & cells.wrapping_sub(1));
            let remainders = std::iter::successors(Some(row), without_first).take_while(|&cells| cells != 0);
            remainders.map(move |cells| Point::new(cells.trailing_zeros().into(), y))
        })
    }

    pub fn pattern(&self) -> Pattern {
        self.points().collect()
    }
}
