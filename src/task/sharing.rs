//! What a task shares with the thread that started it.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks what a task shares. A panic elsewhere is reported by its task, so it does not stop the reader too.
pub fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
