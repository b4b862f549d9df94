//! How full each block of a view is, in time that follows the view's size and not the pattern's.
//!
//! The vigour of some cells is the sum of how much each fills a block: all of `Fading::full` for a live cell, and less
//! for a dying one.

use rustc_hash::FxHashMap;

use super::square_store::SquareStore;
use crate::engine::{Result, area_of, blank_coverage};
use crate::life::quadtree::{EMPTY, Id, Square, Squares as _, TILE_LEVEL, tile};
use crate::life::{Fading, Point, Rect, StateTile};
use crate::picture::Blocks;

/// A square this many levels above a block is drawn once, as a stamp, and copied to wherever else it occurs.
const STAMP_LEVELS: u32 = TILE_LEVEL;
const STAMP_SIDE: usize = 1 << STAMP_LEVELS;
type CoverageStamp = [[u8; STAMP_SIDE]; STAMP_SIDE];

/// The coverage of each block, in reading order. The quarters of `root` must be no smaller than a stamp.
pub fn survey(
    store: &SquareStore,
    vigours: &mut VigourCache,
    root: Square,
    blocks: Blocks,
    fading: Fading,
) -> Result<Vec<u8>> {
    let mut values = blank_coverage(blocks)?;
    let width = blocks.size[0] as usize;
    let view = Rect::new(0, 0, blocks.size[0].into(), blocks.size[1].into());
    let mut stamps = Vec::<CoverageStamp>::new();
    let mut stamp_numbers = FxHashMap::<Id, usize>::default();
    let mut waiting = vec![root];
    let area = area_of(blocks);
    while let Some(square) = waiting.pop() {
        if square.id == EMPTY || area.intersection(square.area()).is_none() {
            continue;
        }
        if square.level > blocks.level + STAMP_LEVELS {
            waiting.extend(square.split(store));
            continue;
        }
        let index = *stamp_numbers.entry(square.id).or_insert_with(|| {
            let mut stamp = [[0; STAMP_SIDE]; STAMP_SIDE];
            let at_origin = Square { corner: Point::default(), ..square };
            draw(store, vigours, at_origin, blocks.level, fading, &mut stamp);
            stamps.push(stamp);
            stamps.len() - 1
        });
        let left = (square.corner.x >> blocks.level) - blocks.corner[0];
        let top = (square.corner.y >> blocks.level) - blocks.corner[1];
        let Some(part) = view.intersection(Rect::new(left, top, STAMP_SIDE as i64, STAMP_SIDE as i64)) else {
            continue;
        };
        for y in part.top..part.bottom {
            let columns = (part.left - left) as usize..(part.right - left) as usize;
            let row = &stamps[index][(y - top) as usize][columns];
            values[y as usize * width + part.left as usize..][..row.len()].copy_from_slice(row);
        }
    }
    Ok(values)
}

/// Draws a square into a stamp, in blocks of `level`. The square's corner is counted from the stamp's.
fn draw(
    store: &SquareStore,
    vigours: &mut VigourCache,
    square: Square,
    level: u32,
    fading: Fading,
    stamp: &mut CoverageStamp,
) {
    let left = (square.corner.x >> level) as usize;
    let top = (square.corner.y >> level) as usize;
    if square.id == EMPTY {
        return;
    }
    if square.level == level {
        // As `Blocks::fading_coverage`, for counts beyond 64 bits.
        let vigour = vigours.of(store, square.id, level, fading);
        let scaled = (vigour.saturating_mul(255) - 1) >> (2 * level);
        stamp[top][left] = (scaled / u128::from(fading.full) + 1) as u8;
    } else if square.level == TILE_LEVEL {
        let tile = tile(store, square.id);
        let side = 1 << level;
        for (line, first) in stamp[top..].iter_mut().zip((0..STAMP_SIDE).step_by(side)) {
            let mut columns = tile.filled[first..][..side].iter().fold(0, |all, row| all | row);
            while columns != 0 {
                let block = columns.trailing_zeros() >> level;
                let inside = u64::MAX >> (STAMP_SIDE - side) << (block << level);
                let vigour = vigour(&tile, first..first + side, inside, fading);
                line[left + block as usize] =
                    Blocks::fading_coverage(level, vigour.into(), fading.full.into());
                columns &= !inside;
            }
        }
    } else {
        for quarter in square.split(store) {
            draw(store, vigours, quarter, level, fading, stamp);
        }
    }
}

/// The vigour of a tile's cells in some rows, and in the columns whose bits are set.
#[inline(always)]
fn vigour(tile: &StateTile, rows: std::ops::Range<usize>, columns: u64, fading: Fading) -> u32 {
    let count =
        |plane: &[u64]| plane[rows.clone()].iter().map(|row| (row & columns).count_ones()).sum::<u32>();
    let mut vigour = fading.full * count(&tile.filled);
    for (age_bit, lost) in tile.ages.iter().zip(fading.ages) {
        vigour -= lost * count(age_bit);
    }
    vigour
}

/// The vigours of squares of a tile's size and more, by id. They hold until the rule changes or garbage is collected.
#[derive(Default)]
pub struct VigourCache(FxHashMap<Id, u128>);

impl VigourCache {
    pub fn memory(&self) -> usize {
        self.0.capacity() * size_of::<(Id, u128)>()
    }

    fn of(&mut self, store: &SquareStore, id: Id, level: u32, fading: Fading) -> u128 {
        if id == EMPTY {
            return 0;
        }
        if let Some(&known) = self.0.get(&id) {
            return known;
        }
        let vigour = if level == TILE_LEVEL {
            vigour(&tile(store, id), 0..STAMP_SIDE, u64::MAX, fading).into()
        } else {
            store
                .quarters(id)
                .into_iter()
                .map(|quarter| self.of(store, quarter, level - 1, fading))
                .fold(0, u128::saturating_add)
        };
        self.0.insert(id, vigour);
        vigour
    }
}
