//! Quarter turns and flips.

use super::{Point, Rect, Tile};

/// A quarter turn or a flip. Each is made by swapping x and y, or not, and then reversing one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Turn {
    fn swaps_axes(self) -> bool {
        matches!(self, Self::Clockwise | Self::Anticlockwise)
    }

    /// Whether it is x that is reversed after any swap, and not y.
    fn reverses_x(self) -> bool {
        matches!(self, Self::Clockwise | Self::FlipLeftRight)
    }

    /// Where a cell of an area of this size lies after the turn, both counted from the top-left corner.
    pub fn of_cell(self, cell: Point, area: Rect) -> Point {
        let last_x = area.width() - 1;
        let last_y = area.height() - 1;
        match self {
            Self::Clockwise => Point::new(last_y - cell.y, cell.x),
            Self::Anticlockwise => Point::new(cell.y, last_x - cell.x),
            Self::FlipLeftRight => Point::new(last_x - cell.x, cell.y),
            Self::FlipTopBottom => Point::new(cell.x, last_y - cell.y),
        }
    }

    /// Where a selection ends up. It keeps its middle cell, so that four turns bring it back.
    pub fn of_area(self, area: Rect) -> Rect {
        if !self.swaps_axes() {
            return area;
        }
        let shift = area.width() / 2 - area.height() / 2;
        Rect::new(area.left + shift, area.top - shift, area.height(), area.width())
    }

    /// Where an area lies after turning about the top-left corner of the cell at the origin.
    pub(super) fn about_origin(self, mut area: Rect) -> Rect {
        if self.swaps_axes() {
            area = Rect::new(area.top, area.left, area.height(), area.width());
        }
        if self.reverses_x() {
            Rect::new(-area.right, area.top, area.width(), area.height())
        } else {
            Rect::new(area.left, -area.bottom, area.width(), area.height())
        }
    }

    pub(super) fn of_tile(self, tile: &Tile) -> Tile {
        let mut tile = if self.swaps_axes() { transposed(*tile) } else { *tile };
        if self.reverses_x() {
            tile = tile.map(u64::reverse_bits);
        } else {
            tile.reverse();
        }
        tile
    }
}

/// Swaps rows and columns, by swapping the off-diagonal quarters of ever smaller squares.
fn transposed(mut tile: Tile) -> Tile {
    for side in [32, 16, 8, 4, 2, 1] {
        let low_halves = u64::MAX / ((1 << side) + 1);
        for row in (0..64).filter(|row| row & side == 0) {
            let swapped = (tile[row] >> side ^ tile[row + side]) & low_halves;
            tile[row] ^= swapped << side;
            tile[row + side] ^= swapped;
        }
    }
    tile
}
