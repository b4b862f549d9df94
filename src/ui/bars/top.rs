//! The bars around the picture: menus and tool options, tools, transport, status.

use egui::{
    Align, Checkbox, ComboBox, Label, Layout, MenuBar, ProgressBar, RichText, ScrollArea, Slider, Ui,
};

use super::action::Action;
use super::canvas::{PLACINGS, Tool};
use super::widgets::named;
use super::{Interface, icons, style};

use crate::life::{Generation, Mirrors, Turn, grouped};
use crate::scene::{Command, Speed};

impl Interface {
    pub(super) fn top_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.set_height(28.0);
            ui.allocate_ui(egui::vec2(220.0, 28.0), |ui| MenuBar::new().ui(ui, |ui| self.menus(ui)));
            ui.separator();
            self.action_button(ui, icons::UNDO, Action::Undo);
            self.action_button(ui, icons::REDO, Action::Redo);
            ui.separator();
            self.tool_options(ui);
            self.export_button(ui);
        });
    }

    fn tool_options(&mut self, ui: &mut Ui) {
        if self.toolbox.has_ghost() || self.toolbox.selection.is_some() {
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

    pub(super) fn tool_strip(&mut self, ui: &mut Ui) {
        ScrollArea::vertical().show(ui, |ui| {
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

    pub(super) fn transport(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.set_height(28.0);
            ui.spacing_mut().item_spacing.x = 2.0;
            self.action_button(ui, icons::RESET, Action::Reset);
            self.action_button(ui, icons::STEP_BACK, Action::StepBack);
            self.action_button(
                ui,
                if self.is_moving() { icons::PAUSE } else { icons::PLAY },
                Action::RunOrPause,
            );
            self.action_button(ui, icons::STEP, Action::Step);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.add_space(10.0);

            let mut notch = self.speed.notch();
            let slider = ui.add(Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false));
            if named(slider, "Speed").on_hover_text("Speed  (+ and -)").changed() {
                self.set_speed(Speed::at(notch));
            }
            fixed_width(ui, 92.0, |ui| drop(ui.label(self.speed.to_string())));
            ui.separator();
            self.timeline(ui);
        });
    }

    fn timeline(&mut self, ui: &mut Ui) {
        let is_scrubbing = ui.input(|input| input.pointer.any_down());
        if let Some((goal, share)) =
            self.status.journey.filter(|_| !is_scrubbing || self.status.timeline.is_none())
        {
            if ui.button("Stop").clicked() {
                self.send(Command::Pause);
            }
            ui.add(ProgressBar::new(share).text(format!("Going to generation {}", grouped(goal.0))));
            return;
        }
        let Some(timeline) = &self.status.timeline else {
            ui.add(
                Label::new(RichText::new("History is off: this universe is too large for it").weak())
                    .truncate(),
            );
            return;
        };
        let (first, last) = (timeline.generations.start().0, timeline.generations.end().0);
        let shown = self.status.journey.map_or(self.status.generation, |(goal, _)| goal);
        let mut offset = shown.0.saturating_sub(first) as f64;
        ui.weak("Timeline");
        ui.spacing_mut().slider_width = (ui.available_width() - 8.0).max(20.0);
        let slider = Slider::new(&mut offset, 0.0..=(last - first).max(1) as f64)
            .integer()
            .smart_aim(false)
            .show_value(false);
        let slider = named(ui.add_enabled(last > first, slider), "Timeline");
        if slider.on_hover_text(format!("Generations {} to {}", grouped(first), grouped(last))).changed() {
            self.send(Command::GoTo(Generation((first + offset as u128).min(last))));
        }
    }

    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.engine_menu(ui);
                ui.add_space(12.0);
                let story = [std::slice::from_ref(&self.machine.hardware), &self.machine.refusals[..]]
                    .concat()
                    .join("\n");
                ui.label(RichText::new(self.machine.path).color(style::accent(ui))).on_hover_text(story);
                ui.weak("Path");
                ui.add_space(12.0);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.set_clip_rect(ui.available_rect_before_wrap().expand2(egui::vec2(0.0, 4.0)));
                    self.figures(ui);
                });
            });
        });
    }

    fn figures(&self, ui: &mut Ui) {
        let status = &self.status;
        let mut figure = |width: f32, name: &str, value: String| {
            // In a narrow window the last figures give way whole.
            if ui.available_width() >= width {
                fixed_width(ui, width, |ui| {
                    ui.weak(name);
                    ui.add(Label::new(value).truncate());
                    ui.add_space(10.0);
                });
            }
        };
        figure(125.0, "Generation", grouped(status.generation.0));
        figure(135.0, "Population", grouped(status.census.population.0));
        figure(
            96.0,
            "Gen/s",
            if status.is_compiling {
                "compiling".to_owned()
            } else {
                grouped(status.generations_a_second.round())
            },
        );
        figure(84.0, "Frames/s", grouped(self.frames_a_second.round()));
        figure(
            110.0,
            "Cell",
            self.toolbox.hovered.map_or("–".to_owned(), |cell| format!("{}, {}", cell.x, cell.y)),
        );
        let zoom = self.camera.view.zoom;
        figure(
            96.0,
            "Zoom",
            if zoom >= 1.0 { format!("{zoom:.1}:1") } else { format!("1:{:.1}", 1.0 / zoom) }
                .replace(".0", ""),
        );
        figure(90.0, "Rule", status.rule.to_string());
    }
}

/// Keeps what follows from jumping as a number changes.
fn fixed_width(ui: &mut Ui, least: f32, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.set_min_width(least);
        contents(ui);
    });
}
