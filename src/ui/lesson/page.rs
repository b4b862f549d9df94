//! The lesson's page, which stands in the side panel in place of the look.

use egui::{Button, Ui};

use super::Example;
use crate::life::Transition;
use crate::ui::action::Action;
use crate::ui::requests::{Request, Requests};
use crate::ui::widgets::section;
use crate::workspace::PaneStatus;

pub fn show_page(ui: &mut Ui, pane: &PaneStatus, requests: &mut Requests) {
    section(ui, "The rules");
    ui.label("The numbers count live neighbours.");
    ui.label(rules(&pane.rule().transition));
    ui.weak("Point at a cell to see what becomes of it, and why. Click a cell to switch it.");
    let step = ui.button("Next generation");
    if step.on_hover_text(Action::Step.tooltip(ui, "Pauses, and then goes on by one")).clicked() {
        requests.action(Action::Step);
    }
    section(ui, "Examples");
    let shown = Example::in_tab(&pane.tab);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        for example in Example::ALL {
            if ui.add(Button::new(example.button).selected(shown == Some(example))).clicked() {
                requests.push(Request::Example(example));
            }
        }
    });
    if let Some(example) = shown {
        ui.label(example.story);
    }
    ui.add_space(8.0);
    if ui.button("End the lesson").on_hover_text("Brings your own look back").clicked() {
        requests.action(Action::Lesson);
    }
}

/// Says a rule in words, where counting the neighbours is all that there is to it.
fn rules(transition: &Transition) -> String {
    const IRREGULAR: &str = "Under this rule, the count alone does not decide what becomes of a cell.";
    let Some(near) = transition.near().filter(|_| !transition.alternates()) else {
        return IRREGULAR.to_owned();
    };
    let (Some(survivals), Some(births)) = (near.counts_to_live(true), near.counts_to_live(false)) else {
        return IRREGULAR.to_owned();
    };
    let survival = match either_of(&survivals) {
        Some(counts) => format!("A live cell lives on with {counts}, and otherwise dies."),
        None => "A live cell always dies.".to_owned(),
    };
    let birth = match either_of(&births) {
        Some(counts) => format!("An empty cell is born with {counts}."),
        None => "No cell is ever born.".to_owned(),
    };
    format!("{survival} {birth}")
}

/// Writes numbers as `1, 2 or 3`.
fn either_of(counts: &[u32]) -> Option<String> {
    let (last, others) = counts.split_last()?;
    let others: Vec<String> = others.iter().map(u32::to_string).collect();
    Some(if others.is_empty() { last.to_string() } else { format!("{} or {last}", others.join(", ")) })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_rule_is_said_in_words_only_where_they_are_true() {
        for (rule, words) in [
            ("B3/S23", "A live cell lives on with 2 or 3, and otherwise dies. An empty cell is born with 3."),
            ("B368/S", "A live cell always dies. An empty cell is born with 3, 6 or 8."),
            ("B3/S2-i34q", "Under this rule, the count alone does not decide what becomes of a cell."),
        ] {
            assert_eq!(super::rules(&rule.parse().unwrap()), words);
        }
    }
}
