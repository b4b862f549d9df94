//! An engine, driven in legs of a length that suits it, and how fast it has lately been.

use std::time::{Duration, Instant};

use super::Pace;
use super::slicer::Slicer;
use super::step_sizer::StepSizer;
use crate::engine::{Cancel, Engine, Kind, Result};

pub struct Stepper {
    pub engine: Box<dyn Engine>,
    slicer: Slicer,
    step_sizer: StepSizer,
    /// Generations a second in the last two legs that got anywhere.
    rates: [f64; 2],
}

impl Stepper {
    pub fn new(engine: Box<dyn Engine>) -> Self {
        Self { engine, slicer: Slicer::default(), step_sizer: StepSizer::default(), rates: [0.0; 2] }
    }

    /// The cells or the rule have changed, and the past says nothing of the next leg.
    pub fn start_afresh(&mut self) {
        (self.slicer, self.step_sizer, self.rates) = Default::default();
    }

    /// Generations a second, erring low and erring high.
    pub fn rates(&self) -> [f64; 2] {
        let [a, b] = self.rates;
        let high = if a == 0.0 { f64::INFINITY } else { a.max(b) };
        [a.min(b), high].map(|rate| rate.min(self.step_sizer.highest_rate()))
    }

    /// Returns how many of the `wanted` generations passed. HashLife may need several legs for any to.
    pub fn leg(&mut self, wanted: u128, pace: Pace, seconds: f64, cancel: &Cancel) -> Result<u128> {
        let (start, stride) = (Instant::now(), self.engine.stride());
        let is_hashlife = self.engine.kind() == Kind::HashLife;
        let passed = if is_hashlife && wanted > 1 {
            self.engine.leap(
                wanted.min(self.step_sizer.step()),
                &cancel.or_at(start + Duration::from_secs_f64(seconds)),
            )?
        } else if pace == Pace::Batch {
            self.engine.leap(wanted.min(self.slicer.whole_passes(stride, seconds).into()), cancel)?
        } else {
            self.engine.leap(wanted.min(self.slicer.slice(stride).into()), cancel)?
        };
        let mut seconds = start.elapsed().as_secs_f64();
        if is_hashlife {
            seconds = self.step_sizer.took(wanted, passed, seconds, pace);
        } else {
            self.slicer.took(passed as u64, start.elapsed());
        }
        if passed > 0 {
            self.rates = [passed as f64 / seconds.max(1e-7), self.rates[0]];
        }
        Ok(passed)
    }
}
