//! The export that runs beside the tabs.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Event;
use crate::cl::Compute;
use crate::document::Document;
use crate::engine::Backend;
use crate::export::{self, Export, Subject};
use crate::task::{Control, Task};

#[derive(Default)]
pub struct Jobs {
    export: Option<Task<Vec<Event>>>,
}

impl Jobs {
    pub fn start_export(&mut self, export: Export, document: &Document, backend: &Backend) -> Result<()> {
        crate::media::Medium::prepare(&export.path)?;
        self.start(Subject::of(&export, document, 0)?, document, backend, move |subject, backend, control| {
            let remark = export::write(&export, subject, backend, &control.cancel, &|share| {
                control.set_progress(share)
            })?;
            let done = Event::done(format!("Exported {}", export.path.display()));
            Ok([done].into_iter().chain(remark.map(Event::warning)).collect())
        })
    }

    pub fn start_copy(&mut self, export: Export, document: &Document, backend: &Backend) -> Result<()> {
        self.start(Subject::of(&export, document, 0)?, document, backend, move |subject, backend, control| {
            let picture = export::picture(&export, subject, backend, &control.cancel)?;
            Ok(vec![Event::Picture(Arc::new(picture)), Event::done("Copied the picture")])
        })
    }

    fn start(
        &mut self,
        subject: Subject,
        document: &Document,
        backend: &Backend,
        work: impl FnOnce(Subject, &Backend, &Control) -> Result<Vec<Event>> + Send + 'static,
    ) -> Result<()> {
        ensure!(self.export.is_none(), "another export is still under way");
        let backend = with_own_queue(
            document.simulation().map_or(backend, |simulation| simulation.timeline().backend()),
        )?;
        self.export = Some(Task::spawn("export", move |control| work(subject, &backend, control))?);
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
            events.extend(match outcome {
                Ok(events) => events,
                Err(_) if was_cancelled => vec![Event::done("The export was cancelled")],
                Err(error) => vec![Event::error(&error)],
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
