//! The colours to paint in, under a Life-like rule. Picking one gives the rule as many colours as that takes.

use egui::{Button, Color32, Grid, Popup, Sense, Ui, vec2};

use super::states::{MIN_WIDTH_FOR_ALL, swatch};
use crate::document::Operation;
use crate::formats::rule_file::coloured_rule;
use crate::life::{Coloured, LIVE, LifeLike, Rule, State};
use crate::render::{Theme, paint_colour};
use crate::ui::canvas::Toolbox;
use crate::ui::icons;
use crate::ui::requests::Requests;
use crate::ui::widgets::named;

/// So many colours stand in the bar of a wide window. They also make one row of the menu.
const FIRST_COLOURS: u8 = 4;

pub fn show(
    ui: &mut Ui,
    toolbox: &mut Toolbox,
    rule: &Rule,
    base: LifeLike,
    theme: &Theme,
    requests: &mut Requests,
) {
    let own_paints = rule.transition.own_paints().len() as u8;
    let count = if own_paints > 0 { own_paints } else { Coloured::MOST_COLOURS };
    let chosen = toolbox.state;
    let mut picked = None;
    let mut paint_button = |ui: &mut Ui, state: State| {
        let [red, green, blue] = paint_colour(theme, &rule.transition, state).0;
        let (area, response) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::click());
        swatch(ui, area, Color32::from_rgb(red, green, blue), state == chosen);
        let response = named(response, &format!("Paint colour {state}"));
        if response
            .on_hover_text("Paint in this colour. A newborn cell takes its parents' commonest")
            .clicked()
        {
            picked = Some(state);
        }
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let in_bar = if ui.ctx().content_rect().width() >= MIN_WIDTH_FOR_ALL { FIRST_COLOURS } else { 0 };
        for state in (LIVE..=count).filter(|&state| state <= in_bar || state == chosen) {
            paint_button(ui, state);
        }
        let more = named(ui.add(Button::new(icons::CARET_DOWN).frame(false)), "More colours")
            .on_hover_text("All colours");
        Popup::menu(&more).show(|ui| {
            Grid::new("paints").min_col_width(20.0).spacing([3.0, 3.0]).show(ui, |ui| {
                for state in LIVE..=count {
                    paint_button(ui, state);
                    if state % FIRST_COLOURS == 0 {
                        ui.end_row();
                    }
                }
            });
        });
    });
    if let Some(state) = picked {
        paint_in(state, toolbox, rule, base, requests);
    }
}

/// Chooses a colour, and asks for a rule that has it if this one has not.
fn paint_in(state: State, toolbox: &mut Toolbox, rule: &Rule, base: LifeLike, requests: &mut Requests) {
    if u16::from(state) < rule.transition.states() {
        toolbox.state = state;
        return;
    }
    let transition =
        coloured_rule(Coloured::new(base, state.next_power_of_two()), &rule.transition.own_paints());
    requests.edit(Operation::SetRule(Rule { transition, topology: rule.topology }));
    toolbox.awaited_state = Some(state);
}
