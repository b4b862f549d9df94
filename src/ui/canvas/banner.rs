//! A line at the top of the picture, for what the user needs to know or may choose just now.

use egui::{Rect, Ui};

use crate::document::{DocumentId, Operation};
use crate::life::Rule;
use crate::ui::floating::{Card, Spot};
use crate::ui::requests::Requests;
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
        let card = |name: &str| Card::new(("banner", name), Spot::Top).in_pane(canvas);
        if self.offered_rule.as_ref().is_some_and(|rule| runs_as_it_would_under(rule, &pane.rule())) {
            self.offered_rule = None;
        }
        if self.changed_file == Some(pane.tab.id) && !pane.tab.is_dirty {
            line(ui, card("reload"), |ui| {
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
            line(ui, card("rule"), |ui| {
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
            line(ui, card(hint).see_through(), |ui| {
                ui.label(hint);
            });
        }
    }
}

/// Whether cells that were made for one rule keep all their states and their future under another, as those of Life do
/// under LifeHistory.
fn runs_as_it_would_under(made_for: &Rule, rule: &Rule) -> bool {
    let base = |rule: &Rule| rule.transition.with_marks(None).unwrap_or(rule.transition.clone());
    made_for.topology == rule.topology
        && base(made_for) == base(rule)
        && made_for.transition.states_under(&rule.transition).is_none()
}

fn line(ui: &Ui, card: Card, contents: impl FnOnce(&mut Ui)) {
    card.show(ui.ctx(), |ui| ui.horizontal_wrapped(contents));
}
