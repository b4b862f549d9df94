//! The export dialog, and an export's progress.

use std::path::PathBuf;

use egui::{Button, DragValue, Key, Modifiers, ProgressBar, Ui};

use super::PictureFile;
use crate::media::Medium;
use crate::picture::{Image, Size};
use crate::scene::{Export, Framed, PictureCommand};
use crate::ui::action::Action;
use crate::ui::dialogs::Dialog;
use crate::ui::look::{described, labelled};
use crate::ui::{Interface, Purpose, Request};

const MEDIA: [(Medium, &str, &str); 6] = [
    (Medium::Png, "PNG", "An exact picture, which also records how it was made"),
    (Medium::Jpeg, "JPEG", "A smaller picture"),
    (Medium::Gif, "GIF", "A film that plays anywhere, in 256 colours"),
    (Medium::Apng, "APNG", "An exact film for browsers"),
    (Medium::Mp4, "MP4", "A small film; needs ffmpeg"),
    (Medium::WebM, "WebM", "A small film for the web; needs ffmpeg"),
];
const SIZES: [(&str, Size); 4] =
    [("720p", [1280, 720]), ("1080p", [1920, 1080]), ("4K", [3840, 2160]), ("Square", [1080, 1080])];

pub struct ExportForm {
    medium: Medium,
    size: Size,
    /// The size that matches what is on screen.
    own_size: Size,
    is_photo: bool,
    is_whole: bool,
    frames: u32,
    step: u64,
    frames_a_second: u16,
}

impl Default for ExportForm {
    fn default() -> Self {
        Self {
            medium: Medium::Png,
            size: [0; 2],
            own_size: [0; 2],
            is_photo: false,
            is_whole: false,
            frames: Export::USUAL_FRAMES,
            step: 1,
            frames_a_second: Export::USUAL_FRAMES_A_SECOND,
        }
    }
}

impl ExportForm {
    /// Returns the file to ask for, once the form is confirmed.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PictureFile> {
        ui.heading("Export");
        labelled(ui, "Format", |ui| {
            for (medium, name, about) in
                MEDIA.into_iter().filter(|(medium, ..)| !(self.is_photo && medium.is_film()))
            {
                ui.selectable_value(&mut self.medium, medium, name).on_hover_text(about);
            }
        });
        self.sizes(ui);
        if !self.is_photo {
            labelled(ui, "Shows", |ui| {
                ui.selectable_value(&mut self.is_whole, false, "This view")
                    .on_hover_text("All that the window shows now");
                ui.selectable_value(&mut self.is_whole, true, "The whole pattern")
                    .on_hover_text("As `lifelens render` frames it");
            });
        }
        if self.medium.is_film() {
            self.timing(ui);
        }
        let fault = Image::check_size(self.size).err();
        if let Some(fault) = &fault {
            ui.colored_label(ui.visuals().error_fg_color, crate::ui::notices::sentence(fault));
        }
        ui.add_space(4.0);
        let is_entered = ui.memory(|memory| memory.focused().is_none())
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        let buttons = ui.horizontal(|ui| {
            let is_clicked =
                ui.add_enabled(fault.is_none(), Button::new("Choose a file…").selected(true)).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
            is_clicked
        });
        (fault.is_none() && (buttons.inner || is_entered))
            .then_some(PictureFile::Export(self.medium.extensions()[0]))
    }

    fn sizes(&mut self, ui: &mut Ui) {
        labelled(ui, "Size", |ui| {
            let own = self.own_size;
            let scaled = |factor: f64| own.map(|side| (f64::from(side) * factor).round().max(1.0) as u32);
            let offers = if self.is_photo {
                vec![("Full", own), ("Half", scaled(0.5)), ("Quarter", scaled(0.25))]
            } else {
                [&[("Window", own), ("Double", scaled(2.0))][..], &SIZES].concat()
            };
            for (name, size) in offers {
                ui.selectable_value(&mut self.size, size, name)
                    .on_hover_text(format!("{} × {}", size[0], size[1]));
            }
        });
        labelled(ui, "", |ui| {
            for (side, name, unit) in [(0, "Width", "×"), (1, "Height", "pixels")] {
                described(
                    ui.add(DragValue::new(&mut self.size[side]).range(1..=Image::LONGEST_SIDE)),
                    name,
                    "Drag, or click to type",
                );
                ui.weak(unit);
            }
        });
    }

    fn timing(&mut self, ui: &mut Ui) {
        labelled(ui, "Length", |ui| {
            described(
                ui.add(DragValue::new(&mut self.frames).range(1..=Export::MOST_FRAMES)),
                "Frames",
                "The film starts at this generation",
            );
            ui.weak("frames at");
            let rate =
                DragValue::new(&mut self.frames_a_second).range(1..=Export::MOST_FRAMES_A_SECOND).speed(0.2);
            described(ui.add(rate), "Frames a second", "How fast it plays");
            ui.weak(format!("a second: {:.1} s", f64::from(self.frames) / f64::from(self.frames_a_second)));
        });
        labelled(ui, "Step", |ui| {
            described(
                ui.add(DragValue::new(&mut self.step).range(0..=u32::MAX).speed(0.1)),
                "Step",
                "With 0, only a spinning warp moves",
            );
            ui.weak("generations a frame");
        });
    }
}

impl Interface {
    /// A size that the user chose is kept for the next export of a universe.
    pub(in crate::ui) fn open_export_dialog(&mut self) {
        let photo = self
            .pictures
            .photo
            .as_ref()
            .map(|framing| self.shown_look().output_size(framing.photo.image.size));
        let form = &mut self.pictures.form;
        let is_new = photo.is_some() || form.is_photo || form.size == form.own_size;
        (form.own_size, form.is_photo) = (photo.unwrap_or(self.camera.view.size), photo.is_some());
        if is_new {
            form.size = form.own_size;
        }
        if form.is_photo && form.medium.is_film() {
            form.medium = Medium::Png;
        }
        self.dialog = Some(Dialog::Export);
    }

    pub(in crate::ui) fn ask_where_to_export(&mut self, file: PictureFile) {
        self.requests.push(Request::ChoosePath(Purpose::Picture(file)));
    }

    /// The extension that the user typed in the end decides the format.
    pub(super) fn export_to(&self, path: PathBuf) -> PictureCommand {
        let ExportForm { size, is_whole, frames, step, frames_a_second, .. } = self.pictures.form;
        let is_film = Medium::of(&path).is_ok_and(Medium::is_film);
        let mut export = Export::still(path, self.filtered_look(), size);
        if is_film {
            export = Export { frames, step, frames_a_second, ..export };
        }
        if !is_whole {
            export.framed = Framed::View(self.camera.view);
        }
        // A spinning warp starts where the window has it.
        if !is_whole || self.pictures.photo.is_some() {
            export.look.warp.catch_up(self.shown.as_ref().map_or(0.0, |shown| shown.seconds));
        }
        PictureCommand::Export(export, self.pictures.photo.as_ref().map(|framing| framing.photo.clone()))
    }

    pub(in crate::ui) fn export_button_width(&self) -> f32 {
        if self.status.export.is_some() { 250.0 } else { 60.0 }
    }

    /// Laid out from the right. While an export is under way, its progress stands in its place.
    pub(in crate::ui) fn export_button(&mut self, ui: &mut Ui) {
        let Some(share) = self.status.export else {
            let about = Action::Export.with_shortcut("Saves a picture or a film");
            if ui.add(Button::new("Export").selected(true)).on_hover_text(about).clicked() {
                self.perform(Action::Export);
            }
            return;
        };
        if ui.button("Cancel export").on_hover_text("Leaves no file behind").clicked() {
            self.send_picture(PictureCommand::CancelExport);
        }
        let text =
            if share > 0.0 { format!("Exporting {:.0}%", 100.0 * share) } else { "Exporting…".to_owned() };
        ui.add(ProgressBar::new(share).desired_width(ui.available_width().min(190.0)).text(text));
    }
}
