//! Moves a quadtree by the one row that lies between a file's centre and the origin.

use rustc_hash::FxHashMap;

use crate::life::StateTile;
use crate::life::quadtree::{Builder, EMPTY, Grow as _, Id, Root, Squares as _, TILE_LEVEL, of_tile, tile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

/// There is a new square for each pair that occurs one above the other, so `check` is shown the bytes in use.
pub fn shifted<E>(
    builder: &mut Builder,
    root: Root,
    direction: Direction,
    check: impl Fn(u64) -> Result<(), E>,
) -> Result<Root, E> {
    let root = root.grown(builder, root.level + 1);
    let pair = if direction == Direction::Down { [EMPTY, root.id] } else { [root.id, EMPTY] };
    let id = Shift { builder, direction, check, known: FxHashMap::default() }.across(pair, root.level)?;
    Ok(Root { id, ..root }.shrunk(builder))
}

struct Shift<'a, C> {
    builder: &'a mut Builder,
    direction: Direction,
    check: C,
    known: FxHashMap<[Id; 2], Id>,
}

impl<E, C: Fn(u64) -> Result<(), E>> Shift<'_, C> {
    /// Of two squares, one above the other, the one into which a row of the other moves.
    fn across(&mut self, pair: [Id; 2], level: u32) -> Result<Id, E> {
        if pair == [EMPTY; 2] {
            return Ok(EMPTY);
        } else if let Some(&id) = self.known.get(&pair) {
            return Ok(id);
        }
        (self.check)((self.builder.memory() + 3 * self.known.len() * size_of::<[Id; 3]>()) as u64)?;
        let is_down = self.direction == Direction::Down;
        let id = if level == TILE_LEVEL {
            let (tiles, first) = (pair.map(|id| tile(self.builder, id)), if is_down { 63 } else { 1 });
            let moved = StateTile::combined(tiles.each_ref(), |planes| {
                std::array::from_fn(|y| planes[(first + y) / 64][(first + y) % 64])
            });
            of_tile(self.builder, &moved)
        } else {
            let halves = pair.map(|id| self.builder.quarters(id));
            let (parts, mut quarters) = (&halves.as_flattened()[if is_down { 2 } else { 0 }..], [EMPTY; 4]);
            for (index, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.across([parts[index], parts[index + 2]], level - 1)?;
            }
            self.builder.join(quarters)
        };
        self.known.insert(pair, id);
        Ok(id)
    }
}
