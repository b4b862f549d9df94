//! Stopping work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::clock;

/// Asks long work on another thread to stop.
///
/// Clones share one flag, so `set` on any of them stops all. A deadline belongs only to the clone that was given
/// it, and to the clones of that.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    deadline: Option<Instant>,
    is_watched: bool,
}

impl Cancel {
    /// A clone that also counts as set from `deadline` on.
    pub fn or_at(&self, deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..self.clone() }
    }

    /// Says whether a window waits for the work, so that stopping on time matters more than speed.
    pub fn watched(self, is_watched: bool) -> Self {
        Self { is_watched, ..self }
    }

    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    pub fn set(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| clock::now() >= deadline)
    }
}
