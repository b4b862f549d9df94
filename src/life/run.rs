//! A stretch of equal cells in one row.

use super::{Point, Rect, State};

/// Cells of one state side by side, from `start` rightward.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub start: Point,
    pub length: i64,
    pub state: State,
}

impl Run {
    pub fn area(self) -> Rect {
        Rect::new(self.start.x, self.start.y, self.length, 1)
    }

    /// Each of its cells, as a run of its own.
    pub fn cells(self) -> impl Iterator<Item = Self> {
        (0..self.length).map(move |dx| Self { start: self.start.offset(dx, 0), length: 1, ..self })
    }

    pub fn translated(self, dx: i64, dy: i64) -> Self {
        Self { start: self.start.offset(dx, dy), ..self }
    }
}
