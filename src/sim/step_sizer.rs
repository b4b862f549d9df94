//! Sizes HashLife's steps.

use super::Pace;

/// Chooses how many generations HashLife takes in one step.
///
/// Longer steps cost less for each generation, but show nothing until they end, which may take several legs. So the
/// step grows while steps end quickly, shrinks when one was slow, and is given up if it shows no sign of ending.
/// The owner asks `step_towards` before each leg, and reports the leg to `record_leg`.
pub struct StepSizer {
    /// The generations in a step. It is a power of two.
    step: u128,
    /// The generations in the step under way, which the goal may have made longer or shorter than `step`.
    pending_generations: u128,
    /// The time spent on the step under way.
    pending_seconds: f64,
    /// The time spent on all steps since one was last given up.
    total_seconds: f64,
    /// The generations a second of the last step that ended.
    last_rate: f64,
}

impl Default for StepSizer {
    fn default() -> Self {
        Self {
            step: Self::MIN_STEP,
            pending_generations: 0,
            pending_seconds: 0.0,
            total_seconds: 0.0,
            last_rate: 0.0,
        }
    }
}

impl StepSizer {
    /// Leaves are stepped this far at once, so a shorter step saves little.
    const MIN_STEP: u128 = 16;
    const MAX_STEP: u128 = 1 << 124;

    /// The generations of the next step, when `wanted` are left.
    ///
    /// On the way to a goal, the remainder is taken early. Later steps are then powers of two, which share the most.
    pub fn step_towards(&self, wanted: u128, pace: Pace) -> u128 {
        let remainder = if pace == Pace::Watched { 0 } else { wanted % self.step };
        wanted.min(self.step + remainder)
    }

    /// The generations a second that the step under way would have made if it ended now.
    pub fn highest_rate(&self) -> f64 {
        self.step.max(self.pending_generations) as f64 / self.pending_seconds
    }

    /// Records a leg in which `passed` generations passed, which is none unless the step ended. Returns the seconds
    /// that the step has had in all of its legs.
    pub fn record_leg(&mut self, wanted: u128, passed: u128, seconds: f64, pace: Pace) -> f64 {
        self.pending_seconds += seconds;
        self.total_seconds += seconds;
        self.pending_generations = self.step_towards(wanted, pace);
        let step_seconds = self.pending_seconds;
        if passed > 0 {
            self.resize_after_step(passed, pace);
            self.pending_seconds = 0.0;
        } else if step_seconds > 16.0 * self.target_seconds(pace)
            && self.pending_generations > 2 * Self::MIN_STEP
        {
            self.give_up_step();
        }
        step_seconds
    }

    /// How long a step should take. Where nobody watches, that grows with the run.
    fn target_seconds(&self, pace: Pace) -> f64 {
        if pace == Pace::Watched { 0.03 } else { (self.total_seconds / 2.0).clamp(0.5, 4.0) }
    }

    fn resize_after_step(&mut self, passed: u128, pace: Pace) {
        let seconds = self.pending_seconds;
        let target_seconds = self.target_seconds(pace);
        let rate = passed as f64 / seconds;
        // Where a longer step cost little more, the pattern's size is the cost, and not the step's.
        let has_paid_off = rate > 1.5 * self.last_rate && seconds < 8.0 * target_seconds;
        self.last_rate = rate;
        if passed >= self.step && (has_paid_off || seconds < target_seconds) {
            let factor = if has_paid_off && pace != Pace::Watched { 8 } else { 2 };
            self.step = self.step.saturating_mul(factor).min(Self::MAX_STEP);
        } else if seconds > 3.0 * target_seconds {
            self.step = (self.step / 2).max(Self::MIN_STEP);
        }
    }

    /// Starts again with a much shorter step. What was worked out for the long one serves the short ones too.
    fn give_up_step(&mut self) {
        let power_of_two: u128 = 1 << self.pending_generations.ilog2();
        *self = Self { step: (power_of_two / 16).max(Self::MIN_STEP), ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The step after each of 400 legs, where a step takes `cost` seconds.
    fn steps(sizer: &mut StepSizer, cost: impl Fn(u128) -> f64) -> Vec<u128> {
        const WANTED: u128 = 1 << 40;
        const LEG_SECONDS: f64 = 0.008;
        let mut steps = Vec::new();
        for _ in 0..400 {
            let seconds_left = (cost(sizer.step) - sizer.pending_seconds).max(0.0);
            let passed = if seconds_left <= LEG_SECONDS { sizer.step.min(WANTED) } else { 0 };
            sizer.record_leg(WANTED, passed, seconds_left.min(LEG_SECONDS), Pace::Watched);
            steps.push(sizer.step);
        }
        steps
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
