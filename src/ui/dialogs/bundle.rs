//! The choice among the patterns of a zip.

use std::path::PathBuf;

use egui::{Button, ScrollArea, Ui};

use crate::formats::SeveralPatterns;

/// Lists the patterns. Returns the path of the one that was clicked, as if the zip were a folder.
pub fn choose(ui: &mut Ui, patterns: &SeveralPatterns) -> Option<PathBuf> {
    let SeveralPatterns { zip, names } = patterns;
    ui.heading("Which pattern?");
    ui.label(format!("{} holds {}.", zip.file_name().unwrap_or_default().to_string_lossy(), names.len()));
    ui.add_space(6.0);
    let mut chosen = None;
    let row_height = ui.spacing().interact_size.y;
    let area = ScrollArea::vertical().max_height(360.0).auto_shrink([false, true]);
    area.show_rows(ui, row_height, names.len(), |ui, rows| {
        for name in &names[rows] {
            let size = egui::vec2(ui.available_width(), row_height);
            let row = Button::selectable(false, name).truncate().right_text("").min_size(size);
            if ui.add(row).clicked() {
                chosen = Some(zip.join(name.trim_start_matches('/')));
            }
        }
    });
    chosen
}
