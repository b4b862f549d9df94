//! How full each block of a view is, in time that follows the view's size and not the pattern's.

use rustc_hash::FxHashMap;

use super::store::SquareStore;
use crate::engine::{Result, area_of, blank_coverage};
use crate::life::quadtree::{EMPTY, Id, Square, Squares as _, TILE_LEVEL, tile};
use crate::life::{Fading, Point, Rect, StateTile};
use crate::picture::Blocks;

/// Equal squares of this many levels above a block are drawn once, as a patch.
const PATCH_LEVELS: u32 = TILE_LEVEL;
const PATCH: usize = 1 << PATCH_LEVELS;
type Patch = [[u8; PATCH]; PATCH];

/// The quarters of `root` are no smaller than a patch.
pub fn survey(
    store: &SquareStore,
    vigours: &mut Vigours,
    root: Square,
    blocks: Blocks,
    fading: Fading,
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
            draw(
                store,
                vigours,
                Square { corner: Point::default(), ..square },
                (blocks.level, fading),
                &mut patch,
            );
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

fn draw(
    store: &SquareStore,
    vigours: &mut Vigours,
    square: Square,
    (level, fading): (u32, Fading),
    patch: &mut Patch,
) {
    let (left, top) = ((square.corner.x >> level) as usize, (square.corner.y >> level) as usize);
    if square.id == EMPTY {
    } else if square.level == level {
        // As `Blocks::fading_coverage`, for counts beyond 64 bits.
        let vigour = vigours.of(store, square.id, level, fading);
        patch[top][left] =
            (((vigour.saturating_mul(255) - 1) >> (2 * level)) / u128::from(fading.full) + 1) as u8;
    } else if square.level == TILE_LEVEL {
        let (tile, side) = (tile(store, square.id), 1 << level);
        for (line, first) in patch[top..].iter_mut().zip((0..PATCH).step_by(side)) {
            let mut columns = tile.filled[first..][..side].iter().fold(0, |all, row| all | row);
            while columns != 0 {
                let block = columns.trailing_zeros() >> level;
                let inside = u64::MAX >> (PATCH - side) << (block << level);
                let vigour = vigour(&tile, first..first + side, inside, fading);
                line[left + block as usize] =
                    Blocks::fading_coverage(level, vigour.into(), fading.full.into());
                columns &= !inside;
            }
        }
    } else {
        for quarter in square.split(store) {
            draw(store, vigours, quarter, (level, fading), patch);
        }
    }
}

#[inline(always)]
fn vigour(tile: &StateTile, rows: std::ops::Range<usize>, columns: u64, fading: Fading) -> u32 {
    let count =
        |plane: &[u64]| plane[rows.clone()].iter().map(|row| (row & columns).count_ones()).sum::<u32>();
    tile.ages
        .iter()
        .zip(fading.ages)
        .fold(fading.full * count(&tile.filled), |left, (bit, lost)| left - lost * count(bit))
}

/// Of squares of a tile's size and more, under one rule.
#[derive(Default)]
pub struct Vigours(FxHashMap<Id, u128>);

impl Vigours {
    pub fn memory(&self) -> usize {
        self.0.capacity() * size_of::<(Id, u128)>()
    }

    fn of(&mut self, store: &SquareStore, id: Id, level: u32, fading: Fading) -> u128 {
        if let Some(known) = (id == EMPTY).then_some(0).or_else(|| self.0.get(&id).copied()) {
            return known;
        }
        let vigour = if level == TILE_LEVEL {
            vigour(&tile(store, id), 0..PATCH, u64::MAX, fading).into()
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
