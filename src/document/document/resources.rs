//! The engine and the memory that a document's cells take. Nothing here changes the work itself.

use anyhow::Result;

use super::Document;
use crate::engine::{self, Backend, EngineKind};
use crate::sim::{HistoryLimits, Simulation, Timeline, Universe};

impl Document {
    pub fn timeline(&self) -> Option<&Timeline> {
        self.simulation().map(Simulation::timeline)
    }

    #[cfg(test)]
    pub fn timeline_for_tests(&mut self) -> &mut Timeline {
        self.timeline_mut().unwrap()
    }

    /// The engine that holds the cells. `None` for a photo, and while the document has given up its engine.
    pub fn engine_kind(&self) -> Option<EngineKind> {
        Some(self.timeline()?.universe()?.engine().kind())
    }

    pub fn set_backend(&mut self, backend: Backend) {
        self.if_cells(|simulation| simulation.timeline_mut().set_backend(backend));
    }

    /// Keeps the cells on one engine, or with `None` on whichever is fastest.
    pub fn pin(&mut self, kind: Option<EngineKind>) -> Result<()> {
        Ok(self.simulation_mut()?.timeline_mut().pin(kind)?)
    }

    /// Makes its engine, if it holds cells and has none.
    pub fn wake(&mut self) -> engine::Result<()> {
        if let Some(timeline) = self.timeline_mut() {
            timeline.wake()?;
        }
        Ok(())
    }

    /// Brings the present cells onto an engine whose kernels are compiled, so that neither counts in a timing.
    pub fn wait_until_ready(&mut self) -> Result<()> {
        self.simulation_mut()?.timeline_mut().present()?.wait_until_ready();
        Ok(())
    }

    /// Gives up its engine. The cells are kept as a checkpoint if they take at most so many bytes.
    pub fn sleep(&mut self, max_bytes: f64) {
        self.if_cells(|simulation| simulation.timeline_mut().sleep(max_bytes));
    }

    /// Whether its cells are off the device only because that had no room for them.
    pub fn has_outgrown_device(&self) -> bool {
        self.timeline().and_then(Timeline::universe).is_some_and(Universe::has_outgrown_device)
    }

    /// Lets the cells go back to the device, since room has been made there.
    pub fn retry_device(&mut self) {
        if let Some(universe) = self.timeline_mut().and_then(Timeline::universe_mut) {
            universe.retry_device();
        }
    }

    pub fn set_history_limits(&mut self, limits: HistoryLimits) {
        self.if_cells(|simulation| simulation.timeline_mut().set_limits(limits));
    }

    pub fn thin_checkpoints(&mut self, max_bytes: usize) {
        self.if_cells(|simulation| simulation.timeline_mut().thin_checkpoints(max_bytes));
    }

    pub fn checkpoint_if_due(&mut self) -> Result<()> {
        if let Some(timeline) = self.timeline_mut() {
            timeline.checkpoint_if_due()?;
        }
        Ok(())
    }
}
