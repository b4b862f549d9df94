//! Going on without the OpenCL device once it has failed.

use anyhow::Result;

use super::history::Change;
use super::{Event, Notice, Opening, Scene, Universe};
use crate::engine::{Backend, Kind, is_device_fault};
use crate::life::grouped;

impl Scene {
    /// Returns whether the error was the device's, which is then out of use.
    pub(super) fn leave_failed_device(&mut self, error: &anyhow::Error) -> bool {
        if !is_device_fault(error) || self.universe().backend().compute.is_none() {
            return false;
        }
        let outcome = self
            .move_to_processor()
            .unwrap_or_else(|error| format!("Its cells are lost, because {error:#}."));
        self.announce_device_fault(error, &outcome);
        true
    }

    pub(super) fn announce_device_fault(&mut self, error: &anyhow::Error, outcome: &str) {
        let story = format!(
            "the OpenCL device failed ({}), so lifelens goes on without it. {outcome}",
            error.root_cause()
        );
        self.events.extend([Event::LeftDevice, Event::Notice(Notice::Warning(story))]);
    }

    pub(super) fn has_just_left_device(&self) -> bool {
        self.events.contains(&Event::LeftDevice)
    }

    /// Cells on the device cannot be trusted, so they are made again from the last checkpoint.
    fn move_to_processor(&mut self) -> Result<String> {
        let backend = self.universe().leave_device();
        if self.universe().engine().kind() != Kind::OpenCl {
            return Ok("The cells are unharmed.".to_owned());
        }
        let now = self.record.history.now();
        let (start, snapshot) = self.record.history.checkpoint_before(now);
        let generation = snapshot.generation;
        match Universe::new(&backend, snapshot) {
            Ok(universe) => self.record.universe = universe,
            Err(error) => {
                self.start_empty(&backend)?;
                return Err(error.into());
            }
        }
        self.record.history.jumped_to(start);
        self.set_out(Some(now));
        Ok(format!("The cells are replayed from generation {}.", grouped(generation.0)))
    }

    fn start_empty(&mut self, backend: &Backend) -> Result<()> {
        self.rest();
        self.record.universe = Universe::new(backend, &Opening::default().snapshot)?;
        self.change(Change::Open(Opening::default()), None)?;
        self.events.push(Event::Replaced(None));
        Ok(())
    }
}
