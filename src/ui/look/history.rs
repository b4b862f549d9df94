//! The earlier looks of one tab. Each change knows its place among the changes to the cells, so that one undo
//! takes back whichever came last.

use crate::render::Look;

const MOST_CHANGES: usize = 200;

/// A look, and how many changes to the cells could be undone when it was left.
type Change = (Look, usize);

pub struct LookHistory {
    present: Look,
    earlier: Vec<Change>,
    later: Vec<Change>,
}

impl LookHistory {
    pub fn new(present: Look) -> Self {
        Self { present, earlier: Vec::new(), later: Vec::new() }
    }

    /// Call this when no drag is under way, so that a whole drag is one change.
    pub fn note(&mut self, look: &Look, depth: usize) {
        if *look != self.present {
            self.earlier.push((std::mem::replace(&mut self.present, look.clone()), depth));
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_CHANGES));
            self.later.clear();
        }
        // The cells have been changed anew since that undo.
        if self.later.last().is_some_and(|&(_, then)| then < depth) {
            self.later.clear();
        }
    }

    pub fn previous(&self) -> Option<&Look> {
        self.earlier.last().map(|(look, _)| look)
    }

    pub fn can_undo(&self, depth: usize) -> bool {
        self.earlier.last().is_some_and(|&(_, then)| then >= depth)
    }

    pub fn can_redo(&self, depth: usize, can_redo_cells: bool) -> bool {
        self.later.last().is_some_and(|&(_, then)| then <= depth || !can_redo_cells)
    }

    pub fn undo(&mut self) -> Look {
        shift(&mut self.earlier, &mut self.present, &mut self.later)
    }

    pub fn redo(&mut self) -> Look {
        shift(&mut self.later, &mut self.present, &mut self.earlier)
    }
}

fn shift(from: &mut Vec<Change>, present: &mut Look, to: &mut Vec<Change>) -> Look {
    if let Some((look, depth)) = from.pop() {
        to.push((std::mem::replace(present, look), depth));
    }
    present.clone()
}
