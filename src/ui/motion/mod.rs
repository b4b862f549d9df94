//! The controls for the numbers of a look that move, and for recording.

mod clock;
mod lane;
mod mover;
mod recording;
mod strip;

pub use clock::MotionClock;
pub use mover::Mover;
pub use recording::RecordingLight;
pub use strip::{MotionStrip, key_camera};
