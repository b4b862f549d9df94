//! An engine, driven in legs of a length that suits it, and how fast it has lately been.

use std::time::Duration;

use super::Pace;
use super::slicer::Slicer;
use super::step_sizer::StepSizer;
use crate::engine::{Cancel, Engine, Result};
use crate::life::{Generation, Population};
use crate::task::clock;

/// An engine with its generation, and the timings by which a `Race` compares it with others.
///
/// A *leg* is one call of the engine, sized to end in about a given time. `leg` makes one and times it. A `Slicer`
/// sizes the legs of a steady method, and a `StepSizer` those of a method that learns. The timings describe one
/// pattern under one rule, so the owner calls `start_afresh` when it changes either.
pub struct Stepper {
    pub engine: Box<dyn Engine>,
    pub generation: Generation,
    /// While every generation is counted, the populations of the latest ones, up to the present.
    pub populations: Option<Vec<Population>>,
    slicer: Slicer,
    step_sizer: StepSizer,
    timings: LegTimings,
}

/// The legs since the cells or the rule last changed. Rates are in generations a second, and 0 until they are known.
#[derive(Default)]
struct LegTimings {
    seconds: f64,
    generations: f64,
    /// Counts only the legs in which generations passed.
    legs: u32,
    last_rate: f64,
    previous_rate: f64,
    /// The last rate that was well above the best one before it.
    best_rate: f64,
    /// What `seconds` was when `best_rate` was set.
    seconds_at_best: f64,
}

impl LegTimings {
    fn add_rate(&mut self, rate: f64) {
        self.legs = self.legs.saturating_add(1);
        self.previous_rate = self.last_rate;
        self.last_rate = rate;
        if rate > 1.25 * self.best_rate {
            self.best_rate = rate;
            self.seconds_at_best = self.seconds;
        }
    }
}

impl Stepper {
    pub fn new(engine: Box<dyn Engine>, generation: Generation) -> Self {
        Self {
            engine,
            generation,
            populations: None,
            slicer: Slicer::default(),
            step_sizer: StepSizer::default(),
            timings: LegTimings::default(),
        }
    }

    /// Forgets all timings, which say nothing of the next leg once the cells or the rule have changed.
    pub fn start_afresh(&mut self) {
        self.slicer = Slicer::default();
        self.step_sizer = StepSizer::default();
        self.timings = LegTimings::default();
    }

    /// The time spent on legs.
    pub fn seconds(&self) -> f64 {
        self.timings.seconds
    }

    /// The number of legs in which generations passed.
    pub fn legs(&self) -> u32 {
        self.timings.legs
    }

    /// The generations that are left, or 0 if the goal has been passed.
    pub fn generations_until(&self, goal: Generation) -> u128 {
        goal.0.saturating_sub(self.generation.0)
    }

    /// Whether it has run for long enough to be compared. Time counts too, as HashLife's first step may never end.
    pub fn has_rate(&self) -> bool {
        self.timings.legs >= 2 || self.timings.seconds > 0.01
    }

    /// Generations a second, erring high: the better of the last two legs, unless the step under way is slower.
    pub fn rate(&self) -> f64 {
        let LegTimings { last_rate, previous_rate, .. } = self.timings;
        let measured = if last_rate == 0.0 { f64::INFINITY } else { last_rate.max(previous_rate) };
        measured.min(self.step_sizer.highest_rate())
    }

    /// The generations a second of the last leg, unless the step under way is slower.
    pub fn latest_rate(&self) -> f64 {
        self.timings.last_rate.min(self.step_sizer.highest_rate())
    }

    /// The time that it would take to reach the goal, if it goes on as it has.
    pub fn forecast_seconds(&self, goal: Generation) -> f64 {
        let LegTimings { seconds, generations, .. } = self.timings;
        let left = self.generations_until(goal) as f64;
        let at_steady_rate = left / self.rate();
        // A growing pattern's time is a power of its generations. The exponent is its mean rate over its present one.
        let exponent = generations / self.rate() / seconds;
        if exponent > 1.25 && !self.engine.method().learns() {
            let while_growing = seconds * ((1.0 + left / generations).powf(exponent.min(3.0)) - 1.0);
            while_growing.min(8.0 * at_steady_rate).max(at_steady_rate)
        } else {
            at_steady_rate
        }
    }

    /// How many times as fast the last leg was as the one before.
    pub fn last_gain(&self) -> f64 {
        let LegTimings { last_rate, previous_rate, .. } = self.timings;
        if previous_rate > 0.0 { last_rate / previous_rate } else { 1.0 }
    }

    /// Whether its method learns, and is still getting faster.
    pub fn is_learning(&self) -> bool {
        let LegTimings { seconds, legs, best_rate, seconds_at_best, .. } = self.timings;
        let has_gained_lately = seconds < 3.0 * seconds_at_best;
        let may_gain_in_this_step =
            legs > 0 && self.step_sizer.highest_rate() > 2.0 * best_rate && seconds < 8.0 * seconds_at_best;
        self.engine.method().learns() && (has_gained_lately || may_gain_in_this_step)
    }

    /// Advances all the way, untimed, unless cancelled or out of room. Returns how many generations passed.
    pub fn advance_far(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let passed = match &mut self.populations {
            None => self.engine.advance_far(generations, cancel)?,
            Some(populations) => {
                let generations = u64::try_from(generations).unwrap_or(u64::MAX);
                let count = &mut |population| populations.push(population);
                self.engine.advance_counting(generations, cancel, count)?.into()
            }
        };
        self.generation = self.generation.after(passed);
        Ok(passed)
    }

    /// Advances for about `leg_seconds`, and returns how many of the `wanted` generations passed. HashLife may need
    /// several legs for any to. While a window waits, a steady method keeps to the `Slicer`'s own time instead.
    pub fn leg(&mut self, wanted: u128, pace: Pace, leg_seconds: f64, cancel: &Cancel) -> Result<u128> {
        let start = clock::now();
        let stride = self.engine.stride();
        let learns = self.engine.method().learns();
        let passed = if learns && wanted > 1 {
            let deadline = start + Duration::from_secs_f64(leg_seconds);
            let cancel = cancel.or_at(deadline).watched(pace != Pace::Batch);
            self.advance_far(self.step_sizer.step_towards(wanted, pace), &cancel)?
        } else if pace == Pace::Batch {
            self.advance_far(wanted.min(self.slicer.whole_passes(stride, leg_seconds).into()), cancel)?
        } else {
            self.advance_far(wanted.min(self.slicer.slice(stride).into()), cancel)?
        };

        let seconds = clock::seconds_since(start);
        self.timings.seconds += seconds;
        self.timings.generations += passed as f64;
        let step_seconds = if learns {
            self.step_sizer.record_leg(wanted, passed, seconds, pace)
        } else {
            self.slicer.record(passed as u64, Duration::from_secs_f64(seconds));
            seconds
        };
        if passed > 0 {
            self.timings.add_rate(passed as f64 / step_seconds.max(1e-7));
        }
        Ok(passed)
    }
}
