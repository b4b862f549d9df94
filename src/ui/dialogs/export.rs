//! The export dialog.

use std::path::PathBuf;

use egui::Ui;

use super::prompts::confirm_form;
use crate::document::{DocumentId, Photo, Recording};
use crate::export::{Export, Framed, Looping};
use crate::media::Medium;
use crate::picture::{Image, Size, Viewport};
use crate::render::{Look, motion};
use crate::ui::canvas::Pane;
use crate::ui::files::Purpose;
use crate::ui::look::{described, labelled};
use crate::ui::numbers;
use crate::workspace::PaneStatus;

/// Each format on offer, with its name and its tooltip.
const MEDIA: [(Medium, &str, &str); 8] = [
    (Medium::Png, "PNG", "An exact picture, which also records how it was made"),
    (Medium::Jpeg, "JPEG", "A smaller picture"),
    (Medium::Svg, "SVG", "The cells as shapes, without the filters"),
    (Medium::Gif, "GIF", "A film that plays anywhere, in 256 colours"),
    (Medium::Apng, "APNG", "An exact film for browsers"),
    (Medium::Mp4, "MP4", "A small film; needs ffmpeg"),
    (Medium::WebM, "WebM", "A small film for the web; needs ffmpeg"),
    (Medium::NumberedPng, "Frames", "A numbered PNG file for each frame"),
];
const SIZES: [(&str, Size); 4] =
    [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("Square", [1080, 1080])];

/// The tab as it was on screen when the dialog opened.
pub struct ExportSource {
    pub tab: DocumentId,
    pub look: Look,
    pub view: Viewport,
    /// The clock of the look.
    pub seconds: f64,
    /// The generations in a step, and the steps a second unless it runs flat out.
    pub pace: (u128, Option<f64>),
    pub photo: Option<Photo>,
    pub recording: Option<Recording>,
    /// The dialog was opened because `recording` has just ended, so that is what it offers to export.
    pub is_of_recording: bool,
}

impl ExportSource {
    pub fn of(pane: &Pane, status: &PaneStatus) -> Self {
        Self {
            tab: status.tab.id,
            look: pane.view.filtered_look(),
            view: pane.view.camera.view,
            seconds: pane.timecode().seconds,
            pace: (pane.view.step_size, pane.view.speed.rate()),
            photo: status.photo.clone(),
            recording: status.recording.clone(),
            is_of_recording: false,
        }
    }

    /// An export of what is on screen, or of all of a photo. It has no path yet.
    pub fn still(&self) -> Export {
        let size =
            self.photo.as_ref().map_or(self.view.size, |photo| self.look.output_size(photo.image.size));
        let still = Export::still(PathBuf::new(), self.look.clone().without_camera(), size);
        Export { framed: Framed::View(self.view), seconds: self.seconds, ..still }
    }
}

/// What an export shows.
#[derive(Clone, Copy, PartialEq)]
enum ExportSubject {
    View,
    Whole,
    Photo,
    /// A film that is open in the tab. It has its own frames and times.
    Film,
    Recording,
}

/// The choices in the export dialog.
///
/// One form serves all tabs, so that a choice lasts from one export to the next. `prepare_for` fits it to a tab each
/// time that the dialog opens, and `show` makes an `Export` of it once it is confirmed.
pub struct ExportForm {
    medium: Medium,
    size: Size,
    /// The size that matches what is on screen.
    natural_size: Size,
    subject: ExportSubject,
    frames: u32,
    frames_per_second: u16,
    step: u64,
    /// Steps a second. Without it, each frame is a step.
    speed: Option<u16>,
    looping: Looping,
    is_transparent: bool,
    /// What the step and the speed were last taken from.
    known_pace: (u128, Option<f64>),
    /// The length of the keys that `frames` was last taken from.
    known_keys: Option<f64>,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            medium: Medium::Png,
            size: [0; 2],
            natural_size: [0; 2],
            subject: ExportSubject::View,
            frames: Export::USUAL_FRAMES,
            frames_per_second: Export::USUAL_FRAMES_PER_SECOND,
            step: 1,
            speed: None,
            looping: Looping::Off,
            is_transparent: false,
            known_pace: (1, None),
            known_keys: None,
        }
    }
}

impl ExportForm {
    /// Fits the form to a tab. What the user chose is kept, unless the tab gives a reason to change it.
    pub fn prepare_for(&mut self, source: &ExportSource) {
        let was_photo = matches!(self.subject, ExportSubject::Photo | ExportSubject::Film);
        self.subject = match &source.photo {
            _ if source.is_of_recording => ExportSubject::Recording,
            Some(photo) if photo.film.is_some() => ExportSubject::Film,
            Some(_) => ExportSubject::Photo,
            None if self.subject == ExportSubject::Whole => ExportSubject::Whole,
            None => ExportSubject::View,
        };
        let follows_source = source.photo.is_some() || was_photo || self.size == self.natural_size;
        self.natural_size = if source.is_of_recording { source.view.size } else { source.still().size };
        if follows_source {
            self.size = self.natural_size;
        }
        self.choose_medium(source);
        self.follow_timing(source);
    }

    /// Changes the format, if the source calls for another.
    fn choose_medium(&mut self, source: &ExportSource) {
        let film = source.photo.as_ref().and_then(|photo| photo.film.as_ref());
        let is_video = film.is_some_and(|film| film.is_video());
        if is_video || (source.is_of_recording && !self.medium.is_film()) {
            self.medium = Medium::Mp4;
        } else if film.is_some() && !self.medium.is_film() {
            self.medium = Medium::Gif;
        } else if !self.offers(self.medium, source) {
            self.medium = Medium::Png;
        }
    }

    /// Takes over the pace of the tab and the length of its keys, each only if it has changed since the last time.
    fn follow_timing(&mut self, source: &ExportSource) {
        if self.known_pace != source.pace {
            self.known_pace = source.pace;
            if let (step, Some(rate)) = source.pace {
                let steps_per_frame = rate / f64::from(self.frames_per_second);
                self.step = (step as f64 * steps_per_frame.round().max(1.0)).min(u32::MAX.into()) as u64;
                self.speed = (steps_per_frame < 1.0).then_some(rate as u16);
            }
        }
        let keys = motion::has_keys(&source.look).then(|| motion::length(&source.look));
        if self.known_keys != keys {
            self.known_keys = keys;
            self.frames = Export::usual_frames(&source.look, self.frames_per_second);
        }
    }

    /// Returns the file to ask for, once the form is confirmed.
    pub fn show(&mut self, ui: &mut Ui, source: &ExportSource) -> Option<Purpose> {
        ui.heading("Export");
        for (label, is_film) in [("Picture", false), ("Film", true)] {
            let offers: Vec<_> = MEDIA
                .into_iter()
                .filter(|&(medium, ..)| medium.is_film() == is_film && self.offers(medium, source))
                .collect();
            if !offers.is_empty() {
                labelled(ui, label, |ui| {
                    for (medium, name, about) in offers {
                        ui.selectable_value(&mut self.medium, medium, name).on_hover_text(about);
                    }
                });
            }
        }
        self.size_rows(ui);
        if !self.is_of_photo() {
            self.subject_rows(ui, source);
        }
        if self.medium.is_film() && self.subject != ExportSubject::Film {
            self.timing_rows(ui, source);
        }
        let size_error = Image::check_size(self.size).err();
        if let Some(size_error) = &size_error {
            ui.colored_label(ui.visuals().error_fg_color, crate::ui::notices::sentence(size_error));
        }
        ui.add_space(4.0);
        let is_confirmed = confirm_form(ui, "Choose a file…", size_error.is_none());
        is_confirmed.then(|| Purpose::Export(source.tab, Box::new(self.export(source)), self.medium))
    }

    fn is_of_photo(&self) -> bool {
        matches!(self.subject, ExportSubject::Photo | ExportSubject::Film)
    }

    fn offers(&self, medium: Medium, source: &ExportSource) -> bool {
        match self.subject {
            ExportSubject::View | ExportSubject::Whole => true,
            ExportSubject::Photo => medium != Medium::Svg && (!medium.is_film() || source.look.is_animated()),
            ExportSubject::Film => medium != Medium::Svg,
            ExportSubject::Recording => medium.is_film(),
        }
    }

    /// The export that the form describes. It has no path yet.
    fn export(&self, source: &ExportSource) -> Export {
        let Self { size, frames, step, speed, frames_per_second, looping, subject, .. } = *self;
        let still = source.still();
        let is_film = self.medium.is_film();
        // A spin goes on from where the window has it, but keys are filmed from their start.
        let starts_anew = subject == ExportSubject::Whole || (is_film && motion::has_keys(&source.look));
        Export {
            look: if is_film || subject == ExportSubject::Whole {
                source.look.clone()
            } else {
                still.look.clone()
            },
            size,
            framed: if subject == ExportSubject::Whole { Framed::Whole } else { still.framed },
            frames,
            step,
            speed: speed.filter(|&speed| speed < frames_per_second),
            frames_per_second,
            seconds: if starts_anew { 0.0 } else { still.seconds },
            looping: if matches!(subject, ExportSubject::Film | ExportSubject::Recording) {
                Looping::Off
            } else {
                looping
            },
            is_transparent: self.is_transparent && self.medium.has_alpha() && !self.is_of_photo(),
            recording: source.recording.clone().filter(|_| subject == ExportSubject::Recording),
            ..still
        }
    }

    fn subject_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        labelled(ui, "Shows", |ui| {
            if source.photo.is_none() {
                ui.selectable_value(&mut self.subject, ExportSubject::View, "This view")
                    .on_hover_text("All that the window shows now");
                ui.selectable_value(&mut self.subject, ExportSubject::Whole, "The whole pattern")
                    .on_hover_text("As `lifelens render` frames it");
            }
            if source.recording.is_some() && self.medium.is_film() {
                ui.selectable_value(&mut self.subject, ExportSubject::Recording, "The recording")
                    .on_hover_text("What you last recorded, drawn anew at this size");
            }
        });
        labelled(ui, "", |ui| {
            let mut is_transparent = self.is_transparent && self.medium.has_alpha();
            let switch = egui::Checkbox::new(&mut is_transparent, "Transparent background");
            let switch = ui.add_enabled(self.medium.has_alpha(), switch);
            if switch.on_disabled_hover_text("This format has none").changed() {
                self.is_transparent = is_transparent;
            }
        });
    }

    fn size_rows(&mut self, ui: &mut Ui) {
        labelled(ui, "Size", |ui| {
            let natural = self.natural_size;
            let scaled = |factor: f64| natural.map(|side| (f64::from(side) * factor).round().max(1.0) as u32);
            let offers = if self.is_of_photo() {
                vec![("Full", natural), ("Half", scaled(0.5)), ("Quarter", scaled(0.25))]
            } else {
                [&[("Window", natural), ("Double", scaled(2.0))][..], &SIZES].concat()
            };
            for (name, size) in offers {
                ui.selectable_value(&mut self.size, size, name)
                    .on_hover_text(format!("{} × {}", size[0], size[1]));
            }
        });
        labelled(ui, "", |ui| {
            for (side, name, unit) in [(0, "Width", "×"), (1, "Height", "pixels")] {
                let field = numbers::field(&mut self.size[side]).range(1..=Image::LONGEST_SIDE);
                described(ui.add(field), name, "Drag, or click to type");
                ui.weak(unit);
            }
        });
    }

    fn timing_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        let recording = source.recording.as_ref().filter(|_| self.subject == ExportSubject::Recording);
        if recording.is_none() {
            labelled(ui, "Loop", |ui| {
                for (looping, name, about) in [
                    (Looping::Off, "No", "The film starts at this generation, and just ends"),
                    (
                        Looping::Shortest,
                        "One period",
                        "It repeats without a jump. With no period, it crossfades",
                    ),
                    (
                        Looping::Nearest,
                        "About this long",
                        "As many whole periods as come nearest to the length",
                    ),
                ] {
                    ui.selectable_value(&mut self.looping, looping, name).on_hover_text(about);
                }
            });
        }
        labelled(ui, "Length", |ui| {
            let old_rate = self.frames_per_second;
            let has_chosen_length = recording.is_none() && self.looping != Looping::Shortest;
            if has_chosen_length {
                let frames = numbers::field(&mut self.frames).range(1..=Export::MOST_FRAMES);
                described(ui.add(frames), "Frames", "Drag, or click to type");
            }
            ui.weak(match recording {
                Some(recording) => format!("{:.1} s at", recording.seconds),
                None if has_chosen_length => "frames at".to_owned(),
                None => "As it takes, at".to_owned(),
            });
            let rate = numbers::field(&mut self.frames_per_second)
                .range(1..=Export::MOST_FRAMES_PER_SECOND)
                .speed(0.2);
            described(ui.add(rate), "Frames a second", "How fast it plays");
            if self.frames == Export::usual_frames(&source.look, old_rate) {
                self.frames = Export::usual_frames(&source.look, self.frames_per_second);
            }
            let seconds = f64::from(self.frames) / f64::from(self.frames_per_second);
            ui.weak(if has_chosen_length {
                format!("a second: {seconds:.1} s")
            } else {
                "frames a second".to_owned()
            });
        });
        if matches!(self.subject, ExportSubject::View | ExportSubject::Whole) {
            labelled(ui, "Speed", |ui| self.pace(ui));
        }
    }

    fn pace(&mut self, ui: &mut Ui) {
        let mut speed = self.speed.unwrap_or(u16::MAX).min(self.frames_per_second);
        let field = numbers::field(&mut speed).range(1..=self.frames_per_second).speed(0.2);
        let tooltip = "Motion > Fade between generations makes a slow run fluid";
        if described(ui.add(field), "Steps a second", tooltip).changed() {
            self.speed = (speed < self.frames_per_second).then_some(speed);
        }
        ui.weak("steps a second, of");
        let field = numbers::field(&mut self.step).range(0..=u32::MAX).speed(0.1);
        described(ui.add(field), "Step", "With 0, only the look moves");
        ui.weak(if self.step == 1 { "generation" } else { "generations" });
    }
}
