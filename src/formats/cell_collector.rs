//! Collects the cells of a file, and refuses those that would cost far more than the file's size.

use super::limits::beyond_reach;
use super::run_budget::RunBudget;
use crate::life::{LIVE, Pattern, Point, Rect, Run, RunWriter};

/// The cells that a reader has found so far.
///
/// Each run is checked against the limits on coordinates, memory and live cells before it is stored, so that a
/// short text cannot ask for a huge pattern.
#[derive(Default)]
pub struct CellCollector {
    writer: RunWriter,
    budget: RunBudget,
}

impl CellCollector {
    /// Adds a run of live cells, given the size of the text so far.
    #[inline]
    pub fn add(&mut self, start: Point, length: i64, text_bytes: u64) -> Result<(), String> {
        self.add_run(Run { start, length, state: LIVE }, text_bytes)
    }

    #[inline]
    pub fn add_run(&mut self, run: Run, text_bytes: u64) -> Result<(), String> {
        if !Rect::WITHIN_REACH.contains(run.start) || run.start.x + run.length > Rect::WITHIN_REACH.right {
            return Err(beyond_reach());
        }
        self.budget.spend(run.length, run.state, self.writer.memory(), text_bytes)?;
        self.writer.push(run);
        Ok(())
    }

    /// As `RunWriter::push_word`, for cells that are known to be within reach.
    #[inline]
    pub fn add_word(&mut self, at: Point, cells: u64, text_bytes: u64) -> Result<(), String> {
        if cells != 0 {
            self.budget.spend(cells.count_ones().into(), LIVE, self.writer.memory(), text_bytes)?;
            self.writer.push_word(at, cells);
        }
        Ok(())
    }

    pub fn finish(self) -> Pattern {
        self.writer.finish()
    }
}
