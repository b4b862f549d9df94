//! How long a film is, and how fast it goes.

use egui::Ui;

use super::export_source::ExportSource;
use super::segments::segments;
use crate::export::{Export, Looping};
use crate::media::{EncodeSettings, Medium};
use crate::render::motion;
use crate::ui::look::{described, labelled};
use crate::ui::numbers;

/// The length, the rate and the speed of a film that lifelens makes, with their rows in the sheet.
///
/// The length and the speed follow the tab's whenever those change, and are the user's in between.
pub struct FilmTiming {
    seconds: f64,
    frames_per_second: u16,
    steps_per_second: u32,
    /// The generations in a step.
    step: u64,
    pub looping: Looping,
    /// What the speed was last taken from.
    known_pace: Option<(u128, Option<u32>)>,
    /// The length of the timeline that `seconds` was last taken from.
    known_length: Option<f64>,
}

const USUAL_SECONDS: f64 = Export::USUAL_FRAMES as f64 / Export::USUAL_FRAMES_PER_SECOND as f64;
const MOST_STEPS_PER_SECOND: u32 = 100_000;

impl Default for FilmTiming {
    fn default() -> Self {
        Self {
            seconds: USUAL_SECONDS,
            frames_per_second: Export::USUAL_FRAMES_PER_SECOND,
            steps_per_second: Export::USUAL_FRAMES_PER_SECOND.into(),
            step: 1,
            looping: Looping::Off,
            known_pace: None,
            known_length: None,
        }
    }
}

impl FilmTiming {
    pub fn follow(&mut self, source: &ExportSource) {
        if self.known_pace != Some(source.pace) {
            self.known_pace = Some(source.pace);
            let (step, rate) = source.pace;
            self.step = u64::try_from(step).unwrap_or(u64::MAX);
            self.steps_per_second = rate.unwrap_or(self.frames_per_second.into());
        }
        let length = source.has_timeline().then(|| motion::length(&source.look));
        if self.known_length != length {
            self.known_length = length;
            self.seconds = length.unwrap_or(USUAL_SECONDS);
        }
    }

    pub fn frames_per_second(&self, medium: Medium) -> u16 {
        self.frames_per_second.min(most_frames_per_second(medium))
    }

    /// The frames that are asked for. A loop may get more or fewer.
    pub fn frames(&self, medium: Medium) -> u32 {
        Export::frames_in(self.seconds, self.frames_per_second(medium)).min(Export::MOST_FRAMES)
    }

    /// Makes a film of a still.
    pub fn film_of(&self, still: Export, medium: Medium) -> Export {
        let frames_per_second = self.frames_per_second(medium);
        let film = Export { frames: self.frames(medium), frames_per_second, looping: self.looping, ..still };
        film.at_speed(self.steps_per_second, self.step.into())
    }

    /// Draws the length, and whether the film loops. The length shown is that of the `true_frames`, once those are known.
    pub fn length_rows(&mut self, ui: &mut Ui, medium: Medium, true_frames: Option<u32>) {
        let rate = f64::from(self.frames_per_second(medium));
        labelled(ui, "Length", |ui| {
            let mut seconds = f64::from(true_frames.unwrap_or(self.frames(medium))) / rate;
            let longest = f64::from(Export::MOST_FRAMES) / rate;
            let field =
                numbers::field(&mut seconds).range(1.0 / rate..=longest).speed(0.05).fixed_decimals(2);
            if described(ui.add(field), "Length", "Drag, or click to type").changed() {
                self.seconds = seconds;
                self.looping = Looping::of(self.looping != Looping::Off, true);
            }
            ui.weak("seconds");
        });
        let loopings = [
            (Looping::Off, "No", "The film just ends"),
            (
                Looping::Nearest,
                "Seamless",
                "It repeats without a jump, after the whole periods that come nearest to the length",
            ),
            (Looping::Shortest, "One cycle", "It repeats without a jump, after one period"),
        ];
        let chosen = labelled(ui, "Loop", |ui| segments(ui, &loopings, self.looping));
        self.looping = chosen.unwrap_or(self.looping);
    }

    pub fn speed_rows(&mut self, ui: &mut Ui) {
        labelled(ui, "Speed", |ui| {
            let field =
                numbers::field(&mut self.steps_per_second).range(1..=MOST_STEPS_PER_SECOND).speed(0.2);
            described(ui.add(field), "Steps a second", "How fast the cells go in the film");
            ui.weak("steps a second");
        });
        labelled(ui, "Step", |ui| {
            let field =
                numbers::field(&mut self.step).range(0..=u32::MAX).clamp_existing_to_range(false).speed(0.1);
            described(ui.add(field), "Generations in a step", "With 0, only the look moves");
            ui.weak(if self.step == 1 { "generation" } else { "generations" });
        });
    }

    pub fn rate_row(&mut self, ui: &mut Ui, medium: Medium) {
        labelled(ui, "Frame rate", |ui| {
            let mut rate = self.frames_per_second(medium);
            let field = numbers::field(&mut rate).range(1..=most_frames_per_second(medium)).speed(0.2);
            if described(ui.add(field), "Frames a second", "More are smoother, and make a larger file")
                .changed()
            {
                self.frames_per_second = rate;
            }
            ui.weak("frames a second");
        });
    }
}

fn most_frames_per_second(medium: Medium) -> u16 {
    if medium == Medium::Gif {
        EncodeSettings::MAX_GIF_FRAMES_PER_SECOND
    } else {
        Export::MOST_FRAMES_PER_SECOND
    }
}
