//! Cells as a quadtree whose equal squares are stored once.
//!
//! A square of level k is 2^k cells a side. What can be done to a tree is written against `Squares` and
//! `Grow`, so that it serves both the immutable `Quadtree` and HashLife's own store.

mod build;
mod frozen;
mod leaf;
mod summary;
mod tiles;

pub use build::{Keep, blended, converted, copied, masked, of_pattern};
pub use frozen::{Builder, Quadtree};
pub use leaf::{Leaf, LeafForm};
pub use summary::{Summaries, expanded};
pub use tiles::{of_tile, states_in, tile};

use super::{Point, Rect, TILE};

/// Identifies a square within one store, where equal squares have equal ids.
pub type Id = u32;
/// The empty square of any level.
pub const EMPTY: Id = 0;
/// This bit is set in the ids of leaves.
pub const LEAF_FLAG: Id = 1 << 31;
pub const TILE_LEVEL: u32 = TILE.ilog2();

/// The quarters of a square: north-west, north-east, south-west, south-east.
pub type Quarters = [Id; 4];

/// A store of squares that can be read. `leaf` takes the id of a leaf and `quarters` that of a larger square; both
/// take `EMPTY`.
pub trait Squares {
    fn form(&self) -> LeafForm;
    fn leaf(&self, id: Id) -> &Leaf;
    fn quarters(&self, id: Id) -> Quarters;
}

/// A store that can be added to. Adding a square that it holds already gives the same id.
pub trait Grow: Squares {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id;
    fn join(&mut self, quarters: Quarters) -> Id;
}

/// A square in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub id: Id,
    pub level: u32,
    pub corner: Point,
}

impl Square {
    pub fn area(self) -> Rect {
        Rect::new(self.corner.x, self.corner.y, 1 << self.level, 1 << self.level)
    }

    pub fn split(self, store: &impl Squares) -> [Self; 4] {
        let quarters = store.quarters(self.id);
        let level = self.level - 1;
        std::array::from_fn(|index| {
            let corner = self.corner.offset((index as i64 & 1) << level, (index as i64 >> 1) << level);
            Self { id: quarters[index], level, corner }
        })
    }
}

/// A square centred on the origin, with nothing outside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub id: Id,
    pub level: u32,
}

impl Root {
    /// The smallest root whose quarters are aligned with tiles.
    pub const EMPTY: Self = Self { id: EMPTY, level: TILE_LEVEL + 1 };
    /// The cells of a larger root have no coordinates.
    pub const HIGHEST_PLACED_LEVEL: u32 = 62;

    /// The lowest level of a root that covers `area`.
    pub fn level_around(area: Rect) -> u32 {
        let reach = (-area.left).max(-area.top).max(area.right).max(area.bottom) as u64;
        (reach.next_power_of_two().ilog2() + 1).max(Self::EMPTY.level)
    }

    pub fn square(self) -> Square {
        let half = 1 << (self.level - 1);
        Square { id: self.id, level: self.level, corner: Point::new(-half, -half) }
    }

    /// The same cells in a root of at least this level.
    pub fn grown(mut self, store: &mut impl Grow, level: u32) -> Self {
        while self.level < level {
            let quarters = store.quarters(self.id);
            let padded = std::array::from_fn(|index| {
                let mut around = [EMPTY; 4];
                around[3 - index] = quarters[index];
                store.join(around)
            });
            self = Self { id: store.join(padded), level: self.level + 1 };
        }
        self
    }

    /// The same cells in the smallest root.
    pub fn shrunk(mut self, store: &mut impl Grow) -> Self {
        while self.level > Self::EMPTY.level {
            let parts = store.quarters(self.id).map(|quarter| store.quarters(quarter));
            let is_inner = |quarter: usize, part: usize| quarter + part == 3;
            if (0..16).any(|index| !is_inner(index / 4, index % 4) && parts[index / 4][index % 4] != EMPTY) {
                break;
            }
            self = Self { id: store.join(middle(parts)), level: self.level - 1 };
        }
        self
    }
}

/// Out of the quarters of four quarters, those that touch the centre.
pub fn middle(parts: [Quarters; 4]) -> Quarters {
    [parts[0][3], parts[1][2], parts[2][1], parts[3][0]]
}
