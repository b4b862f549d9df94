//! Cells in the hand: a rectangle of them that can be turned and put down.

use std::sync::Arc;

use super::{Blend, Pattern, Point, Rect, TILE, Tile, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
    FlipLeftRight,
    FlipTopBottom,
}

impl Turn {
    /// Whether x and y change places, and then whether each is reversed.
    fn steps(self) -> (bool, [bool; 2]) {
        match self {
            Self::Clockwise => (true, [true, false]),
            Self::Anticlockwise => (true, [false, true]),
            Self::FlipLeftRight => (false, [true, false]),
            Self::FlipTopBottom => (false, [false, true]),
        }
    }

    /// Where a cell of an area of this size lies after the turn, both counted from the top-left corner.
    pub fn of_cell(self, cell: Point, area: Rect) -> Point {
        let (transposes, reverses) = self.steps();
        let mut axes = [(cell.x, area.width()), (cell.y, area.height())];
        axes.rotate_left(transposes.into());
        let [x, y] =
            [0, 1].map(|axis| if reverses[axis] { axes[axis].1 - 1 - axes[axis].0 } else { axes[axis].0 });
        Point::new(x, y)
    }

    /// Where a selection ends up. It keeps its middle cell, so that four turns bring it back.
    pub fn of_area(self, area: Rect) -> Rect {
        let (width, height) = (area.width(), area.height());
        let shift = width / 2 - height / 2;
        if self.steps().0 { Rect::new(area.left + shift, area.top - shift, height, width) } else { area }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    cells: Arc<Pattern>,
    area: Rect,
    /// The rule that its states mean something under, where that is known.
    origin: Option<Transition>,
}

impl Clip {
    /// `area` holds all of the cells, and any margins.
    pub fn new(cells: Pattern, area: Rect) -> Self {
        Self { cells: Arc::new(cells), area, origin: None }
    }

    pub fn under(self, origin: Option<Transition>) -> Self {
        Self { origin, ..self }
    }

    pub fn origin(&self) -> Option<&Transition> {
        self.origin.as_ref()
    }

    /// `None` where nothing lives.
    pub fn tight(cells: Pattern) -> Option<Self> {
        let area = cells.stats().bounds?;
        Some(Self::new(cells, area))
    }

    pub fn cells(&self) -> &Pattern {
        &self.cells
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    pub fn cells_from(&self, corner: Point) -> Pattern {
        self.cells.translated(corner.x - self.area.left, corner.y - self.area.top)
    }

    pub fn turned(&self, turn: Turn) -> Self {
        let (transposes, reverses) = turn.steps();
        let place = |mut area: Rect| {
            if transposes {
                area = Rect::new(area.top, area.left, area.height(), area.width());
            }
            let (left, top) = (
                if reverses[0] { -area.right } else { area.left },
                if reverses[1] { -area.bottom } else { area.top },
            );
            Rect::new(left, top, area.width(), area.height())
        };
        let cells = self.cells.rearranged(|plane| {
            let mut cells = Pattern::default();
            for (at, tile) in plane.tiles() {
                let mut tile = if transposes { transposed(*tile) } else { *tile };
                if reverses[0] {
                    tile = tile.map(u64::reverse_bits);
                }
                if reverses[1] {
                    tile.reverse();
                }
                cells.blend_tile(place(Rect::new(at.x, at.y, TILE, TILE)).corner(), &tile, Blend::Add);
            }
            cells
        });
        Self::new(cells, place(self.area)).under(self.origin.clone())
    }
}

/// Swaps the off-diagonal quarters of ever smaller squares.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_move_each_cell_as_on_paper() {
        let mut random = fastrand::Rng::with_seed(2);
        let (width, height) = (131, 70);
        let cells: Pattern =
            (0..900).map(|_| Point::new(random.i64(0..width), random.i64(0..height))).collect();
        let clip = Clip::new(cells.translated(-77, 5), Rect::new(-77, 5, width, height));
        for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::FlipLeftRight, Turn::FlipTopBottom] {
            let moved = cells.points().into_iter().map(|Point { x, y }| match turn {
                Turn::Clockwise => Point::new(height - 1 - y, x),
                Turn::Anticlockwise => Point::new(y, width - 1 - x),
                Turn::FlipLeftRight => Point::new(width - 1 - x, y),
                Turn::FlipTopBottom => Point::new(x, height - 1 - y),
            });
            assert_eq!(clip.turned(turn).cells_from(Point::default()), moved.collect(), "{turn:?}");
            assert_eq!(turn.of_area(turn.of_area(clip.area())), clip.area());
        }
    }
}
