//! New squares out of patterns and other squares.

use rustc_hash::FxHashMap;

use super::{EMPTY, Grow, Id, LEAF_FLAG, LEAF_LEVEL, Leaf, Root, Square, Squares, TILE_LEVEL};
use crate::life::{Blend, Pattern, Point, Rect, TILE, bit_span};

pub fn of_pattern(store: &mut impl Grow, cells: &Pattern) -> Root {
    let mut tiles: Vec<(Point, Id)> = Vec::new();
    let mut level = Root::EMPTY.level;
    for (at, tile) in cells.tiles() {
        let leaves = [0, 1, 2, 3].map(|index| {
            let (top, left) = (index / 2 * Leaf::SIDE, index % 2 * Leaf::SIDE);
            store.add_leaf(&Leaf::from_rows(|y| (tile[top + y] >> left) as u32))
        });
        tiles.push((at, store.join(leaves)));
        level = level.max(Root::level_around(Rect::new(at.x, at.y, TILE, TILE)));
    }
    Root { id: gathered(store, Root { id: EMPTY, level }.square(), &mut tiles), level }
}

/// Fills an empty square with the tiles that lie in it.
fn gathered(store: &mut impl Grow, square: Square, tiles: &mut [(Point, Id)]) -> Id {
    if tiles.is_empty() || square.level == TILE_LEVEL {
        return tiles.first().map_or(EMPTY, |&(_, id)| id);
    }
    let parts = square.split(store);
    let centre = parts[3].corner;
    let quarter = |&(at, _): &(Point, Id)| 2 * usize::from(at.y >= centre.y) + usize::from(at.x >= centre.x);
    tiles.sort_unstable_by_key(quarter);
    let mut quarters = [EMPTY; 4];
    for group in tiles.chunk_by_mut(|a, b| quarter(a) == quarter(b)) {
        let index = quarter(&group[0]);
        quarters[index] = gathered(store, parts[index], group);
    }
    store.join(quarters)
}

/// Takes time in proportion to the expanded size of `cells`.
pub fn blended(store: &mut impl Grow, old: Id, cells: Id, blend: Blend) -> Id {
    if cells == EMPTY || (old == EMPTY && blend == Blend::Erase) {
        old
    } else if old == EMPTY {
        cells
    } else if old & LEAF_FLAG != 0 {
        let (old, cells) = (store.leaf(old), store.leaf(cells));
        let leaf = Leaf::from_rows(|y| blend.apply(old.row(y).into(), cells.row(y).into()) as u32);
        store.add_leaf(&leaf)
    } else {
        let (old, cells) = (store.quarters(old), store.quarters(cells));
        let quarters = std::array::from_fn(|index| blended(store, old[index], cells[index], blend));
        store.join(quarters)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Inside,
    Outside,
}

/// Clears one side of the edge of `area`. Equal squares along the edge are cut once.
pub fn masked(store: &mut impl Grow, root: Root, area: Rect, keep: Keep) -> Root {
    Root { id: cut(store, root.square(), area, keep, &mut FxHashMap::default()), ..root }
}

fn cut(
    store: &mut impl Grow,
    square: Square,
    area: Rect,
    keep: Keep,
    known: &mut FxHashMap<(Id, [i64; 4]), Id>,
) -> Id {
    let part = area.intersection(square.area());
    let Some(part) = part.filter(|&part| part != square.area() && square.id != EMPTY) else {
        return if part.is_some() == (keep == Keep::Inside) { square.id } else { EMPTY };
    };
    let Rect { left, top, right, bottom } = part.translated(-square.corner.x, -square.corner.y);
    let key = (square.id, [left, top, right, bottom]);
    if let Some(&id) = known.get(&key) {
        return id;
    }
    let id = if square.level == LEAF_LEVEL {
        let (old, columns) = (store.leaf(square.id), bit_span(left, right) as u32);
        let leaf = Leaf::from_rows(|y| {
            let inside = if (top..bottom).contains(&(y as i64)) { columns } else { 0 };
            old.row(y) & if keep == Keep::Inside { inside } else { !inside }
        });
        store.add_leaf(&leaf)
    } else {
        let quarters = square.split(store).map(|quarter| cut(store, quarter, area, keep, known));
        store.join(quarters)
    };
    known.insert(key, id);
    id
}

/// The same cells in another store.
pub fn copied(from: &impl Squares, to: &mut impl Grow, root: Root) -> Root {
    fn copy(from: &impl Squares, to: &mut impl Grow, id: Id, known: &mut FxHashMap<Id, Id>) -> Id {
        if let Some(&twin) = known.get(&id) {
            return twin;
        }
        let twin = if id & LEAF_FLAG != 0 {
            to.add_leaf(from.leaf(id))
        } else {
            let quarters = from.quarters(id).map(|quarter| copy(from, to, quarter, known));
            to.join(quarters)
        };
        known.insert(id, twin);
        twin
    }
    Root { id: copy(from, to, root.id, &mut [(EMPTY, EMPTY)].into_iter().collect()), ..root }
}
