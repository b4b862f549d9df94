//! The row of buttons by which the sheet offers a choice.

use egui::{Button, Ui, vec2};

/// The room between two buttons of a row, in points.
pub const GAP: f32 = 3.0;

/// The width of each of so many buttons that fill the rest of a row.
pub fn equal_width(ui: &Ui, count: usize) -> f32 {
    ((ui.available_width() + GAP) / count as f32 - GAP).floor()
}

/// Fills the rest of a row with equal buttons, each with a value, a name and a tooltip. Returns the value of one that
/// was clicked.
pub fn segments<T: Copy + PartialEq>(ui: &mut Ui, offers: &[(T, &str, &str)], chosen: T) -> Option<T> {
    let size = vec2(equal_width(ui, offers.len()), ui.spacing().interact_size.y);
    let mut clicked = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        ui.spacing_mut().button_padding.x = 2.0;
        for &(value, name, about) in offers {
            let button = ui.add_sized(size, Button::new(name).selected(value == chosen));
            if button.on_hover_text(about).clicked() {
                clicked = Some(value);
            }
        }
    });
    clicked
}
