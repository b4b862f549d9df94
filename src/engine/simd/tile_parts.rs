//! Rows and rectangles out of a tile.

use crate::life::{Point, Rect, Tile, bit_span};

/// The 64 cells from `at` on, out of a tile with this top-left `corner` that holds that row. Cells outside the tile
/// are dead.
pub fn tile_row(tile: &Tile, corner: Point, at: Point) -> u64 {
    let row = tile[(at.y - corner.y) as usize];
    let shift = corner.x - at.x;
    if shift >= 0 { row.unbounded_shl(shift as u32) } else { row.unbounded_shr(-shift as u32) }
}

/// The part of `area` in the tile whose top-left cell is `at`.
pub fn mask(area: Rect, at: Point) -> Tile {
    let columns = bit_span(area.left - at.x, area.right - at.x);
    std::array::from_fn(
        |row| if (area.top..area.bottom).contains(&(at.y + row as i64)) { columns } else { 0 },
    )
}
