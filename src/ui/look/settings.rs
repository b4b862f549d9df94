//! The control for a setting of any type.

use egui::{Button, RichText, SliderClamping, Ui};

use super::colour::ColourPicker;
use super::controls::{RESET_WIDTH, VALUE_WIDTH, built_in, described, labelled, list, title};
use super::{curve, gradient, palette};
use crate::picture::Palette;
use crate::render::stack::{AnyChoice, Scale, Setting, Value};
use crate::ui::motion::Mover;
use crate::ui::{icons, numbers, widgets};

/// The words that go with a slider.
#[derive(Clone, Copy)]
pub struct SliderText<'a> {
    /// The name under which the number's movement is stored.
    pub key: &'a str,
    pub label: &'a str,
    pub about: &'a str,
}

/// What the user has done to a slider. It is kept in egui's memory, and holds only while the number is still `latest`:
/// another look, another tab or an undo brings a number that the user has not touched.
#[derive(Clone, Copy)]
struct SliderEdit {
    original: f32,
    latest: f32,
}

/// Draws the control for a setting. `lightness` is the histogram behind a curve. Nothing is drawn for paths and
/// constants, which the kernel's editor shows, or for motion, which the timeline shows.
pub fn control(
    ui: &mut Ui,
    Setting { key, label, about, value }: Setting<'_>,
    lightness: &[u32],
    mover: &mut Mover<'_>,
    picker: &mut ColourPicker,
) {
    match value {
        Value::Switch(on) => {
            widgets::switch(ui, on, label).on_hover_text(about);
        }
        Value::Number(number, scale) => slider(ui, SliderText { key, label, about }, number, &scale, mover),
        Value::Choice(value) => {
            choice(ui, label, value);
        }
        Value::Colour(value) => {
            labelled(ui, label, |ui| picker.swatch(ui, label, about, value));
        }
        Value::Colours(colours) => {
            labelled(ui, label, |ui| palette::swatches(ui, "State", colours, 0..=Value::MOST_COLOURS, picker))
        }
        Value::Gradient(value) => gradient::editor(ui, label, about, value, picker),
        Value::Curve(value) => curve::editor(ui, value, lightness),
        Value::Palette(value) => {
            built_in(ui, label, about, value, Palette::built_in(), |palette| palette.colours().to_vec())
        }
        Value::Path(_) | Value::Constants(_) | Value::Motion(_) => {}
    }
}

/// Draws a slider with the button that makes it move. Once the user has changed it, an arrow takes it back to where it
/// was. A number that moves is shown where it is now, and an edit then changes its movement.
pub fn slider(
    ui: &mut Ui,
    SliderText { key, label, about }: SliderText<'_>,
    value: &mut f32,
    scale: &Scale,
    mover: &mut Mover<'_>,
) {
    let id = ui.scope_id().with(("slider edit", key));
    let edit = ui.data(|data| data.get_temp::<SliderEdit>(id)).filter(|edit| edit.latest == *value);
    let original = edit.map_or(*value, |edit| edit.original);
    labelled(ui, label, |ui| {
        let gaps = Mover::WIDTH + 3.0 * ui.spacing().item_spacing.x;
        ui.spacing_mut().slider_width = ui.available_width() - VALUE_WIDTH - RESET_WIDTH - gaps;
        ui.spacing_mut().interact_size.x = VALUE_WIDTH;
        ui.spacing_mut().button_padding.x = 1.0;
        let moving = mover.value(key);
        let mut shown = moving.unwrap_or(*value);
        let slider = numbers::slider(&mut shown, scale.range.clone())
            .clamping(SliderClamping::Edits)
            .fixed_decimals(scale.decimals)
            .suffix(scale.unit);
        if described(ui.add(slider), label, about).changed() {
            if moving.is_some() {
                mover.set(key, shown, scale);
            } else {
                *value = shown;
                ui.data_mut(|data| data.insert_temp(id, SliderEdit { original, latest: shown }));
            }
        }
        mover.button(ui, key, label, shown, scale);
        if *value != original && moving.is_none() {
            let reset = ui.add(Button::new(RichText::new(icons::TURN_LEFT).weak()).frame(false));
            let name = format!("Reset {}", label.to_lowercase());
            if described(reset, &name, &format!("Back to {original}{}", scale.unit)).clicked() {
                *value = original;
            }
        }
    });
}

/// Draws a list of the options of a setting. Returns whether one was clicked.
pub fn choice(ui: &mut Ui, label: &str, value: &mut dyn AnyChoice) -> bool {
    let options = value.options();
    let place = value.place();
    let mut is_chosen = false;
    let (chosen_name, chosen_about) = options[place];
    list(ui, label, chosen_about, chosen_name, |ui| {
        for (other, (name, about)) in options.iter().enumerate() {
            if ui.selectable_label(other == place, title(name)).on_hover_text(*about).clicked() {
                value.choose(other);
                is_chosen = true;
            }
        }
    });
    is_chosen
}
