//! What can be said of a document's cells without touching them.

use std::ops::RangeInclusive;

use crate::engine::EngineKind;
use crate::life::{Generation, Rule};
use crate::sim::{Count, Progress, Simulation};

/// The figures and switches that the interface shows for a document's cells.
#[derive(Clone, Debug, PartialEq)]
pub struct CellStatus {
    pub generation: Generation,
    /// The last count of the cells. While a large universe runs flat out, it lags a little.
    pub count: Count,
    pub rule: Rule,
    pub engine: EngineKind,
    pub is_pinned: bool,
    pub is_running: bool,
    pub is_compiling: bool,
    pub generations_per_second: f64,
    pub progress: Option<Progress>,
    pub timeline: RangeInclusive<Generation>,
    /// Changes with every edit, and with no run or step back.
    pub edition: u64,
}

impl CellStatus {
    pub fn of(simulation: &Simulation) -> Self {
        let timeline = simulation.timeline();
        let history = timeline.history();
        let universe = timeline.universe();
        Self {
            generation: universe.map_or(history.generation(), |universe| universe.generation()),
            count: timeline.last_count(),
            rule: universe.map_or_else(|| history.rule(), |universe| universe.rule().clone()),
            engine: universe.map_or(EngineKind::Native, |universe| universe.engine().kind()),
            is_pinned: timeline.backend().pinned.is_some(),
            is_running: simulation.is_running(),
            is_compiling: universe.is_some_and(|universe| !universe.engine().is_ready()),
            generations_per_second: simulation.generations_per_second(),
            progress: simulation.progress(),
            timeline: history.generations(),
            edition: history.revision(),
        }
    }

    pub fn is_moving(&self) -> bool {
        self.is_running || self.progress.is_some()
    }
}
