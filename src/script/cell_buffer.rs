//! Single cells on their way to and from an engine, which takes and gives only batches.

use rustc_hash::FxHashMap;

use crate::life::{Blend, Pattern, Point, Rect, State, StateTile, TILE, Tile};

/// The buffer is full at so many tiles. Each takes a kilobyte under a rule with two states.
const MAX_TILES: usize = 1 << 15;

struct BufferedTile {
    /// Until the tile has been read, only the written cells are right.
    cells: StateTile,
    /// A bit for each cell that the script has set.
    written: Tile,
    is_read: bool,
}

/// The tiles in which a script has read or set single cells.
///
/// A write needs no engine: it is only noted here, until `into_changes` makes all of them into one edit. A read fetches
/// the whole tile once. The owner must drop the buffer whenever the cells change in any other way.
#[derive(Default)]
pub struct CellBuffer {
    /// Each tile under its top-left cell.
    tiles: FxHashMap<Point, Box<BufferedTile>>,
    has_changes: bool,
}

/// The corner of a cell's tile, and the cell's column and row there.
#[inline]
fn split(cell: Point) -> (Point, usize, usize) {
    let within = |place: i64| (place & (TILE - 1)) as usize;
    (Point::new(cell.x & -TILE, cell.y & -TILE), within(cell.x), within(cell.y))
}

impl CellBuffer {
    #[inline]
    fn entry(&mut self, corner: Point) -> &mut BufferedTile {
        let empty = || Box::new(BufferedTile { cells: [0; _].into(), written: [0; _], is_read: false });
        self.tiles.entry(corner).or_insert_with(empty)
    }

    #[inline]
    pub fn set(&mut self, cell: Point, state: State) {
        let (corner, column, row) = split(cell);
        self.has_changes = true;
        let entry = self.entry(corner);
        entry.written[row] |= 1 << column;
        entry.cells.set(column, row, state);
    }

    /// `None` until the cell has been written, or its tile read.
    #[inline]
    pub fn get(&self, cell: Point) -> Option<State> {
        let (corner, column, row) = split(cell);
        let entry = self.tiles.get(&corner)?;
        (entry.is_read || entry.written[row] >> column & 1 == 1).then(|| entry.cells.get(column, row))
    }

    /// Fills in the tile around a cell from what `read` finds in the engine. Returns the cell's state.
    pub fn read<E>(
        &mut self,
        cell: Point,
        read: impl FnOnce(Rect) -> Result<Pattern, E>,
    ) -> Result<State, E> {
        let (corner, column, row) = split(cell);
        let held = read(Rect::new(corner.x, corner.y, TILE, TILE))?.state_tile(corner);
        let entry = self.entry(corner);
        entry.cells = held.masked(&entry.written.map(|row| !row)).blended(&entry.cells, Blend::Add);
        entry.is_read = true;
        Ok(entry.cells.get(column, row))
    }

    pub fn has_changes(&self) -> bool {
        self.has_changes
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.tiles.len() >= MAX_TILES
    }

    /// The cells to erase, and those to add.
    pub fn into_changes(self) -> (Pattern, Pattern) {
        let mut erased = Pattern::default();
        let mut added = Pattern::default();
        for (corner, entry) in self.tiles {
            let dead = std::array::from_fn(|row| entry.written[row] & !entry.cells.filled[row]);
            erased.blend_tile(corner, &dead, Blend::Add);
            added.add_tile(corner, &entry.cells.masked(&entry.written));
        }
        (erased, added)
    }
}
