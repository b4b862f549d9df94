//! An identification under way.

use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use crate::analysis::{Identity, LONGEST_SEARCH, identify};
use crate::engine::Cancel;
use crate::sim::Snapshot;

/// An identification on a thread of its own. Dropping it cancels it.
pub struct Search {
    thread: Option<JoinHandle<Result<Identity>>>,
    cancel: Cancel,
}

impl Search {
    pub fn start(snapshot: Snapshot) -> Self {
        let cancel = Cancel::default();
        let theirs = cancel.clone();
        Self { thread: Some(thread::spawn(move || identify(&snapshot, LONGEST_SEARCH, &theirs))), cancel }
    }

    /// Given once, when it is known.
    pub fn outcome(&mut self) -> Option<Result<Identity>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        Some(thread.join().unwrap_or_else(|_| Err(anyhow!("the identification failed"))))
    }

    pub fn is_over(&self) -> bool {
        self.thread.is_none()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.cancel.set();
    }
}
