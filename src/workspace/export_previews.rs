//! The previews of an export, which are drawn beside the tabs.

use anyhow::Result;

use super::Event;
use super::task_backend::backend_for;
use crate::document::Document;
use crate::engine::Backend;
use crate::export::{ExportPreview, ExportSubject, PreviewRequest};
use crate::task::Task;

/// Draws one preview at a time, and keeps only the latest request.
///
/// A new request cancels the preview that is under way, and starts once that has stopped, so that a dragged number
/// never piles up threads and copies of the cells. `poll` answers the latest request with an event.
#[derive(Default)]
pub struct ExportPreviews {
    /// The task, with the serial of its request.
    running: Option<(u64, Task<ExportPreview>)>,
    /// The latest request with its serial, or the reason why it cannot be drawn.
    waiting: Option<(u64, Result<PreviewWork>)>,
}

struct PreviewWork {
    request: PreviewRequest,
    subject: ExportSubject,
    backend: Backend,
}

impl ExportPreviews {
    pub fn request(&mut self, serial: u64, request: PreviewRequest, document: &Document, backend: &Backend) {
        self.stop();
        self.waiting = Some((serial, PreviewWork::of(request, document, backend)));
    }

    pub fn stop(&mut self) {
        self.waiting = None;
        if let Some((_, task)) = &self.running {
            task.cancel();
        }
    }

    /// Collects a preview that has ended, and starts the next. Returns whether one is under way.
    pub fn poll(&mut self, events: &mut Vec<Event>) -> bool {
        let answer = |serial: u64, outcome: Result<ExportPreview>| {
            Event::ExportPreview(serial, outcome.map_err(|error| format!("{error:#}")))
        };
        if let Some((serial, task)) = &mut self.running {
            let Some(outcome) = task.poll() else { return true };
            if !task.is_cancelled() {
                events.push(answer(*serial, outcome));
            }
            self.running = None;
        }
        let Some((serial, work)) = self.waiting.take() else { return false };
        match work.and_then(PreviewWork::start) {
            Ok(task) => self.running = Some((serial, task)),
            Err(error) => events.push(answer(serial, Err(error))),
        }
        self.running.is_some()
    }
}

/// Waits, so that no work on a device outlives its context.
impl Drop for ExportPreviews {
    fn drop(&mut self) {
        self.stop();
        if let Some((_, task)) = &mut self.running {
            drop(task.wait());
        }
    }
}

impl PreviewWork {
    fn of(request: PreviewRequest, document: &Document, backend: &Backend) -> Result<Self> {
        let subject = ExportSubject::of(&request.export, document, 0)?;
        Ok(Self { request, subject, backend: backend_for(document, backend)? })
    }

    fn start(self) -> Result<Task<ExportPreview>> {
        let Self { request, subject, backend } = self;
        Task::spawn("preview", move |control| {
            ExportPreview::draw(&request, subject, &backend, &control.cancel)
        })
    }
}
