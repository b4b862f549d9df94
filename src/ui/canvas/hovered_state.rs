//! The state of the cell under the pointer.

use crate::document::CellStatus;
use crate::life::{Generation, Point, State};
use crate::ui::requests::Requests;
use crate::workspace::TabCommand;

/// Asks the workspace for the state under the pointer, once for each cell and version of the cells. Nothing is asked
/// while the cells move, since the answer would be stale before it came.
#[derive(Default)]
pub struct HoveredState {
    /// The cell, with the generation and the edition at which it was asked about.
    asked: Option<(Point, Generation, u64)>,
    state: Option<State>,
}

impl HoveredState {
    pub fn state(&self) -> Option<State> {
        self.state
    }

    pub fn ask(&mut self, cell: Option<Point>, cells: &CellStatus, requests: &mut Requests) {
        let question =
            cell.filter(|_| !cells.is_moving()).map(|cell| (cell, cells.generation, cells.edition));
        if question == self.asked {
            return;
        }
        self.asked = question;
        self.state = None;
        if let Some((cell, ..)) = question {
            requests.tab_command(TabCommand::ReadState(cell));
        }
    }

    /// Takes the answer, unless the pointer has moved on since.
    pub fn receive(&mut self, cell: Point, state: State) {
        if self.asked.is_some_and(|(asked, ..)| asked == cell) {
            self.state = Some(state);
        }
    }
}
