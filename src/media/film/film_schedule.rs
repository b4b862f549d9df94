//! When a film's frames come.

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

    /// The average rate, since frames may differ in length.
    pub fn frames_per_second(&self) -> f64 {
        f64::from(self.frames) / self.tick.in_seconds(self.end - self.start)
    }
}
