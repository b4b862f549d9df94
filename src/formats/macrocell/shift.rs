//! Moves a quadtree by the one row that lies between a file's centre and the origin.

use rustc_hash::FxHashMap;

use crate::life::StateTile;
use crate::life::quadtree::{Builder, EMPTY, Grow as _, Id, Root, Squares as _, TILE_LEVEL, of_tile, tile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShiftDirection {
    Up,
    Down,
}

/// Returns the root of the same cells, one row further up or down.
///
/// The result needs a new square for each pair of squares that occurs one above the other, which may be far more
/// than the tree had. So `check` is shown the bytes in use as they grow, and may stop the work.
pub fn shifted<E>(
    builder: &mut Builder,
    root: Root,
    direction: ShiftDirection,
    check: impl Fn(u64) -> Result<(), E>,
) -> Result<Root, E> {
    let root = root.grown(builder, root.level + 1);
    let pair = if direction == ShiftDirection::Down { [EMPTY, root.id] } else { [root.id, EMPTY] };
    let mut shifter = Shifter { builder, direction, check, known: FxHashMap::default() };
    let id = shifter.across(pair, root.level)?;
    Ok(Root { id, ..root }.shrunk(builder))
}

/// One shift under way. `known` holds the result for each pair of squares that has been met.
struct Shifter<'a, C> {
    builder: &'a mut Builder,
    direction: ShiftDirection,
    check: C,
    known: FxHashMap<[Id; 2], Id>,
}

impl<E, C: Fn(u64) -> Result<(), E>> Shifter<'_, C> {
    /// Shifts two squares, the first above the second, and returns the one into which a row of the other moves.
    fn across(&mut self, pair: [Id; 2], level: u32) -> Result<Id, E> {
        if pair == [EMPTY; 2] {
            return Ok(EMPTY);
        }
        if let Some(&id) = self.known.get(&pair) {
            return Ok(id);
        }
        let memory = self.builder.memory() + 3 * self.known.len() * size_of::<[Id; 3]>();
        (self.check)(memory as u64)?;
        let is_down = self.direction == ShiftDirection::Down;
        let id = if level == TILE_LEVEL {
            let tiles = pair.map(|id| tile(self.builder, id));
            // The result is 64 of the 128 rows of the two tiles.
            let first_row = if is_down { 63 } else { 1 };
            let moved = StateTile::combined(tiles.each_ref(), |planes| {
                std::array::from_fn(|y| planes[(first_row + y) / 64][(first_row + y) % 64])
            });
            of_tile(self.builder, &moved)
        } else {
            let children = pair.map(|id| self.builder.quarters(id));
            // The eight children lie in four rows of two, of which three rows are needed.
            let first_child = if is_down { 2 } else { 0 };
            let parts = &children.as_flattened()[first_child..];
            let mut quarters = [EMPTY; 4];
            for (index, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.across([parts[index], parts[index + 2]], level - 1)?;
            }
            self.builder.join(quarters)
        };
        self.known.insert(pair, id);
        Ok(id)
    }
}
