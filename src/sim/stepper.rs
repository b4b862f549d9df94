//! An engine, driven in legs of a length that suits it, and how fast it has lately been.

use std::time::Duration;

use super::Pace;
use super::slicer::Slicer;
use super::step_sizer::StepSizer;
use crate::engine::{Cancel, Engine, Result, clock};
use crate::life::Generation;

pub struct Stepper {
    pub engine: Box<dyn Engine>,
    pub generation: Generation,
    slicer: Slicer,
    step_sizer: StepSizer,
    record: Record,
}

/// Since the cells or the rule last changed.
#[derive(Default)]
struct Record {
    seconds: f64,
    passed: f64,
    /// Those that got anywhere, and the generations a second of the last two.
    legs: u32,
    rates: [f64; 2],
    /// The last rate that was well above all before it, and the `seconds` by then.
    best: (f64, f64),
}

impl Stepper {
    pub fn new(engine: Box<dyn Engine>, generation: Generation) -> Self {
        let (slicer, step_sizer, record) = Default::default();
        Self { engine, generation, slicer, step_sizer, record }
    }

    /// The cells or the rule have changed, and the past says nothing of the next leg.
    pub fn start_afresh(&mut self) {
        (self.slicer, self.step_sizer, self.record) = Default::default();
    }

    pub fn seconds(&self) -> f64 {
        self.record.seconds
    }

    pub fn legs(&self) -> u32 {
        self.record.legs
    }

    /// Whether it has run for long enough to be compared. HashLife's first step may never end.
    pub fn has_rate(&self) -> bool {
        self.record.legs >= 2 || self.record.seconds > 0.01
    }

    /// Generations a second, erring high.
    pub fn rate(&self) -> f64 {
        let [a, b] = self.record.rates;
        (if a == 0.0 { f64::INFINITY } else { a.max(b) }).min(self.step_sizer.highest_rate())
    }

    pub fn latest_rate(&self) -> f64 {
        self.record.rates[0].min(self.step_sizer.highest_rate())
    }

    /// The seconds to the goal, if it goes on as it has. A growing pattern's time is a power of its generations.
    pub fn forecast(&self, goal: Generation) -> f64 {
        let (left, &Record { seconds, passed, .. }) =
            (goal.0.saturating_sub(self.generation.0) as f64, &self.record);
        let (steady, power) = (left / self.rate(), passed / self.rate() / seconds);
        let growing = seconds * ((1.0 + left / passed).powf(power.min(3.0)) - 1.0);
        if power > 1.25 && !self.engine.method().learns() {
            growing.min(8.0 * steady).max(steady)
        } else {
            steady
        }
    }

    /// How many times as fast the last leg was as the one before.
    pub fn last_gain(&self) -> f64 {
        let [last, before] = self.record.rates;
        if before > 0.0 { last / before } else { 1.0 }
    }

    /// Whether it is still getting faster.
    pub fn is_learning(&self) -> bool {
        let (rate, seconds) = self.record.best;
        let may_gain = self.record.legs > 0
            && self.step_sizer.highest_rate() > 2.0 * rate
            && self.record.seconds < 8.0 * seconds;
        self.engine.method().learns() && (self.record.seconds < 3.0 * seconds || may_gain)
    }

    /// All the way, unless cancelled or out of room. Returns how many generations passed.
    pub fn leap(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        self.engine
            .leap(generations, cancel)
            .inspect(|&passed| self.generation = self.generation.after(passed))
    }

    /// Returns how many of the `wanted` generations passed. HashLife may need several legs for any to.
    pub fn leg(&mut self, wanted: u128, pace: Pace, seconds: f64, cancel: &Cancel) -> Result<u128> {
        let (start, stride, learns) = (clock::now(), self.engine.stride(), self.engine.method().learns());
        let passed = if learns && wanted > 1 {
            let cancel = cancel.or_at(start + Duration::from_secs_f64(seconds)).watched(pace != Pace::Batch);
            self.leap(self.step_sizer.step_towards(wanted, pace), &cancel)?
        } else if pace == Pace::Batch {
            self.leap(wanted.min(self.slicer.whole_passes(stride, seconds).into()), cancel)?
        } else {
            self.leap(wanted.min(self.slicer.slice(stride).into()), cancel)?
        };
        let (record, mut seconds) = (&mut self.record, clock::seconds_since(start));
        record.seconds += seconds;
        record.passed += passed as f64;
        if learns {
            seconds = self.step_sizer.took(wanted, passed, seconds, pace);
        } else {
            self.slicer.took(passed as u64, Duration::from_secs_f64(seconds));
        }
        if passed > 0 {
            let rate = passed as f64 / seconds.max(1e-7);
            (record.legs, record.rates) = (record.legs.saturating_add(1), [rate, record.rates[0]]);
            if rate > 1.25 * record.best.0 {
                record.best = (rate, record.seconds);
            }
        }
        Ok(passed)
    }
}
