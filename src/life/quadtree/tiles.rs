//! Tiles to and from squares. Nothing else but stepping looks into a leaf.

use super::{EMPTY, Grow, Id, Leaf, LeafForm, Squares, TILE_LEVEL};
use crate::life::{State, StateTile, Tile};

/// The lowest bit of each of eight bytes.
const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);

/// The states of eight cells of a row, from column `left` on.
#[inline(always)]
pub fn states_in(filled: u64, ages: impl Iterator<Item = u64>, left: usize) -> [State; 8] {
    // Moves each of eight bits to the bottom of a byte of its own.
    let spread = |bits: u64| {
        let in_every_byte = (bits >> left & 0xff) * LOW_BITS;
        let one_in_each_byte = in_every_byte & 0x8040_2010_0804_0201;
        (one_in_each_byte + 0x7f * LOW_BITS) >> 7 & LOW_BITS
    };
    ages.enumerate().fold(spread(filled), |states, (bit, row)| states + (spread(row) << bit)).to_le_bytes()
}

/// The cells of a square of a tile's size.
pub fn tile(store: &impl Squares, id: Id) -> StateTile {
    if store.form() == LeafForm::States {
        let mut tile = StateTile::from([0; _]);
        draw_states(store, id, TILE_LEVEL, [0, 0], &mut tile);
        return tile;
    }
    let leaves = store.quarters(id).map(|leaf| store.leaf(leaf));
    // A row of the tile is a row of a western leaf and one of an eastern leaf. See `Leaf` for their layout.
    let half = |leaf: usize, y: usize| u64::from(leaves[leaf].0[y % 8][y / 8 % 4]);
    StateTile::from(std::array::from_fn(|y| half(y / 32 * 2, y) | half(y / 32 * 2 + 1, y) << 32))
}

/// Adds a square of states to a tile, with its top-left corner at `left` and `top`.
fn draw_states(store: &impl Squares, id: Id, level: u32, [left, top]: [usize; 2], tile: &mut StateTile) {
    if id == EMPTY {
        return;
    }
    if level == LeafForm::States.level() {
        // Packs the lowest bits of eight bytes together, at column `left`.
        let gathered = |bytes: u64| (bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56 << left;
        for (y, states) in (top..).zip(store.leaf(id).states()) {
            tile.filled[y] |= gathered(u64::from_le_bytes(states.map(|state| state.min(1))));
            let ages = u64::from_le_bytes(states.map(|state| state.saturating_sub(1)));
            for bit in (0..8).filter(|bit| ages >> bit & LOW_BITS != 0) {
                tile.ages.resize(tile.ages.len().max(bit + 1), [0; _]);
                tile.ages[bit][y] |= gathered(ages >> bit);
            }
        }
    } else {
        for (index, quarter) in store.quarters(id).into_iter().enumerate() {
            draw_states(store, quarter, level - 1, corner_of(index, level, [left, top]), tile);
        }
    }
}

/// The top-left corner of one quarter of a square.
fn corner_of(quarter: usize, level: u32, [left, top]: [usize; 2]) -> [usize; 2] {
    [left + ((quarter % 2) << (level - 1)), top + ((quarter / 2) << (level - 1))]
}

/// Adds a tile to a store. A store of bits takes every filled cell as live.
pub fn of_tile(store: &mut impl Grow, tile: &StateTile) -> Id {
    part_of(store, tile, TILE_LEVEL, [0, 0])
}

/// Adds one square of a tile to a store.
fn part_of(store: &mut impl Grow, tile: &StateTile, level: u32, [left, top]: [usize; 2]) -> Id {
    let filled: &Tile = &tile.filled;
    let form = store.form();
    let side = 1 << level;
    let is_empty = filled[top..][..side].iter().all(|row| row >> left << (64 - side) == 0);
    if is_empty {
        EMPTY
    } else if level > form.level() {
        let quarters = std::array::from_fn(|index| {
            part_of(store, tile, level - 1, corner_of(index, level, [left, top]))
        });
        store.join(quarters)
    } else if form == LeafForm::Bits {
        let rows =
            |offset: usize| std::array::from_fn(|band| (filled[top + 8 * band + offset] >> left) as u32);
        store.add_leaf(&Leaf(std::array::from_fn(rows)))
    } else {
        let row = |y: usize| states_in(filled[top + y], tile.ages.iter().map(|bit| bit[top + y]), left);
        store.add_leaf(&Leaf::of_states(std::array::from_fn(row)))
    }
}
