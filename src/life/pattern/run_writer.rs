//! Builds a pattern from runs.

use rustc_hash::FxHashMap;

use super::Pattern;
use crate::life::{DEAD, LIVE, Point, Run, TILE, Tile, bit_span};

/// Builds a pattern from runs in any order, fastest in reading order. Runs may overlap only if their states are equal.
///
/// `push` each run and then `finish`. Runs gather in one 64-cell word, which is written out when a run lies
/// elsewhere, so that short runs share one lookup of their tile.
#[derive(Default)]
pub struct RunWriter {
    /// The tiles so far, by their row and column. A hash map finds them several times as fast as a pattern does.
    tiles: FxHashMap<(i64, i64), Box<Tile>>,
    /// The leftmost cell of the word being filled.
    word_at: Point,
    word: u64,
    /// A writer for each plane of the age, from the lowest bit.
    ages: Vec<RunWriter>,
}

impl RunWriter {
    #[inline]
    pub fn push(&mut self, run: Run) {
        if run.state == DEAD {
            return;
        }
        if run.state != LIVE {
            self.push_age(run);
        }
        let end = run.start.x + run.length;
        let mut at = Point::new(run.start.x & !63, run.start.y);
        while at.x < end {
            self.push_word(at, bit_span(run.start.x - at.x, end - at.x));
            at.x += TILE;
        }
    }

    /// Adds a live cell for each bit. The lowest is the cell `at`, whose column must be a multiple of 64.
    #[inline]
    pub fn push_word(&mut self, at: Point, cells: u64) {
        if at != self.word_at {
            self.flush();
            self.word_at = at;
        }
        self.word |= cells;
    }

    fn push_age(&mut self, run: Run) {
        let age = run.state - LIVE;
        let planes = age.ilog2() as usize + 1;
        self.ages.resize_with(self.ages.len().max(planes), Self::default);
        for (bit, plane) in self.ages.iter_mut().enumerate() {
            plane.push(Run { state: age >> bit & 1, ..run });
        }
    }

    /// The bytes that the pattern takes so far.
    #[inline]
    pub fn memory(&self) -> usize {
        self.tiles.len() * Pattern::BYTES_PER_TILE + self.ages.iter().map(Self::memory).sum::<usize>()
    }

    pub fn finish(mut self) -> Pattern {
        self.flush();
        let cells = Pattern { tiles: self.tiles.into_iter().collect(), ages: Vec::new() };
        Pattern::with_ages(cells, self.ages.into_iter().map(Self::finish).collect())
    }

    fn flush(&mut self) {
        if self.word != 0 {
            let Point { x, y } = self.word_at;
            let tile = self.tiles.entry((y >> 6, x >> 6)).or_insert_with(|| Box::new([0; _]));
            tile[(y & 63) as usize] |= self.word;
            self.word = 0;
        }
    }
}

impl FromIterator<Run> for Pattern {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut writer = RunWriter::default();
        for run in runs {
            writer.push(run);
        }
        writer.finish()
    }
}
