//! Moves a quadtree by the one row that lies between a file's centre and the origin.

use rustc_hash::FxHashMap;

use crate::life::quadtree::{Builder, EMPTY, Grow as _, Id, LEAF_FLAG, Leaf, Root, Squares as _};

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
    let id = Shift { builder, direction, check, known: FxHashMap::default() }.across(pair)?;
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
    fn across(&mut self, pair: [Id; 2]) -> Result<Id, E> {
        if pair == [EMPTY; 2] {
            return Ok(EMPTY);
        } else if let Some(&id) = self.known.get(&pair) {
            return Ok(id);
        }
        (self.check)((self.builder.memory() + 3 * self.known.len() * size_of::<[Id; 3]>()) as u64)?;
        let is_down = self.direction == Direction::Down;
        let id = if (pair[0] | pair[1]) & LEAF_FLAG != 0 {
            let (leaves, first) =
                (pair.map(|id| self.builder.leaf(id)), if is_down { Leaf::SIDE - 1 } else { 1 });
            let leaf = Leaf::from_rows(|y| leaves[(first + y) / Leaf::SIDE].row((first + y) % Leaf::SIDE));
            self.builder.add_leaf(&leaf)
        } else {
            let halves = pair.map(|id| self.builder.quarters(id));
            let (parts, mut quarters) = (&halves.as_flattened()[if is_down { 2 } else { 0 }..], [EMPTY; 4]);
            for (index, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.across([parts[index], parts[index + 2]])?;
            }
            self.builder.join(quarters)
        };
        self.known.insert(pair, id);
        Ok(id)
    }
}
