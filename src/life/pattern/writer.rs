//! Making a pattern out of runs of cells.

use super::{Pattern, Run, TILE, bit_span};
use crate::life::{DEAD, LIVE, Point};

impl FromIterator<Point> for Pattern {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut writer = RunWriter::default();
        for start in points {
            writer.push(Run { start, length: 1, state: LIVE });
        }
        writer.finish()
    }
}

/// Builds a pattern from runs in any order, fastest in reading order. Only equal states may overlap.
#[derive(Default)]
pub struct RunWriter {
    pattern: Pattern,
    /// The word being filled, so that short runs share one tile lookup.
    word_at: Point,
    word: u64,
    ages: Vec<RunWriter>,
}

impl RunWriter {
    #[inline]
    pub fn push(&mut self, run: Run) {
        if run.state == DEAD {
            return;
        } else if run.state != LIVE {
            self.push_age(run);
        }
        let end = run.start.x + run.length;
        let mut at = Point::new(run.start.x & !63, run.start.y);
        while at.x < end {
            if at != self.word_at {
                self.flush();
                self.word_at = at;
            }
            self.word |= bit_span(run.start.x - at.x, end - at.x);
            at.x += TILE;
        }
    }

    fn push_age(&mut self, run: Run) {
        let age = run.state - LIVE;
        self.ages.resize_with(self.ages.len().max(age.ilog2() as usize + 1), Self::default);
        for (place, bit) in self.ages.iter_mut().enumerate() {
            bit.push(Run { state: age >> place & 1, ..run });
        }
    }

    #[inline]
    pub fn memory(&self) -> usize {
        self.pattern.memory() + self.ages.iter().map(Self::memory).sum::<usize>()
    }

    pub fn finish(mut self) -> Pattern {
        self.flush();
        Pattern::with_ages(self.pattern, self.ages.into_iter().map(Self::finish).collect())
    }

    fn flush(&mut self) {
        if self.word != 0 {
            let Point { x, y } = self.word_at;
            let tile = self.pattern.tiles.entry((y >> 6, x >> 6)).or_insert_with(|| Box::new([0; _]));
            tile[(y & 63) as usize] |= std::mem::take(&mut self.word);
        }
    }
}
