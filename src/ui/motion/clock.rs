//! Where the motion of a look stands in time.

use crate::render::stack::{Movement, within};
use crate::render::{Look, Timecode, motion};

/// The present moment of a look's motion. It is a value made for one frame, and does not tick.
///
/// The timecode grows without end, and waves follow it. Keyframes start again after `length`, so controls that place
/// them use `time`.
#[derive(Clone, Copy, Default)]
pub struct MotionClock {
    pub timecode: Timecode,
    /// The seconds after which the keyframes start again.
    pub length: f64,
}

impl MotionClock {
    /// A keyframe counts as being at the playhead while it is no further from it than this.
    pub const REACH_SECONDS: f64 = 0.05;

    pub fn of(look: &Look, timecode: Timecode) -> Self {
        // Until there is a keyframe nothing starts again, so the first one goes where the playhead is.
        let length = if motion::keyframe_count(look) == 0 { f64::INFINITY } else { motion::length(look) };
        Self { timecode, length }
    }

    /// The nearest time at which a keyframe may be put. They lie on tenths of a second, so that one can be found again.
    pub fn snapped(seconds: f64) -> f64 {
        ((10.0 * seconds).round() / 10.0).clamp(0.0, Movement::LONGEST_SECONDS)
    }

    /// The seconds since the keyframes last started.
    pub fn time(self) -> f64 {
        within(self.timecode.seconds, self.length)
    }

    pub fn is_at(self, seconds: f64) -> bool {
        (seconds - self.time()).abs() <= Self::REACH_SECONDS
    }

    /// The index of the movement's keyframe at the playhead, if it has one there.
    pub fn keyframe_in(self, movement: &Movement) -> Option<usize> {
        movement.keys().iter().position(|keyframe| self.is_at(keyframe.at))
    }

    /// Gives the movement this value at the playhead, by changing the keyframe there or by adding one.
    pub fn set_keyframe(self, movement: &mut Movement, value: f64) {
        let at = match self.keyframe_in(movement) {
            Some(index) => movement.keys()[index].at,
            None => Self::snapped(self.time()),
        };
        movement.set_key(at, value);
    }

    /// The present value of the setting named `key`, under this movement.
    pub fn value(self, key: &str, movement: &Movement) -> f64 {
        movement.value(key, self.timecode, self.length)
    }
}
