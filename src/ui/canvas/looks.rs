//! The earlier looks of every tab, for undo and for comparing.

use std::collections::HashMap;

use egui::Ui;

use super::pane::Pane;
use crate::document::DocumentId;
use crate::ui::action::{Action, COMPARE_KEY};
use crate::ui::look::LookHistory;
use crate::ui::requests::Requests;
use crate::workspace::{Status, TabCommand};

/// How long a comparison lasts that was not begun by holding its key.
const GLIMPSE_SECONDS: f64 = 1.5;

#[derive(Clone, Copy)]
enum Comparison {
    Asked,
    Held,
    Until(f64),
}

#[derive(Default)]
pub struct EarlierLooks {
    histories: HashMap<DocumentId, LookHistory>,
    comparison: Option<Comparison>,
    is_script_running: bool,
}

impl EarlierLooks {
    /// Follows the panels in each frame. `pane` is the active one.
    pub fn note(&mut self, ui: &Ui, pane: &mut Pane, status: &Status) {
        let (is_dragging, is_held, now) =
            ui.input(|input| (input.pointer.any_down(), input.key_down(COMPARE_KEY), input.time));
        if !is_dragging && !self.is_script_running {
            self.history(pane).note(&pane.view.look, depth(status));
        }
        self.comparison = match self.comparison {
            Some(_) if is_held => Some(Comparison::Held),
            Some(Comparison::Asked) => Some(Comparison::Until(now + GLIMPSE_SECONDS)),
            Some(Comparison::Until(end)) if now < end => self.comparison,
            _ => None,
        };
        if matches!(self.comparison, Some(Comparison::Until(_))) {
            ui.ctx().request_repaint();
        }
        let is_comparing = self.comparison.is_some();
        // With no earlier look, the picture without its stages is what is worth seeing.
        pane.other_look = is_comparing.then(|| {
            self.history(pane).previous().cloned().unwrap_or_else(|| pane.view.look.without_filters())
        });
    }

    /// Before the panels can change a look that is new on screen.
    pub fn meet(&mut self, pane: &Pane, status: &Status, is_script_running: bool) {
        self.is_script_running = is_script_running;
        self.histories.retain(|id, _| status.tabs.iter().any(|tab| tab.id == *id));
        self.history(pane);
    }

    /// Before a script changes the pane's view.
    pub fn follow_script(&mut self, pane: &Pane) {
        self.history(pane).is_scripted = true;
    }

    pub fn compare(&mut self) {
        self.comparison = Some(Comparison::Asked);
    }

    /// Whether this is an undo or a redo, and the look's turn and not the cells'.
    pub fn takes(&self, action: Action, status: &Status) -> bool {
        self.histories.get(&status.active_id()).is_some_and(|history| match action {
            Action::Undo => history.can_undo(depth(status)),
            Action::Redo => {
                history.can_redo(depth(status), status.cells().is_some_and(|cells| cells.can_redo))
            }
            _ => false,
        })
    }

    /// For an action that it `takes`.
    pub fn perform(&mut self, action: Action, pane: &mut Pane, requests: &mut Requests) {
        let undoes = action == Action::Undo;
        let (look, has_cells) = self.history(pane).shift(undoes);
        pane.view.look = look;
        if has_cells {
            requests.tab_command(if undoes { TabCommand::Undo } else { TabCommand::Redo });
        }
    }

    fn history(&mut self, pane: &Pane) -> &mut LookHistory {
        self.histories.entry(pane.tab()).or_insert_with(|| LookHistory::new(pane.view.look.clone()))
    }
}

fn depth(status: &Status) -> usize {
    status.cells().map_or(0, |cells| cells.depth)
}
