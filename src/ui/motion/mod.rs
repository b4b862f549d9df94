//! The controls for the numbers of a look that move, and for recording.

mod lane;
mod recording;
mod side;
mod strip;

pub use recording::RecordingLight;
pub use side::{Clock, Mover};
pub use strip::{MotionStrip, key_camera};
