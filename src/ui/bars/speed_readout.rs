//! The status bar's one figure of speed, and the details that it opens.

use egui::{Button, Grid, Popup, RichText, Ui};

use crate::document::CellStatus;
use crate::engine::EngineKind;
use crate::life::grouped;
use crate::ui::action::Action;
use crate::ui::icons;
use crate::ui::requests::Requests;
use crate::ui::widgets::{named, section};
use crate::workspace::Status;

/// Each engine that can be chosen, with its name and its tooltip.
const ENGINES: [(Option<EngineKind>, &str, &str); 4] = [
    (None, "Automatic", "Whichever is fastest for the pattern, changing as it does"),
    (Some(EngineKind::Native), "CPU", "The processor's SIMD units: best for chaos"),
    (Some(EngineKind::OpenCl), "OpenCL", "The graphics card: best for large grids and soups"),
    (Some(EngineKind::HashLife), "HashLife", "Remembers what it has seen: best for huge or regular patterns"),
];

/// How the program computes and draws on this machine.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The short name of the path by which pictures reach the screen.
    pub path: &'static str,
    pub hardware: String,
    /// Why each preferred path is not in use.
    pub refusals: Vec<String>,
}

pub fn show(
    ui: &mut Ui,
    status: &Status,
    machine: &Machine,
    frames_per_second: f64,
    requests: &mut Requests,
) {
    let text = match status.cells() {
        Some(cells) if cells.is_compiling => "Compiling".to_owned(),
        Some(cells) if cells.is_moving() => {
            format!("{} gen/s", grouped(cells.generations_per_second.round()))
        }
        Some(_) => "Engine paused".to_owned(),
        None => "Details".to_owned(),
    };
    let text = RichText::new(format!("{text}  {}", icons::CARET_UP)).weak();
    let button = named(ui.add(Button::new(text).frame(false)), "Speed and engine");
    Popup::menu(&button).show(|ui| {
        ui.set_width(300.0);
        ui.spacing_mut().item_spacing.y = 6.0;
        let frames_per_second =
            status.cells().map(|cells| if cells.is_moving() { frames_per_second } else { 0.0 });
        facts(ui, status.cells(), machine, frames_per_second);
        if let Some(cells) = status.cells() {
            section(ui, "Keep to an engine");
            engine_choice(ui, cells, status.has_device, requests);
        }
    });
    button.on_hover_text("How fast it runs, and on what");
}

fn facts(ui: &mut Ui, cells: Option<&CellStatus>, machine: &Machine, frames_per_second: Option<f64>) {
    let engine = ENGINES.iter().find(|(kind, ..)| kind.is_some() && *kind == cells.map(|cells| cells.engine));
    let facts = [
        ("Engine", engine.map(|(_, name, _)| format!("{name} in use"))),
        ("Frames a second", frames_per_second.map(|rate| grouped(rate.round()))),
        ("Path to the screen", Some(machine.path.to_owned())),
    ];
    Grid::new("facts").num_columns(2).min_row_height(16.0).show(ui, |ui| {
        for (name, value) in facts {
            let Some(value) = value else { continue };
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
    // A menu would stretch the letters of a line that wraps.
    ui.vertical(|ui| {
        ui.label(&machine.hardware);
        for refusal in &machine.refusals {
            ui.label(RichText::new(refusal).small().weak());
        }
    });
}

fn engine_choice(ui: &mut Ui, cells: &CellStatus, has_device: bool, requests: &mut Requests) {
    let pinned = cells.is_pinned.then_some(cells.engine);
    ui.horizontal(|ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for (kind, name, tooltip) in ENGINES {
            let is_available = kind != Some(EngineKind::OpenCl) || has_device;
            let choice = ui.add_enabled(is_available, Button::selectable(kind == pinned, name));
            if choice.on_hover_text(tooltip).on_disabled_hover_text("No OpenCL device is in use").clicked() {
                requests.action(Action::Pin(kind));
            }
        }
    });
}
