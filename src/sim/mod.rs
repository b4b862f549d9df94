//! Cells on whichever engine suits them, with their history.
//!
//! Each type wraps the one before: a `Universe` holds the present cells, a `Timeline` keeps them in step
//! with a `History`, and a `Simulation` moves a timeline along at a speed.

mod backend_engines;
mod cell_reader;
mod change;
mod checkpoints;
mod history;
mod pace;
mod period;
mod policy;
mod race;
mod replay;
mod simulation;
mod slicer;
mod snapshot;
mod speed;
mod step_sizer;
mod stepper;
#[cfg(test)]
mod tests;
mod timeline;
mod universe;

pub use cell_reader::CellReader;
pub use change::Change;
pub use checkpoints::Checkpoint;
pub use history::{History, Mark, Moment};
pub use pace::Pace;
pub use replay::{Player, Replay, Sequel};
pub use simulation::{HistoryBranch, Progress, Simulation};
pub use snapshot::Snapshot;
pub use speed::{FilmPacing, Meter, Speed, StepRate};
pub use timeline::{Count, HistoryLimits, Risk, Timeline, TimelineCopy};
pub use universe::Universe;
