//! What the open pattern is: its name and comments, its population, its period.

use egui::{Label, RichText, Ui};

use crate::formats::PatternFile;
use crate::scene::Command;
use crate::ui::action::Action;
use crate::ui::widgets::section;
use crate::ui::{Interface, style};

impl Interface {
    pub(super) fn insight_panel(&mut self, ui: &mut Ui) {
        section(ui, "Population");
        self.side.graph.show(ui);

        section(ui, "Period and speed");
        ui.horizontal_wrapped(|ui| {
            if self.status.is_identifying {
                if ui.button("Stop").clicked() {
                    self.send(Command::Pause);
                }
                return drop(ui.weak("Watching for a repeat…"));
            }
            let subject = if self.toolbox.selection.is_some() { "Identify selection" } else { "Identify" };
            if ui
                .button(subject)
                .on_hover_text(Action::Identify.with_shortcut("Runs a copy until it repeats"))
                .clicked()
            {
                self.perform(Action::Identify);
            }
            if let Some(identity) = self.side.identity {
                ui.label(RichText::new(identity.to_string()).color(style::accent(ui)));
            }
        });

        section(ui, "Why cells live and die");
        let meaning = Action::Forecasts.with_shortcut("Shown when zoomed in");
        ui.checkbox(&mut self.has_forecasts, Action::Forecasts.name()).on_hover_text(meaning);
        ui.horizontal(|ui| {
            ui.colored_label(style::good(ui), "Green will be born.");
            ui.colored_label(ui.visuals().error_fg_color, "Red will die.");
        });

        section(ui, "About this pattern");
        let name = PatternFile::name_in(&self.status.comments).unwrap_or(&self.status.title);
        if !name.is_empty() {
            ui.heading(name);
        }
        let description = PatternFile::description(&self.status.comments);
        match description.strip_prefix(name).unwrap_or(&description).trim() {
            "" => ui.weak("It has no comments."),
            text => ui.add(Label::new(text).selectable(true)),
        };
    }
}
