//! An exact position along one axis of the plane.

/// A position along one axis that stays exact however far it is from the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub cell: i64,
    /// How far into the cell, from 0 up to 1.
    pub fraction: f64,
}

impl Place {
    const FARTHEST: i64 = 1 << 60;

    /// The left or top edge of a cell.
    pub fn at(cell: i64) -> Self {
        Self { cell, fraction: 0.0 }
    }

    /// Halfway between the left or top edges of two cells.
    pub fn between(from: i64, to: i64) -> Self {
        let sum = from + to;
        Self { cell: sum >> 1, fraction: (sum & 1) as f64 / 2.0 }
    }

    pub fn moved(self, cells: f64) -> Self {
        let sum = self.fraction + cells;
        let cell = self.cell.saturating_add(sum.floor() as i64).clamp(-Self::FARTHEST, Self::FARTHEST);
        Self { cell, fraction: sum - sum.floor() }
    }

    /// The signed distance from `other`, in cells.
    pub fn minus(self, other: Self) -> f64 {
        (self.cell - other.cell) as f64 + self.fraction - other.fraction
    }
}
