//! The answer to Identify: a verdict, figures that a click copies, and a map of each cell's period.

use egui::{Button, CollapsingHeader, Color32, Grid, RichText, Sense, Ui, vec2};

use crate::analysis::{Identification, Identity, PeriodMap};
use crate::life::{Transition, catagolue, grouped};
use crate::ui::requests::Requests;
use crate::ui::widgets::named;
use crate::ui::{comments, style};
use crate::workspace::{Command, Notice, PaneStatus, Study};

/// The most points that a cell of the map takes, and that the whole map is high.
const MAX_CELL_POINTS: f32 = 12.0;
const MAX_MAP_POINTS: f32 = 220.0;
/// A map of more cells than this is only summed up.
const MAX_MAP_CELLS: u128 = 50_000;

pub fn show(ui: &mut Ui, found: &Identification, pane: &PaneStatus, requests: &mut Requests) {
    let verdict = match found.name {
        Some(name) => format!("{} ({name})", found.identity),
        None => found.identity.to_string(),
    };
    ui.label(RichText::new(verdict).color(style::accent(ui)));
    if let Some(lifespan) = found.lifespan {
        ui.label(format!("It settles after {} generations.", grouped(lifespan)));
    }
    if let (Identity::Unknown { after }, None) = (found.identity, found.lifespan) {
        let longer = after.saturating_mul(10);
        if ui.button(format!("Try {} generations", grouped(longer))).clicked() {
            requests.command(Command::Study(
                pane.tab.id,
                Study::IdentifyWithin(longer, pane.view.selection.clone()),
            ));
        }
    }
    CollapsingHeader::new("Figures and code").show_unindented(ui, |ui| {
        figures(ui, found, requests);
        copy_buttons(ui, found, &pane.rule().transition, requests);
        if let Some(map) = &found.phases.period_map {
            period_map(ui, map);
        }
    });
}

fn copy(ui: &Ui, what: &str, text: String, requests: &mut Requests) {
    ui.ctx().copy_text(text);
    requests.notice(Notice::Done(format!("Copied {what}")));
}

fn figures(ui: &mut Ui, found: &Identification, requests: &mut Requests) {
    Grid::new("figures").num_columns(2).spacing([12.0, 3.0]).min_row_height(14.0).show(ui, |ui| {
        for (name, value) in found.figures() {
            ui.weak(name);
            let button = ui.add(Button::new(comments::short_name(&value)).frame(false).small().wrap());
            if named(button, &format!("Copy {name}: {value}")).on_hover_text("Click to copy").clicked() {
                copy(ui, comments::short_name(&value), value.clone(), requests);
            }
            ui.end_row();
        }
    });
}

fn copy_buttons(ui: &mut Ui, found: &Identification, transition: &Transition, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        if ui.button("Copy all").clicked() {
            copy(ui, "the answers", found.to_string(), requests);
        }
        if let Some(code) = &found.apgcode
            && ui.button("Copy link").on_hover_text("The object's page on Catagolue").clicked()
        {
            let unmarked = transition.with_marks(None).unwrap_or(transition.clone());
            copy(ui, "the link", catagolue::object_link(code, &unmarked), requests);
        }
        if let Some(map) = &found.phases.period_map
            && ui.button("Copy map").on_hover_text("Each cell's period, as rows of text").clicked()
        {
            match map.text() {
                Some(text) => copy(ui, "the map", text, requests),
                None => requests.notice(Notice::Warning("the map is too large to copy as text".to_owned())),
            }
        }
    });
}

/// Cells that never change are grey, and the hues of the others go round from the longest period down.
fn colour_of(period: u64, rank_from_longest: usize) -> Color32 {
    if period == 1 {
        return Color32::GRAY;
    }
    let hue = (0.46 + 0.382 * rank_from_longest as f32).fract();
    egui::ecolor::HsvaGamma { h: hue, s: 0.65, v: 0.9, a: 1.0 }.into()
}

fn period_map(ui: &mut Ui, map: &PeriodMap) {
    let population: u128 = map.0.iter().map(|(_, cells)| cells.stats().population.0).sum();
    let Some(area) = map.bounds().filter(|_| population <= MAX_MAP_CELLS) else { return };
    let size = vec2(area.width() as f32, area.height() as f32);
    let side = (ui.available_width() / size.x).min(MAX_MAP_POINTS / size.y).min(MAX_CELL_POINTS);
    let (rect, response) = ui.allocate_exact_size(side * size, Sense::hover());
    named(response, "Map of each cell's period");
    let coloured = || {
        map.0
            .iter()
            .rev()
            .enumerate()
            .map(|(rank, (period, cells))| (*period, colour_of(*period, rank), cells))
    };
    for (_, colour, cells) in coloured() {
        for cell in cells.points() {
            let corner = rect.min + side * vec2((cell.x - area.left) as f32, (cell.y - area.top) as f32);
            let gap = if side >= 5.0 { 1.0 } else { 0.0 };
            ui.painter().rect_filled(
                egui::Rect::from_min_size(corner, egui::Vec2::splat((side - gap).max(1.0))),
                0,
                colour,
            );
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.weak("Period");
        for (period, colour, _) in coloured().rev() {
            ui.label(
                RichText::new(format!(" {} ", grouped(period)))
                    .background_color(colour)
                    .color(Color32::BLACK),
            );
        }
    });
}
