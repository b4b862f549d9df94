//! Cells that can be read and drawn, but not changed.

use super::{Snapshot, Universe};
use crate::engine::Result;
use crate::frame::Coverage;
use crate::life::{Generation, Pattern, Rect, Rule, Stats};
use crate::picture::Blocks;

/// The part of a `Universe` that a document lends out, so that no cell changes behind the back of its history.
/// Reading takes `&mut self`, because an engine may have to fetch or count the cells first.
pub trait CellReader {
    fn rule(&self) -> &Rule;
    fn generation(&self) -> Generation;
    fn stats(&mut self) -> Result<Stats>;
    /// The cells in an area. It fails if they are more than memory should hold.
    fn read(&mut self, area: Rect) -> Result<Pattern>;
    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>>;
    fn snapshot(&mut self) -> Result<Snapshot>;
}

impl CellReader for Universe {
    fn rule(&self) -> &Rule {
        self.rule()
    }

    fn generation(&self) -> Generation {
        self.generation()
    }

    fn stats(&mut self) -> Result<Stats> {
        self.stats()
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        self.read(area)
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        self.survey(blocks)
    }

    fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot()
    }
}
