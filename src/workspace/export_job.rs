//! The export that runs beside the tabs.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Event;
use super::export_previews::ExportPreviews;
use super::task_backend::backend_for;
use crate::document::Document;
use crate::engine::Backend;
use crate::export::{self, Export, ExportSubject};
use crate::task::{Control, Task};

/// The one export, or copy of the picture, that may be under way, and the previews of the next.
///
/// It works on its own copy of the cells, so the tab may change or close meanwhile. `poll` turns its outcome into
/// events.
#[derive(Default)]
pub struct ExportJob {
    export: Option<Task<Vec<Event>>>,
    pub previews: ExportPreviews,
}

impl ExportJob {
    pub fn start_export(&mut self, export: Export, document: &Document, backend: &Backend) -> Result<()> {
        crate::media::Medium::prepare(&export.path)?;
        let subject = ExportSubject::of(&export, document, 0)?;
        self.start(subject, document, backend, move |subject, backend, control| {
            let set_progress = |share| control.set_progress(share);
            let warning = export::write(&export, subject, backend, &control.cancel, &set_progress)?;
            let mut events = vec![Event::done(format!("Exported {}", export.path.display()))];
            if let Some(warning) = warning {
                events.push(Event::warning(warning));
            }
            Ok(events)
        })
    }

    pub fn start_copy(&mut self, export: Export, document: &Document, backend: &Backend) -> Result<()> {
        let subject = ExportSubject::of(&export, document, 0)?;
        self.start(subject, document, backend, move |subject, backend, control| {
            let picture = export::picture(&export, subject, backend, &control.cancel)?;
            Ok(vec![Event::Picture(Arc::new(picture)), Event::done("Copied the picture")])
        })
    }

    fn start(
        &mut self,
        subject: ExportSubject,
        document: &Document,
        backend: &Backend,
        work: impl FnOnce(ExportSubject, &Backend, &Control) -> Result<Vec<Event>> + Send + 'static,
    ) -> Result<()> {
        ensure!(self.export.is_none(), "another export is still under way");
        let backend = backend_for(document, backend)?;
        self.export = Some(Task::spawn("export", move |control| work(subject, &backend, control))?);
        Ok(())
    }

    pub fn cancel_export(&self) {
        if let Some(export) = &self.export {
            export.cancel();
        }
    }

    pub fn export_progress(&self) -> Option<f32> {
        self.export.as_ref().map(Task::progress)
    }

    /// Collects what has ended. Returns whether anything is still under way.
    pub fn poll(&mut self, events: &mut Vec<Event>) -> bool {
        let is_previewing = self.previews.poll(events);
        let is_exporting = self.poll_export(events);
        is_previewing || is_exporting
    }

    fn poll_export(&mut self, events: &mut Vec<Event>) -> bool {
        let Some(export) = &mut self.export else { return false };
        let Some(outcome) = export.poll() else { return true };
        let was_cancelled = export.is_cancelled();
        self.export = None;
        match outcome {
            Ok(results) => events.extend(results),
            Err(_) if was_cancelled => events.push(Event::done("The export was cancelled")),
            Err(error) => events.push(Event::error(&error)),
        }
        false
    }
}

/// Waits, so that no half-written file or encoder outlives the program.
impl Drop for ExportJob {
    fn drop(&mut self) {
        self.cancel_export();
        if let Some(export) = &mut self.export {
            drop(export.wait());
        }
    }
}
