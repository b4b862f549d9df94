//! Sums up the times of a film's frames.

use super::film_schedule::FilmSchedule;
use crate::media::Tick;
use crate::media::timing::greatest_common_divisor;

/// Makes a schedule from the times of frames, without keeping them.
///
/// The frames may be added in any order, because a video stores them in the order of their decoding. All times are
/// in the unit that is given to `finish`.
#[derive(Default)]
pub struct ScheduleBuilder {
    pub frames: u32,
    /// The start of the frame that was added first.
    first_added: u64,
    earliest_start: u64,
    /// The start and the length of the frame that is shown last.
    latest_frame: [u64; 2],
    /// The greatest common divisor of the times between the frames' starts.
    divisor: u64,
}

impl ScheduleBuilder {
    pub fn add(&mut self, start: u64, length: u64) {
        if self.frames == 0 {
            self.first_added = start;
            self.earliest_start = start;
        }
        self.frames = self.frames.saturating_add(1);
        self.divisor = greatest_common_divisor(self.divisor, start.abs_diff(self.first_added));
        self.earliest_start = self.earliest_start.min(start);
        self.latest_frame = self.latest_frame.max([start, length]);
    }

    pub fn finish(self, unit: Tick) -> FilmSchedule {
        let tick = self.longest_tick(unit);
        let start = unit.convert(self.earliest_start, tick);
        let [last_start, last_length] = self.latest_frame.map(|time| unit.convert(time, tick));
        FilmSchedule { tick, frames: self.frames, start, last_start, end: last_start + last_length.max(1) }
    }

    /// The longest tick that divides the length of every frame, or `unit` itself if that is too long for a `Tick`.
    fn longest_tick(&self, unit: Tick) -> Tick {
        let [_, last_length] = self.latest_frame;
        // A container may leave the last frame's length out, or round it.
        let is_usual_length = last_length == 0 || last_length.abs_diff(self.divisor) <= self.divisor / 20;
        let units_per_tick =
            if is_usual_length { self.divisor } else { greatest_common_divisor(self.divisor, last_length) };
        let seconds = units_per_tick.max(1).saturating_mul(unit.seconds.into());
        let common = greatest_common_divisor(seconds, unit.count.into());
        let count = (u64::from(unit.count) / common) as u32;
        match u32::try_from(seconds / common) {
            Ok(seconds) => Tick { seconds, count },
            Err(_) => unit,
        }
    }
}
