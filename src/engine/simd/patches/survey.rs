//! How full each block of a view is.

use rayon::prelude::*;

use super::recoder::Recoder;
use super::store::PatchStore;
use crate::engine::simd::tally::{tally_weighted, weights};
use crate::engine::{Result, area_of, blank_coverage};
use crate::frame::{Coverage, Values};
use crate::life::{Fading, Point, TILE, Tile};
use crate::picture::Blocks;

/// The coverage of each block. Threads take bands of rows, each with a recoder from `decoder`.
pub fn survey(
    store: &PatchStore,
    blocks: Blocks,
    fading: Fading,
    decoder: impl Fn() -> Recoder + Sync,
) -> Result<Coverage<'static>> {
    let mut tiles: Vec<_> = store.tiles_in(area_of(blocks)).collect();
    tiles.sort_unstable_by_key(|(corner, _)| corner.y);
    // A band is as high as a tile, so that none is decoded more than twice.
    let mut values = blank_coverage(blocks)?;
    let band_rows = (TILE >> blocks.level.min(6)) as usize;
    values.par_chunks_mut(band_rows * blocks.size[0] as usize).enumerate().for_each_init(
        || (decoder(), Vec::new()),
        |(decoder, vigours), (band, coverage)| {
            vigours.clear();
            vigours.resize(coverage.len(), 0);
            add_band(&tiles, &blocks, band * band_rows, fading, decoder, vigours);
            for (value, &vigour) in coverage.iter_mut().zip(&*vigours) {
                *value = Blocks::fading_coverage(blocks.level, vigour, fading.full.into());
            }
        },
    );
    Ok(Coverage { blocks, values: Values::Host(values) })
}

vectorised! {
    /// Adds to the vigour of each block in a band, from block row `first_row` on. A vigour is the sum of the cells'
    /// weights. `tiles` must be sorted from the top.
    fn add_band(
        tiles: &[(Point, &[Tile])],
        blocks: &Blocks,
        first_row: usize,
        fading: Fading,
        decoder: &mut Recoder,
        vigours: &mut [u64],
    ) {
        let width = blocks.size[0] as usize;
        let top = (blocks.corner[1] + first_row as i64) << blocks.level;
        let bottom = top + (((vigours.len() / width) as i64) << blocks.level);
        let tiles = &tiles[tiles.partition_point(|(corner, _)| corner.y + TILE <= top)..];
        for (corner, planes) in tiles.iter().take_while(|(corner, _)| corner.y < bottom) {
            for (plane, weight) in decoder.recode(planes.iter()).zip(weights(fading)) {
                if weight == 0 {
                    continue;
                }
                for y in top.max(corner.y)..bottom.min(corner.y + TILE) {
                    let row = &mut vigours[((y - top) >> blocks.level) as usize * width..][..width];
                    tally_weighted(row, blocks, corner.x, plane[(y - corner.y) as usize], weight);
                }
            }
        }
    }
}
