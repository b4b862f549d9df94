//! The menu beside the ruler: how long the film is, and which generations it shows.

use egui::{Button, Ui};

use super::pane_clock::TimeSource;
use super::row::Row;
use crate::life::grouped;
use crate::render::motion;
use crate::render::stack::Movement;
use crate::ui::canvas::Pane;
use crate::ui::look::{described, labelled};
use crate::ui::numbers;

pub fn show(ui: &mut Ui, row: &Row, pane: &mut Pane) {
    let name = format!("{} s film", (10.0 * row.scale.seconds).round() / 10.0);
    let button = row.name_menu(ui, &name, |ui| {
        length_field(ui, pane);
        generations(ui, pane);
    });
    described(button, "Film", "How long the film is, and where it starts");
}

fn length_field(ui: &mut Ui, pane: &mut Pane) {
    let film = pane.film();
    let mut seconds = motion::length(&film);
    let shortest = motion::last_keyframe_time(&film).max(0.1);
    let is_video = matches!(pane.clock().source(), TimeSource::Video { .. });
    labelled(ui, if is_video { "Repeat after" } else { "Length" }, |ui| {
        let field = numbers::field(&mut seconds)
            .range(shortest..=Movement::LONGEST_SECONDS)
            .clamp_existing_to_range(false);
        let field = ui.add(field.speed(0.05).max_decimals(1).suffix(" s"));
        let about = "After this time the keyframes start again. It is never before the last of them";
        if described(field, "Length", about).changed() {
            pane.change_film(|film| film.seconds = seconds as f32);
        }
    });
}

fn generations(ui: &mut Ui, pane: &mut Pane) {
    let Some(generations) = pane.whole_view().film_generations() else { return };
    ui.weak(format!("Generations {} to {}", grouped(generations.start().0), grouped(generations.end().0)));
    ui.separator();
    let about = "The film starts with the cells that you see now. The keyframes keep their times";
    if ui.button("Start at this generation").on_hover_text(about).clicked() {
        pane.start_film_here();
        ui.close();
    }
    let end = ui
        .add_enabled(pane.can_end_film_here(), Button::new("End at this generation"))
        .on_hover_text("The film arrives on the cells that you see now. The keyframes keep their times")
        .on_disabled_hover_text("Too few generations come before this one. Try a lower speed");
    if end.clicked() {
        pane.end_film_here();
        ui.close();
    }
}
