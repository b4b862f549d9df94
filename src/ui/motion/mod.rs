//! The timeline's ruler and lanes, the diamonds that set keyframes, and the light of a recording.

mod clock;
mod diamond;
mod film_menu;
mod lane;
mod look_row;
mod movement_menu;
mod mover;
mod pane_clock;
mod recording;
mod row;
mod rows;
mod ruler;
mod track_row;

pub use clock::MotionClock;
pub use mover::{Mover, tidy};
pub use pane_clock::{PaneClock, TimeSource};
pub use recording::RecordingLight;
pub use rows::show_timeline;
