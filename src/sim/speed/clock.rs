//! Says when the generations of a run are due.

use std::time::{Duration, Instant};

use super::Speed;

/// Keeps a run to its speed.
///
/// Generations fall due as time passes. The owner asks how many are `due`, steps, reports those that it did to
/// `pay`, and sleeps until `next_due`. The time is always passed in, so tests can simulate it.
pub struct RunClock {
    speed: Speed,
    /// The generations that were due up to this time have been done.
    done_until: Instant,
}

impl RunClock {
    /// Generations that would come faster than frames are done together.
    const MIN_WAIT_SECONDS: f64 = 1.0 / 60.0;
    /// A run that fell further behind than this does not race to catch up.
    const MAX_BACKLOG: Duration = Duration::from_millis(100);
    /// A little over one generation, so that rounding cannot leave none due after waiting for it.
    const ONE_GENERATION: f64 = 1.001;

    /// The first generation is due at once.
    pub fn new(speed: Speed, now: Instant) -> Self {
        let head_start =
            Duration::from_secs_f64(speed.rate().map_or(0.0, |rate| Self::ONE_GENERATION / rate));
        Self { speed, done_until: now.checked_sub(head_start).unwrap_or(now) }
    }

    /// How many generations are due. Flat out, there is no limit.
    pub fn due(&self, now: Instant) -> u64 {
        match self.speed.rate() {
            Some(rate) => (self.backlog_seconds(now) * rate) as u64,
            None => u64::MAX,
        }
    }

    /// Records that so many generations have been done.
    pub fn pay(&mut self, generations: u64, now: Instant) {
        let Some(rate) = self.speed.rate() else { return };
        let earliest = now.checked_sub(Self::MAX_BACKLOG).unwrap_or(now);
        let time_done = Duration::from_secs_f64(generations as f64 / rate);
        self.done_until = (self.done_until + time_done).max(earliest);
    }

    /// The share of the wait for the next generation that is over. `None` if they come as fast as frames.
    pub fn phase(&self, now: Instant) -> Option<f64> {
        let rate = self.speed.rate().filter(|rate| rate * Self::MIN_WAIT_SECONDS < 0.99)?;
        Some((self.backlog_seconds(now) * rate).min(1.0))
    }

    pub fn next_due(&self) -> Instant {
        let wait_seconds = match self.speed.rate() {
            Some(rate) => (Self::ONE_GENERATION / rate).max(Self::MIN_WAIT_SECONDS),
            None => 0.0,
        };
        self.done_until + Duration::from_secs_f64(wait_seconds)
    }

    fn backlog_seconds(&self, now: Instant) -> f64 {
        now.duration_since(self.done_until).as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_speed_keeps_its_rate_on_a_simulated_clock() {
        for (notch, rate) in Speed::RATES.into_iter().enumerate() {
            let start = Instant::now();
            let mut clock = RunClock::new(Speed::at(notch), start);
            let mut now = start;
            let mut done = 0;
            while now < start + Duration::from_secs(100) {
                let due = clock.due(now);
                assert!(due > 0, "woke for nothing at {rate} a second");
                clock.pay(due, now);
                done += due;
                now = clock.next_due();
            }
            assert!((done as f64 / f64::from(rate) - 100.0).abs() <= 1.0, "{done} at {rate} a second");
        }
    }
}
