//! The menus, made from the table of actions.

use std::path::PathBuf;

use egui::{Button, Ui};

use crate::ui::action::{Action, ActionRow, MENUS};
use crate::ui::action_states::ActionStates;
use crate::ui::requests::Requests;
use crate::ui::{icons, scripts};
use crate::workspace::Command;

pub fn show(ui: &mut Ui, states: &ActionStates, recent_files: &[PathBuf], requests: &mut Requests) {
    for (title, groups) in MENUS {
        ui.menu_button(*title, |ui| {
            ui.set_min_width(250.0);
            for (index, group) in groups.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                for row in *group {
                    entry(ui, row, states, requests);
                    if row.action == Action::Open {
                        ui.add_enabled_ui(!recent_files.is_empty(), |ui| {
                            ui.menu_button("Open recent", |ui| {
                                recent_file_entries(ui, recent_files, requests)
                            })
                        });
                    }
                }
            }
            if *title == "Scripts" {
                ui.add_enabled_ui(states.is_possible(Action::RunScript), |ui| {
                    scripts::menu::show(ui, requests)
                });
            }
        });
    }
}

fn entry(ui: &mut Ui, row: &ActionRow, states: &ActionStates, requests: &mut Requests) {
    let text = if states.is_on(row.action) {
        format!("{}  {}", row.name, icons::CHECK)
    } else {
        row.name.to_owned()
    };
    let button = Button::new(text).shortcut_text(row.action.shortcut());
    if ui.add_enabled(states.is_possible(row.action), button).clicked() {
        requests.action(row.action);
    }
}

fn recent_file_entries(ui: &mut Ui, paths: &[PathBuf], requests: &mut Requests) {
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if ui.button(name).on_hover_text(path.to_string_lossy()).clicked() {
            requests.command(Command::Open(path.clone()));
        }
    }
}
