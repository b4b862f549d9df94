//! Work on a thread of its own, with progress and a way to cancel it.

mod cancel;
pub mod clock;
mod in_order;
mod running;
mod sharing;
mod throttle;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};

pub use cancel::Cancel;
pub use in_order::in_order;
use running::RunningTask;
pub use running::wait_for_all;
pub use sharing::locked;
pub use throttle::Throttle;

/// How often to look at what changes without a signal: the progress of a task, or a `Cancel`.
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

/// Tells the owner of a task that it has ended. The default tells nobody.
#[derive(Clone, Default)]
pub struct Waker(Option<Arc<dyn Fn() + Send + Sync>>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(wake)))
    }

    fn wake(&self) {
        if let Some(wake) = &self.0 {
            wake();
        }
    }
}

/// Work on a thread of its own. All background work is one of these.
///
/// When the work ends, the task wakes its owner, who then takes the result with `poll`. A panic becomes an error.
/// Dropping a task cancels it, and does not wait for it.
pub struct Task<T> {
    name: &'static str,
    slot: Arc<ResultSlot<T>>,
    control: Control,
}

/// Where the work leaves its result.
struct ResultSlot<T> {
    state: Mutex<TaskState<T>>,
    has_come: Condvar,
}

enum TaskState<T> {
    Working,
    Ended(Result<T>),
    Taken,
}

impl<T> ResultSlot<T> {
    fn state(&self) -> MutexGuard<'_, TaskState<T>> {
        locked(&self.state)
    }
}

impl<T: Send + 'static> Task<T> {
    /// For an owner that shows the progress or waits for the result, and so needs no waking.
    pub fn spawn(
        name: &'static str,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        Self::spawn_waking(name, &Waker::default(), work)
    }

    pub fn spawn_waking(
        name: &'static str,
        waker: &Waker,
        work: impl FnOnce(&Control) -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let slot = Arc::new(ResultSlot { state: Mutex::new(TaskState::Working), has_come: Condvar::new() });
        let control = Control::default();
        let task = Self { name, slot: slot.clone(), control: control.clone() };
        let waker = waker.clone();
        let running = RunningTask::begin();
        thread::Builder::new().name(name.to_owned()).spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&control)));
            *slot.state() = TaskState::Ended(outcome.unwrap_or_else(|_| Err(stopped(name))));
            slot.has_come.notify_all();
            waker.wake();
            drop(running);
        })?;
        Ok(task)
    }
}

impl<T> Task<T> {
    pub fn progress(&self) -> f32 {
        self.control.progress()
    }

    pub fn cancel(&self) {
        self.control.cancel.set();
    }

    pub fn is_cancelled(&self) -> bool {
        self.control.cancel.is_set()
    }

    pub fn has_ended(&self) -> bool {
        !matches!(*self.slot.state(), TaskState::Working)
    }

    /// The result, if the work has ended. It is given once.
    pub fn poll(&mut self) -> Option<Result<T>> {
        let is_ready = matches!(*self.slot.state(), TaskState::Ended(_));
        is_ready.then(|| self.wait())
    }

    /// Waits for the work to end, but no longer than this.
    pub fn wait_at_most(&self, longest: Duration) {
        let is_working = |state: &mut TaskState<T>| matches!(state, TaskState::Working);
        drop(self.slot.has_come.wait_timeout_while(self.slot.state(), longest, is_working));
    }

    pub fn wait(&mut self) -> Result<T> {
        let is_working = |state: &mut TaskState<T>| matches!(state, TaskState::Working);
        let waited = self.slot.has_come.wait_while(self.slot.state(), is_working);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        match std::mem::replace(&mut *state, TaskState::Taken) {
            TaskState::Ended(outcome) => outcome,
            TaskState::Working | TaskState::Taken => Err(stopped(self.name)),
        }
    }
}

fn stopped(name: &str) -> anyhow::Error {
    anyhow!("the {name} has stopped")
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.control.cancel.set();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    #[test]
    fn the_end_of_the_program_waits_for_a_task_that_was_dropped() {
        let (bell, has_ended) = mpsc::channel();
        let task = Task::spawn("launch", move |_| {
            thread::sleep(Duration::from_millis(100));
            Ok(bell.send(())?)
        });
        drop(task);
        wait_for_all(Duration::from_secs(5));
        assert!(has_ended.try_recv().is_ok());
    }

    #[test]
    fn the_result_is_there_when_the_owner_is_woken_and_a_panic_is_an_error() {
        let (bell, woken) = mpsc::channel();
        let mut task =
            Task::spawn_waking("sum", &Waker::new(move || bell.send(()).unwrap()), |_| Ok(4)).unwrap();
        woken.recv().unwrap();
        assert_eq!(task.poll().unwrap().unwrap(), 4);
        assert!(task.poll().is_none());

        let mut task = Task::<()>::spawn("export", |_| panic!("on purpose")).unwrap();
        assert_eq!(task.wait().unwrap_err().to_string(), "the export has stopped");
    }
}
