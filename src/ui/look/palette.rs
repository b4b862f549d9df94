//! Lists of colours.

use std::ops::RangeInclusive;

use egui::{Button, Ui, Vec2};

use super::card_inputs::CardInputs;
use super::colour::ColourPicker;
use super::controls::described;
use crate::picture::{Colour, Palette};
use crate::render::stages::palette::Matching;
use crate::ui::files::Purpose;
use crate::ui::focus;

/// Draws the colours of a palette stage, and the buttons that fetch others from a file or from the photo.
pub fn editor(ui: &mut Ui, matching: &mut Matching, stage_index: usize, inputs: &mut CardInputs<'_>) {
    let mut colours = matching.colours.colours().to_vec();
    swatches(ui, "Colour", &mut colours, 1..=Palette::MOST_COLOURS, inputs.picker);
    if let Ok(edited) = Palette::try_from(colours) {
        matching.colours = edited;
    }
    ui.horizontal(|ui| {
        let about = "Reads a .gpl, .hex, .pal, .txt or .act file, or draws colours from a picture";
        if ui.button("Open palette…").on_hover_text(about).clicked() {
            inputs.requests.choose_path(Purpose::OpenPalette(stage_index));
        }
        let Some(photo) = inputs.photo else { return };
        let menu = ui.menu_button("From this photo", |ui| {
            for count in [2, 4, 8, 16, 32, 64, Palette::MOST_COLOURS] {
                if ui.button(format!("{count} colours")).clicked() {
                    *matching = Matching {
                        colours: Palette::extracted(&photo.pixels, count),
                        dither: matching.dither,
                        ..Matching::default()
                    };
                }
            }
        });
        menu.response.on_hover_text("Finds the colours that suit the photo best");
    });
}

/// Draws colours to edit, remove or add to. A change that would take their number outside `counts` is not made.
pub fn swatches(
    ui: &mut Ui,
    name: &str,
    colours: &mut Vec<Colour>,
    counts: RangeInclusive<usize>,
    picker: &mut ColourPicker,
) {
    let mut edited = Vec::new();
    ui.horizontal_wrapped(|ui| {
        let size = Vec2::splat(if colours.len() > 48 { 14.0 } else { 22.0 });
        let spacing = ui.spacing_mut();
        spacing.item_spacing = Vec2::splat(3.0);
        spacing.interact_size = size;
        spacing.button_padding = Vec2::ZERO;
        for (number, mut entry) in (1..).zip(colours.iter().copied()) {
            let about = format!("{name} {number}, {entry}. Click to change; right-click to remove");
            let swatch = picker.swatch(ui, &format!("{name} {number}"), &about, &mut entry);
            if !focus::is_removed(&swatch) {
                edited.push(entry);
            }
        }
        let adding = format!("Add a {}", name.to_lowercase());
        if described(ui.add(Button::new("+").min_size(size)), &adding, &adding).clicked() {
            edited.push(edited.last().copied().unwrap_or(Colour([255; 3])));
        }
    });
    if counts.contains(&edited.len()) {
        *colours = edited;
    }
}
