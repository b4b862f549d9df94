//! Who is waiting for a run, which decides how long an engine may go on without a break.

use super::slicer::Slicer;

/// Who is waiting for the generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Someone who watches them go by.
    Watched,
    /// Someone at a window who wants only the last.
    Skipping,
    /// A command with no window to keep live.
    Batch,
}

impl Pace {
    /// How long one leg, which is one call of an engine, may keep everything else waiting.
    pub fn leg_seconds(self) -> f64 {
        if self == Self::Batch { 0.1 } else { Slicer::SLICE }
    }
}
