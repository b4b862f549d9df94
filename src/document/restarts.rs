//! What a document was before a script started its history anew, so that undo and redo can cross that point.

use crate::task::Version;

const MOST_KEPT: usize = 8;

pub struct Restarts<Fork> {
    /// The nearest is last in both. Each of these has the undos that lead back to it and on to its own start.
    earlier: Vec<(Fork, usize)>,
    /// Each with the edits that redo leads there from.
    later: Vec<(Fork, Version)>,
    /// How many undos led from the present start to the first, before any were forgotten.
    depth: usize,
}

impl<Fork> Restarts<Fork> {
    pub fn new() -> Self {
        Self { earlier: Vec::new(), later: Vec::new(), depth: 0 }
    }

    pub fn forget_later(&mut self) {
        self.later.clear();
    }

    /// `depth` is that of the fork's own history.
    pub fn keep_earlier(&mut self, fork: Fork, depth: usize) {
        self.depth += 1 + depth;
        self.earlier.push((fork, 1 + depth));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_KEPT));
    }

    pub fn keep_later(&mut self, fork: Fork, edition: Version) {
        self.later.push((fork, edition));
    }

    pub fn has_earlier(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn has_later(&self, edition: Version) -> bool {
        self.later.last().is_some_and(|later| later.1 == edition)
    }

    pub fn take_earlier(&mut self) -> Option<Fork> {
        let (fork, undos) = self.earlier.pop()?;
        self.depth -= undos;
        Some(fork)
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn take_later(&mut self, edition: Version) -> Option<Fork> {
        self.later.pop_if(|later| later.1 == edition).map(|later| later.0)
    }
}
