//! The palette of a rule's states, to draw with.

use egui::{Color32, ComboBox, Rect, Sense, StrokeKind, Ui, vec2};

use crate::life::{State, Transition};
use crate::render::{Theme, state_colour};
use crate::ui::widgets::named;

/// With no more states than this, all of their colours stand in the bar.
const FEW_STATES: u16 = 7;
/// A window that is narrower than this, in points, has room for only the chosen colour.
pub const MIN_WIDTH_FOR_ALL: f32 = 1100.0;

/// What a state is called: a word under a rule of two states, and otherwise its number with its name.
pub fn name(state: State, transition: &Transition) -> String {
    let usual = match state {
        0 => "Empty",
        1 => "Live",
        _ => "Dying",
    };
    match transition.style().map(|style| style.names.get(&state)) {
        _ if state > 0 && transition.coloured().is_some() => format!("Colour {state}"),
        _ if transition.coloured().is_some() => usual.to_owned(),
        Some(Some(name)) => format!("{state}  {name}"),
        Some(None) => format!("State {state}"),
        None if transition.states() == 2 => usual.to_owned(),
        None => format!("{state}  {usual}"),
    }
}

/// Draws a row of swatches and a list, either of which sets the `chosen` state.
pub fn palette(ui: &mut Ui, chosen: &mut State, transition: &Transition, theme: &Theme) {
    let name = |state: State| name(state, transition);
    let colour = |state: State| {
        let [red, green, blue] = state_colour(theme, transition, state).unwrap_or(theme.live(0)).0;
        Color32::from_rgb(red, green, blue)
    };
    let states = || (1..transition.states()).map(|state| state as State);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let chosen_before = *chosen;
        let shows_all =
            transition.states() <= FEW_STATES && ui.ctx().content_rect().width() >= MIN_WIDTH_FOR_ALL;
        for state in states().filter(|&state| shows_all || state == chosen_before) {
            let (area, response) = ui.allocate_exact_size(vec2(20.0, 20.0), Sense::CLICK);
            swatch(ui, area, colour(state), state == *chosen);
            if named(response, &format!("Paint {}", name(state))).on_hover_text(name(state)).clicked() {
                *chosen = state;
            }
        }
    });
    let list =
        ComboBox::from_id_salt("states").width(96.0).height(420.0).truncate().selected_text(name(*chosen));
    let list = list.show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for state in states() {
            ui.horizontal(|ui| {
                let (_, area) = ui.allocate_space(vec2(20.0, 20.0));
                swatch(ui, area, colour(state), false);
                ui.selectable_value(chosen, state, name(state));
            });
        }
    });
    named(list.response, "State to paint")
        .on_hover_text("The state to paint. A click with the pick tool takes a cell's.");
}

pub fn swatch(ui: &Ui, area: Rect, colour: Color32, is_chosen: bool) {
    ui.painter().rect_filled(area.shrink(3.0), 3.0, colour);
    // A dark colour would not show on the bar without this.
    ui.painter().rect_stroke(
        area.shrink(3.0),
        3.0,
        (1.0, Color32::from_gray(128).gamma_multiply(0.5)),
        StrokeKind::Inside,
    );
    if is_chosen {
        ui.painter().rect_stroke(area, 5.0, (1.5, ui.visuals().strong_text_color()), StrokeKind::Inside);
    }
}
