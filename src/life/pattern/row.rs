//! One row of a pattern, as runs.

use super::Pattern;
use crate::life::{DEAD, Point, Run, State, TILE, Tile};

/// A tile of a pattern with its top-left cell, and the same tile of each plane of the age.
type PlacedTile<'a> = (Point, &'a Tile, Vec<&'a Tile>);

/// A pattern's tiles in reading order, from which its rows are read.
pub struct PatternRows<'a>(Vec<PlacedTile<'a>>);

impl<'a> PatternRows<'a> {
    pub fn of(pattern: &'a Pattern) -> Self {
        let ages_at = |at: Point| pattern.ages().iter().map(|plane| plane.tile(at)).collect();
        Self(pattern.tiles().map(|(at, tile)| (at, tile, ages_at(at))).collect())
    }

    /// The rows that have cells, from the top.
    pub fn iter(&self) -> impl Iterator<Item = PatternRow<'_>> {
        self.0.chunk_by(|a, b| a.0.y == b.0.y).flat_map(|tiles| {
            let filled = (0..TILE).filter(|&row| tiles.iter().any(|(_, tile, _)| tile[row as usize] != 0));
            filled.map(|row| PatternRow { tiles, y: tiles[0].0.y + row })
        })
    }
}

/// One row of cells, across the tiles that lie side by side in a pattern.
pub struct PatternRow<'a> {
    tiles: &'a [PlacedTile<'a>],
    pub y: i64,
}

impl PatternRow<'_> {
    /// How many of the tiles have cells in this row.
    pub fn filled_tiles(&self) -> usize {
        self.tiles.iter().filter(|(_, tile, _)| tile[(self.y & (TILE - 1)) as usize] != 0).count()
    }

    /// Gives `visit` the length and the state of each longest run, dead ones too, from column `left` up to the last cell
    /// that is not dead. No cell may lie before `left`.
    #[inline(always)]
    pub fn for_each_run(&self, left: i64, mut visit: impl FnMut(i64, State)) {
        let row = (self.y & (TILE - 1)) as usize;
        // The run under way begins at `start`. It is known to reach `reached`, where the last tile with cells ended.
        let mut start = left;
        let mut state = DEAD;
        let mut reached = left;
        for (at, tile, ages) in self.tiles {
            let filled = tile[row];
            if filled == 0 {
                continue;
            }
            if state != DEAD && at.x != reached {
                visit(reached - start, state);
                start = reached;
                state = DEAD;
            }
            reached = at.x + TILE;
            // A bit is set for each cell that differs from the one before it.
            let mut changes = filled ^ (filled << 1 | u64::from(state != DEAD));
            for (bit, plane) in ages.iter().enumerate() {
                changes |= plane[row] ^ (plane[row] << 1 | u64::from(state.saturating_sub(1) >> bit & 1));
            }
            while changes != 0 {
                let column = changes.trailing_zeros();
                changes &= changes - 1;
                let end = at.x + i64::from(column);
                if end > start {
                    visit(end - start, state);
                }
                start = end;
                state = (filled >> column & 1) as State;
                for (bit, plane) in ages.iter().enumerate() {
                    state += ((plane[row] >> column & 1) as State) << bit;
                }
            }
        }
        if state != DEAD {
            visit(reached - start, state);
        }
    }
}

impl Pattern {
    /// Visits the longest runs of cells that are not dead, in reading order.
    pub fn for_each_run(&self, mut visit: impl FnMut(Run)) {
        for row in PatternRows::of(self).iter() {
            let mut start = Point::new(row.tiles[0].0.x, row.y);
            row.for_each_run(start.x, |length, state| {
                if state != DEAD {
                    visit(Run { start, length, state });
                }
                start.x += length;
            });
        }
    }
}
