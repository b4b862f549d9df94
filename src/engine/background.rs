//! Compiles kernels or wakes a device on another thread, so that other work goes on meanwhile.

use std::thread::{self, JoinHandle};

use crate::cl;

pub struct Background<T> {
    thread: Option<JoinHandle<cl::Result<T>>>,
    outcome: cl::Result<T>,
}

impl<T: Send + 'static> Background<T> {
    /// Does not wait for one that is under way.
    pub fn start(&mut self, work: impl FnOnce() -> cl::Result<T> + Send + 'static) {
        self.thread = Some(thread::spawn(work));
    }

    pub fn is_ready(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait(&mut self) -> cl::Result<&mut T> {
        if let Some(thread) = self.thread.take() {
            self.outcome = thread.join().unwrap_or_else(|_| Err(stopped()));
        }
        self.outcome.as_mut().map_err(|error| error.clone())
    }
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { thread: None, outcome: Err(stopped()) }
    }
}

impl<T> Drop for Background<T> {
    /// Some drivers crash if the process ends in the middle of their work.
    fn drop(&mut self) {
        if let Some(thread) = self.thread.take() {
            drop(thread.join());
        }
    }
}

fn stopped() -> cl::Error {
    cl::Error::Other("the OpenCL driver stopped".to_owned())
}
