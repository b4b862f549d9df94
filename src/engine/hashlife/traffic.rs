//! Where the gliders of a square fly, under Life.

use crate::engine::simd::life_alone;
use crate::life::Tile;
use crate::life::quadtree::Leaf;

/// North-west, north-east, south-west and south-east.
const HEADINGS: [[i32; 2]; 4] = [[-1, -1], [1, -1], [-1, 1], [1, 1]];
const NORTHWARD: u8 = 0b0011;
const SOUTHWARD: u8 = 0b1100;
/// A tile's future is its middle, so many generations on.
const GENERATIONS: usize = 16;

/// The gliders in a square that holds nothing else: which way they may be flying, and along which diagonals.
///
/// It errs on the safe side. Lanes are folded together, so two squares may seem to share one when they do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traffic {
    /// A bit for each heading that would explain the square's future.
    headings: u8,
    /// The diagonals in use. Each cell that lives while the future depends on it sets bit x - y of the first, and
    /// bit x + y of the second, both modulo 128.
    lanes: [u128; 2],
}

impl Traffic {
    /// The traffic of empty space, which suits every heading.
    pub const NONE: Self = Self { headings: NORTHWARD | SOUTHWARD, lanes: [0; 2] };

    /// The traffic as the bits of a leaf, so that the store can hold it. `NONE` is the blank leaf.
    pub fn to_leaf(self) -> Leaf {
        let mut leaf = Leaf::EMPTY;
        leaf.0[..2].copy_from_slice(&self.lanes.map(bytemuck::cast));
        leaf.0[2][0] = (self.headings ^ Self::NONE.headings).into();
        leaf
    }

    pub fn of_leaf(leaf: &Leaf) -> Self {
        let lanes = [leaf.0[0], leaf.0[1]].map(bytemuck::cast);
        Self { headings: leaf.0[2][0] as u8 ^ Self::NONE.headings, lanes }
    }

    /// The traffic of a tile with this full future. `None` unless the cells just move, as gliders of one heading do.
    pub fn of_tile(tile: &Tile, future: &Leaf) -> Option<Self> {
        let future = rows_of(future);
        let fits = |heading: &usize| moved_middle(tile, HEADINGS[*heading], GENERATIONS / 4) == future;
        let headings = (0..4).filter(fits).fold(0, |all, heading| all | 1 << heading);
        if headings == 0 {
            return None;
        }
        let [_, envelope] = life_alone(tile, GENERATIONS);
        let mut lanes = [0; 2];
        for (y, row) in (0..).zip(envelope.map(u128::from)) {
            lanes[0] |= row.rotate_right(y);
            lanes[1] |= row.rotate_left(y);
        }
        Some(Self { headings, lanes })
    }

    /// This traffic together with that of a part whose top-left cell is at `[x, y]`. `None` if they have no heading
    /// in common.
    pub fn with(self, part: Self, [x, y]: [u64; 2]) -> Option<Self> {
        let turns = [x.wrapping_sub(y), x.wrapping_add(y)];
        let lanes = [0, 1].map(|way| self.lanes[way] | part.lanes[way].rotate_left(turns[way] as u32));
        let headings = self.headings & part.headings;
        if headings == 0 { None } else { Some(Self { headings, lanes }) }
    }

    /// The index of the one that flies south and then of the one that flies north, if no cell ever has neighbours
    /// from both.
    pub fn order_if_apart([a, b]: [Self; 2]) -> Option<[usize; 2]> {
        // Two neighbours of one cell are at most four lanes apart.
        let widened =
            |lanes: u128| (-4..=4).fold(0, |all, turn: i32| all | lanes.rotate_left(turn.cast_unsigned()));
        let is_apart = (0..2).any(|way| widened(a.lanes[way]) & b.lanes[way] == 0);
        if !is_apart {
            return None;
        }
        let fits = |&[south, north]: &[usize; 2]| {
            [a, b][south].headings & SOUTHWARD != 0 && [a, b][north].headings & NORTHWARD != 0
        };
        [[0, 1], [1, 0]].into_iter().find(fits)
    }
}

/// Splits `next`, the tile's middle after some generations, into the cells that did not come by flying north and
/// those that did. A cell counts as flying north if all within two cells of it moved that way.
pub fn split_into_layers(tile: &Tile, next: &Leaf, generations: u128) -> [Leaf; 2] {
    let rows = rows_of(next);
    let mut north = [0; 32];
    let tile =
        if generations.is_multiple_of(4) { *tile } else { life_alone(tile, generations as usize % 4)[0] };
    for heading in &HEADINGS[..2] {
        let moved = moved_middle(&tile, *heading, generations as usize / 4);
        let mut near_mismatch = [0; 36];
        for y in 0..32 {
            let mismatch = rows[y] ^ moved[y];
            near_mismatch[y + 2] = mismatch | mismatch << 1 | mismatch >> 1 | mismatch << 2 | mismatch >> 2;
        }
        for y in 0..32 {
            north[y] |= rows[y] & !near_mismatch[y..y + 5].iter().fold(0, |all, row| all | row);
        }
    }
    let others = std::array::from_fn(|y| rows[y] & !north[y]);
    [leaf_of(others), leaf_of(north)]
}

fn leaf_of(rows: [u32; 32]) -> Leaf {
    Leaf(std::array::from_fn(|first| std::array::from_fn(|eighth| rows[first + 8 * eighth])))
}

fn rows_of(leaf: &Leaf) -> [u32; 32] {
    std::array::from_fn(|y| leaf.0[y % 8][y / 8])
}

/// What the middle of a tile would hold if its cells moved `distance` cells along a diagonal.
fn moved_middle(tile: &Tile, heading: [i32; 2], distance: usize) -> [u32; 32] {
    let [left, top] = heading.map(|way| (16 - way * distance as i32) as usize);
    std::array::from_fn(|y| (tile[top + y] >> left) as u32)
}
