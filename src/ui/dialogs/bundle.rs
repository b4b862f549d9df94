//! The choice among the patterns of a zip.

use std::path::PathBuf;

use egui::{Button, ScrollArea, Ui};

use crate::formats::SeveralPatterns;

/// Lists the patterns. Returns the path of the one that was clicked, as if the zip were a folder.
pub fn choose(ui: &mut Ui, patterns: &SeveralPatterns) -> Option<PathBuf> {
    let SeveralPatterns { zip, names } = patterns;
    ui.heading("Which pattern?");
    ui.label(format!("{} holds {}.", zip.file_name().unwrap_or_default().to_string_lossy(), names.len()));
    let index = choose_row(ui, names.len(), |index| names[index].clone())?;
    Some(zip.join(names[index].trim_start_matches('/')))
}

/// Lists so many rows, and returns the index of the one that was clicked.
pub fn choose_row(ui: &mut Ui, count: usize, title: impl Fn(usize) -> String) -> Option<usize> {
    ui.add_space(6.0);
    let mut chosen = None;
    let row_height = ui.spacing().interact_size.y;
    let area = ScrollArea::vertical().max_height(360.0).auto_shrink([false, true]);
    area.show_rows(ui, row_height, count, |ui, rows| {
        for index in rows {
            let size = egui::vec2(ui.available_width(), row_height);
            let row = Button::selectable(false, title(index)).truncate().right_text("").min_size(size);
            if ui.add(row).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen
}
