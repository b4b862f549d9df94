//! What the workspace is asked about the cells under the pointer and the hand, and what it has answered.

use super::overlay::Overlay;
use crate::analysis::{Object, common_name};
use crate::document::{CellStatus, DocumentId};
use crate::life::{Generation, Point, Rect};
use crate::ui::requests::Requests;
use crate::workspace::{Command, Study, TabCommand};

/// Identifies one state of a tab's cells, by its generation and its edition.
type CellsVersion = (Generation, u64);

/// Three marks on the cells: the name of the object under the pointer, the preview of what the hand would cause, and
/// the objects that a census has found.
///
/// Each is true of one version of the cells only. The last question of each kind is remembered with that version, so
/// that it is asked once and not in every frame. Nothing is asked while the cells move.
#[derive(Default)]
pub struct Hints {
    asked_name: Option<(Point, CellsVersion)>,
    named: Option<Object>,
    asked_preview: Option<(Study, CellsVersion)>,
    /// The objects of a census's row, and the cells of which those places are true.
    found: Option<(Vec<Rect>, CellsVersion)>,
}

fn version_of(cells: &CellStatus) -> CellsVersion {
    (cells.generation, cells.edition)
}

impl Hints {
    /// Asks what object lies at `cell`, unless that has been asked, or the pointer is still within the object last
    /// named.
    pub fn ask_name(&mut self, cell: Option<Point>, cells: &CellStatus, requests: &mut Requests) {
        let question = cell.filter(|_| !cells.is_moving()).map(|cell| (cell, version_of(cells)));
        let previous = self.asked_name;
        self.asked_name = question;
        let Some((cell, version)) = question else {
            self.named = None;
            return;
        };
        let has_same_cells = previous.is_some_and(|(_, old_version)| old_version == version);
        if has_same_cells && self.named.as_ref().is_some_and(|object| object.area().contains(cell)) {
            return;
        }
        self.named = None;
        if previous != question {
            requests.tab_command(TabCommand::Name(cell));
        }
    }

    /// Takes the answer to `ask_name`, unless the pointer has moved on since.
    pub fn receive_name(&mut self, cell: Point, object: Option<Object>) {
        if self.asked_name.is_some_and(|(asked, _)| asked == cell) {
            self.named = object;
        }
    }

    /// Starts `wanted`, which is a `Study::Preview`, unless it has been started for these cells already.
    pub fn ask_preview(
        &mut self,
        wanted: Option<Study>,
        tab: DocumentId,
        cells: &CellStatus,
        requests: &mut Requests,
    ) {
        let question = wanted.filter(|_| !cells.is_moving()).map(|study| (study, version_of(cells)));
        if let Some((study, _)) = &question
            && question != self.asked_preview
        {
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
        if let Some((areas, version)) = &self.found
            && *version == version_of(cells)
        {
            overlay.found(areas);
        }
        if let Some(object) = &self.named {
            let apgcode = &object.species.apgcode;
            overlay.name(object.area(), common_name(apgcode).unwrap_or(apgcode));
        }
    }
}
