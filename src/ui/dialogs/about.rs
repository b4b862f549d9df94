//! The dialog that names the program and its version.

use egui::{Button, Ui};

pub fn show(ui: &mut Ui) {
    ui.heading(concat!("lifelens ", env!("CARGO_PKG_VERSION")));
    ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), ". John Conway devised the Game of Life in 1970."));
    ui.label("lifelens is free software, under the MIT or the Apache 2.0 licence as you choose.");
    ui.weak("The typeface is Inter, under the SIL Open Font License. The icons are Phosphor's, under the MIT licence.");
    let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
    if ui.add(Button::new("Close").selected(true)).clicked() || is_entered {
        ui.close();
    }
}
