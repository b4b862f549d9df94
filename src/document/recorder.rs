//! Makes a recording.

use std::sync::Arc;
use std::time::Instant;

use super::{Document, DocumentId, Recording, Take};
use crate::picture::Viewport;
use crate::render::Look;
use crate::sim::{Mark, Moment};

/// How the window showed a picture of some cells.
pub struct ShownPicture<'a> {
    pub look: &'a Look,
    pub view: Viewport,
    /// The clock of the look.
    pub seconds: f64,
    /// The share of the way to the next generation.
    pub fade: f64,
    /// Rises with each look that was faded into.
    pub look_fades: u32,
}

/// A recording under way. It is told of each picture of the active tab, whichever that is.
pub struct Recorder {
    began: Instant,
    takes: Vec<Take>,
    /// The cells of the last take.
    last: Option<(DocumentId, Moment, Mark)>,
}

impl Recorder {
    pub fn new(began: Instant) -> Self {
        Self { began, takes: Vec::new(), last: None }
    }

    /// Adds a take for a picture that was shown. Passes over a document that holds no cells.
    pub fn note(&mut self, time: Instant, document: &Document, sight: ShownPicture<'_>) {
        let Some(simulation) = document.simulation() else { return };
        let history = simulation.history();
        let now = history.now();
        let look = sight.look.clone().without_camera();
        let mut cut = None;
        let mut changes = Vec::new();
        match self.last {
            Some((tab, moment, mark)) if tab == document.id() && history.has_passed(moment, mark) => {
                changes = history.changes(moment, now).map(|(change, _)| change).collect();
            }
            // These cells do not follow from those of the last take.
            _ => cut = Some(simulation.timeline().replay_to(now, look.memory_steps().into())),
        }
        self.last = Some((document.id(), now, history.mark(now)));
        let look = match self.takes.last() {
            Some(last) if *last.look == look => last.look.clone(),
            _ => Arc::new(look),
        };
        let at = if self.takes.is_empty() { 0.0 } else { time.duration_since(self.began).as_secs_f64() };
        let ShownPicture { view, seconds, fade, look_fades, .. } = sight;
        self.takes.push(Take { at, cut, changes, look, view, seconds, fade, look_fades });
    }

    /// Ends the recording. Gives `None` if no cells were shown.
    pub fn finish(self, time: Instant) -> Option<Recording> {
        let seconds = time.duration_since(self.began).as_secs_f64();
        (!self.takes.is_empty()).then(|| Recording { takes: self.takes.into(), seconds })
    }
}
