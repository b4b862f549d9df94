//! When a film's frames come.

use crate::media::Tick;
use crate::media::timing::greatest_common_divisor;

/// The times of a film's frames as a whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schedule {
    /// The longest one of which every frame's length is a multiple. At a steady rate, it is one frame.
    pub tick: Tick,
    /// A video may turn out to have a few more or fewer, once it is decoded.
    pub frames: u32,
    /// In ticks, as is the next.
    pub start: u64,
    pub last_start: u64,
    pub end: u64,
}

impl Schedule {
    pub fn seconds(&self) -> f64 {
        self.tick.in_seconds(self.end)
    }

    pub fn frames_per_second(&self) -> f64 {
        f64::from(self.frames) / self.tick.in_seconds(self.end - self.start)
    }
}

/// Makes a schedule from the times of frames, which may come in any order.
#[derive(Default)]
pub struct Tally {
    pub frames: u32,
    first_seen: u64,
    start: u64,
    last: [u64; 2],
    divisor: u64,
}

impl Tally {
    pub fn add(&mut self, start: u64, length: u64) {
        if self.frames == 0 {
            (self.first_seen, self.start) = (start, start);
        }
        self.frames = self.frames.saturating_add(1);
        self.divisor = greatest_common_divisor(self.divisor, start.abs_diff(self.first_seen));
        self.start = self.start.min(start);
        self.last = self.last.max([start, length]);
    }

    pub fn finish(self, unit: Tick) -> Schedule {
        let [last_start, last_length] = self.last;
        // A container may leave the last frame's length out, or round it.
        let is_usual = last_length == 0 || last_length.abs_diff(self.divisor) <= self.divisor / 20;
        let divisor = greatest_common_divisor(self.divisor, if is_usual { 0 } else { last_length }).max(1);
        let seconds = divisor.saturating_mul(unit.seconds.into());
        let common = greatest_common_divisor(seconds, unit.count.into());
        let count = (u64::from(unit.count) / common) as u32;
        let tick = u32::try_from(seconds / common).map_or(unit, |seconds| Tick { seconds, count });
        let [start, last_start, last_length] =
            [self.start, last_start, last_length].map(|time| unit.convert(time, tick));
        Schedule { tick, frames: self.frames, start, last_start, end: last_start + last_length.max(1) }
    }
}
