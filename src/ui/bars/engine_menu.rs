//! The status bar's name for the engine in use, and the menu that pins one.

use egui::{Button, RichText, Ui};

use crate::engine::Kind;
use crate::scene::Command;
use crate::ui::widgets::named;
use crate::ui::{Interface, style};

const CHOICES: [(Option<Kind>, &str, &str); 4] = [
    (None, "Automatic", "Whichever is fastest for the pattern, changing as it does"),
    (Some(Kind::Native), "CPU", "The processor's SIMD units: best for chaos"),
    (Some(Kind::OpenCl), "OpenCL", "The graphics card: best for large grids and soups"),
    (Some(Kind::HashLife), "HashLife", "Remembers what it has seen: best for huge or regular patterns"),
];

impl Interface {
    /// Laid out from the right.
    pub(super) fn engine_menu(&mut self, ui: &mut Ui) {
        let (engine, has_device) = (Some(self.status.engine), self.status.has_device);
        let pinned = engine.filter(|_| self.status.is_pinned);
        let name = CHOICES.iter().find(|(kind, ..)| *kind == engine).map_or("", |(_, name, _)| name);
        let text = format!("{name} ({})", if pinned.is_some() { "pinned" } else { "auto" });
        let button = ui.add(Button::new(RichText::new(text).color(style::accent(ui))).frame(false));
        egui::Popup::menu(&button).show(|ui| {
            for (kind, name, meaning) in CHOICES {
                let is_there = kind != Some(Kind::OpenCl) || has_device;
                let choice = ui.add_enabled(is_there, Button::selectable(kind == pinned, name));
                if choice
                    .on_hover_text(meaning)
                    .on_disabled_hover_text("No OpenCL device is in use")
                    .clicked()
                {
                    self.send(Command::Pin(kind));
                }
            }
        });
        named(button, "Choose the engine").on_hover_text("What holds and steps the cells. Click to choose.");
        ui.weak("Engine");
    }
}
