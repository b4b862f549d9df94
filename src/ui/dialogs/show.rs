//! The dialog that starts a show.

use egui::{Button, Label, ScrollArea, Ui};

use super::prompts::confirm_form;
use crate::config::ShowSettings;
use crate::ui::look::{described, labelled};
use crate::ui::show::ShowPlace;
use crate::ui::{focus, numbers, widgets};

const OWN_LOOK: &str = "This tab's look";

/// A copy of the settings of a show. They are stored only if the show is started.
pub struct ShowForm {
    pub settings: ShowSettings,
    pub damps_flashing: bool,
    /// The place is not stored, since it follows from the monitors that there are.
    pub place: ShowPlace,
    has_second_monitor: bool,
    /// The names of all the looks in the gallery.
    names: Vec<String>,
}

impl ShowForm {
    pub fn new(
        settings: ShowSettings,
        damps_flashing: bool,
        names: Vec<String>,
        has_second_monitor: bool,
    ) -> Self {
        let place = if has_second_monitor { ShowPlace::Projector } else { ShowPlace::FullScreen };
        Self { settings, damps_flashing, place, has_second_monitor, names }
    }

    /// Draws the form. Returns `None` until the show is started.
    pub fn show(&mut self, ui: &mut Ui) -> Option<()> {
        ui.heading("Show");
        ui.weak("A copy of this tab runs by itself and is kept lively. Esc ends it.");
        ui.add_space(4.0);
        self.choose_place(ui);
        widgets::section(ui, "Looks");
        self.choose_looks(ui);
        self.describe_order(ui);
        ui.add_space(4.0);
        widgets::switch(ui, &mut self.settings.repeats_torus, "Repeat a torus to fill the screen");
        widgets::switch(ui, &mut self.damps_flashing, "Reduce flashing")
            .on_hover_text("The picture follows the cells with a lag");
        ui.add_space(4.0);
        confirm_form(ui, "Start", true).then_some(())
    }

    fn choose_place(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            for (place, name) in
                [(ShowPlace::FullScreen, "On this screen"), (ShowPlace::Projector, "On a projector")]
            {
                ui.radio_value(&mut self.place, place, name);
            }
        });
        ui.weak(match self.place {
            ShowPlace::FullScreen => "The picture fills the screen, with nothing over it.",
            ShowPlace::Projector if self.has_second_monitor => {
                "The picture fills the other monitor. The panels stay here."
            }
            ShowPlace::Projector => "Drag the new window to the projector, and double-click it there.",
        });
    }

    fn choose_looks(&mut self, ui: &mut Ui) {
        let ShowSettings { looks: chosen, begins_with_own_look, .. } = &mut self.settings;
        ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.add(Button::new(OWN_LOOK).selected(*begins_with_own_look)).clicked() {
                    *begins_with_own_look = !*begins_with_own_look;
                }
                for name in &self.names {
                    let place = chosen.iter().position(|known| known == name);
                    if ui.add(Button::new(name).selected(place.is_some())).clicked() {
                        match place {
                            Some(place) => drop(chosen.remove(place)),
                            None => chosen.push(name.clone()),
                        }
                    }
                }
            });
            focus::keep_in_view(ui);
        });
    }

    /// Says in which order the looks come, and lets the user choose how long each stays.
    fn describe_order(&mut self, ui: &mut Ui) {
        let known = self.settings.looks.iter().filter(|name| self.names.contains(name));
        let mut order: Vec<&str> = known.map(String::as_str).collect();
        if self.settings.begins_with_own_look || order.is_empty() {
            order.insert(0, OWN_LOOK);
        }
        labelled(ui, "In order", |ui| ui.add(Label::new(order.join(", ")).truncate()));
        ui.add_enabled_ui(order.len() > 1, |ui| {
            labelled(ui, "Each for", |ui| {
                let field =
                    numbers::field(&mut self.settings.seconds_a_look).range(ShowSettings::SECONDS).speed(0.2);
                described(ui.add(field), "Seconds for each look", "Drag, or click to type");
                ui.weak("seconds");
            });
        });
    }
}
