//! The bar above the picture: menus, undo, and the options of the tool.

use egui::{Align, Checkbox, ComboBox, Layout, MenuBar, ScrollArea, Slider, Ui, vec2};

use super::BAR_HEIGHT;
use crate::life::{Mirrors, Turn};
use crate::ui::action::Action;
use crate::ui::canvas::{PLACINGS, Tool};
use crate::ui::widgets::named;
use crate::ui::{Interface, focus, icons};

impl Interface {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.set_height(BAR_HEIGHT);
            ui.allocate_ui(vec2(200.0, BAR_HEIGHT), |ui| MenuBar::new().ui(ui, |ui| self.menus(ui)));
            ui.separator();
            // In a narrow window the options scroll, and Export stays.
            let room = ui.available_width() - self.export_button_width() - ui.spacing().item_spacing.x;
            ui.spacing_mut().scroll.floating_allocated_width = 0.0;
            ScrollArea::horizontal().max_width(room).show(ui, |ui| {
                if self.pictures.photo.is_some() {
                    self.photo_options(ui);
                } else {
                    self.action_button(ui, icons::UNDO, Action::Undo);
                    self.action_button(ui, icons::REDO, Action::Redo);
                    ui.separator();
                    self.tool_options(ui);
                }
                focus::keep_in_view(ui);
            });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.export_button(ui));
        });
    }

    fn tool_options(&mut self, ui: &mut Ui) {
        if self.toolbox.has_ghost() || (self.toolbox.selection.is_some() && !self.toolbox.is_dragging()) {
            self.action_button(ui, icons::TURN_LEFT, Action::Turn(Turn::Anticlockwise));
            self.action_button(ui, icons::TURN_RIGHT, Action::Turn(Turn::Clockwise));
            self.action_button(ui, icons::FLIP_X, Action::Turn(Turn::FlipLeftRight));
            self.action_button(ui, icons::FLIP_Y, Action::Turn(Turn::FlipTopBottom));
            ui.separator();
        }
        let toolbox = &mut self.toolbox;
        if toolbox.has_ghost() {
            for (placing, name, meaning) in PLACINGS {
                ui.selectable_value(&mut toolbox.placing, placing, name).on_hover_text(meaning);
            }
        } else if matches!(toolbox.tool, Tool::Rectangle | Tool::Ellipse) {
            ui.add(Checkbox::new(&mut toolbox.is_filled, "Filled"));
        } else if toolbox.tool.is_freehand() {
            let mut diameter = toolbox.diameter();
            let label = ui.weak("Brush size");
            if ui.add(Slider::new(&mut diameter, 1..=64).logarithmic(true)).labelled_by(label.id).changed() {
                toolbox.set_diameter(diameter);
            }
        }
        if !matches!(toolbox.tool, Tool::Select | Tool::Pick | Tool::Pan) {
            let highest = self.status.rule.transition.states() - 1;
            if highest > 1 && !toolbox.has_ghost() && toolbox.tool != Tool::Eraser {
                let state =
                    egui::DragValue::new(&mut toolbox.state).range(1..=highest).speed(0.1).prefix("State ");
                named(ui.add(state), "State to paint")
                    .on_hover_text("1 is live, and the higher states are dying");
            }
            let mut mirrors = toolbox.symmetry.mirrors;
            let name =
                Mirrors::NAMED.iter().find(|(_, named)| *named == mirrors).map_or("", |(name, _)| name);
            let list = ComboBox::from_id_salt("symmetry")
                .width(170.0)
                .height(300.0)
                .selected_text(name)
                .show_ui(ui, |ui| {
                    for (name, choice) in Mirrors::NAMED {
                        ui.selectable_value(&mut mirrors, choice, name);
                    }
                });
            named(list.response, "Symmetry")
                .on_hover_text("Repeats what you draw about the middle of the grid, or of the view");
            toolbox.set_mirrors(mirrors, self.status.rule.topology.grid(), &self.camera.view);
        }
    }
}
