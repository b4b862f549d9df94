//! The clock that a pane's look moves by. It stands still with the cells.

use std::ops::RangeInclusive;
use std::time::Instant;

use super::ClockSetting;

/// Seconds that pass only between two readings at both of which the clock is going.
///
/// For cells that have a film, it is kept among the times at which the film shows their present generation. So it only
/// fills in the time between two steps, and waits for an engine that falls behind.
#[derive(Default)]
pub struct LookClock {
    seconds: f64,
    /// When it was last read, if it is going.
    last_tick: Option<Instant>,
    /// The serial of the setting that it last took.
    cue: u32,
}

impl LookClock {
    pub fn is_going(&self) -> bool {
        self.last_tick.is_some()
    }

    pub fn stop(&mut self) {
        self.last_tick = None;
    }

    /// Moves the clock on to `now`, or to the cue if that is new, keeps it among the `times`, and returns its seconds.
    pub fn read(
        &mut self,
        cue: ClockSetting,
        times: Option<RangeInclusive<f64>>,
        is_going: bool,
        now: Instant,
    ) -> f64 {
        if is_going && let Some(last_tick) = self.last_tick {
            self.seconds += (now - last_tick).as_secs_f64();
        }
        self.last_tick = is_going.then_some(now);
        if self.cue != cue.serial {
            self.cue = cue.serial;
            self.seconds = cue.seconds;
        }
        match times {
            Some(times) if is_going => self.seconds = self.seconds.clamp(*times.start(), *times.end()),
            Some(times) => self.seconds = cue.resting_time(self.seconds, &times),
            None => {}
        }
        self.seconds
    }
}
