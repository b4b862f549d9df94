//! The earlier looks of one tab. Each change knows its place among the changes to the cells, so that one undo
//! takes back whichever came last.

use crate::render::Look;

const MOST_CHANGES: usize = 200;

struct Change {
    look: Look,
    /// How many changes to the cells could be undone when the look was left.
    depth: usize,
    /// One script made it and the last of those, so they come and go together.
    has_cells: bool,
}

pub struct LookHistory {
    present: Look,
    /// As last noted.
    depth: usize,
    /// A script has changed the view since then.
    pub is_scripted: bool,
    earlier: Vec<Change>,
    later: Vec<Change>,
}

impl LookHistory {
    pub fn new(present: Look) -> Self {
        Self { present, depth: 0, is_scripted: false, earlier: Vec::new(), later: Vec::new() }
    }

    /// Call this when no drag or script is under way, so that the whole of either is one change.
    pub fn note(&mut self, look: &Look, depth: usize) {
        let has_cells =
            std::mem::take(&mut self.is_scripted) & (std::mem::replace(&mut self.depth, depth) < depth);
        if *look != self.present {
            self.earlier.push(Change {
                look: std::mem::replace(&mut self.present, look.clone()),
                depth,
                has_cells,
            });
            self.earlier.drain(..self.earlier.len().saturating_sub(MOST_CHANGES));
            self.later.clear();
        }
        // The cells have been changed anew since that undo.
        if self.later.last().is_some_and(|change| change.depth < depth) {
            self.later.clear();
        }
    }

    pub fn previous(&self) -> Option<&Look> {
        self.earlier.last().map(|change| &change.look)
    }

    pub fn can_undo(&self, depth: usize) -> bool {
        self.earlier.last().is_some_and(|change| change.depth >= depth)
    }

    pub fn can_redo(&self, depth: usize, can_redo_cells: bool) -> bool {
        self.later
            .last()
            .is_some_and(|change| change.depth <= depth + usize::from(change.has_cells) || !can_redo_cells)
    }

    /// Undoes, or else redoes. Returns the look, and whether the cells must do the same.
    pub fn shift(&mut self, undoes: bool) -> (Look, bool) {
        let Self { earlier, later, present, .. } = self;
        let (from, to) = if undoes { (earlier, later) } else { (later, earlier) };
        let Some(change) = from.pop() else { return (present.clone(), false) };
        to.push(Change { look: std::mem::replace(present, change.look), ..change });
        (present.clone(), change.has_cells)
    }
}
