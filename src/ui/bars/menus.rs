//! The menus, made from the table of actions.

use std::path::PathBuf;

use egui::{Atom, Button, ScrollArea, Ui, vec2};

use crate::ui::action::{Action, ActionRow, MENUS, MenuEntry};
use crate::ui::action_states::ActionStates;
use crate::ui::requests::Requests;
use crate::ui::{focus, icons, scripts};
use crate::workspace::Command;

/// The width of the column in which a tick stands, in points.
const TICK_WIDTH: f32 = 13.0;

/// What the menus show, for one frame.
pub struct Menus<'a> {
    pub states: &'a ActionStates,
    pub recent_files: &'a [PathBuf],
}

impl Menus<'_> {
    pub fn show(&self, ui: &mut Ui, requests: &mut Requests) {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 8.0;
        for (title, entries) in MENUS {
            ui.menu_button(title, |ui| self.entries(ui, entries, requests));
        }
    }

    /// Draws the lines of a menu. They scroll if the window is too low for them.
    fn entries(&self, ui: &mut Ui, entries: &[MenuEntry], requests: &mut Requests) {
        ui.set_min_width(230.0);
        ui.spacing_mut().item_spacing.y = 3.0;
        let max_height = ui.ctx().content_rect().height() - 56.0;
        ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, |ui| {
            for entry in entries {
                self.entry(ui, entry, requests);
            }
            focus::keep_in_view(ui);
        });
    }

    fn entry(&self, ui: &mut Ui, entry: &MenuEntry, requests: &mut Requests) {
        match entry {
            MenuEntry::Row(row) => self.row(ui, row, requests),
            MenuEntry::Separator => {
                ui.separator();
            }
            MenuEntry::Submenu(title, entries) => {
                ui.menu_button((no_tick(), *title), |ui| self.entries(ui, entries, requests));
            }
            MenuEntry::RecentFiles => {
                ui.add_enabled_ui(!self.recent_files.is_empty(), |ui| {
                    ui.menu_button((no_tick(), "Open recent"), |ui| self.recent_file_entries(ui, requests));
                });
            }
            MenuEntry::ScriptFiles => {
                ui.add_enabled_ui(self.states.is_possible(Action::RunScript), |ui| {
                    ui.menu_button((no_tick(), "Your scripts"), |ui| {
                        scripts::menu::own_scripts(ui, requests)
                    });
                    ui.menu_button((no_tick(), "Examples"), |ui| scripts::menu::examples(ui, requests));
                });
            }
        }
    }

    fn row(&self, ui: &mut Ui, row: &ActionRow, requests: &mut Requests) {
        let is_possible = self.states.is_possible(row.action);
        // Hardly anyone has lost a film, so the way to find one is shown only then.
        if row.action == Action::FindFilm && !is_possible {
            return;
        }
        let is_on = self.states.is_on(row.action);
        let mut button = Button::new((no_tick(), row.name));
        let shortcut = row.action.shortcut(ui);
        if !shortcut.is_empty() {
            button = button.shortcut_text(shortcut);
        }
        let response = ui.add_enabled(is_possible, button);
        if is_on {
            let middle =
                response.rect.left_center() + vec2(ui.spacing().button_padding.x + TICK_WIDTH / 2.0, 0.0);
            let font = egui::FontId::proportional(TICK_WIDTH);
            let colour = crate::ui::style::accent(ui);
            ui.painter().text(middle, egui::Align2::CENTER_CENTER, icons::CHECK, font, colour);
            ui.ctx().accesskit_node_builder(response.id, |node| node.set_toggled(true.into()));
        }
        if response.clicked() {
            requests.action(row.action);
        }
    }

    fn recent_file_entries(&self, ui: &mut Ui, requests: &mut Requests) {
        ui.set_max_width(360.0);
        for path in self.recent_files {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if ui.add(Button::new(name).truncate()).on_hover_text(path.to_string_lossy()).clicked() {
                requests.command(Command::Open(path.clone()));
            }
        }
    }
}

/// The empty column for a tick, so that all names in a menu start in one line.
fn no_tick() -> Atom<'static> {
    Atom { size: Some(vec2(TICK_WIDTH, TICK_WIDTH)), ..Atom::default() }
}
