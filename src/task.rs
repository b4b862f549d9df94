//! Work on a thread of its own, with progress and a way to cancel it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::engine::Cancel;

/// How often the owner of a task looks whether it has ended.
pub const POLL: Duration = Duration::from_millis(20);

/// One state of one document's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub document: u64,
    pub revision: u64,
}

/// What the work shares with its owner.
#[derive(Clone, Default)]
pub struct Control {
    pub cancel: Cancel,
    /// The bits of a float.
    progress: Arc<AtomicU32>,
}

impl Control {
    /// For a part of a job, whose progress nobody hears.
    pub fn of(cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..Self::default() }
    }

    pub fn progress(&self) -> f32 {
        f32::from_bits(self.progress.load(Ordering::Relaxed))
    }

    /// Reports the share of the work that is done, from 0 to 1.
    pub fn set_progress(&self, share: f32) {
        self.progress.store(share.to_bits(), Ordering::Relaxed);
    }
}

/// Dropping a task cancels it, and does not wait for it.
pub struct Task<T> {
    name: &'static str,
    thread: Option<JoinHandle<Result<T>>>,
    control: Control,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(
        name: &'static str,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let control = Control::default();
        let theirs = control.clone();
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || work(&theirs))?;
        Ok(Self { name, thread: Some(thread), control })
    }

    pub fn progress(&self) -> f32 {
        self.control.progress()
    }

    pub fn cancel(&self) {
        self.control.cancel.set();
    }

    pub fn is_cancelled(&self) -> bool {
        self.control.cancel.is_set()
    }

    /// The result, if the work has ended. It is given once.
    pub fn poll(&mut self) -> Option<Result<T>> {
        self.thread.as_ref()?.is_finished().then(|| self.wait())
    }

    pub fn wait(&mut self) -> Result<T> {
        let outcome = self.thread.take().and_then(|thread| thread.join().ok());
        outcome.unwrap_or_else(|| Err(anyhow!("the {} has stopped", self.name)))
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.control.cancel.set();
    }
}
