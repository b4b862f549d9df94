//! When the worker thread must wake next.

use std::time::Instant;

/// The earliest of the times at which the parts of the workspace want to be called again.
#[derive(Default)]
pub struct NextTick(Option<Instant>);

impl NextTick {
    /// A part that has nothing more to do gives `None`.
    pub fn include(&mut self, time: Option<Instant>) {
        if let Some(time) = time {
            self.0 = Some(self.0.map_or(time, |earliest| earliest.min(time)));
        }
    }

    /// `None` if the thread may sleep until something wakes it.
    pub fn earliest(self) -> Option<Instant> {
        self.0
    }
}
