//! Counts the tasks whose threads are at work, so that the program can let them end before it does.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::locked;

static COUNT: Mutex<usize> = Mutex::new(0);
static ONE_HAS_ENDED: Condvar = Condvar::new();

/// A task's thread holds one of these for as long as it works.
pub(super) struct RunningTask(());

impl RunningTask {
    pub fn begin() -> Self {
        *locked(&COUNT) += 1;
        Self(())
    }
}

impl Drop for RunningTask {
    fn drop(&mut self) {
        *locked(&COUNT) -= 1;
        ONE_HAS_ENDED.notify_all();
    }
}

/// Waits until every task has ended, but no longer than this. A cancelled task may still be inside an OpenCL driver,
/// and NVIDIA's crashes if the process ends meanwhile.
pub fn wait_for_all(longest: Duration) {
    drop(ONE_HAS_ENDED.wait_timeout_while(locked(&COUNT), longest, |count| *count > 0));
}
