//! The control for a setting of any type.

use egui::{Button, RichText, SliderClamping, Ui};

use super::controls::{RESET_WIDTH, VALUE_WIDTH, built_in, colour, described, labelled, list, title};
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

/// Draws the control for a setting. `usual` is the same setting at its default, and `lightness` the histogram behind a
/// curve. Nothing is drawn for paths and constants, which the kernel's editor shows, or for motion, which the strip
/// shows.
pub fn control(
    ui: &mut Ui,
    Setting { key, label, about, value }: Setting<'_>,
    usual: &Value<'_>,
    lightness: &[u32],
    mover: &mut Mover<'_>,
) {
    match value {
        Value::Switch(on) => {
            widgets::switch(ui, on, label).on_hover_text(about);
        }
        Value::Number(number, scale) => {
            let usual = if let Value::Number(usual, _) = usual { **usual } else { *number };
            slider(ui, SliderText { key, label, about }, number, &scale, usual, mover);
        }
        Value::Choice(value) => {
            choice(ui, label, value);
        }
        Value::Colour(value) => {
            labelled(ui, label, |ui| colour(ui, label, about, value));
        }
        Value::Colours(colours) => {
            labelled(ui, label, |ui| palette::swatches(ui, "State", colours, 0..=Value::MOST_COLOURS))
        }
        Value::Gradient(value) => gradient::editor(ui, label, about, value),
        Value::Curve(value) => curve::editor(ui, value, lightness),
        Value::Palette(value) => {
            built_in(ui, label, about, value, Palette::built_in(), |palette| palette.colours().to_vec())
        }
        Value::Path(_) | Value::Constants(_) | Value::Motion(_) => {}
    }
}

/// Draws a slider, with buttons that make it move and that reset it to `usual`. A number that moves is shown where it
/// is now, and an edit then changes its movement.
pub fn slider(
    ui: &mut Ui,
    SliderText { key, label, about }: SliderText<'_>,
    value: &mut f32,
    scale: &Scale,
    usual: f32,
    mover: &mut Mover<'_>,
) {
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
            }
        }
        mover.button(ui, key, label, shown, scale);
        if *value != usual && moving.is_none() {
            let reset = ui.add(Button::new(RichText::new(icons::TURN_LEFT).weak()).frame(false));
            let name = format!("Reset {}", label.to_lowercase());
            if described(reset, &name, &format!("Back to {usual}{}", scale.unit)).clicked() {
                *value = usual;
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
