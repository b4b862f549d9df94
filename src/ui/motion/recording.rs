//! Shows that a recording is under way.

use egui::{Color32, Sense, Ui, vec2};

use crate::ui::action::Action;
use crate::ui::floating::{Card, Spot};
use crate::ui::requests::Requests;

/// The card with a red light, the time so far and a Stop button.
#[derive(Default)]
pub struct RecordingLight {
    /// The time of the first frame of this recording.
    start: Option<f64>,
}

impl RecordingLight {
    /// Draws the card in the top-right corner of the picture, while there is a recording.
    pub fn show(&mut self, ui: &Ui, is_recording: bool, requests: &mut Requests) {
        if !is_recording {
            self.start = None;
            return;
        }
        let now = ui.input(|input| input.time);
        let seconds = (now - *self.start.get_or_insert(now)) as u32;
        Card::new("recording", Spot::TopRight).show(ui.ctx(), |ui| {
            ui.horizontal(|ui| {
                let (area, _) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
                ui.painter().circle_filled(area.center(), 5.0, Color32::from_rgb(0xe5, 0x48, 0x4d));
                ui.label(format!("Recording {}:{:02}", seconds / 60, seconds % 60));
                let tooltip = Action::Record.tooltip(ui, "Makes a film of it");
                if ui.button("Stop").on_hover_text(tooltip).clicked() {
                    requests.action(Action::Record);
                }
            });
        });
        ui.ctx().request_repaint_after_secs(0.25);
    }
}
