//! The export and the identification that run beside the tabs.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Event;
use super::tabs::Tabs;
use crate::analysis::{Identity, LONGEST_SEARCH, identify};
use crate::cl::Compute;
use crate::document::Document;
use crate::engine::Backend;
use crate::export::Export;
use crate::life::Rect;
use crate::sim::Snapshot;
use crate::task::{Task, Version};

#[derive(Default)]
pub struct Jobs {
    export: Option<Task<PathBuf>>,
    search: Option<Task<Identity>>,
    /// True only of those cells.
    identity: Option<(Version, Identity)>,
}

impl Jobs {
    pub fn start_export(&mut self, export: Export, document: &Document, backend: &Backend) -> Result<()> {
        ensure!(self.export.is_none(), "another export is still under way");
        crate::formats::check_writable(&export.path)?;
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

    /// Pauses the document, since the answer is shown only while its cells stay as they are.
    pub fn start_search(&mut self, document: &mut Document, area: Option<Rect>) -> Result<()> {
        document.simulation_mut()?.pause();
        let universe = document.universe()?;
        let cells = universe.read(area.unwrap_or(Rect::EVERYWHERE))?;
        let snapshot = Snapshot::of_cells(universe.rule().clone(), universe.generation(), cells);
        let search = Task::spawn("identification", move |control| {
            identify(&snapshot, &Backend::default(), LONGEST_SEARCH, &control.cancel)
        })?;
        self.search = Some(search.made_for(document.version()));
        self.identity = None;
        Ok(())
    }

    pub fn stop_search(&mut self) {
        self.search = None;
    }

    pub fn is_identifying(&self, document: &Document) -> bool {
        self.search.as_ref().is_some_and(|search| !search.is_stale(document.version()))
    }

    pub fn identity(&self, document: &Document) -> Option<Identity> {
        self.identity.filter(|(version, _)| *version == document.version()).map(|(_, identity)| identity)
    }

    /// Collects what has ended. Returns whether anything is still under way.
    pub fn poll(&mut self, tabs: &Tabs, events: &mut Vec<Event>) -> bool {
        if let Some(outcome) = self.export.as_mut().and_then(Task::poll) {
            let was_cancelled = self.export.take().is_some_and(|export| export.is_cancelled());
            events.push(match outcome {
                Ok(path) => Event::done(format!("Exported {}", path.display())),
                Err(_) if was_cancelled => Event::done("The export was cancelled"),
                Err(error) => Event::error(&error),
            });
        }
        match tabs.all().iter().find(|document| self.is_identifying(document)) {
            None => self.search = None,
            Some(document) if let Some(outcome) = self.search.as_mut().and_then(Task::poll) => {
                self.search = None;
                match outcome {
                    Ok(identity) => self.identity = Some((document.version(), identity)),
                    Err(error) => events.push(Event::error(&error)),
                }
            }
            Some(_) => {}
        }
        self.export.is_some() || self.search.is_some()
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
fn with_own_queue(backend: &Backend) -> Result<Backend> {
    Ok(Backend {
        compute: backend.compute.as_ref().map(Compute::with_own_queue).transpose()?,
        ..backend.clone()
    })
}
