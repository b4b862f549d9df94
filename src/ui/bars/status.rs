//! The figures at the bottom of the window.

use egui::{Align, Label, Layout, RichText, Ui};

use super::fixed_width;
use crate::life::grouped;
use crate::ui::{Interface, style};

impl Interface {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.pictures.photo.is_none() {
                    self.engine_menu(ui);
                    ui.add_space(12.0);
                }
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
        if let Some(framing) = &self.pictures.photo {
            let [width, height] = framing.photo.image.size.map(grouped);
            ui.label(&framing.photo.name);
            ui.weak(format!("{width} × {height} pixels, at {:.0}%", 100.0 * self.camera.view.zoom));
            return;
        }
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
        figure(135.0, "Population", grouped(status.stats.population.0));
        figure(100.0, "Rule", abridged(status.rule.to_string()));
        figure(
            96.0,
            "Gen/s",
            if status.is_compiling {
                "compiling".to_owned()
            } else {
                grouped(status.generations_a_second.round())
            },
        );
        figure(90.0, "Frames/s", grouped(self.frames_a_second.round()));
        figure(
            110.0,
            "Cell",
            self.toolbox.hovered.map_or("–".to_owned(), |cell| format!("{}, {}", cell.x, cell.y)),
        );
        figure(96.0, "Zoom", ratio(self.camera.view.zoom));
    }
}

/// Pixels to cells, as Golly writes it.
fn ratio(zoom: f64) -> String {
    let number = |value: f64| {
        if value < 100.0 { ((10.0 * value).round() / 10.0).to_string() } else { grouped(value.round()) }
    };
    if zoom >= 1.0 { format!("{}:1", number(zoom)) } else { format!("1:{}", number(1.0 / zoom)) }
}

/// A MAP rule would leave no room for the figures after it.
fn abridged(mut rule: String) -> String {
    const LONGEST: usize = 44;
    if rule.len() > LONGEST {
        rule.replace_range(LONGEST - 1.., "…");
    }
    rule
}
