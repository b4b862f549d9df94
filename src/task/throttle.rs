//! Keeps a chore from crowding out the work beside it.

use std::time::Duration;

/// How often a chore may be done, such as counting the cells or writing an autosave. The longer it took last time,
/// the later it comes again, so it gets a fixed share of the time on any machine and for any pattern.
#[derive(Clone, Copy)]
pub struct Throttle {
    parts: u32,
    shortest: Duration,
    longest: Duration,
}

impl Throttle {
    /// The chore gets one part in so many of the time.
    pub const fn one_part_in(parts: u32) -> Self {
        Self { parts, shortest: Duration::ZERO, longest: Duration::MAX }
    }

    /// However cheap the chore is, it comes no more often than this.
    pub const fn at_most_every(self, shortest: Duration) -> Self {
        Self { shortest, ..self }
    }

    /// However dear the chore is, it comes at least this often.
    pub const fn at_least_every(self, longest: Duration) -> Self {
        Self { longest, ..self }
    }

    /// The time from one round of the chore to the next, if a round takes `cost`.
    pub fn period(self, cost: Duration) -> Duration {
        cost.saturating_mul(self.parts).clamp(self.shortest, self.longest)
    }
}
