//! Compiles kernels or wakes a device on another thread, so that other work goes on meanwhile.

use std::thread::{self, JoinHandle};

use crate::cl;

/// A value that an OpenCL driver is making on another thread.
///
/// `start` begins the work, `is_ready` asks about it without blocking, and `wait` gives the value, as often as it
/// is called. Until something has been started, `wait` gives an error.
pub struct Background<T> {
    thread: Option<JoinHandle<cl::Result<T>>>,
    outcome: cl::Result<T>,
}

impl<T: Send + 'static> Background<T> {
    /// Starts `work`, whose result will replace the value. Earlier work that is still under way is not waited for.
    pub fn start(&mut self, work: impl FnOnce() -> cl::Result<T> + Send + 'static) {
        self.thread = Some(thread::spawn(work));
    }

    pub fn is_ready(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(&mut self) -> cl::Result<&mut T> {
        if let Some(thread) = self.thread.take() {
            self.outcome = thread.join().unwrap_or_else(|_| Err(driver_stopped()));
        }
        self.outcome.as_mut().map_err(|error| error.clone())
    }
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { thread: None, outcome: Err(driver_stopped()) }
    }
}

impl<T> Drop for Background<T> {
    /// Waits for the work, because some drivers crash if the process ends in the middle of it.
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            drop(thread.join());
        }
    }
}

fn driver_stopped() -> cl::Error {
    cl::Error::Other("the OpenCL driver stopped".to_owned())
}
