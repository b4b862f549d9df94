//! How many generations to do, and when.

use std::fmt;
use std::time::{Duration, Instant};

use crate::life::grouped;

/// A notch on the scale from one generation a second to flat out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed(usize);

impl Speed {
    const RATES: [u32; 13] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 1000, 3000, 10_000, 100_000];
    pub const FLAT_OUT: Self = Self(Self::RATES.len());

    pub fn at(notch: usize) -> Self {
        Self(notch.min(Self::FLAT_OUT.0))
    }

    pub fn notch(self) -> usize {
        self.0
    }

    /// Steps a second. `None` is flat out.
    pub fn rate(self) -> Option<f64> {
        Self::RATES.get(self.0).map(|&rate| rate.into())
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(5)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rate() {
            Some(rate) => write!(f, "{} a second", grouped(rate)),
            None => f.write_str("Flat out"),
        }
    }
}

/// Keeps a run to its speed.
pub struct Clock {
    speed: Speed,
    /// The generations up to this time have been done.
    paid_until: Instant,
}

impl Clock {
    /// Generations that would come faster than frames are done together.
    const SHORTEST_WAIT: f64 = 1.0 / 60.0;
    /// A run that fell further behind than this does not race to catch up.
    const LONGEST_DEBT: Duration = Duration::from_millis(100);

    /// The first generation is due at once.
    pub fn new(speed: Speed, now: Instant) -> Self {
        let head_start = Duration::from_secs_f64(speed.rate().map_or(0.0, |rate| 1.001 / rate));
        Self { speed, paid_until: now.checked_sub(head_start).unwrap_or(now) }
    }

    pub fn due(&self, now: Instant) -> u64 {
        self.speed
            .rate()
            .map_or(u64::MAX, |rate| (now.duration_since(self.paid_until).as_secs_f64() * rate) as u64)
    }

    pub fn pay(&mut self, generations: u64, now: Instant) {
        let Some(rate) = self.speed.rate() else { return };
        let oldest = now.checked_sub(Self::LONGEST_DEBT).unwrap_or(now);
        self.paid_until = (self.paid_until + Duration::from_secs_f64(generations as f64 / rate)).max(oldest);
    }

    /// The share of the wait for the next generation that is over. `None` if they come as fast as frames.
    pub fn phase(&self, now: Instant) -> Option<f64> {
        let rate = self.speed.rate().filter(|rate| rate * Self::SHORTEST_WAIT < 0.99)?;
        Some((now.duration_since(self.paid_until).as_secs_f64() * rate).min(1.0))
    }

    pub fn next_due(&self) -> Instant {
        let wait = self.speed.rate().map_or(0.0, |rate| (1.001 / rate).max(Self::SHORTEST_WAIT));
        self.paid_until + Duration::from_secs_f64(wait)
    }
}

/// Measures how often something happens.
pub struct Meter {
    since: Instant,
    count: f64,
    rate: f64,
}

impl Meter {
    pub fn new(now: Instant) -> Self {
        Self { since: now, count: 0.0, rate: 0.0 }
    }

    pub fn add(&mut self, count: u64, now: Instant) {
        self.count += count as f64;
        let seconds = now.duration_since(self.since).as_secs_f64();
        if seconds >= 0.5 {
            *self = Self { since: now, count: 0.0, rate: self.count / seconds };
        }
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_speed_keeps_its_rate_on_a_simulated_clock() {
        for (notch, rate) in Speed::RATES.into_iter().enumerate() {
            let start = Instant::now();
            let (mut clock, mut now, mut done) = (Clock::new(Speed::at(notch), start), start, 0);
            while now < start + Duration::from_secs(100) {
                let due = clock.due(now);
                assert!(due > 0, "woke for nothing at {rate} a second");
                clock.pay(due, now);
                (done, now) = (done + due, clock.next_due());
            }
            assert!((done as f64 / f64::from(rate) - 100.0).abs() <= 1.0, "{done} at {rate} a second");
        }
    }
}
