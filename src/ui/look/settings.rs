//! The control for a setting of any type.

use egui::{Button, RichText, SliderClamping, Ui};

use super::controls::{RESET_WIDTH, VALUE_WIDTH, built_in, colour, described, labelled, list, title};
use super::{curve, gradient, palette};
use crate::picture::Palette;
use crate::render::stack::{AnyChoice, Scale, Setting, Value};
use crate::ui::motion::Mover;
use crate::ui::{icons, numbers};

/// `usual` is the same setting at its default, and `lightness` the histogram behind a curve. Paths and constants
/// are the kernel's own matter, and motion is the strip's.
pub fn control(
    ui: &mut Ui,
    Setting { key, label, about, value }: Setting<'_>,
    usual: &Value<'_>,
    lightness: &[u32],
    mover: &mut Mover<'_>,
) {
    match value {
        Value::Switch(on) => drop(ui.checkbox(on, label).on_hover_text(about)),
        Value::Number(number, scale) => {
            let usual = if let Value::Number(usual, _) = usual { **usual } else { *number };
            slider(ui, [key, label, about], number, &scale, usual, mover);
        }
        Value::Choice(value) => drop(choice(ui, label, value)),
        Value::Colour(value) => drop(labelled(ui, label, |ui| colour(ui, label, about, value))),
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

/// A number that moves is shown where it is now.
pub fn slider(
    ui: &mut Ui,
    [key, label, about]: [&str; 3],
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
        match (described(ui.add(slider), label, about).changed(), moving) {
            (true, Some(_)) => mover.set(key, shown, scale),
            (true, None) => *value = shown,
            (false, _) => {}
        }
        mover.button(ui, key, label, shown, scale);
        if *value != usual && moving.is_none() {
            let reset = ui.add(Button::new(RichText::new(icons::TURN_LEFT).weak()).frame(false));
            if described(
                reset,
                &format!("Reset {}", label.to_lowercase()),
                &format!("Back to {usual}{}", scale.unit),
            )
            .clicked()
            {
                *value = usual;
            }
        }
    });
}

/// Says whether a choice was made.
pub fn choice(ui: &mut Ui, label: &str, value: &mut dyn AnyChoice) -> bool {
    let (options, place, mut is_chosen) = (value.options(), value.place(), false);
    list(ui, label, options[place].1, options[place].0, |ui| {
        for (other, (name, about)) in options.iter().enumerate() {
            if ui.selectable_label(other == place, title(name)).on_hover_text(*about).clicked() {
                value.choose(other);
                is_chosen = true;
            }
        }
    });
    is_chosen
}
