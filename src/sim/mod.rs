//! Cells on whichever engine suits them.

mod contest;
#[cfg(test)]
mod golly_runs;
mod runner;
mod running;
mod slicer;
mod snapshot;
mod universe;

pub use runner::Pace;
pub use slicer::Slicer;
pub use snapshot::Snapshot;
pub use universe::{Universe, lens_of};
