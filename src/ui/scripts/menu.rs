//! The scripts in the user's folder, and the examples.

use std::path::{Path, PathBuf};

use egui::{ScrollArea, Ui};

use crate::script::{EXAMPLES, Source, is_script, scripts_folder};
use crate::ui::requests::Requests;
use crate::workspace::ScriptCommand;

/// Adds the scripts to their menu. The folder is read while the menu is open, so a new script is there at once.
pub fn show(ui: &mut Ui, requests: &mut Requests) {
    ui.separator();
    ui.menu_button("Examples", |ui| {
        for (name, text) in EXAMPLES {
            let about = text.lines().next().unwrap_or_default().trim_start_matches("-- ");
            if ui.button(name.trim_end_matches(".lua")).on_hover_text(about).clicked() {
                requests.script(ScriptCommand::Run(Source::Text(name.to_owned(), text.to_owned())));
            }
        }
    });
    let Some(folder) = scripts_folder() else { return };
    ui.separator();
    let has_entries = entries(ui, &folder, requests);
    if !has_entries {
        ui.set_max_width(250.0);
        ui.weak(format!("Scripts that you put in {} are listed here.", folder.display()));
    }
}

/// Lists the scripts in `folder`, after a submenu for each folder in it. Returns whether it listed anything.
fn entries(ui: &mut Ui, folder: &Path, requests: &mut Requests) -> bool {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    // A folder with an init.lua is a module for other scripts.
    let is_listed = |path: &PathBuf| {
        !is_hidden(path) && (is_script(path) || (path.is_dir() && !path.join("init.lua").exists()))
    };
    let listing = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = listing.map(|entry| entry.path()).filter(is_listed).collect();
    paths.sort_by_cached_key(|path| (!path.is_dir(), path.to_string_lossy().to_lowercase()));
    ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
        for path in &paths {
            if path.is_dir() {
                ui.menu_button(path.file_name().unwrap_or_default().to_string_lossy(), |ui| {
                    let has_entries = entries(ui, path, requests);
                    if !has_entries {
                        ui.weak("No scripts");
                    }
                });
            } else if ui.button(path.file_stem().unwrap_or_default().to_string_lossy()).clicked() {
                requests.script(ScriptCommand::Run(Source::File(path.clone())));
            }
        }
    });
    !paths.is_empty()
}
