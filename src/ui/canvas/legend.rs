//! Says what the colours mean, under a theme that marks births and deaths.

use egui::{Align2, Area, Id, Sense, Ui, Vec2, vec2};

use crate::render::Theme;
use crate::ui::look::painted;
use crate::ui::style;

/// Draws the legend in the top-right corner of the pane with this index.
pub fn show(ui: &Ui, pane: usize, theme: &Theme, zoom: f64) {
    let place = Area::new(Id::unique(("legend", pane)))
        .pivot(Align2::RIGHT_TOP)
        .fixed_pos(ui.max_rect().right_top() + vec2(-12.0, 12.0));
    place.interactable(false).show(ui.ctx(), |ui| {
        style::card(ui.visuals()).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if zoom < 1.0 {
                ui.label("Zoom in to see births and deaths");
                return;
            }
            for (colour, meaning) in [
                (theme.ages.at(0.0), "Lives on"),
                (theme.dying, "About to die"),
                (theme.born, "About to be born"),
            ] {
                ui.horizontal(|ui| {
                    let (swatch, _) = ui.allocate_exact_size(Vec2::splat(18.0), Sense::hover());
                    ui.painter().rect_filled(swatch, 4, painted(theme.background));
                    ui.painter().rect_filled(swatch.shrink(2.0), 3, painted(colour));
                    ui.label(meaning);
                });
            }
        })
    });
}
