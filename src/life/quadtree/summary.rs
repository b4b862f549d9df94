//! What a square holds, found without expanding it; and expanding it.

use rustc_hash::FxHashMap;

use super::{EMPTY, Id, Square, Squares, TILE_LEVEL, tile};
use crate::life::{Pattern, Point, Stats};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Summary {
    pub stats: Stats,
    /// How many tiles it would fill as a `Pattern`.
    pub tiles: f64,
}

/// Remembers the squares of one store, as if each had its corner at the origin.
#[derive(Default)]
pub struct Summaries(FxHashMap<Id, Summary>);

impl Summaries {
    pub fn memory(&self) -> usize {
        self.0.capacity() * size_of::<(Id, Summary)>()
    }

    /// The square is a tile or larger.
    pub fn of(&mut self, store: &impl Squares, square: Square) -> Summary {
        if square.id == EMPTY {
            return Summary::default();
        }
        let mut summary = self.0.get(&square.id).copied().unwrap_or_else(|| {
            let summary = self.work_out(store, Square { corner: Point::default(), ..square });
            self.0.insert(square.id, summary);
            summary
        });
        summary.stats.bounds =
            summary.stats.bounds.map(|bounds| bounds.translated(square.corner.x, square.corner.y));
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
        square.split(store).into_iter().fold(Summary::default(), |all, quarter| {
            let part = self.of(store, quarter);
            Summary { stats: all.stats.merged(part.stats), tiles: all.tiles + part.tiles }
        })
    }
}

/// The caller has seen from the summary that there is room.
pub fn expanded(store: &impl Squares, square: Square) -> Pattern {
    let (mut cells, mut waiting) = (Pattern::default(), vec![square]);
    while let Some(square) = waiting.pop() {
        match square.level {
            _ if square.id == EMPTY => {}
            TILE_LEVEL => cells.add_tile(square.corner, &tile(store, square.id)),
            _ => waiting.extend(square.split(store)),
        }
    }
    cells
}
