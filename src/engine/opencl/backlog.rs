//! Keeps the device's queue short, so that a run can stop.

use crate::cl::{self, Compute};

/// Counts the passes that are queued on the device, and waits for them once there are too many. Queueing is much
/// quicker than stepping, so without it a cancelled run would go on for a long time.
pub struct Backlog {
    compute: Compute,
    max_work: f64,
    max_passes: u32,
    work: f64,
    passes: u32,
}

impl Backlog {
    /// A backlog with these limits. Work is counted in chunk updates for each compute unit.
    pub fn new(compute: &Compute, max_work: f64, max_passes: u32) -> Self {
        Self { compute: compute.clone(), max_work, max_passes, work: 0.0, passes: 0 }
    }

    pub fn add_pass(&mut self, work: f64) -> cl::Result<()> {
        self.work += work;
        self.passes += 1;
        if self.work > self.max_work || self.passes > self.max_passes {
            self.drain()?;
        }
        Ok(())
    }

    /// Waits until the device has done all that is queued.
    pub fn drain(&mut self) -> cl::Result<()> {
        self.work = 0.0;
        self.passes = 0;
        self.compute.finish()
    }
}
