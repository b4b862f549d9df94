//! Sizes HashLife's steps. Longer ones cost less for each generation, but show nothing until they end.

use super::Pace;

pub struct StepSizer {
    step: u128,
    /// Of the step under way, with its odd generations.
    length: u128,
    /// Seconds on that step, and on all since a step was last given up.
    spent: f64,
    total: f64,
    last_rate: f64,
}

impl Default for StepSizer {
    fn default() -> Self {
        Self { step: Self::SHORTEST, length: 0, spent: 0.0, total: 0.0, last_rate: 0.0 }
    }
}

impl StepSizer {
    /// Leaves are stepped this far at once, so less saves little.
    const SHORTEST: u128 = 16;

    /// On the way to a goal, the odd generations are taken early. Later steps are then powers of two, which share the most.
    pub fn step_towards(&self, wanted: u128, pace: Pace) -> u128 {
        wanted.min(self.step + if pace == Pace::Watched { 0 } else { wanted % self.step })
    }

    /// The step under way cannot end faster than this.
    pub fn highest_rate(&self) -> f64 {
        self.step.max(self.length) as f64 / self.spent
    }

    /// Returns the time that the step has had in all of its legs.
    pub fn took(&mut self, wanted: u128, passed: u128, seconds: f64, pace: Pace) -> f64 {
        self.spent += seconds;
        self.total += seconds;
        self.length = self.step_towards(wanted, pace);
        let (spent, length) = (self.spent, self.length);
        let patience = if pace == Pace::Watched { 0.03 } else { (self.total / 2.0).clamp(0.5, 4.0) };
        if passed > 0 {
            // Where a longer step cost little more, the pattern's size is the cost, and not the step's.
            let rate = passed as f64 / spent;
            let has_paid =
                rate > 1.5 * std::mem::replace(&mut self.last_rate, rate) && spent < 8.0 * patience;
            if passed >= self.step && (has_paid || spent < patience) {
                let factor = if has_paid && pace != Pace::Watched { 8 } else { 2 };
                self.step = self.step.saturating_mul(factor).min(1 << 124);
            } else if spent > 3.0 * patience {
                self.step = (self.step / 2).max(Self::SHORTEST);
            }
            self.spent = 0.0;
        } else if spent > 16.0 * patience && length > 2 * Self::SHORTEST {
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
