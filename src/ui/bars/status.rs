//! The figures at the bottom of the window.

use egui::{Align, Label, Layout, RichText, Ui};

use super::engine_menu;
use crate::document::CellStatus;
use crate::life::{Point, grouped};
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::ui::widgets::fixed_width;
use crate::workspace::Status;

/// How the program computes and draws on this machine, as the status bar reports it.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The short name of the path by which pictures reach the screen.
    pub path: &'static str,
    pub hardware: String,
    /// Why each preferred path is not in use.
    pub refusals: Vec<String>,
}

/// The bar of figures. It owns those that only the window can measure, which the event loop keeps up to date. The rest
/// come with each status.
#[derive(Default)]
pub struct StatusBar {
    pub machine: Machine,
    pub frames_per_second: f64,
}

impl StatusBar {
    pub fn show(
        &self,
        ui: &mut Ui,
        status: &Status,
        zoom: f64,
        hovered: Option<Point>,
        requests: &mut Requests,
    ) {
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if let Some(cells) = status.cells() {
                    engine_menu::show(ui, cells, status.has_device, requests);
                    ui.add_space(12.0);
                }
                let mut details = vec![self.machine.hardware.as_str()];
                details.extend(self.machine.refusals.iter().map(String::as_str));
                let path = RichText::new(self.machine.path).color(style::accent(ui));
                ui.label(path).on_hover_text(details.join("\n"));
                ui.weak("Path");
                ui.add_space(12.0);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.set_clip_rect(ui.available_rect_before_wrap().expand2(egui::vec2(0.0, 4.0)));
                    if let Some(cells) = status.cells() {
                        self.figures(ui, cells, zoom, hovered);
                    } else if let Some(photo) = &status.active().photo {
                        let [width, height] = photo.image.size.map(grouped);
                        ui.weak(format!("{width} × {height} pixels, at {:.0}%", 100.0 * zoom));
                        if let Some(film) = &photo.film {
                            let sound =
                                if film.has_sound() { ", with sound that only an export plays" } else { "" };
                            ui.add_space(12.0);
                            ui.weak(format!("{} frames{sound}", grouped(film.schedule.frames)));
                        }
                    }
                });
            });
        });
    }

    fn figures(&self, ui: &mut Ui, status: &CellStatus, zoom: f64, hovered: Option<Point>) {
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
        figure(135.0, "Population", grouped(status.count.stats.population.0));
        figure(100.0, "Rule", abridged(status.rule.to_string()));
        let speed = if status.is_compiling {
            "compiling".to_owned()
        } else {
            grouped(status.generations_per_second.round())
        };
        figure(96.0, "Gen/s", speed);
        let frames_per_second = if status.is_moving() { self.frames_per_second.round() } else { 0.0 };
        figure(90.0, "Frames/s", grouped(frames_per_second));
        figure(110.0, "Cell", hovered.map_or("–".to_owned(), |cell| format!("{}, {}", cell.x, cell.y)));
        figure(96.0, "Zoom", ratio(zoom));
    }
}

/// Writes a zoom as pixels to cells, such as `8:1`, as Golly does.
fn ratio(zoom: f64) -> String {
    let number = |value: f64| {
        if value < 100.0 { ((10.0 * value).round() / 10.0).to_string() } else { grouped(value.round()) }
    };
    if zoom >= 1.0 { format!("{}:1", number(zoom)) } else { format!("1:{}", number(1.0 / zoom)) }
}

/// Cuts a long rule short. A MAP rule would leave no room for the figures after it.
fn abridged(mut rule: String) -> String {
    const LONGEST: usize = 44;
    if rule.len() > LONGEST {
        rule.replace_range(LONGEST - 1.., "…");
    }
    rule
}
