//! How full each block of a view is, with dying cells counting for less as they age.

use multiversion::multiversion;

use super::store::PatchStore;
use crate::engine::simd::tally::{by_rows, tally};
use crate::engine::{Result, area_of};
use crate::frame::Coverage;
use crate::life::{Point, TILE, Tile};
use crate::picture::Blocks;

pub fn survey(store: &PatchStore, blocks: Blocks, states: u16) -> Result<Coverage<'static>> {
    let mut tiles: Vec<_> = store.tiles_in(area_of(blocks)).collect();
    tiles.sort_unstable_by_key(|(corner, _)| corner.y);
    by_rows(blocks, store.layout.planes, |row, counts, coverage| {
        survey_row(&tiles, &blocks, row, u64::from(states - 1), counts, coverage)
    })
}

/// `tiles` are in order from the top. `counts` has a row for the filled cells, and one for each bit of age.
#[multiversion(targets("x86_64+avx2+popcnt+lzcnt+bmi1+bmi2"))]
fn survey_row(
    tiles: &[(Point, &[Tile])],
    blocks: &Blocks,
    row: usize,
    full: u64,
    counts: &mut [u64],
    coverage: &mut [u8],
) {
    let top = (blocks.corner[1] + row as i64) << blocks.level;
    let bottom = top + (1 << blocks.level);
    counts.fill(0);
    let (filled, ages) = counts.split_at_mut(coverage.len());
    let tiles = &tiles[tiles.partition_point(|(corner, _)| corner.y + TILE <= top)..];
    for (corner, planes) in tiles.iter().take_while(|(corner, _)| corner.y < bottom) {
        for y in (top - corner.y).max(0) as usize..(bottom - corner.y).min(TILE) as usize {
            tally(filled, blocks, corner.x, planes.iter().fold(0, |all, plane| all | plane[y]));
            for (counts, bit) in ages.chunks_exact_mut(coverage.len()).zip(&planes[1..]) {
                tally(counts, blocks, corner.x, bit[y]);
            }
        }
    }
    filled.iter_mut().for_each(|count| *count *= full);
    for (place, counts) in ages.chunks_exact(coverage.len()).enumerate() {
        filled.iter_mut().zip(counts).for_each(|(vigour, count)| *vigour -= count << place);
    }
    for (value, &vigour) in coverage.iter_mut().zip(&*filled) {
        *value = Blocks::fading_coverage(blocks.level, vigour, full);
    }
}
