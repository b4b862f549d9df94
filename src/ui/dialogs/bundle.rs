//! The choice among the patterns of a zip.

use std::path::PathBuf;

use egui::{Button, ScrollArea, Ui};

use crate::formats::SeveralPatterns;

pub fn choose(ui: &mut Ui, SeveralPatterns { zip, names }: &SeveralPatterns) -> Option<PathBuf> {
    ui.heading("Which pattern?");
    ui.label(format!("{} holds {}.", zip.file_name().unwrap_or_default().to_string_lossy(), names.len()));
    ui.add_space(6.0);
    let (mut chosen, height) = (None, ui.spacing().interact_size.y);
    ScrollArea::vertical().max_height(360.0).auto_shrink([false, true]).show_rows(
        ui,
        height,
        names.len(),
        |ui, rows| {
            for name in &names[rows] {
                let row = Button::selectable(false, name)
                    .truncate()
                    .right_text("")
                    .min_size([ui.available_width(), height].into());
                if ui.add(row).clicked() {
                    chosen = Some(zip.join(name.trim_start_matches('/')));
                }
            }
        },
    );
    chosen
}
