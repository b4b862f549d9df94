//! How full each block of a view is, in time that follows the view's size and not the pattern's.

use rustc_hash::FxHashMap;

use super::store::SquareStore;
use crate::engine::{Result, area_of, blank_coverage};
use crate::life::quadtree::{EMPTY, Id, LEAF_LEVEL, Leaf, Square, Squares as _, Summaries};
use crate::life::{Point, Rect};
use crate::picture::Blocks;

/// Equal squares of this many levels above a block are drawn once, as a patch.
pub const PATCH_LEVELS: u32 = LEAF_LEVEL;
const PATCH: usize = 1 << PATCH_LEVELS;
type Patch = [[u8; PATCH]; PATCH];

/// The quarters of `root` are no smaller than a patch.
pub fn survey(
    store: &SquareStore,
    summaries: &mut Summaries,
    root: Square,
    blocks: Blocks,
) -> Result<Vec<u8>> {
    let mut values = blank_coverage(blocks)?;
    let width = blocks.size[0] as usize;
    let view = Rect::new(0, 0, blocks.size[0].into(), blocks.size[1].into());
    let (mut patches, mut known) = (Vec::<Patch>::new(), FxHashMap::<Id, usize>::default());
    let (mut waiting, area) = (vec![root], area_of(blocks));
    while let Some(square) = waiting.pop() {
        if square.id == EMPTY || area.intersection(square.area()).is_none() {
            continue;
        } else if square.level > blocks.level + PATCH_LEVELS {
            waiting.extend(square.split(store));
            continue;
        }
        let index = *known.entry(square.id).or_insert_with(|| {
            let mut patch = [[0; PATCH]; PATCH];
            draw(store, summaries, Square { corner: Point::default(), ..square }, blocks.level, &mut patch);
            patches.push(patch);
            patches.len() - 1
        });
        let left = (square.corner.x >> blocks.level) - blocks.corner[0];
        let top = (square.corner.y >> blocks.level) - blocks.corner[1];
        let Some(part) = view.intersection(Rect::new(left, top, PATCH as i64, PATCH as i64)) else {
            continue;
        };
        for y in part.top..part.bottom {
            let row = &patches[index][(y - top) as usize]
                [(part.left - left) as usize..(part.right - left) as usize];
            values[y as usize * width + part.left as usize..][..row.len()].copy_from_slice(row);
        }
    }
    Ok(values)
}

fn draw(store: &SquareStore, summaries: &mut Summaries, square: Square, level: u32, patch: &mut Patch) {
    let (left, top) = ((square.corner.x >> level) as usize, (square.corner.y >> level) as usize);
    if square.id == EMPTY {
    } else if square.level == LEAF_LEVEL {
        let (leaf, side) = (store.leaf(square.id), 1 << level);
        for (line, first) in patch[top..].iter_mut().zip((0..Leaf::SIDE).step_by(side)) {
            let rows = (first..first + side).map(|y| leaf.row(y));
            let mut columns = rows.clone().fold(0, |all, row| all | row);
            while columns != 0 {
                let block = columns.trailing_zeros() >> level;
                let inside = u32::MAX >> (Leaf::SIDE - side) << (block << level);
                let live: u32 = rows.clone().map(|row| (row & inside).count_ones()).sum();
                line[left + block as usize] = Blocks::coverage(level, live.into());
                columns &= !inside;
            }
        }
    } else if square.level == level {
        // As `Blocks::coverage`, for counts beyond 64 bits.
        let live = summaries.of(store, square).stats.population.0;
        patch[top][left] = (((live * 255 - 1) >> (2 * level)) + 1) as u8;
    } else {
        for quarter in square.split(store) {
            draw(store, summaries, quarter, level, patch);
        }
    }
}
