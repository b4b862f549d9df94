//! A line at the top of the picture, for what the user needs to know just now.

use egui::{Align2, Area, Id, Rect, Ui, vec2};

use crate::scene::Command;
use crate::ui::{Interface, style};

impl Interface {
    pub(super) fn banner(&mut self, ui: &Ui, canvas: Rect) {
        self.offered_rule = self.offered_rule.filter(|&rule| rule != self.status.rule);
        let offer = self.offered_rule;
        let hint = if offer.is_some() {
            ""
        } else if self.toolbox.caret.is_some() {
            "Arrows move.   Space is the mouse button.   Esc leaves."
        } else if self.toolbox.has_ghost() {
            "Click to place.   < > rotate.   X Y flip.   Esc puts it away."
        } else if self.has_forecasts && self.status.rule.transition.near().is_none() {
            "Neighbour counts are not shown for Larger than Life."
        } else if self.has_forecasts && !self.camera.shows_digits() {
            "Zoom in to see the neighbour counts."
        } else if self.is_flattened() {
            "The warp is off while this tool, a selection or the neighbour counts are in use."
        } else if !self.settings.has_painted && self.has_panels {
            "Drag to paint.   Right drag erases.   The wheel zooms."
        } else {
            return;
        };
        let place = Area::new(Id::unique(("banner", hint)))
            .pivot(Align2::CENTER_TOP)
            .fixed_pos(canvas.center_top() + vec2(0.0, 12.0));
        place.interactable(offer.is_some()).show(ui.ctx(), |ui| {
            style::card(ui.visuals()).show(ui, |ui| {
                ui.set_max_width(canvas.width() - 48.0);
                ui.horizontal_wrapped(|ui| {
                    let Some(rule) = offer else { return drop(ui.label(hint)) };
                    ui.label(format!("This pattern was made for {rule}."));
                    if ui.button("Use its rule").clicked() {
                        self.send(Command::SetRule(rule));
                    }
                    if ui.button(format!("Keep {}", self.status.rule)).clicked() {
                        self.offered_rule = None;
                    }
                })
            })
        });
    }
}
