//! Compiles kernels or wakes a device on another thread, so that other work goes on meanwhile.

use crate::cl;
use crate::task::Task;

/// A value that an OpenCL driver is making on another thread.
///
/// `start` begins the work, `is_ready` asks about it without blocking, and `wait` gives the value, as often as it
/// is called. Until something has been started, `wait` gives an error.
pub struct Background<T> {
    task: Option<Task<cl::Result<T>>>,
    outcome: cl::Result<T>,
}

impl<T: Send + 'static> Background<T> {
    /// Starts `work`, whose result will replace the value. Earlier work that is still under way is not waited for.
    pub fn start(&mut self, work: impl FnOnce() -> cl::Result<T> + Send + 'static) {
        self.outcome = Err(driver_stopped());
        self.task = Task::spawn("driver", |_| Ok(work())).ok();
    }

    pub fn is_ready(&self) -> bool {
        self.task.as_ref().is_none_or(Task::has_ended)
    }

    pub fn wait(&mut self) -> cl::Result<&mut T> {
        if let Some(mut task) = self.task.take() {
            self.outcome = task.wait().unwrap_or_else(|_| Err(driver_stopped()));
        }
        self.outcome.as_mut().map_err(|error| error.clone())
    }
}

impl<T> Default for Background<T> {
    fn default() -> Self {
        Self { task: None, outcome: Err(driver_stopped()) }
    }
}

impl<T> Drop for Background<T> {
    /// Waits for the work, because some drivers crash if the process ends in the middle of it.
    fn drop(&mut self) {
        if let Some(mut task) = self.task.take() {
            drop(task.wait());
        }
    }
}

fn driver_stopped() -> cl::Error {
    cl::Error::Other("the OpenCL driver stopped".to_owned())
}
