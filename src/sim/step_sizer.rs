//! Sizes HashLife's steps. Longer ones cost less for each generation, but show nothing until they end.

use super::Pace;

pub struct StepSizer {
    step: u128,
    /// Seconds on the step under way, on the one before, and on all since a step was last given up.
    spent: f64,
    last: f64,
    total: f64,
}

impl Default for StepSizer {
    fn default() -> Self {
        Self { step: Self::SHORTEST, spent: 0.0, last: 0.0, total: 0.0 }
    }
}

impl StepSizer {
    /// Leaves are stepped this far at once, so less saves little.
    const SHORTEST: u128 = 16;

    pub fn step(&self) -> u128 {
        self.step
    }

    pub fn highest_rate(&self) -> f64 {
        self.step as f64 / self.spent
    }

    /// Returns the time that the step has had in all of its legs.
    pub fn took(&mut self, wanted: u128, passed: u128, seconds: f64, pace: Pace) -> f64 {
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
    fn steps(sizer: &mut StepSizer, cost: impl Fn(u128) -> f64) -> Vec<u128> {
        let leg = |_| {
            let left = (cost(sizer.step) - sizer.spent).max(0.0);
            sizer.took(
                1 << 40,
                if left <= 0.008 { sizer.step.min(1 << 40) } else { 0 },
                left.min(0.008),
                Pace::Watched,
            );
            sizer.step
        };
        (0..400).map(leg).collect()
    }

    #[test]
    fn steps_grow_while_they_are_cheap_and_shrink_when_chaos_breaks_out() {
        let mut sizer = StepSizer::default();
        assert_eq!(steps(&mut sizer, |_| 0.001)[35], 1 << 40);
        sizer.step = 1 << 24;
        let in_chaos = steps(&mut sizer, |step| step as f64 * 1e-4);
        assert!(in_chaos[300..].iter().all(|step| (256..=1024).contains(step)), "{in_chaos:?}");
    }
}
