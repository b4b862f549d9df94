//! The one order in which undo takes back changes to the cells, to the look, and to the history itself.

use std::sync::Arc;

use super::{FileLink, Recording, Stamp};
use crate::render::Look;
use crate::sim::{History, TimelineCopy};

/// The copies of cells that spare the steps a replay may take so much memory together.
const MAX_CHECKPOINT_BYTES: usize = 128 << 20;

/// Whether a change is an undo step of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    NewStep,
    /// It goes on with the change before, as the rest of a slider's drag does.
    SameStep,
}

/// One part of a document as it is on the other side of a step.
#[derive(Clone, Debug)]
pub enum Part {
    Look {
        look: Arc<Look>,
        has_filters: bool,
    },
    /// A whole history, with whatever later drawings the step has replaced.
    Cells {
        timeline: Arc<TimelineCopy>,
        comments: Arc<Vec<String>>,
        /// The stamp of the file that the history's mark of what is saved refers to.
        stamp: Option<Stamp>,
    },
    File {
        file: Option<Box<FileLink>>,
        name: Option<String>,
    },
    Recording(Option<Recording>),
}

/// A change that the history of the cells cannot take back by itself. Undo and redo exchange its parts with those of
/// the document.
#[derive(Clone, Debug)]
pub struct Step {
    /// The depth of the history when this step was made or last undone.
    pub depth: usize,
    pub parts: Vec<Part>,
}

impl Step {
    pub fn has_cells(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Cells { .. }))
    }

    /// Whether the step keeps cells or a recording, of which it may have the only copy.
    pub fn holds_work(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Cells { .. } | Part::Recording(Some(_))))
    }

    fn look(&self) -> Option<&Arc<Look>> {
        self.parts.iter().find_map(|part| match part {
            Part::Look { look, .. } => Some(look),
            _ => None,
        })
    }
}

/// The undo stack of a document.
///
/// Strokes, edits and runs are entries of the `History`, where the timeline can also scrub through them, so they
/// are not copied here. All other steps are, and each knows how deep the history was when it was made. That puts both
/// kinds in one order: the top step is next unless the history has grown deeper since.
///
/// A step that replaces the history keeps the old one whole. The steps below it count their depths in the old
/// history, and are reached only after that has come back.
#[derive(Default)]
pub struct UndoStack {
    /// The next to be undone is last.
    done: Vec<Step>,
    /// The next to be redone is last.
    undone: Vec<Step>,
}

impl UndoStack {
    pub fn new(done: Vec<Step>) -> Self {
        Self { done, undone: Vec::new() }
    }

    pub fn done(&self) -> &[Step] {
        &self.done
    }

    /// Adds a step that has just been made.
    pub fn push(&mut self, step: Step) {
        self.undone.clear();
        self.keep_done(step);
    }

    /// Whether the last step changed the look, so that a further change can be part of it.
    pub fn ends_with_look(&self) -> bool {
        self.undone.is_empty() && self.done.last().is_some_and(|step| step.look().is_some())
    }

    /// Notes that the last step is still going on, and has brought the history to this depth.
    pub fn extend_last(&mut self, depth: usize) {
        if let Some(step) = self.done.last_mut() {
            step.depth = depth;
        }
    }

    /// Notes that the history has begun something new at this depth. All steps so far come before that.
    pub fn note_branch(&mut self, depth: usize) {
        self.undone.clear();
        for step in self.done.iter_mut().rev() {
            step.depth = step.depth.min(depth);
            if step.has_cells() {
                break;
            }
        }
    }

    /// The latest look that undo would bring back and that differs from this one.
    pub fn previous_look(&self, present: &Look) -> Option<&Arc<Look>> {
        self.done.iter().rev().filter_map(Step::look).find(|look| ***look != *present)
    }

    /// Whether the next undo is of one of these steps, and not of an entry of the history.
    pub fn is_next_to_undo(&self, history: Option<&History>) -> bool {
        let Some(step) = self.done.last() else { return false };
        let Some(history) = history else { return true };
        // The user may only have scrubbed back past drawings that came after the step. Those were not undone.
        let would_drop_drawing =
            step.has_cells() && history.has_later_drawing() && history.tip_depth() > step.depth;
        step.depth >= history.depth() && !would_drop_drawing
    }

    pub fn is_next_to_redo(&self, history: Option<&History>) -> bool {
        let Some(step) = self.undone.last() else { return false };
        history.is_none_or(|history| step.depth <= history.depth() || history.after_gesture().is_none())
    }

    pub fn take_done(&mut self) -> Option<Step> {
        self.done.pop()
    }

    pub fn take_undone(&mut self) -> Option<Step> {
        self.undone.pop()
    }

    pub fn keep_undone(&mut self, step: Step) {
        self.undone.push(step);
    }

    pub fn keep_done(&mut self, step: Step) {
        self.done.push(step);
        self.thin_checkpoints();
    }

    /// Makes the older steps give up their copies of the cells. Undoing those then takes a replay, and loses nothing.
    fn thin_checkpoints(&mut self) {
        let mut bytes = 0;
        for part in self.done.iter_mut().rev().flat_map(|step| &mut step.parts) {
            let Part::Cells { timeline, .. } = part else { continue };
            if bytes > MAX_CHECKPOINT_BYTES && !timeline.checkpoints.is_empty() {
                Arc::make_mut(timeline).checkpoints.clear();
            }
            bytes += timeline.checkpoints.iter().map(|checkpoint| checkpoint.cells.memory()).sum::<usize>();
        }
    }
}
