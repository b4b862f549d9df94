//! The bars and the side panel, laid out around the picture.

mod engine_menu;
mod status;
mod top;
mod transport;

use egui::{Panel, Ui};

use super::action::Action;
use super::canvas::Tool;
use super::widgets::scrolling;
use super::{Interface, icons, style};

const BAR_HEIGHT: f32 = 28.0;

impl Interface {
    pub(super) fn bars(&mut self, ui: &mut Ui) {
        Panel::top("top").frame(style::bar(ui.visuals())).show(ui, |ui| self.top_bar(ui));
        Panel::bottom("status").frame(style::status_bar(ui.visuals())).show(ui, |ui| self.status_bar(ui));
        let side = Panel::right("side").frame(style::side(ui.visuals())).resizable(false).exact_size(316.0);
        if self.pictures.photo.is_some() {
            side.show(ui, |ui| self.photo_panel(ui));
            return;
        }
        side.show(ui, |ui| self.side_panel(ui));
        let tools =
            Panel::left("tools").frame(style::tool_strip(ui.visuals())).resizable(false).exact_size(44.0);
        tools.show(ui, |ui| self.tool_strip(ui));
        Panel::bottom("transport").frame(style::bar(ui.visuals())).show(ui, |ui| self.transport(ui));
    }

    fn tool_strip(&mut self, ui: &mut Ui) {
        ui.spacing_mut().scroll.floating_allocated_width = 0.0;
        scrolling(ui, "tools", |ui| {
            ui.spacing_mut().item_spacing.y = 4.0;
            for group in Tool::GROUPS {
                for &(tool, icon) in group {
                    self.action_button(ui, icon, Action::Use(tool));
                }
                ui.separator();
            }
            self.action_button(ui, icons::FIT, Action::Fit);
        });
    }
}

/// Keeps what follows from jumping as a number changes.
fn fixed_width(ui: &mut Ui, least: f32, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.set_min_width(least);
        contents(ui);
    });
}
