//! When a film's frames come.

use std::ops::Range;

use crate::media::Tick;

/// The times of a film's frames as a whole. The time of each single frame is known only once it is decoded.
///
/// All times are in ticks from the start of the file, and `start <= last_start < end`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilmSchedule {
    /// The longest time of which every frame's length is a multiple. At a steady rate, it is one frame.
    pub tick: Tick,
    /// The number of frames. A video may turn out to have a few more or fewer, once it is decoded.
    pub frames: u32,
    /// When the first frame appears.
    pub start: u64,
    /// When the last frame appears.
    pub last_start: u64,
    /// When the last frame ends.
    pub end: u64,
}

impl FilmSchedule {
    pub fn seconds(&self) -> f64 {
        self.tick.in_seconds(self.end)
    }

    /// Whether every frame lasts one tick.
    pub fn is_steady(&self) -> bool {
        self.end - self.start == u64::from(self.frames)
    }

    /// The frames that show during these ticks. Where frames differ in length it is an estimate, which is never
    /// that of a still picture.
    pub fn frames_within(&self, ticks: Range<u64>) -> u32 {
        let share = ticks.end.saturating_sub(ticks.start) as f64 / (self.end - self.start) as f64;
        let least = if self.is_steady() { 1 } else { 2 };
        ((share * f64::from(self.frames)).round() as u32).max(least)
    }

    /// The average rate, since frames may differ in length.
    pub fn frames_per_second(&self) -> f64 {
        f64::from(self.frames) / self.tick.in_seconds(self.end - self.start)
    }
}
