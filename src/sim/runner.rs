//! An engine, driven in legs of a length that suits it, and how fast it has lately been.

use std::time::{Duration, Instant};

use super::slicer::Slicer;
use crate::engine::{Cancel, Engine, Kind, Result};

/// Who is waiting for the generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Someone who watches them go by.
    Watched,
    /// Someone at a window who wants only the last.
    Journey,
    /// A command with no window to keep live.
    Batch,
}

impl Pace {
    /// How long a leg may keep everything else waiting.
    pub fn leg_seconds(self) -> f64 {
        if self == Self::Batch { 0.1 } else { Slicer::SLICE }
    }
}

pub struct Runner {
    pub engine: Box<dyn Engine>,
    slicer: Slicer,
    gait: Gait,
    /// Generations a second in the last two legs that got anywhere.
    rates: [f64; 2],
}

impl Runner {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, slicer: Slicer::default(), gait: Gait::default(), rates: [0.0; 2] }
    }

    /// The cells or the rule have changed, and the past says nothing of the next leg.
    pub fn start_afresh(&mut self) {
        (self.slicer, self.gait, self.rates) = Default::default();
    }

    /// Generations a second, erring low and erring high.
    pub fn rates(&self) -> [f64; 2] {
        let [a, b] = self.rates;
        let high = if a == 0.0 { f64::INFINITY } else { a.max(b) };
        [a.min(b), high].map(|rate| rate.min(self.gait.highest_rate()))
    }

    /// Returns how many of the `wanted` generations passed. HashLife may need several legs for any to.
    pub fn leg(&mut self, wanted: u128, pace: Pace, seconds: f64, cancel: &Cancel) -> Result<u128> {
        let (start, stride) = (Instant::now(), self.engine.stride());
        let is_hashlife = self.engine.kind() == Kind::HashLife;
        let passed = if is_hashlife && wanted > 1 {
            self.engine
                .leap(wanted.min(self.gait.step), &cancel.or_at(start + Duration::from_secs_f64(seconds)))?
        } else if pace == Pace::Batch {
            self.engine.leap(wanted.min(self.slicer.whole_passes(stride, seconds).into()), cancel)?
        } else {
            self.engine.leap(wanted.min(self.slicer.slice(stride).into()), cancel)?
        };
        let mut seconds = start.elapsed().as_secs_f64();
        if is_hashlife {
            seconds = self.gait.took(wanted, passed, seconds, pace);
        } else {
            self.slicer.took(passed as u64, start.elapsed());
        }
        if passed > 0 {
            self.rates = [passed as f64 / seconds.max(1e-7), self.rates[0]];
        }
        Ok(passed)
    }
}

/// Sizes HashLife's steps. Longer ones cost less for each generation, but show nothing until they end.
struct Gait {
    step: u128,
    /// Seconds on the step under way, on the one before, and on all since a step was last given up.
    spent: f64,
    last: f64,
    total: f64,
}

impl Default for Gait {
    fn default() -> Self {
        Self { step: Self::SHORTEST, spent: 0.0, last: 0.0, total: 0.0 }
    }
}

impl Gait {
    /// Leaves are stepped this far at once, so less saves little.
    const SHORTEST: u128 = 16;

    fn highest_rate(&self) -> f64 {
        self.step as f64 / self.spent
    }

    /// Returns the time that the step has had in all of its legs.
    fn took(&mut self, wanted: u128, passed: u128, seconds: f64, pace: Pace) -> f64 {
        self.spent += seconds;
        self.total += seconds;
        let (spent, length) = (self.spent, self.step.min(wanted));
        let patience = if pace == Pace::Watched { 0.03 } else { (self.total / 2.0).clamp(0.5, 4.0) };
        if passed > 0 {
            // Where twice the step cost little more, the pattern's size is the cost, and not the step's.
            let is_cheap = spent < patience || (spent < 1.3 * self.last && spent < 8.0 * patience);
            self.last = 0.0;
            if passed == self.step && is_cheap {
                (self.step, self.last) = (self.step.saturating_mul(2), spent);
            } else if spent > 3.0 * patience {
                self.step = (self.step / 2).max(Self::SHORTEST);
            }
            self.spent = 0.0;
        } else if spent > 16.0 * patience && length > Self::SHORTEST {
            // What was worked out for the long step serves the short ones too.
            *self = Self { step: (1 << length.ilog2() >> 4).max(Self::SHORTEST), ..Self::default() };
        }
        spent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The step after each of 400 legs, where a step takes `cost` seconds.
    fn steps(gait: &mut Gait, cost: impl Fn(u128) -> f64) -> Vec<u128> {
        let leg = |_| {
            let left = (cost(gait.step) - gait.spent).max(0.0);
            gait.took(
                1 << 40,
                if left <= 0.008 { gait.step.min(1 << 40) } else { 0 },
                left.min(0.008),
                Pace::Watched,
            );
            gait.step
        };
        (0..400).map(leg).collect()
    }

    #[test]
    fn steps_grow_while_they_are_cheap_and_shrink_when_chaos_breaks_out() {
        let mut gait = Gait::default();
        assert_eq!(steps(&mut gait, |_| 0.001)[35], 1 << 40);
        gait.step = 1 << 24;
        let in_chaos = steps(&mut gait, |step| step as f64 * 1e-4);
        assert!(in_chaos[300..].iter().all(|step| (256..=1024).contains(step)), "{in_chaos:?}");
    }
}
