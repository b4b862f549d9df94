//! How much of the machine a search takes.

use std::time::Duration;

#[derive(Clone, Copy)]
pub struct MachineShare {
    pub threads: usize,
    /// While some workers count what their launches left, the others keep the device busy.
    pub(super) device_workers: usize,
    /// The teams of work-items that each of those has on a compute unit.
    pub(super) teams_per_unit: usize,
    /// About how long a batch may wait for its settler. That keeps the totals fresh, and is far from a watchdog's limit.
    pub(super) settling_time: Duration,
}

impl MachineShare {
    pub fn whole() -> Self {
        Self {
            threads: rayon::current_num_threads(),
            device_workers: 6,
            teams_per_unit: 24,
            settling_time: Duration::from_millis(400),
        }
    }

    /// Leaves a core free, and on the device leaves room for the window's frames and keeps launches short.
    pub fn beside_window() -> Self {
        Self {
            threads: rayon::current_num_threads().saturating_sub(1).max(1),
            device_workers: 2,
            teams_per_unit: 8,
            settling_time: Duration::from_millis(40),
        }
    }
}
