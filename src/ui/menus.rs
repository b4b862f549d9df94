//! The menus, made from the table of actions.

use egui::{Button, Ui};

use super::action::{Action, MENUS, Row};
use super::{Interface, icons};
use crate::scene::Command;

impl Interface {
    pub(super) fn menus(&mut self, ui: &mut Ui) {
        for (title, groups) in MENUS {
            ui.menu_button(*title, |ui| {
                ui.set_min_width(250.0);
                for (index, group) in groups.iter().enumerate() {
                    if index > 0 {
                        ui.separator();
                    }
                    group.iter().for_each(|row| self.menu_row(ui, row));
                }
            });
        }
    }

    fn menu_row(&mut self, ui: &mut Ui, row: &Row) {
        let text = if self.is_on(row.action) == Some(true) {
            format!("{}  {}", row.name, icons::CHECK)
        } else {
            row.name.to_owned()
        };
        if ui
            .add_enabled(self.is_possible(row.action), Button::new(text).shortcut_text(row.action.shortcut()))
            .clicked()
        {
            self.perform(row.action);
        }
        if row.action == Action::Open {
            ui.add_enabled_ui(!self.settings.recent_files.is_empty(), |ui| {
                ui.menu_button("Open recent", |ui| self.recent_files(ui))
            });
        }
    }

    fn recent_files(&mut self, ui: &mut Ui) {
        for path in self.settings.recent_files.clone() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
                self.send(Command::Open(path));
            }
        }
    }
}
