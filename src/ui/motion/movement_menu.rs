//! The menu of a row of the timeline: how its number moves.

use std::ops::RangeInclusive;

use egui::Ui;

use super::clock::MotionClock;
use super::mover::tidy;
use crate::render::Choice;
use crate::render::motion::{self, Track};
use crate::render::stack::{Easing, Movement, Wave};
use crate::ui::look::{described, labelled, title};
use crate::ui::numbers;

const USUAL_WAVE_SECONDS: f64 = 5.0;

/// Draws the kinds of movement, and the numbers of the present one. Returns whether the tracks are to stop moving.
pub fn show(ui: &mut Ui, clock: MotionClock, tracks: &mut [Track<'_>]) -> bool {
    ui.horizontal(|ui| {
        for (index, offer) in movements_on_offer(clock, &tracks[0]).iter().enumerate() {
            let is_current = kind_name(offer) == kind_name(tracks[0].movement);
            if ui.selectable_label(is_current, kind_name(offer)).clicked() && !is_current {
                for track in &mut *tracks {
                    *track.movement = movements_on_offer(clock, track).swap_remove(index);
                }
            }
        }
    });
    ui.separator();
    match clock.keyframe_in(tracks[0].movement) {
        Some(index) => easings(ui, tracks, index),
        None => numbers_of_movement(ui, &mut tracks[0]),
    }
    ui.separator();
    let stops = ui.button("Stop moving").clicked();
    if stops {
        ui.close();
    }
    stops
}

/// Draws the choice of how the tracks go on from their keyframe with this index.
pub fn easings(ui: &mut Ui, tracks: &mut [Track<'_>], index: usize) {
    let present = tracks[0].movement.keys()[index].easing;
    ui.weak("On to the next keyframe");
    ui.horizontal(|ui| {
        for &easing in Easing::ALL {
            let entry = ui.selectable_label(easing == present, title(easing.name()));
            if !entry.on_hover_text(easing.about()).clicked() {
                continue;
            }
            for track in &mut *tracks {
                if let Movement::Keys(keys) = track.movement {
                    keys[index].easing = easing;
                }
            }
        }
    });
}

fn numbers_of_movement(ui: &mut Ui, track: &mut Track<'_>) {
    let range = track.range.clone();
    let is_camera = track.is_camera();
    let speed = if is_camera { 0.2 } else { (range.end() - range.start()).min(1000.0) / 300.0 };
    match track.movement {
        Movement::Keys(_) if is_camera => {
            ui.weak("Go to a time, aim the view, and click the diamond.");
        }
        Movement::Keys(_) => {
            ui.weak("Go to a time, and move the slider to set a keyframe there.");
        }
        Movement::Wave { ends, seconds, .. } => {
            from_to_fields(ui, "Value", ends, range, speed);
            labelled(ui, "Every", |ui| {
                let field =
                    numbers::field(seconds).range(Movement::SHORTEST_WAVE..=Movement::LONGEST_SECONDS);
                described(ui.add(field.speed(0.02).suffix(" s")), "Seconds", "The time of one turn");
            });
        }
        Movement::Population { counts, ends } => {
            from_to_fields(ui, "Value", ends, range, speed);
            from_to_fields(ui, "Population", counts, 0.0..=1e15, (counts[1] / 200.0).max(1.0));
            counts[1] = counts[1].max(counts[0] + 1.0);
        }
    }
}

fn kind_name(movement: &Movement) -> String {
    match movement {
        Movement::Keys(_) => "Keyframes".to_owned(),
        Movement::Wave { wave, .. } => title(wave.name()),
        Movement::Population { .. } => "Population".to_owned(),
    }
}

/// One movement of each kind, keeping as much as it can of the one that the track has.
fn movements_on_offer(clock: MotionClock, track: &Track<'_>) -> Vec<Movement> {
    let value = tidy(clock.value(track.key, track.movement), &track.range);
    let (ends, seconds) = match *track.movement {
        Movement::Wave { ends, seconds, .. } => (ends, seconds),
        Movement::Population { ends, .. } => (ends, USUAL_WAVE_SECONDS),
        // A setting that is all but unbounded has no range to take a share of.
        Movement::Keys(_) if track.range.end() - track.range.start() > 1e9 => {
            ([value, value + if track.is_camera() { 10.0 } else { 1.0 }], USUAL_WAVE_SECONDS)
        }
        Movement::Keys(_) => (swing(value, &track.range), USUAL_WAVE_SECONDS),
    };
    let mut offers = vec![Movement::key(MotionClock::snapped(clock.time()), value)];
    for &wave in Wave::ALL {
        offers.push(Movement::wave(wave, ends, seconds));
    }
    if track.key != motion::SPIN {
        let population = clock.timecode.population.max(10.0);
        let counts = [(0.5 * population).round(), (1.5 * population).round()];
        offers.push(Movement::Population { counts, ends });
    }
    offers
}

/// The ends of a new wave: `value`, and two fifths of the range from there towards its farther end.
fn swing(value: f64, range: &RangeInclusive<f64>) -> [f64; 2] {
    let distance = 0.4 * (range.end() - range.start());
    let other =
        if value > range.start().midpoint(*range.end()) { value - distance } else { value + distance };
    [value, other].map(|end| tidy(end, range))
}

fn from_to_fields(
    ui: &mut Ui,
    label: &str,
    [from, to]: &mut [f64; 2],
    range: RangeInclusive<f64>,
    speed: f64,
) {
    labelled(ui, label, |ui| {
        for (word, value) in [("from", from), ("to", to)] {
            ui.weak(word);
            let field = numbers::field(value).range(range.clone()).speed(speed);
            described(ui.add(field), &format!("{label} {word}"), "Drag, or click to type");
        }
    });
}
