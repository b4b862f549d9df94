//! The dialog that starts a show.

use egui::{Button, ScrollArea, Ui};

use super::prompts::confirm_form;
use crate::config::ShowSettings;
use crate::ui::look::{described, labelled};
use crate::ui::numbers;

/// A copy of the settings of a show. They are stored only if the show is started.
pub struct ShowForm {
    pub settings: ShowSettings,
    pub damps_flashing: bool,
    /// The names of all the looks in the gallery.
    pub names: Vec<String>,
}

impl ShowForm {
    /// Draws the form. Returns `None` until the show is started.
    pub fn show(&mut self, ui: &mut Ui) -> Option<()> {
        ui.heading("Show");
        ui.weak("A copy of this tab fills the screen and is kept lively. Esc ends it.");
        ui.add_space(4.0);
        let chosen = &mut self.settings.looks;
        ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                for name in &self.names {
                    let place = chosen.iter().position(|known| known == name);
                    if ui.add(Button::new(name).selected(place.is_some())).clicked() {
                        match place {
                            Some(place) => {
                                chosen.remove(place);
                            }
                            None => chosen.push(name.clone()),
                        }
                    }
                }
            });
        });
        ui.add_space(4.0);
        labelled(ui, "Each look", |ui| {
            if self.names.iter().any(|name| chosen.contains(name)) {
                let field =
                    numbers::field(&mut self.settings.seconds_a_look).range(ShowSettings::SECONDS).speed(0.2);
                described(ui.add(field), "Seconds for each look", "Drag, or click to type");
                ui.weak("seconds");
            } else {
                ui.weak("None is chosen, so the present look stays.");
            }
        });
        ui.checkbox(&mut self.settings.repeats_torus, "Repeat a torus to fill the screen");
        ui.checkbox(&mut self.damps_flashing, "Damp flashing")
            .on_hover_text("The picture follows the cells with a lag");
        ui.add_space(4.0);
        confirm_form(ui, "Start", true).then_some(())
    }
}
