//! The export dialog.

use std::path::PathBuf;

use egui::{Button, Key, Modifiers, Ui};

use crate::document::DocumentId;
use crate::export::{Export, Framed};
use crate::media::Medium;
use crate::picture::{Image, Size, Viewport};
use crate::render::Look;
use crate::ui::files::Purpose;
use crate::ui::look::{described, labelled};
use crate::ui::numbers;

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

/// The tab as it was on screen when the dialog opened.
pub struct ExportSource {
    pub tab: DocumentId,
    pub look: Look,
    pub view: Viewport,
    /// How far a spinning warp has got.
    pub seconds: f64,
    pub photo_size: Option<Size>,
}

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
    /// A size that the user chose is kept for the next export of cells.
    pub fn prepare_for(&mut self, source: &ExportSource) {
        let photo = source.photo_size.map(|size| source.look.output_size(size));
        let is_new = photo.is_some() || self.is_photo || self.size == self.own_size;
        self.own_size = photo.unwrap_or(source.view.size);
        self.is_photo = photo.is_some();
        if is_new {
            self.size = self.own_size;
        }
        if self.is_photo && self.medium.is_film() {
            self.medium = Medium::Png;
        }
    }

    /// Returns the file to ask for, once the form is confirmed.
    pub fn show(&mut self, ui: &mut Ui, source: &ExportSource) -> Option<Purpose> {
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
            .then(|| Purpose::Export(source.tab, Box::new(self.export(source)), self.medium))
    }

    /// It has no path yet.
    fn export(&self, source: &ExportSource) -> Export {
        let Self { size, frames, step, frames_a_second, .. } = *self;
        // A spinning warp starts where the window has it.
        let seconds = if !self.is_whole || self.is_photo { source.seconds } else { 0.0 };
        let framed = if self.is_whole { Framed::Whole } else { Framed::View(source.view) };
        Export {
            path: PathBuf::new(),
            look: source.look.clone(),
            size,
            framed,
            frames,
            step,
            frames_a_second,
            seconds,
        }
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
                    ui.add(numbers::field(&mut self.size[side]).range(1..=Image::LONGEST_SIDE)),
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
                ui.add(numbers::field(&mut self.frames).range(1..=Export::MOST_FRAMES)),
                "Frames",
                "The film starts at this generation",
            );
            ui.weak("frames at");
            let rate =
                numbers::field(&mut self.frames_a_second).range(1..=Export::MOST_FRAMES_A_SECOND).speed(0.2);
            described(ui.add(rate), "Frames a second", "How fast it plays");
            ui.weak(format!("a second: {:.1} s", f64::from(self.frames) / f64::from(self.frames_a_second)));
        });
        labelled(ui, "Step", |ui| {
            described(
                ui.add(numbers::field(&mut self.step).range(0..=u32::MAX).speed(0.1)),
                "Step",
                "With 0, only a spinning warp moves",
            );
            ui.weak("generations a frame");
        });
    }
}
