//! When the open pattern is copied to disk.

mod slot;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};

pub use slot::Slot;

use super::questions::Waiting;
use super::{Event, Question, Scene};

/// An edit is autosaved this soon, and a run that nobody touches this often.
const AFTER_EDIT: Duration = Duration::from_secs(2);
const AFTER_RUN: Duration = Duration::from_secs(60);
/// For large patterns, the wait is this many times what the last autosave took.
const WAIT_AN_AUTOSAVE: u32 = 25;
const POLL: Duration = Duration::from_millis(100);

pub(super) struct Autosaver {
    /// `None` once autosaving has failed, or where there is no place for it.
    folder: Option<PathBuf>,
    slot: Option<Arc<Slot>>,
    writing: Option<JoinHandle<Result<Duration>>>,
    /// The revision and the last edit that are safe on disk.
    kept: (u64, u64),
    due: Option<Instant>,
    cost: Duration,
}

impl Autosaver {
    pub fn adopt(&mut self, slot: Slot) {
        self.slot = Some(Arc::new(slot));
    }

    fn finish_writing(&mut self) -> Result<()> {
        if let Some(writing) = self.writing.take() {
            self.cost = writing.join().unwrap_or_else(|_| Err(anyhow!("its thread stopped")))?;
        }
        Ok(())
    }

    fn clear_slot(&mut self) {
        drop(self.finish_writing());
        if let Some(slot) = self.slot.take() {
            slot.remove();
        }
    }
}

impl Scene {
    /// Turns the questions on, and autosaving into `folder`.
    pub fn keep_work(&mut self, folder: Option<PathBuf>) {
        let abandoned = folder.as_deref().and_then(Slot::abandoned);
        self.events.extend(abandoned.as_ref().map(|slot| Event::Question(Question::Restore(slot.file()))));
        self.waiting = abandoned.map(Waiting::Restore);
        let kept = self.version();
        self.autosaver =
            Some(Autosaver { folder, slot: None, writing: None, kept, due: None, cost: Duration::ZERO });
    }

    fn version(&self) -> (u64, u64) {
        (self.revision, self.record.history.last_edit())
    }

    /// The cells have just been opened, saved or given up.
    pub(super) fn nothing_to_keep(&mut self) {
        let version = self.version();
        if let Some(autosaver) = &mut self.autosaver {
            autosaver.clear_slot();
            (autosaver.kept, autosaver.due) = (version, None);
        }
    }

    /// Autosaves if it is time, and says when to be called again.
    pub(super) fn autosave(&mut self) -> Option<Instant> {
        self.try_autosave().unwrap_or_else(|error| {
            if !self.leave_failed_device(&error) {
                self.autosaver.as_mut()?.folder = None;
                self.warn(vec![format!("autosaving has failed and is now off: {error:#}")]);
            }
            None
        })
    }

    fn try_autosave(&mut self) -> Result<Option<Instant>> {
        let (now, version) = (Instant::now(), self.version());
        let is_possible = self.record.has_history() && !self.is_travelling();
        let Some(autosaver) = &mut self.autosaver else { return Ok(None) };
        if autosaver.writing.as_ref().is_some_and(|writing| !writing.is_finished()) {
            return Ok(Some(now + POLL));
        }
        autosaver.finish_writing()?;
        let Some(folder) = autosaver.folder.clone().filter(|_| is_possible && version != autosaver.kept)
        else {
            return Ok(None);
        };
        let wait = if version.1 == autosaver.kept.1 { AFTER_RUN } else { AFTER_EDIT }
            .max(WAIT_AN_AUTOSAVE * autosaver.cost);
        let due = *autosaver.due.insert(autosaver.due.map_or(now + wait, |due| due.min(now + wait)));
        if now < due {
            return Ok(Some(due));
        }
        let new_slot = || {
            Slot::create(&folder)
                .map(Arc::new)
                .with_context(|| format!("cannot write in {}", folder.display()))
        };
        let slot = autosaver.slot.clone().map_or_else(new_slot, Ok)?;
        let source = self.record.history.source().clone();
        let document = self.record.universe.document(source.comments.to_vec())?;
        (autosaver.slot, autosaver.kept, autosaver.due) = (Some(slot.clone()), version, None);
        autosaver.writing = Some(thread::spawn(move || {
            slot.write(&document, source.path.as_deref()).map(|()| now.elapsed())
        }));
        Ok(Some(now + POLL))
    }
}
