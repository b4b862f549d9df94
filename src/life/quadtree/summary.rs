//! What a square holds, found without expanding it; and expanding it.

use rustc_hash::FxHashMap;

use super::{EMPTY, Id, Square, Squares, TILE_LEVEL, tile};
use crate::life::{Pattern, Point, Stats};

/// The population, the box and the size of a square's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    pub stats: Stats,
    /// How many tiles it would fill as a `Pattern`.
    pub tiles: f64,
}

/// A cache of summaries, each as if its square had its corner at the origin. It is keyed by id, so it serves one
/// store, and only while that store's ids keep their meaning.
#[derive(Default)]
pub struct Summaries(FxHashMap<Id, Summary>);

impl Summaries {
    pub fn memory(&self) -> usize {
        self.0.capacity() * size_of::<(Id, Summary)>()
    }

    /// The summary of a square in its place. The square must be a tile or larger.
    pub fn of(&mut self, store: &impl Squares, square: Square) -> Summary {
        if square.id == EMPTY {
            return Summary::default();
        }
        let mut summary = match self.0.get(&square.id) {
            Some(&summary) => summary,
            None => {
                let summary = self.work_out(store, Square { corner: Point::default(), ..square });
                self.0.insert(square.id, summary);
                summary
            }
        };
        if let Some(bounds) = &mut summary.stats.bounds {
            *bounds = bounds.translated(square.corner.x, square.corner.y);
        }
        summary
    }

    fn work_out(&mut self, store: &impl Squares, square: Square) -> Summary {
        if square.level == TILE_LEVEL {
            let tile = tile(store, square.id);
            return Summary {
                stats: Stats::of_rows(0, 0, &tile.filled),
                tiles: (1 + tile.ages.len()) as f64,
            };
        }
        let mut whole = Summary::default();
        for quarter in square.split(store) {
            let part = self.of(store, quarter);
            whole.stats = whole.stats.merged(part.stats);
            whole.tiles += part.tiles;
        }
        whole
    }
}

/// Writes a square out as tiles. The caller must have seen from its summary that there is room.
pub fn expanded(store: &impl Squares, square: Square) -> Pattern {
    let mut cells = Pattern::default();
    let mut pending = vec![square];
    while let Some(square) = pending.pop() {
        if square.id == EMPTY {
            continue;
        }
        if square.level == TILE_LEVEL {
            cells.add_tile(square.corner, &tile(store, square.id));
        } else {
            pending.extend(square.split(store));
        }
    }
    cells
}
