//! The unsaved work that a crash has left, until the user decides about it.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::{Autosaver, Recovery};
use crate::document::{Document, DocumentId};
use crate::workspace::budget::Budget;
use crate::workspace::tabs::Tabs;
use crate::workspace::{Event, Question, questions};

/// The slots of crashed windows that hold unsaved work.
///
/// They stay locked and untouched until `accept` or `delete` is called. If neither is, the next launch offers them
/// again.
#[derive(Default)]
pub struct RestoreOffer {
    recoveries: Vec<Recovery>,
}

impl RestoreOffer {
    /// Reads the slots in the folder of autosaves. Also returns those that are restored without a question.
    pub fn find(autosaves: &Path, events: &mut Vec<Event>) -> (Self, Vec<Recovery>) {
        let found = Recovery::find_all(autosaves, events);
        let (unasked, recoveries) = found.into_iter().partition(|recovery| recovery.unsaved().is_empty());
        (Self { recoveries }, unasked)
    }

    /// The question to ask at launch, if there is anything to offer.
    pub fn question(&self) -> Option<Question> {
        if self.recoveries.is_empty() {
            return None;
        }
        let labels: Vec<String> = self.recoveries.iter().flat_map(Recovery::unsaved).collect();
        Some(questions::restore(&labels))
    }

    /// Adds the offered tabs, and sees to it that the active tab is one with unsaved work.
    pub fn accept(&mut self, tabs: &mut Tabs, autosaver: &mut Autosaver, budget: &Budget) -> Result<()> {
        let known: HashSet<DocumentId> = tabs.all().iter().map(Document::id).collect();
        for recovery in std::mem::take(&mut self.recoveries) {
            tabs.restore(autosaver.adopt(recovery))?;
        }
        let mut first_unsaved = None;
        for document in tabs.all_mut().iter_mut().filter(|document| !known.contains(&document.id())) {
            budget.configure(document);
            if first_unsaved.is_none() && document.is_dirty() {
                first_unsaved = Some(document.id());
            }
        }
        if let Some(id) = first_unsaved
            && !tabs.active().is_dirty()
        {
            tabs.activate(id)?;
        }
        Ok(())
    }

    pub fn delete(&mut self) {
        for recovery in self.recoveries.drain(..) {
            recovery.remove();
        }
    }
}
