//! The export that runs beside the tabs.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Event;
use crate::cl::Compute;
use crate::document::Document;
use crate::engine::Backend;
use crate::export::Export;
use crate::task::Task;

#[derive(Default)]
pub struct Jobs {
    export: Option<Task<PathBuf>>,
}

impl Jobs {
    pub fn start_export(&mut self, export: Export, document: &Document, backend: &Backend) -> Result<()> {
        ensure!(self.export.is_none(), "another export is still under way");
        crate::media::Medium::prepare(&export.path)?;
        let backend = with_own_queue(
            document.simulation().map_or(backend, |simulation| simulation.timeline().backend()),
        )?;
        let subject = export.subject(document, 0)?;
        self.export = Some(Task::spawn("export", move |control| {
            export.write(subject, &backend, &control.cancel, &|share| control.set_progress(share))?;
            Ok(export.path)
        })?);
        Ok(())
    }

    pub fn cancel_export(&self) {
        self.export.iter().for_each(Task::cancel);
    }

    pub fn export_progress(&self) -> Option<f32> {
        self.export.as_ref().map(Task::progress)
    }

    /// Collects what has ended. Returns whether anything is still under way.
    pub fn poll(&mut self, events: &mut Vec<Event>) -> bool {
        if let Some(outcome) = self.export.as_mut().and_then(Task::poll) {
            let was_cancelled = self.export.take().is_some_and(|export| export.is_cancelled());
            events.push(match outcome {
                Ok(path) => Event::done(format!("Exported {}", path.display())),
                Err(_) if was_cancelled => Event::done("The export was cancelled"),
                Err(error) => Event::error(&error),
            });
        }
        self.export.is_some()
    }
}

/// Waits, so that no half-written file or encoder outlives the program.
impl Drop for Jobs {
    fn drop(&mut self) {
        self.cancel_export();
        drop(self.export.as_mut().map(Task::wait));
    }
}

/// So that the window's frames never wait behind the job's work on the device.
pub fn with_own_queue(backend: &Backend) -> Result<Backend> {
    Ok(Backend {
        compute: backend.compute.as_ref().map(Compute::with_own_queue).transpose()?,
        ..backend.clone()
    })
}
