//! New squares out of patterns and other squares.

use rustc_hash::FxHashMap;

use super::{EMPTY, Grow, Id, LEAF_FLAG, Root, Square, Squares, TILE_LEVEL, of_tile, tile};
use crate::life::{Blend, Pattern, Point, Rect, StateTile, TILE, bit_span};

/// Adds a pattern's cells to a store.
pub fn of_pattern(store: &mut impl Grow, cells: &Pattern) -> Root {
    let mut tiles: Vec<(Point, Id)> = Vec::new();
    let mut level = Root::EMPTY.level;
    for (at, _) in cells.tiles() {
        tiles.push((at, of_tile(store, &cells.state_tile(at))));
        level = level.max(Root::level_around(Rect::new(at.x, at.y, TILE, TILE)));
    }
    let empty = Root { id: EMPTY, level }.square();
    Root { id: gathered(store, empty, &mut tiles), level }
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

/// Lays the second of two squares of one level over the first. Equal pairs of squares are blended once.
pub fn blended(store: &mut impl Grow, squares: [Id; 2], level: u32, blend: Blend) -> Id {
    blend_pair(store, squares, level, blend, &mut FxHashMap::default())
}

fn blend_pair(
    store: &mut impl Grow,
    pair @ [old, cells]: [Id; 2],
    level: u32,
    blend: Blend,
    known: &mut FxHashMap<[Id; 2], Id>,
) -> Id {
    if cells == EMPTY || (old == EMPTY && blend == Blend::Erase) {
        old
    } else if old == EMPTY {
        cells
    } else if level == TILE_LEVEL {
        let tile = tile(store, old).blended(&tile(store, cells), blend);
        of_tile(store, &tile)
    } else if let Some(&id) = known.get(&pair) {
        id
    } else {
        let old_quarters = store.quarters(old);
        let new_quarters = store.quarters(cells);
        let quarters = std::array::from_fn(|index| {
            blend_pair(store, [old_quarters[index], new_quarters[index]], level - 1, blend, known)
        });
        let id = store.join(quarters);
        known.insert(pair, id);
        id
    }
}

/// The side of an area's edge that `masked` keeps.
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
    let Some(part) = area.intersection(square.area()) else {
        return if keep == Keep::Outside { square.id } else { EMPTY };
    };
    if part == square.area() || square.id == EMPTY {
        return if keep == Keep::Inside { square.id } else { EMPTY };
    }
    let Rect { left, top, right, bottom } = part.translated(-square.corner.x, -square.corner.y);
    let key = (square.id, [left, top, right, bottom]);
    if let Some(&id) = known.get(&key) {
        return id;
    }
    let id = if square.level == TILE_LEVEL {
        let kept = std::array::from_fn(|y| {
            let inside = if (top..bottom).contains(&(y as i64)) { bit_span(left, right) } else { 0 };
            if keep == Keep::Inside { inside } else { !inside }
        });
        let tile = tile(store, square.id).masked(&kept);
        of_tile(store, &tile)
    } else {
        let quarters = square.split(store).map(|quarter| cut(store, quarter, area, keep, known));
        store.join(quarters)
    };
    known.insert(key, id);
    id
}

/// Copies a tree into another store, passing each distinct tile through `change` once.
pub fn converted(
    from: &impl Squares,
    to: &mut impl Grow,
    root: Root,
    change: impl Fn(StateTile) -> StateTile,
) -> Root {
    fn convert(
        from: &impl Squares,
        to: &mut impl Grow,
        id: Id,
        level: u32,
        change: &impl Fn(StateTile) -> StateTile,
        known: &mut FxHashMap<Id, Id>,
    ) -> Id {
        if let Some(&new_id) = known.get(&id) {
            return new_id;
        }
        let new_id = if level == TILE_LEVEL {
            of_tile(to, &change(tile(from, id)))
        } else {
            let quarters =
                from.quarters(id).map(|quarter| convert(from, to, quarter, level - 1, change, known));
            to.join(quarters)
        };
        known.insert(id, new_id);
        new_id
    }
    Root { id: convert(from, to, root.id, root.level, &change, &mut only_empty_known()), ..root }
}

/// The same cells in another store.
pub fn copied(from: &impl Squares, to: &mut impl Grow, root: Root) -> Root {
    fn copy(from: &impl Squares, to: &mut impl Grow, id: Id, known: &mut FxHashMap<Id, Id>) -> Id {
        if let Some(&new_id) = known.get(&id) {
            return new_id;
        }
        let new_id = if id & LEAF_FLAG != 0 {
            to.add_leaf(from.leaf(id))
        } else {
            let quarters = from.quarters(id).map(|quarter| copy(from, to, quarter, known));
            to.join(quarters)
        };
        known.insert(id, new_id);
        new_id
    }
    if from.form() != to.form() {
        return converted(from, to, root, |tile| tile);
    }
    Root { id: copy(from, to, root.id, &mut only_empty_known()), ..root }
}

/// A new map from the ids of one store to those of another. The empty square has the same id in all.
fn only_empty_known() -> FxHashMap<Id, Id> {
    FxHashMap::from_iter([(EMPTY, EMPTY)])
}
