//! Which actions are switched on and which are possible, for the menus and buttons of one frame.

use egui::Ui;

use super::action::{Action, rows};
use super::requests::Requests;
use super::widgets::icon_button;

/// A snapshot of the state of every action.
///
/// It is taken before the panels are drawn, so that a menu or a button can tick or disable itself without access to the
/// parts of the interface that the action works on.
pub struct ActionStates {
    on: Vec<Action>,
    impossible: Vec<Action>,
}

impl ActionStates {
    /// `state` says whether an action is on, and whether it is possible.
    pub fn new(state: impl Fn(Action) -> (bool, bool)) -> Self {
        let mut states = Self { on: Vec::new(), impossible: Vec::new() };
        for row in rows() {
            let (is_on, is_possible) = state(row.action);
            if is_on {
                states.on.push(row.action);
            }
            if !is_possible {
                states.impossible.push(row.action);
            }
        }
        states
    }

    pub fn is_on(&self, action: Action) -> bool {
        self.on.contains(&action)
    }

    pub fn is_possible(&self, action: Action) -> bool {
        !self.impossible.contains(&action)
    }

    /// Draws an icon button that shows the state of `action`, and requests the action when it is clicked.
    pub fn button(&self, ui: &mut Ui, icon: &str, action: Action, requests: &mut Requests) {
        let button = ui.add_enabled_ui(self.is_possible(action), |ui| {
            icon_button(ui, icon, action.name(), self.is_on(action))
        });
        if button.inner.on_hover_text(action.tooltip(ui, action.name())).clicked() {
            requests.action(action);
        }
    }
}
