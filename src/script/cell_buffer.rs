//! Single cells on their way to and from an engine, which takes and gives only batches.

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::life::{DEAD, LIVE, Pattern, Point, Rect, Run, RunWriter, State, StateTile, TILE};

const BLOCK: i64 = 8;
/// Each of these takes some tens of megabytes.
const MOST_BLOCKS: usize = 1 << 17;
const MOST_TILES: usize = 1 << 15;

struct Block {
    /// A bit for each cell, in reading order.
    written: u64,
    states: [State; (BLOCK * BLOCK) as usize],
}

#[derive(Default)]
pub struct CellBuffer {
    /// What the engine has not been told yet, by the top-left cell.
    blocks: FxHashMap<Point, Block>,
    /// What the engine holds. `None` is an empty tile.
    tiles: FxHashMap<Point, Option<Box<StateTile>>>,
}

#[inline]
fn split(cell: Point, side: i64) -> (Point, usize, usize) {
    (
        Point::new(cell.x & -side, cell.y & -side),
        (cell.x & (side - 1)) as usize,
        (cell.y & (side - 1)) as usize,
    )
}

impl CellBuffer {
    #[inline]
    pub fn set(&mut self, cell: Point, state: State) {
        let (corner, column, row) = split(cell, BLOCK);
        let block = self.blocks.entry(corner).or_insert(Block { written: 0, states: [DEAD; _] });
        let index = row * BLOCK as usize + column;
        block.written |= 1 << index;
        block.states[index] = state;
    }

    #[inline]
    pub fn get(&mut self, cell: Point, read: impl FnOnce(Rect) -> Result<Pattern>) -> Result<State> {
        let (corner, column, row) = split(cell, BLOCK);
        let index = row * BLOCK as usize + column;
        if let Some(block) = self.blocks.get(&corner).filter(|block| block.written >> index & 1 == 1) {
            return Ok(block.states[index]);
        }
        let (corner, column, row) = split(cell, TILE);
        let state_in = |tile: &Option<Box<StateTile>>| match tile {
            Some(tile) if tile.filled[row] >> column & 1 == 1 => {
                LIVE + tile.ages.iter().rev().fold(0, |age, bit| age << 1 | (bit[row] >> column & 1) as State)
            }
            _ => DEAD,
        };
        if let Some(tile) = self.tiles.get(&corner) {
            return Ok(state_in(tile));
        }
        if self.tiles.len() == MOST_TILES {
            self.tiles.clear();
        }
        let cells = read(Rect::new(corner.x, corner.y, TILE, TILE))?;
        let tile = (!cells.is_empty()).then(|| Box::new(cells.state_tile(corner)));
        Ok(state_in(self.tiles.entry(corner).or_insert(tile)))
    }

    pub fn has_changes(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.blocks.len() >= MOST_BLOCKS
    }

    /// For when the engine's cells change.
    pub fn forget_reads(&mut self) {
        if !self.tiles.is_empty() {
            self.tiles = FxHashMap::default();
        }
    }

    /// The cells to erase, and those to add.
    pub fn take_changes(&mut self) -> (Pattern, Pattern) {
        self.forget_reads();
        let mut erased = RunWriter::default();
        let mut added = RunWriter::default();
        for (corner, Block { mut written, states }) in std::mem::take(&mut self.blocks) {
            while written != 0 {
                let index = i64::from(written.trailing_zeros());
                let start = corner.offset(index % BLOCK, index / BLOCK);
                match states[index as usize] {
                    DEAD => erased.push(Run { start, length: 1, state: LIVE }),
                    state => added.push(Run { start, length: 1, state }),
                }
                written &= written - 1;
            }
        }
        (erased.finish(), added.finish())
    }
}
