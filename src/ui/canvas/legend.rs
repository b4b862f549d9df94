//! Says what the colours mean, under a theme that marks births and deaths.

use egui::{Sense, Ui, Vec2};

use crate::export::Annotations;
use crate::render::Theme;
use crate::ui::floating::{Card, Spot};
use crate::ui::look::painted;

/// Draws the legend in the top-right corner of the pane with this index.
pub fn show(ui: &Ui, pane: usize, theme: &Theme, zoom: f64) {
    Card::new(("legend", pane), Spot::TopRight).in_pane(ui.max_rect()).see_through().show(ui.ctx(), |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        if zoom < 1.0 {
            ui.label("Zoom in to see births and deaths");
            return;
        }
        for (colour, meaning) in Annotations::legend(theme) {
            ui.horizontal(|ui| {
                let (swatch, _) = ui.allocate_exact_size(Vec2::splat(18.0), Sense::hover());
                ui.painter().rect_filled(swatch, 4, painted(theme.background));
                ui.painter().rect_filled(swatch.shrink(2.0), 3, painted(colour));
                ui.label(meaning);
            });
        }
    });
}
