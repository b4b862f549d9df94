//! The scripts in the user's folder, and the examples.

use std::path::{Path, PathBuf};

use egui::{Button, ScrollArea, Ui};

use crate::script::{EXAMPLES, Source, is_script, scripts_folder};
use crate::ui::keys::{Keymap, Target};
use crate::ui::requests::Requests;
use crate::workspace::ScriptCommand;

/// A link can make a folder contain itself, so a search of all scripts goes no deeper than this.
const MAX_FOLDER_DEPTH: usize = 4;

pub fn examples(ui: &mut Ui, requests: &mut Requests) {
    for (name, text) in EXAMPLES {
        let about = text.lines().next().unwrap_or_default().trim_start_matches("-- ");
        if ui.button(name.trim_end_matches(".lua")).on_hover_text(about).clicked() {
            requests.script(ScriptCommand::Run(Source::Text(name.to_owned(), text.to_owned())));
        }
    }
}

/// Lists the user's scripts. The folder is read while the menu is open, so a new script is there at once.
pub fn own_scripts(ui: &mut Ui, requests: &mut Requests) {
    if let Some(root) = scripts_folder() {
        entries(ui, &root, Path::new(""), requests);
    }
}

/// Every script of the user's, as something that a shortcut can be bound to.
pub fn own_script_targets() -> Vec<Target> {
    let Some(root) = scripts_folder() else { return Vec::new() };
    let mut targets = Vec::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        for path in listing(&root, &folder) {
            if !root.join(&path).is_dir() {
                targets.push(Target::Script(path));
            } else if path.components().count() <= MAX_FOLDER_DEPTH {
                folders.push(path);
            }
        }
    }
    targets
}

/// The folders and then the scripts in `folder`. That and the results are relative to `root`.
fn listing(root: &Path, folder: &Path) -> Vec<PathBuf> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    // A folder with an init.lua or an __init__.py is a module for other scripts.
    let is_listed = |path: &Path| {
        !is_hidden(path)
            && (is_script(path)
                || (path.is_dir()
                    && !["init.lua", "__init__.py"].iter().any(|name| path.join(name).exists())))
    };
    let entries = std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .filter(|entry| is_listed(&entry.path()))
        .map(|entry| folder.join(entry.file_name()))
        .collect();
    paths.sort_by_cached_key(|path| (!root.join(path).is_dir(), path.to_string_lossy().to_lowercase()));
    paths
}

fn entries(ui: &mut Ui, root: &Path, folder: &Path, requests: &mut Requests) {
    let paths = listing(root, folder);
    ui.set_max_width(280.0);
    if paths.is_empty() {
        // A menu would stretch the letters of a line that wraps.
        ui.vertical(|ui| {
            ui.weak(format!("Scripts that you put in {} are listed here.", root.join(folder).display()))
        });
        return;
    }
    let keymap = Keymap::of(ui.ctx());
    ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
        for path in paths {
            if root.join(&path).is_dir() {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                ui.menu_button(name, |ui| entries(ui, root, &path, requests));
                continue;
            }
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let target = Target::Script(path);
            if ui.add(Button::new(name).truncate().shortcut_text(keymap.label(&target))).clicked() {
                requests.target(target);
            }
        }
    });
}
