//! A line at the top of the picture, for what the user needs to know or may choose just now.

use egui::{Align2, Area, Id, Rect, Ui, vec2};

use crate::document::{DocumentId, Operation};
use crate::life::Rule;
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::workspace::{Command, PaneStatus};

/// Owns the offers that the user has not answered.
#[derive(Default)]
pub struct Banner {
    /// That of the cells which were last pasted or taken from the library.
    pub offered_rule: Option<Rule>,
    /// The tab whose file another program has written.
    pub changed_file: Option<DocumentId>,
}

impl Banner {
    /// An offer goes before the hint.
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: Rect,
        pane: &PaneStatus,
        hint: Option<&str>,
        requests: &mut Requests,
    ) {
        self.offered_rule.take_if(|rule| *rule == pane.rule());
        if self.changed_file == Some(pane.tab.id) && !pane.tab.is_dirty {
            card(ui, canvas, "reload", true, |ui| {
                ui.label(format!("Another program has changed {}.", pane.tab.label()));
                if ui.button("Reload").clicked() {
                    requests.command(Command::Reload(pane.tab.id));
                }
                if ui.button("Not now").clicked() {
                    self.changed_file = None;
                }
            });
        } else if let Some(rule) = self.offered_rule.clone().filter(|_| pane.cells.is_some()) {
            card(ui, canvas, "rule", true, |ui| {
                ui.label(format!("This pattern was made for {rule}."));
                if ui.button("Use its rule").clicked() {
                    requests.edit(Operation::SetRule(rule));
                }
                if ui.button(format!("Keep {}", pane.rule())).clicked() {
                    self.offered_rule = None;
                }
            });
        } else if let Some(hint) = hint {
            card(ui, canvas, hint, false, |ui| drop(ui.label(hint)));
        }
    }
}

fn card(ui: &Ui, canvas: Rect, name: &str, takes_clicks: bool, contents: impl FnOnce(&mut Ui)) {
    let place = Area::new(Id::unique(("banner", name)))
        .pivot(Align2::CENTER_TOP)
        .fixed_pos(canvas.center_top() + vec2(0.0, 12.0));
    place.interactable(takes_clicks).show(ui.ctx(), |ui| {
        style::card(ui.visuals()).show(ui, |ui| {
            ui.set_max_width(canvas.width() - 48.0);
            ui.horizontal_wrapped(contents);
        })
    });
}
