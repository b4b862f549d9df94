//! Asks before unsaved edits are left, and whether to restore what a crash left.

use std::path::PathBuf;

use anyhow::Result;

use super::autosave::Slot;
use super::{Event, Opening, Scene};

/// What the scene needs to know before it goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Question {
    /// Keep the unsaved edits, by saving them?
    Save,
    /// Keep the export that is under way, by not quitting?
    Export,
    /// Keep what a crash left of this file, by opening it?
    Restore(Option<PathBuf>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Keep,
    Discard,
    Cancel,
}

/// What waits for an answer.
pub(super) enum Waiting {
    Open(Box<Opening>, Vec<String>),
    Quit,
    /// The exit, which would also end an export.
    QuitExport,
    Restore(Slot),
}

impl Scene {
    pub(super) fn has_unsaved_edits(&mut self) -> bool {
        Some(self.record.history.last_edit()) != self.record.history.source().saved_edit
    }

    /// Does what is waiting, or asks first if that would leave unsaved edits.
    pub(super) fn leave(&mut self, waiting: Waiting) -> Result<()> {
        if self.autosaver.is_none() || !self.has_unsaved_edits() {
            return self.go_on(waiting);
        }
        self.waiting = Some(waiting);
        self.events.push(Event::Question(Question::Save));
        Ok(())
    }

    pub(super) fn answer(&mut self, answer: Answer) -> Result<()> {
        match (self.waiting.take(), answer) {
            (Some(Waiting::Restore(slot)), Answer::Discard) => slot.remove(),
            (Some(Waiting::QuitExport), Answer::Keep) => {}
            (Some(waiting @ Waiting::Restore(_)), Answer::Keep) | (Some(waiting), Answer::Discard) => {
                self.go_on(waiting)?
            }
            (Some(waiting), Answer::Keep) => {
                self.save()?;
                if !self.has_unsaved_edits() {
                    return self.go_on(waiting);
                }
                // The file has no name yet, so `SaveAs` goes on from here.
                self.waiting = Some(waiting);
            }
            (None, _) | (_, Answer::Cancel) => {}
        }
        Ok(())
    }

    pub(super) fn go_on(&mut self, waiting: Waiting) -> Result<()> {
        match waiting {
            Waiting::Open(opening, warnings) => {
                self.put_in_place(*opening, warnings)?;
                self.nothing_to_keep();
            }
            Waiting::Quit if self.export.is_some() => {
                self.waiting = Some(Waiting::QuitExport);
                self.events.push(Event::Question(Question::Export));
            }
            Waiting::Quit | Waiting::QuitExport => {
                self.rest();
                self.nothing_to_keep();
                self.events.push(Event::MayQuit);
            }
            Waiting::Restore(slot) => {
                let (mut opening, warnings) = Opening::of_file(&slot.pattern_path(), None)?;
                (opening.source.path, opening.source.rewritable, opening.source.saved_edit) =
                    (slot.file(), None, None);
                self.go_on(Waiting::Open(Box::new(opening), warnings))?;
                if let Some(autosaver) = &mut self.autosaver {
                    autosaver.adopt(slot);
                }
            }
        }
        Ok(())
    }
}
