//! The palette's colours, and how they are matched.

use egui::{Button, Ui, Vec2};

use super::controls::{built_in, choice, colour, described, dials};
use crate::picture::{Image, Palette};
use crate::render::{Dither, Look, dials};
use crate::ui::files::Purpose;
use crate::ui::focus;
use crate::ui::requests::Requests;

pub fn editor(ui: &mut Ui, look: &mut Look, photo: Option<&Image>, requests: &mut Requests) {
    let palette = &mut look.palette.colours;
    built_in(ui, "Colours", "Ready-made palettes", palette, Palette::built_in(), |palette| {
        palette.colours().to_vec()
    });
    swatches(ui, palette);
    ui.horizontal(|ui| {
        let open = ui
            .button("Open palette…")
            .on_hover_text("Reads a .gpl, .hex, .pal, .txt or .act file, or draws colours from a picture");
        if let Some(photo) = photo {
            let menu = ui.menu_button("From this photo", |ui| {
                for count in [2, 4, 8, 16, 32, 64, Palette::MOST_COLOURS] {
                    if ui.button(format!("{count} colours")).clicked() {
                        *palette = Palette::extracted(&photo.pixels, count);
                    }
                }
            });
            menu.response.on_hover_text("Finds the colours that suit the photo best");
        }
        if open.clicked() {
            requests.choose_path(Purpose::OpenPalette);
        }
    });
    choice(ui, "Distance", &mut look.palette.metric);
    choice(ui, "Dither", &mut look.palette.dither);
    if look.palette.dither != Dither::None {
        dials(ui, look, &[dials::DITHER_STRENGTH]);
    }
}

fn swatches(ui: &mut Ui, palette: &mut Palette) {
    let mut colours = Vec::new();
    ui.horizontal_wrapped(|ui| {
        let size = Vec2::splat(if palette.colours().len() > 48 { 14.0 } else { 22.0 });
        let spacing = ui.spacing_mut();
        (spacing.item_spacing, spacing.interact_size, spacing.button_padding) =
            (Vec2::splat(3.0), size, Vec2::ZERO);
        for (number, mut entry) in (1..).zip(palette.colours().iter().copied()) {
            let about = format!("{entry}. Click to change; right-click to remove");
            if !focus::is_removed(&colour(ui, &format!("Colour {number}"), &about, &mut entry)) {
                colours.push(entry);
            }
        }
        if described(ui.add(Button::new("+").min_size(size)), "Add a colour", "Adds a colour").clicked() {
            colours.extend(colours.last().copied());
        }
    });
    // One too few or too many leaves the palette as it was.
    if let Ok(edited) = Palette::try_from(colours) {
        *palette = edited;
    }
}
