//! The clock that a pane's look moves by. It stands still with the cells.

use std::time::Instant;

use super::ClockSetting;

#[derive(Default)]
pub struct LookClock {
    seconds: f64,
    /// When it was last read, if it is going.
    last_tick: Option<Instant>,
    cue: u32,
}

impl LookClock {
    pub fn is_going(&self) -> bool {
        self.last_tick.is_some()
    }

    pub fn stop(&mut self) {
        self.last_tick = None;
    }

    /// Takes the cue if it is new.
    pub fn read(&mut self, cue: ClockSetting, is_going: bool, now: Instant) -> f64 {
        let last_tick = std::mem::replace(&mut self.last_tick, is_going.then_some(now));
        self.seconds += last_tick.filter(|_| is_going).map_or(0.0, |last| (now - last).as_secs_f64());
        if std::mem::replace(&mut self.cue, cue.serial) != cue.serial {
            self.seconds = cue.seconds;
        }
        self.seconds
    }
}
