//! A line at the top of the picture, for what the user needs to know or may choose just now.

use egui::{Align2, Area, Id, Rect, Ui, vec2};

use crate::document::{DocumentId, Operation};
use crate::life::Rule;
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::workspace::{Command, PaneStatus};

/// Shows one line at a time: an offer to reload, else an offer of a pattern's rule, else a hint. It owns the offers
/// that the user has not answered.
#[derive(Default)]
pub struct Banner {
    /// The rule of the cells that were last pasted or taken from the library.
    pub offered_rule: Option<Rule>,
    /// The tab whose file another program has written.
    pub changed_file: Option<DocumentId>,
}

impl Banner {
    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: Rect,
        pane: &PaneStatus,
        hint: Option<&str>,
        requests: &mut Requests,
    ) {
        if self.offered_rule.as_ref().is_some_and(|rule| *rule == pane.rule()) {
            self.offered_rule = None;
        }
        if self.changed_file == Some(pane.tab.id) && !pane.tab.is_dirty {
            card(ui, canvas, area("reload"), |ui| {
                ui.label(format!("Another program has changed {}.", pane.tab.label()));
                if ui.button("Reload").clicked() {
                    requests.command(Command::Reload(pane.tab.id));
                }
                if ui.button("Not now").clicked() {
                    self.changed_file = None;
                }
            });
        } else if pane.cells.is_some()
            && let Some(rule) = self.offered_rule.clone()
        {
            card(ui, canvas, area("rule"), |ui| {
                ui.label(format!("This pattern was made for {rule}."));
                if ui.button("Use its rule").clicked() {
                    requests.edit(Operation::SetRule(rule));
                }
                if ui.button(format!("Keep {}", pane.rule())).clicked() {
                    self.offered_rule = None;
                }
            });
        } else if let Some(hint) = hint {
            // A hint lets clicks through to the cells under it.
            card(ui, canvas, area(hint).interactable(false), |ui| {
                ui.label(hint);
            });
        }
    }
}

fn area(name: &str) -> Area {
    Area::new(Id::unique(("banner", name))).pivot(Align2::CENTER_TOP)
}

fn card(ui: &Ui, canvas: Rect, area: Area, contents: impl FnOnce(&mut Ui)) {
    area.fixed_pos(canvas.center_top() + vec2(0.0, 12.0)).show(ui.ctx(), |ui| {
        style::card(ui.visuals()).show(ui, |ui| {
            ui.set_max_width(canvas.width() - 48.0);
            ui.horizontal_wrapped(contents);
        })
    });
}
