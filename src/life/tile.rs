//! The square of cells in which patterns are kept.

/// The side of a tile, in cells.
pub const TILE: i64 = 64;
/// One bit for each cell of a tile. Rows run from the top, and the lowest bit is the leftmost cell.
pub type Tile = [u64; TILE as usize];

/// Bits `from..to` of a word; both ends may lie outside it.
#[inline]
pub fn bit_span(from: i64, to: i64) -> u64 {
    let below = |bit: i64| if bit >= 64 { u64::MAX } else { (1 << bit.max(0)) - 1 };
    below(to) & !below(from)
}
