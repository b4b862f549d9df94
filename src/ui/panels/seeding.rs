//! The controls that turn a photo into cells.

use egui::{Button, Ui, vec2};

use crate::life::{Coloured, grouped};
use crate::picture::Size;
use crate::render::{Painting, Seeding};
use crate::ui::look::{choice, described, labelled};
use crate::ui::numbers;

/// Returns whether the cells were asked for.
pub fn show(ui: &mut Ui, seeding: &mut Seeding, photo_size: Size) -> bool {
    ui.heading("Turn into cells");
    let [width, height] = seeding.size(photo_size).map(grouped);
    ui.weak(format!("{width} × {height} cells. The black ones are dead."));
    ui.spacing_mut().slider_width = 140.0;
    labelled(ui, "Size", |ui| {
        let slider =
            numbers::slider(&mut seeding.cells_across, 16..=Seeding::MOST_CELLS_ACROSS).logarithmic(true);
        described(ui.add(slider), "Size", "Cells along the longer side");
    });
    let mut has_colours = seeding.painting.is_some();
    if ui.checkbox(&mut has_colours, "In its own colours").on_hover_text("As the look shows them").changed() {
        seeding.painting = has_colours.then(Painting::default);
    }
    if let Some(Painting { colours, fill }) = &mut seeding.painting {
        labelled(ui, "Colours", |ui| {
            described(
                ui.add(numbers::slider(colours, 2..=Coloured::MOST_COLOURS)),
                "Colours",
                "How many colours the cells have",
            );
        });
        labelled(ui, "Fill", |ui| {
            let slider = numbers::slider(fill, 1.0..=100.0).fixed_decimals(0).suffix("%");
            described(ui.add(slider), "Fill", "How many of the cells live. A crowd dies at once");
        });
    } else {
        labelled(ui, "Threshold", |ui| {
            let slider = numbers::slider(&mut seeding.threshold, 1.0..=99.0).fixed_decimals(0);
            described(ui.add(slider), "Threshold", "The lightness at which half of the cells live");
        });
        ui.checkbox(&mut seeding.is_inverted, "Dark parts live")
            .on_hover_text("For drawings and text on white");
    }
    choice(ui, "Dither", &mut seeding.dither);
    let confirm = ui.add_sized(vec2(ui.available_width(), 30.0), Button::new("Bring to life").selected(true));
    confirm.on_hover_text("Opens these cells in a new tab").clicked()
}
