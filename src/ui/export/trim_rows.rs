//! The rows of the sheet that trim an opened film.

use std::ops::Range;

use egui::Ui;

use crate::document::{Cue, Playhead};
use crate::media::Film;
use crate::ui::look::{described, labelled};
use crate::ui::numbers;
use crate::ui::requests::Requests;
use crate::workspace::TabCommand;

/// Draws the start and the end of the ticks that are `kept`. Changing one takes the film there, so that it can be seen.
pub fn show(ui: &mut Ui, film: &Film, playhead: Playhead, kept: &mut Range<u64>, requests: &mut Requests) {
    let mut seek = |tick: u64| requests.tab_command(TabCommand::Cue(Cue::Seek(tick)));
    labelled(ui, "Start", |ui| {
        if let Some(tick) = time_field(ui, film, "Start", kept.start) {
            kept.start = tick.min(kept.end - 1);
            seek(kept.start);
        }
        if ui.button("Start here").on_hover_text("The frame on screen becomes the first").clicked() {
            kept.start = playhead.start.min(film.schedule.last_start);
            if kept.is_empty() {
                kept.end = film.schedule.end;
            }
        }
    });
    labelled(ui, "End", |ui| {
        if let Some(tick) = time_field(ui, film, "End", kept.end) {
            kept.end = tick.max(kept.start + 1);
            seek((kept.end - 1).min(film.schedule.last_start));
        }
        if ui.button("End here").on_hover_text("The frame on screen becomes the last").clicked() {
            kept.end = playhead.end.clamp(1, film.schedule.end);
            if kept.is_empty() {
                kept.start = 0;
            }
        }
    });
}

/// Shows a tick in seconds. Returns the nearest tick to a new value.
fn time_field(ui: &mut Ui, film: &Film, name: &str, tick: u64) -> Option<u64> {
    let schedule = film.schedule;
    let mut seconds = schedule.tick.in_seconds(tick);
    let field = numbers::field(&mut seconds).range(0.0..=schedule.seconds()).speed(0.02).fixed_decimals(2);
    let field = described(ui.add(field), name, "Drag, or click to type");
    ui.weak("s");
    let new_tick = (seconds / schedule.tick.in_seconds(1)).round() as u64;
    field.changed().then_some(new_tick.min(schedule.end))
}
