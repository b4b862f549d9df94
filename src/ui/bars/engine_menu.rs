//! The status bar's name for the engine in use, and the menu that pins one.

use egui::{Button, RichText, Ui};

use crate::document::CellStatus;
use crate::engine::EngineKind;
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::style;
use crate::ui::widgets::named;

/// Each entry of the menu: the engine to pin, its name and its tooltip.
const CHOICES: [(Option<EngineKind>, &str, &str); 4] = [
    (None, "Automatic", "Whichever is fastest for the pattern, changing as it does"),
    (Some(EngineKind::Native), "CPU", "The processor's SIMD units: best for chaos"),
    (Some(EngineKind::OpenCl), "OpenCL", "The graphics card: best for large grids and soups"),
    (Some(EngineKind::HashLife), "HashLife", "Remembers what it has seen: best for huge or regular patterns"),
];

/// Draws the button and its menu. `ui` must lay out from the right.
pub fn show(ui: &mut Ui, cells: &CellStatus, has_device: bool, requests: &mut Requests) {
    let engine = Some(cells.engine);
    let pinned = engine.filter(|_| cells.is_pinned);
    let name = CHOICES.iter().find(|(kind, ..)| *kind == engine).map_or("", |(_, name, _)| name);
    let text = format!("{name} ({})", if pinned.is_some() { "pinned" } else { "auto" });
    let button = ui.add(Button::new(RichText::new(text).color(style::accent(ui))).frame(false));
    egui::Popup::menu(&button).show(|ui| {
        for (kind, name, tooltip) in CHOICES {
            let is_available = kind != Some(EngineKind::OpenCl) || has_device;
            let choice = ui.add_enabled(is_available, Button::selectable(kind == pinned, name));
            if choice.on_hover_text(tooltip).on_disabled_hover_text("No OpenCL device is in use").clicked() {
                requests.action(Action::Pin(kind));
            }
        }
    });
    named(button, "Choose the engine").on_hover_text("What holds and steps the cells. Click to choose.");
    ui.weak("Engine");
}
