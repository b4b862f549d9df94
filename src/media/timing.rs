//! When the frames of a film are shown. Times are whole ticks, so that a long film does not drift.

use crate::picture::Image;

/// The unit of a film's times: `count` ticks take so many `seconds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tick {
    pub seconds: u32,
    pub count: u32,
}

impl Tick {
    /// A tick of which `count` make a second.
    pub const fn one_in(count: u32) -> Self {
        Self { seconds: 1, count }
    }

    pub fn in_seconds(self, ticks: u64) -> f64 {
        ticks as f64 * f64::from(self.seconds) / f64::from(self.count)
    }

    /// The number of `other` ticks that is nearest in length to `ticks` of these.
    pub fn convert(self, ticks: u64, other: Self) -> u64 {
        let numerator = u128::from(ticks) * u128::from(self.seconds) * u128::from(other.count);
        let denominator = u128::from(self.count) * u128::from(other.seconds);
        u64::try_from((numerator + denominator / 2) / denominator).unwrap_or(u64::MAX)
    }
}

/// A frame, with the ticks at which it appears and gives way to the next.
pub struct TimedFrame {
    pub picture: Image,
    pub start: u64,
    pub end: u64,
}

pub fn greatest_common_divisor(first: u64, second: u64) -> u64 {
    if second == 0 { first } else { greatest_common_divisor(second, first % second) }
}
