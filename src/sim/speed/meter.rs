//! Measures how often something happens.

use std::time::Instant;

/// Counts events, such as frames or generations, and gives their rate over the last whole interval.
pub struct Meter {
    interval_start: Instant,
    /// The events since `interval_start`.
    count: f64,
    rate: f64,
}

impl Meter {
    const MIN_INTERVAL_SECONDS: f64 = 0.5;

    pub fn new(now: Instant) -> Self {
        Self { interval_start: now, count: 0.0, rate: 0.0 }
    }

    pub fn add(&mut self, count: u64, now: Instant) {
        self.count += count as f64;
        let seconds = now.duration_since(self.interval_start).as_secs_f64();
        if seconds >= Self::MIN_INTERVAL_SECONDS {
            self.rate = self.count / seconds;
            self.interval_start = now;
            self.count = 0.0;
        }
    }

    /// Events a second. It is 0 until the first interval ends, and changes only in `add`.
    pub fn rate(&self) -> f64 {
        self.rate
    }
}
