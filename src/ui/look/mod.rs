//! The controls of a look.

#[derive(Default)]
pub struct LookPanel {}

impl LookPanel {
    pub fn show(&mut self, ui: &mut egui::Ui, look: &mut crate::filter::Look) {
        ui.checkbox(&mut look.grid_lines, "Grid lines");
    }
}
