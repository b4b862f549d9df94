//! How many generations to do, and when.

mod clock;
mod film_pacing;
mod meter;

use std::fmt;

use crate::life::grouped;
pub use clock::RunClock;
pub use film_pacing::{FilmPacing, StepRate};
pub use meter::Meter;

/// A notch on the scale from one generation a second to flat out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed(usize);

impl Speed {
    /// The steps a second of each notch but the last, which is flat out.
    const RATES: [u32; 13] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 1000, 3000, 10_000, 100_000];
    pub const FLAT_OUT: Self = Self(Self::RATES.len());

    pub fn at(notch: usize) -> Self {
        Self(notch.min(Self::FLAT_OUT.0))
    }

    /// The notch whose rate is the least factor away from this one.
    pub fn nearest(steps_per_second: f64) -> Self {
        let factor = |notch: usize| (f64::from(Self::RATES[notch]) / steps_per_second).ln().abs();
        Self((0..Self::RATES.len()).min_by(|&a, &b| factor(a).total_cmp(&factor(b))).unwrap_or_default())
    }

    pub fn notch(self) -> usize {
        self.0
    }

    /// Steps a second. `None` is flat out.
    pub fn rate(self) -> Option<f64> {
        Self::RATES.get(self.0).map(|&rate| rate.into())
    }

    /// Steps a second, where flat out counts as the notch before it.
    pub fn steady_rate(self) -> u32 {
        Self::RATES[self.0.min(Self::RATES.len() - 1)]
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
