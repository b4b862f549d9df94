//! What a document was before a script started its history anew, so that undo and redo can cross that point.

use super::Document;
use crate::task::Version;

const MOST_KEPT: usize = 8;

#[derive(Default)]
pub struct Restarts {
    /// The nearest is last in each.
    earlier: Vec<Document>,
    /// Each with the edits that redo leads there from.
    later: Vec<(Document, Version)>,
    /// How many undos led from the present start to the first, before any were forgotten.
    depth: usize,
}

impl Restarts {
    /// After a new restart, which leaves nothing to redo.
    pub fn keep(&mut self, before: Document) {
        self.later.clear();
        self.keep_earlier(before);
    }

    pub fn keep_earlier(&mut self, document: Document) {
        self.depth += undos_through(&document);
        self.earlier.push(without_checkpoints(document));
        self.earlier.drain(..self.earlier.len().saturating_sub(MOST_KEPT));
    }

    pub fn keep_later(&mut self, document: Document, edition: Version) {
        self.later.push((without_checkpoints(document), edition));
    }

    pub fn has_earlier(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn has_later(&self, edition: Version) -> bool {
        self.later.last().is_some_and(|later| later.1 == edition)
    }

    pub fn take_earlier(&mut self) -> Option<Document> {
        self.earlier.pop().inspect(|document| self.depth -= undos_through(document))
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn take_later(&mut self, edition: Version) -> Option<Document> {
        self.later.pop_if(|later| later.1 == edition).map(|later| later.0)
    }
}

/// One leads back to it, and the rest to its own start.
fn undos_through(document: &Document) -> usize {
    1 + document.simulation().map_or(0, |simulation| simulation.history().depth())
}

/// Its last cells stay, so going back to it takes no replay.
fn without_checkpoints(mut document: Document) -> Document {
    document.timeline_mut().into_iter().for_each(|timeline| timeline.thin_checkpoints(0));
    document
}
