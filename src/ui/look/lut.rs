//! The controls of a stage that is a colour table.

use std::path::Path;

use egui::{Button, Ui};

use super::controls::{described, labelled};
use crate::render::stages::lut::Lut;
use crate::ui::files::Purpose;
use crate::ui::requests::Requests;

pub fn editor(ui: &mut Ui, lut: &Lut, stage_index: usize, requests: &mut Requests) {
    let name = Path::new(&lut.file).file_name().map(|name| name.to_string_lossy());
    labelled(ui, "File", |ui| {
        let button = ui.add(Button::new(name.as_deref().unwrap_or("Open a .cube file…")).truncate());
        if described(button, "Open a .cube file", "Chooses the table. You can also drop one on the window")
            .clicked()
        {
            requests.choose_path(Purpose::OpenCube(stage_index));
        }
    });
    if name.is_some() && lut.tables.is_none() {
        ui.colored_label(
            ui.visuals().warn_fg_color,
            "That file cannot be read, so this filter does nothing.",
        );
    }
}
