//! The figures at the bottom of the window.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use super::speed_readout::{self, Machine};
use crate::document::{CellStatus, Photo};
use crate::life::{Point, RuleName, State, grouped};
use crate::ui::action::Action;
use crate::ui::canvas::Canvas;
use crate::ui::icons;
use crate::ui::requests::Requests;
use crate::ui::widgets::{fixed_width, named};
use crate::workspace::Status;

/// The bar of figures. It owns those that only the window can measure, which the event loop keeps up to date. The rest
/// come with each status.
#[derive(Default)]
pub struct StatusBar {
    pub machine: Machine,
    pub frames_per_second: f64,
}

impl StatusBar {
    pub fn show(&self, ui: &mut Ui, status: &Status, canvas: &Canvas, requests: &mut Requests) {
        let zoom = canvas.active().view.camera.view.zoom;
        ui.horizontal(|ui| {
            ui.style_mut().override_font_id = Some(egui::FontId::proportional(12.0));
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                fixed_width(ui, 104.0, |ui| {
                    speed_readout::show(ui, status, &self.machine, self.frames_per_second, requests)
                });
                fit_button(ui, requests);
                ui.label(if status.cells().is_some() {
                    ratio(zoom)
                } else {
                    format!("{:.0}%", 100.0 * zoom)
                });
                ui.weak("Zoom");
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    if let Some(cells) = status.cells() {
                        cell_figures(ui, cells, canvas.hovered(), canvas.hovered_state());
                    } else if let Some(photo) = &status.active().photo {
                        ui.add(Label::new(RichText::new(about_photo(photo)).weak()).truncate());
                    }
                });
            });
        });
    }
}

fn fit_button(ui: &mut Ui, requests: &mut Requests) {
    let button = named(ui.add(Button::new(format!("{} Fit", icons::FIT)).frame(false)), "Fit");
    if button.on_hover_text(Action::Fit.tooltip(ui, "Zooms to show everything")).clicked() {
        requests.action(Action::Fit);
    }
    ui.add_space(6.0);
}

fn about_photo(photo: &Photo) -> String {
    let [width, height] = photo.image.size.map(grouped);
    let size = format!("{width} × {height} pixels");
    let Some(film) = &photo.film else { return size };
    let sound = if film.has_sound() { ", with sound that only an export plays" } else { "" };
    format!("{size}, {} frames{sound}", grouped(film.schedule.frames))
}

fn cell_figures(ui: &mut Ui, cells: &CellStatus, hovered: Option<Point>, state: Option<State>) {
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
    figure(125.0, "Generation", grouped(cells.generation.0));
    figure(125.0, "Live cells", grouped(cells.count.stats.population.0));
    figure(100.0, "Rule", abridged(rule_text(cells)));
    if let Some(Point { x, y }) = hovered {
        let state = state.map(|state| format!("   {}", super::states::name(state, &cells.rule.transition)));
        figure(110.0, "Cell", format!("{x}, {y}{}", state.unwrap_or_default()));
    }
}

/// The rule, after its well-known name if it has one.
fn rule_text(cells: &CellStatus) -> String {
    let text = cells.rule.to_string();
    match RuleName::of(&cells.rule.transition) {
        Some(known) if !text.starts_with(known.name) => format!("{}, {text}", known.name),
        _ => text,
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
    const LONGEST: usize = 36;
    if let Some((place, _)) = rule.char_indices().nth(LONGEST) {
        rule.replace_range(place.., "…");
    }
    rule
}
