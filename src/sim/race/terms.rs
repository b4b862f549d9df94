//! What a race is told, and what its candidates all go by.

use crate::engine::{Cancel, Method, Result};
use crate::life::Generation;
use crate::sim::Pace;
use crate::sim::stepper::Stepper;

/// Where two methods that learn run at once, the one on trial has this share of the budget of memory.
pub const CANDIDATE_MEMORY_SHARE: f64 = 0.25;
/// No leg is planned to be shorter than this.
pub const MIN_LEG_SECONDS: f64 = 0.001;

/// What can be said of a method before it is tried on some cells.
pub struct Estimate {
    /// The time that it would take to copy the cells to the method.
    pub copy_seconds: f64,
    /// Generations a second that the method cannot exceed.
    pub highest_rate: f64,
}

/// Makes the engines that a race tries. The tests of the policy give it simulated ones.
pub trait EngineSource {
    fn estimate(&self, method: Method, current: &mut Stepper, worked_seconds: f64) -> Result<Estimate>;

    /// A new engine of `method`, with the cells and the generation of `current`.
    fn copy(&self, method: Method, current: &mut Stepper) -> Result<Stepper>;
}

/// What the user has asked of a run.
#[derive(Clone, Copy)]
pub struct RunRequest<'a> {
    pub goal: Generation,
    pub pace: Pace,
    pub cancel: &'a Cancel,
}
