//! The choices in the export sheet, and the export that they make.

use std::ops::Range;

use egui::{Rect, Ui, vec2};

use super::export_frame::{ExportFrame, Fit};
use super::export_source::ExportSource;
use super::film_timing::FilmTiming;
use super::segments::segments;
use super::size_rows::SizeRows;
use super::trim_rows;
use crate::document::{DocumentId, Recording};
use crate::export::{Annotations, Export, Framed, Looping};
use crate::life;
use crate::media::{Medium, OutputSize, OutputSizes};
use crate::picture::Size;
use crate::render::{Camera, motion};
use crate::ui::look::labelled;
use crate::ui::requests::Requests;
use crate::ui::widgets::switch;

/// Each format on offer, with its name and its tooltip.
const MEDIA: [(Medium, &str, &str); 8] = [
    (Medium::Png, "PNG", "An exact picture, which also records how it was made"),
    (Medium::Jpeg, "JPEG", "A smaller picture"),
    (Medium::Svg, "SVG", "The cells as shapes, without the filters"),
    (Medium::Mp4, "MP4", "A small film; needs ffmpeg"),
    (Medium::WebM, "WebM", "A small film for the web; needs ffmpeg"),
    (Medium::Gif, "GIF", "A film that plays anywhere, in 256 colours"),
    (Medium::Apng, "APNG", "An exact film for browsers"),
    (Medium::NumberedPng, "Frames", "A numbered PNG file for each frame"),
];

/// What the user has chosen for an export, with the rows that choose it.
///
/// One form serves all tabs, so that a choice lasts from one export to the next. Only the frame and the trim belong to
/// one tab, and `follow` drops them when another becomes active. A choice that the tab or the format rules out is
/// kept but passed over, so everything is read through a method that is given the source.
pub struct ExportForm {
    pub sizes: OutputSizes,
    pub frame: ExportFrame,
    wants_film: bool,
    wants_recording: bool,
    wants_transparency: bool,
    wants_annotations: bool,
    picture_medium: Medium,
    film_medium: Medium,
    timing: FilmTiming,
    /// The ticks of an opened film that are kept.
    kept: Range<u64>,
    tab: Option<DocumentId>,
    /// Whether that tab had a timeline when the form last saw it.
    had_timeline: bool,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            sizes: OutputSizes::default(),
            frame: ExportFrame::default(),
            wants_film: false,
            wants_recording: false,
            wants_transparency: false,
            wants_annotations: true,
            picture_medium: Medium::Png,
            film_medium: Medium::Mp4,
            timing: FilmTiming::default(),
            kept: 0..0,
            tab: None,
            had_timeline: false,
        }
    }
}

impl ExportForm {
    /// Fits the form to the active tab. What the user chose is kept, unless the tab gives a reason to change it.
    pub fn follow(&mut self, source: &ExportSource) {
        self.timing.follow(source);
        let film_end = source.film().map_or(0, |film| film.schedule.end);
        let is_new_tab = self.tab != Some(source.content.tab);
        if is_new_tab || self.kept.is_empty() || self.kept.end > film_end {
            self.kept = 0..film_end;
        }
        // Whoever has just made a film on the timeline wants that film.
        if source.has_timeline() && (is_new_tab || !self.had_timeline) {
            self.wants_film = true;
        }
        self.had_timeline = source.has_timeline();
        if !is_new_tab {
            self.frame.note_camera(source.view);
            return;
        }
        self.tab = Some(source.content.tab);
        self.frame = ExportFrame::default();
        if let Some(film) = source.film() {
            self.wants_film = true;
            self.film_medium = if film.is_video() { Medium::Mp4 } else { Medium::Gif };
        }
    }

    pub fn choose_recording(&mut self) {
        self.wants_film = true;
        self.wants_recording = true;
    }

    pub fn medium(&self, source: &ExportSource) -> Medium {
        if self.wants_film && can_be_film(source) {
            self.film_medium
        } else if self.picture_medium == Medium::Svg && source.photo().is_some() {
            Medium::Png
        } else {
            self.picture_medium
        }
    }

    pub fn medium_name(&self, source: &ExportSource) -> &'static str {
        let chosen = self.medium(source);
        MEDIA.into_iter().find(|(medium, ..)| *medium == chosen).map_or("", |(_, name, _)| name)
    }

    fn is_film(&self, source: &ExportSource) -> bool {
        self.medium(source).is_film()
    }

    fn recording<'a>(&self, source: &'a ExportSource) -> Option<&'a Recording> {
        source.recording.as_ref().filter(|_| self.wants_recording && self.is_film(source))
    }

    pub fn size(&self, source: &ExportSource) -> OutputSize {
        let mut sizes = self.sizes;
        *sizes.of_kind(source.photo().is_some(), self.is_film(source))
    }

    /// Why the frame cannot be moved, if the film aims its own camera.
    pub fn aimed_by(&self, source: &ExportSource) -> Option<&'static str> {
        if self.recording(source).is_some() {
            return Some("The film shows what the window did while you recorded.");
        }
        let is_flight =
            self.is_film(source) && source.photo().is_none() && motion::moves_camera(&source.look);
        is_flight.then_some("The camera's keyframes aim this film.")
    }

    /// The frame, in the pixels of the source's extent.
    pub fn area(&self, source: &ExportSource) -> Rect {
        let frame = if self.aimed_by(source).is_some() { ExportFrame::default() } else { self.frame };
        let area = frame
            .area(source.extent(), self.size(source).fixed_pixels().map(|size| self.evened(size, source)));
        if self.size(source).fixed_pixels().is_some() {
            return area;
        }
        let [width, height] = self.evened(pixels_of(area), source).map(|side| side as f32);
        Rect::from_min_size(area.min, vec2(width, height).min(area.size()))
    }

    /// The pixels of the screen or of the photo that the frame holds, or those of a warp's grid of coordinates.
    fn framed_pixels(&self, source: &ExportSource) -> Size {
        let framed = pixels_of(self.area(source));
        if source.photo().is_some() { source.look.output_size(framed) } else { framed }
    }

    /// The pixels of the file.
    pub fn pixels(&self, source: &ExportSource) -> Size {
        self.evened(self.size(source).pixels(self.framed_pixels(source)), source)
    }

    /// A video must have even sides, and would otherwise be padded to a size that the sheet never showed.
    fn evened(&self, size: Size, source: &ExportSource) -> Size {
        if self.medium(source).is_video() { size.map(|side| (side - side % 2).max(2)) } else { size }
    }

    /// The export that the form describes. It has no path yet.
    pub fn export(&self, source: &ExportSource) -> Export {
        let medium = self.medium(source);
        let still = self.still(source);
        if !medium.is_film() {
            return still;
        }
        if let Some(recording) = self.recording(source) {
            let frames_per_second = self.timing.frames_per_second(medium);
            let frames = recording.frames(frames_per_second);
            return Export { frames, frames_per_second, recording: Some(recording.clone()), ..still };
        }
        if let Some(film) = source.film() {
            let is_trimmed = self.kept != (0..film.schedule.end);
            return Export { trim: is_trimmed.then(|| self.kept.clone()), ..still };
        }
        // A spin goes on from where the window has it, but a timeline is filmed from its start.
        let seconds = if source.has_timeline() { 0.0 } else { source.seconds };
        let film_start = source.pacing.map(|pacing| pacing.start);
        Export { seconds, film_start, ..self.timing.film_of(still, medium) }
    }

    /// The export whose first frame is the preview. That is the frame at the playhead, unless the film's view or its
    /// length can only be known by planning all of it.
    pub fn previewed_export(&self, source: &ExportSource) -> Export {
        let export = self.export(source);
        let needs_plan =
            export.looping != Looping::Off || export.framed == Framed::Whole || export.recording.is_some();
        if needs_plan {
            return export;
        }
        Export { frames: 1, film_start: None, seconds: source.seconds, trim: None, ..export }
    }

    /// What the frame holds at this moment.
    fn still(&self, source: &ExportSource) -> Export {
        let medium = self.medium(source);
        let size = self.pixels(source);
        let area = self.area(source);
        let framed = if source.photo().is_some() {
            let [left, top, width, height] =
                [area.left(), area.top(), area.width(), area.height()].map(|pixels| pixels.round() as i64);
            Framed::Area(life::Rect::new(left, top, width.max(1), height.max(1)))
        } else if self.frame.fit() == Fit::Pattern && self.aimed_by(source).is_none() {
            Framed::Whole
        } else {
            let corners = [area.min, area.max].map(|corner| [corner.x, corner.y].map(f64::from));
            Framed::View(source.reframing().cropped(source.view, corners, size))
        };
        let on_screen = source.still();
        let is_annotated = self.wants_annotations && !medium.is_film();
        Export {
            look: if medium.is_film() { source.look.clone() } else { on_screen.look },
            size,
            dpi: self.size(source).dpi(),
            framed,
            is_transparent: self.wants_transparency && medium.has_alpha() && source.photo().is_none(),
            annotations: if is_annotated { source.annotations } else { Annotations::default() },
            ..on_screen
        }
    }

    /// Draws the choice between a picture and a film, and the formats of that kind.
    pub fn format_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        let is_film = self.is_film(source);
        if can_be_film(source) {
            let kinds =
                [(false, "Picture", "One still picture"), (true, "Film", "A video, an animation or a loop")];
            self.wants_film = segments(ui, &kinds, is_film).unwrap_or(self.wants_film);
        }
        let suits = |medium: Medium| {
            medium.is_film() == is_film && (medium != Medium::Svg || source.photo().is_none())
        };
        let offers: Vec<_> = MEDIA.into_iter().filter(|(medium, ..)| suits(*medium)).collect();
        match segments(ui, &offers, self.medium(source)) {
            Some(medium) if is_film => self.film_medium = medium,
            Some(medium) => self.picture_medium = medium,
            None => {}
        }
    }

    pub fn size_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        let is_film = self.is_film(source);
        let framed = self.framed_pixels(source);
        let pixels = self.pixels(source);
        let size = self.sizes.of_kind(source.photo().is_some(), is_film);
        SizeRows { size, framed, pixels, offers_paper: !is_film }.show(ui);
    }

    pub fn frame_row(&mut self, ui: &mut Ui, source: &ExportSource, camera: &mut Camera) {
        if let Some(reason) = self.aimed_by(source) {
            ui.weak(reason);
            return;
        }
        let offers: &[_] = match source.photo() {
            Some(_) => {
                &[(Fit::View, "Fit picture", "The frame holds as much of the picture as its shape allows")]
            }
            None => &[
                (Fit::View, "Fit view", "The frame holds as much of the view as its shape allows"),
                (Fit::Pattern, "Fit pattern", "The frame holds every live cell, all through a film"),
            ],
        };
        match labelled(ui, "Frame", |ui| segments(ui, offers, self.frame.fit())) {
            Some(Fit::View) => {
                self.frame = ExportFrame::default();
                source.bring_photo_into_view(camera);
            }
            Some(Fit::Pattern) => {
                // The camera stops following anything, or its next move would pass for the user's.
                camera.fly_to(camera.view);
                self.frame = ExportFrame::around_pattern(camera.view);
            }
            Some(Fit::ByHand) | None => {}
        }
    }

    /// Draws the rows that only a film has. `true_frames` are those of a loop, once they are known.
    pub fn film_rows(
        &mut self,
        ui: &mut Ui,
        source: &ExportSource,
        true_frames: Option<u32>,
        requests: &mut Requests,
    ) {
        let medium = self.medium(source);
        if !medium.is_film() {
            return;
        }
        if source.recording.is_some() {
            let subjects = [
                (false, "This tab", "The tab as it runs on from here, or its timeline"),
                (true, "Recording", "What you last recorded, drawn anew at this size"),
            ];
            let chosen = labelled(ui, "Shows", |ui| segments(ui, &subjects, self.wants_recording));
            self.wants_recording = chosen.unwrap_or(self.wants_recording);
        }
        if self.recording(source).is_some() {
            self.timing.rate_row(ui, medium);
        } else if let Some((photo, film)) = source.photo().zip(source.film()) {
            trim_rows::show(ui, film, photo.playhead, &mut self.kept, requests);
        } else {
            self.timing.length_rows(ui, medium, true_frames);
            if source.photo().is_none() {
                self.timing.speed_rows(ui);
            }
            self.timing.rate_row(ui, medium);
        }
    }

    /// Draws the switches that apply to this source and this format.
    pub fn option_rows(&mut self, ui: &mut Ui, source: &ExportSource) {
        if source.photo().is_none() && self.medium(source).has_alpha() {
            switch(ui, &mut self.wants_transparency, "Transparent background");
        }
        let name = match (source.annotations.has_counts, source.annotations.has_legend) {
            _ if self.is_film(source) => return,
            (true, true) => "Neighbour counts and legend",
            (true, false) => "Neighbour counts",
            (false, true) => "Legend",
            (false, false) => return,
        };
        switch(ui, &mut self.wants_annotations, name).on_hover_text("As the window shows them");
    }
}

/// A photo becomes a film only under a look that moves.
fn can_be_film(source: &ExportSource) -> bool {
    source.photo().is_none()
        || source.film().is_some()
        || source.recording.is_some()
        || source.look.is_animated()
}

fn pixels_of(area: Rect) -> Size {
    [area.width(), area.height()].map(|side| side.round().max(1.0) as u32)
}
