//! Where the motion of a look stands in time.

use crate::render::stack::{Movement, within};
use crate::render::{Look, Timecode, motion};

/// The present moment of a look's motion. It is a value made for one frame, and does not tick.
///
/// The timecode grows without end, and waves follow it. Keys start again after `length`, so controls that place keys
/// use `time`.
#[derive(Clone, Copy, Default)]
pub struct MotionClock {
    pub timecode: Timecode,
    /// The seconds after which the keys start again.
    pub length: f64,
}

impl MotionClock {
    pub fn of(look: &Look, timecode: Timecode) -> Self {
        Self { timecode, length: motion::length(look) }
    }

    /// The seconds since the keys last started.
    pub fn time(self) -> f64 {
        within(self.timecode.seconds, self.length)
    }

    /// The nearest time at which a key may lie. Keys lie on tenths of a second, so that one can be found again.
    pub fn snapped(self, seconds: f64) -> f64 {
        ((10.0 * seconds).round() / 10.0).clamp(0.0, self.length)
    }

    /// The present value of the setting named `key`, under this movement.
    pub fn value(self, key: &str, movement: &Movement) -> f64 {
        movement.value(key, self.timecode, self.length)
    }
}
