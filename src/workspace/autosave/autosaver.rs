//! When the tabs are copied to disk.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::recovery::Recovery;
use super::slot::Slot;
use crate::task::{Task, Throttle, Waker};
use crate::workspace::event::Event;
use crate::workspace::tabs::Tabs;
use crate::workspace::window_session::WindowSession;

/// The gap for a run or a change of view, and before a write that failed is tried again.
const LONG_GAP: Duration = Duration::from_secs(5);
const WRITES_OF_EDITS: Throttle =
    Throttle::one_part_in(10).at_most_every(Duration::from_millis(500)).at_least_every(LONG_GAP);
const OTHER_WRITES: Throttle = Throttle::one_part_in(10).at_most_every(LONG_GAP);

/// How soon a change must reach the disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// What changed could be had again without the autosave.
    Later,
    Soon,
}

/// All that a write touches. It happens on another thread.
struct Destination {
    folder: PathBuf,
    slot: Option<Slot>,
    /// Slots whose tabs are now ours. They go once those are safe in our own.
    adopted: Vec<Recovery>,
}

impl Destination {
    fn write(&mut self, session: &WindowSession) -> Result<()> {
        let slot = self.slot.take().filter(|slot| !slot.is_gone());
        if session.tabs.is_empty() && session.closed.is_empty() {
            if let Some(slot) = slot {
                slot.remove();
            }
        } else {
            let slot = match slot {
                Some(slot) => slot,
                None => Slot::create(&self.folder)?,
            };
            self.slot.insert(slot).write(session)?;
        }
        for recovery in self.adopted.drain(..) {
            recovery.remove();
        }
        Ok(())
    }
}

/// Writes the tabs to this window's slot, on another thread, some time after they change.
///
/// `note_change` says that a write is needed, and `tick` starts it when it is due. Only one write is under way at a time,
/// and writes are spaced by what the last one cost. One that fails is tried again.
pub struct Autosaver {
    /// `None` where there is no place for autosaves, and after the last one.
    destination: Option<Arc<Mutex<Destination>>>,
    /// The write that is under way. Its result is how long it took.
    writing: Option<Task<Duration>>,
    /// The most urgent change that no write has begun on.
    pending: Option<Urgency>,
    last_start: Option<Instant>,
    /// How long the last successful write took.
    cost: Duration,
    is_failing: bool,
    pub waker: Waker,
}

impl Autosaver {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let destination = folder
            .map(|folder| Arc::new(Mutex::new(Destination { folder, slot: None, adopted: Vec::new() })));
        Self {
            destination,
            writing: None,
            pending: None,
            last_start: None,
            cost: Duration::ZERO,
            is_failing: false,
            waker: Waker::default(),
        }
    }

    /// Returns the session of another window's slot, which the caller must open before the next tick.
    pub fn adopt(&mut self, mut recovery: Recovery) -> WindowSession {
        // A write that is under way knows nothing of these tabs, so it must not remove their slot.
        self.wait();
        let session = recovery.take_session();
        if let Some(destination) = &self.destination {
            destination.lock().unwrap_or_else(PoisonError::into_inner).adopted.push(recovery);
        }
        self.note_change(Urgency::Soon);
        session
    }

    pub fn note_change(&mut self, urgency: Urgency) {
        self.pending = self.pending.max(Some(urgency));
    }

    /// Starts a write if one is due, and says when to be called again. A write that ends wakes the thread.
    pub fn tick(&mut self, tabs: &Tabs, now: Instant, events: &mut Vec<Event>) -> Option<Instant> {
        if let Some(writing) = &mut self.writing {
            let outcome = writing.poll()?;
            self.writing = None;
            self.note_outcome(outcome, events);
        }
        let destination = self.destination.clone()?;
        let gap = match self.pending? {
            _ if self.is_failing => LONG_GAP,
            Urgency::Soon => WRITES_OF_EDITS.period(self.cost),
            Urgency::Later => OTHER_WRITES.period(self.cost),
        };
        if let Some(due) = self.last_start.map(|start| start + gap).filter(|&due| now < due) {
            return Some(due);
        }
        self.pending = None;
        self.last_start = Some(now);
        let session = tabs.session();
        match Task::spawn_waking("autosave", &self.waker, move |_| write(&destination, &session)) {
            Ok(writing) => self.writing = Some(writing),
            Err(error) => self.note_outcome(Err(error), events),
        }
        self.writing.is_none().then_some(now + LONG_GAP)
    }

    #[cfg(test)]
    pub fn is_writing(&self) -> bool {
        self.writing.is_some()
    }

    /// Writes at once whatever is pending, and nothing after that.
    pub fn flush(&mut self, tabs: &Tabs) {
        self.wait();
        if self.pending.is_some() {
            self.finish(tabs.session());
        }
    }

    /// Writes this session, and nothing after it.
    pub fn finish(&mut self, session: WindowSession) {
        self.wait();
        let Some(destination) = self.destination.take() else { return };
        if let Err(error) = write(&destination, &session) {
            log::warn!("the tabs will not be remembered: {error:#}");
        }
    }

    /// As `finish`, for a session that holds the only copy of some work. If the write fails, autosaving goes on.
    pub fn try_finish(&mut self, session: &WindowSession) -> Result<()> {
        self.wait();
        let destination = self.destination.as_ref().context("there is no folder for autosaves")?;
        write(destination, session)?;
        self.destination = None;
        Ok(())
    }

    /// Waits for the write that is under way. If it fails, its changes are pending again.
    fn wait(&mut self) {
        let Some(mut writing) = self.writing.take() else { return };
        let outcome = writing.wait();
        if outcome.is_err() {
            self.note_change(Urgency::Soon);
        }
    }

    /// The user hears when writes begin to fail, and when they work again.
    fn note_outcome(&mut self, outcome: Result<Duration>, events: &mut Vec<Event>) {
        let was_failing = self.is_failing;
        self.is_failing = outcome.is_err();
        match outcome {
            Ok(cost) => {
                self.cost = cost;
                if was_failing {
                    events.push(Event::done("Autosaving works again"));
                }
            }
            Err(error) => {
                self.note_change(Urgency::Soon);
                if !was_failing {
                    events.push(Event::warning(format!(
                        "autosaving has failed, and will keep trying: {error:#}"
                    )));
                }
            }
        }
    }
}

/// A write holds the slot, so waiting for it makes the slot's lock go with its window.
impl Drop for Autosaver {
    fn drop(&mut self) {
        self.wait();
    }
}

fn write(destination: &Mutex<Destination>, session: &WindowSession) -> Result<Duration> {
    let start = Instant::now();
    destination.lock().unwrap_or_else(PoisonError::into_inner).write(session)?;
    Ok(start.elapsed())
}
