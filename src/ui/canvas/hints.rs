//! What the workspace is asked about the cells under the pointer and the hand, and what it has answered.

use super::overlay::Overlay;
use crate::analysis::{Object, common_name};
use crate::document::{CellStatus, DocumentId};
use crate::life::{Generation, Point, Rect};
use crate::ui::requests::Requests;
use crate::workspace::{Command, Study, TabCommand};

/// One state of a tab's cells.
type Moment = (Generation, u64);

#[derive(Default)]
pub struct Hints {
    asked_name: Option<(Point, Moment)>,
    named: Option<Object>,
    asked_preview: Option<(Study, Moment)>,
    /// The objects of a census's row, and the cells of which those places are true.
    found: Option<(Vec<Rect>, Moment)>,
}

fn moment_of(cells: &CellStatus) -> Moment {
    (cells.generation, cells.edition)
}

impl Hints {
    pub fn ask_name(&mut self, cell: Option<Point>, cells: &CellStatus, requests: &mut Requests) {
        let question = cell.filter(|_| !cells.is_moving()).map(|cell| (cell, moment_of(cells)));
        let before = std::mem::replace(&mut self.asked_name, question);
        let is_same = |object: &Object| {
            before.zip(question).is_some_and(|(old, new)| old.1 == new.1 && object.area().contains(new.0))
        };
        self.named.take_if(|object| !is_same(object));
        if let Some((cell, _)) = question.filter(|_| before != question && self.named.is_none()) {
            requests.tab_command(TabCommand::Name(cell));
        }
    }

    pub fn hear_name(&mut self, cell: Point, object: Option<Object>) {
        if self.asked_name.is_some_and(|(asked, _)| asked == cell) {
            self.named = object;
        }
    }

    /// `wanted` is a `Study::Preview`.
    pub fn ask_preview(
        &mut self,
        wanted: Option<Study>,
        tab: DocumentId,
        cells: &CellStatus,
        requests: &mut Requests,
    ) {
        let question = wanted.filter(|_| !cells.is_moving()).map(|study| (study, moment_of(cells)));
        if let Some((study, _)) = question.as_ref().filter(|_| question != self.asked_preview) {
            requests.command(Command::Study(tab, study.clone()));
        }
        self.asked_preview = question;
    }

    pub fn wants_preview(&self) -> bool {
        self.asked_preview.is_some()
    }

    pub fn set_found(&mut self, areas: Vec<Rect>, generation: Generation, cells: &CellStatus) {
        self.found = Some((areas, (generation, cells.edition)));
    }

    /// Returns whether anything had been found.
    pub fn forget_found(&mut self) -> bool {
        self.found.take().is_some()
    }

    pub fn draw(&self, overlay: &Overlay, cells: &CellStatus) {
        if let Some((areas, _)) = self.found.as_ref().filter(|(_, moment)| *moment == moment_of(cells)) {
            overlay.found(areas);
        }
        if let Some(object) = &self.named {
            overlay
                .name(object.area(), common_name(&object.species.apgcode).unwrap_or(&object.species.apgcode));
        }
    }
}
