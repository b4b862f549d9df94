//! The interface's dealings with pictures: a photo in place of the universe, look files, and exports.

mod export;
mod photo;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Context, Event as Input, Ui};

pub use self::export::ExportForm;
use super::action::Action;
use super::canvas::Camera;
use super::look::{LookPanel, Wish};
use super::{Interface, Purpose, Request};
use crate::picture::Image;
use crate::scene::{Command, Notice, Photo, PhotoFraming, PictureCommand, PictureEvent};

/// The files that the desktop may be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFile {
    OpenLook,
    SaveLook,
    OpenPalette,
    /// With its extension.
    Export(&'static str),
}

#[derive(Default)]
pub struct Pictures {
    pub photo: Option<PhotoFraming>,
    /// The look panel was on screen in the last frame.
    pub wants_previews: bool,
    /// As the universe had it before a photo came in front.
    left_camera: Option<Camera>,
    panel: LookPanel,
    pub form: ExportForm,
}

impl Interface {
    pub(super) fn look_controls(&mut self, ui: &mut Ui) {
        let meaning = Action::Filters.with_shortcut("Turns every filter off and on again");
        ui.checkbox(&mut self.has_filters, Action::Filters.name()).on_hover_text(meaning);
        self.pictures.wants_previews = true;
        let (before, photo) =
            (self.look.clone(), self.pictures.photo.as_ref().map(|framing| &*framing.photo.image));
        let file = self.pictures.panel.show(ui, &mut self.look, photo).map(|wish| match wish {
            Wish::OpenLook => PictureFile::OpenLook,
            Wish::SaveLook => PictureFile::SaveLook,
            Wish::OpenPalette => PictureFile::OpenPalette,
        });
        self.requests.extend(file.map(|file| Request::ChoosePath(Purpose::Picture(file))));
        // Whoever changes a filter wants to see it.
        self.has_filters |= self.look != before
            && self.look.theme == before.theme
            && self.look.grid_lines == before.grid_lines;
    }

    pub(super) fn hear_picture(&mut self, event: PictureEvent) {
        match event {
            PictureEvent::Photo(photo) => self.open_photo(photo),
            PictureEvent::Look(look) => (self.look, self.has_filters) = (look, true),
            PictureEvent::Palette(palette) => {
                (self.look.palette.colours, self.look.palette.on, self.has_filters) = (palette, true, true)
            }
            PictureEvent::Previews(previews) => self.pictures.panel.set_previews(previews),
        }
    }

    pub(super) fn chose_picture_file(&mut self, file: PictureFile, path: PathBuf) {
        self.send_picture(match file {
            PictureFile::OpenLook => PictureCommand::OpenLook(path),
            PictureFile::SaveLook => PictureCommand::SaveLook(path, self.look.clone()),
            PictureFile::OpenPalette => PictureCommand::OpenPalette(path),
            PictureFile::Export(_) => self.export_to(path),
        });
    }

    pub(super) fn take_pasted_photo(&mut self, context: &Context) {
        let pasted = context.input(|input| {
            input.events.iter().find_map(|event| {
                if let Input::PasteImage(image) = event { Some(image.clone()) } else { None }
            })
        });
        if let Some(image) = pasted.filter(|_| self.dialog.is_none()) {
            self.paste_photo(&image);
        }
    }

    pub fn paste_photo(&mut self, pasted: &egui::ColorImage) {
        match Image::check_size(pasted.resolution().map(|side| u32::try_from(side).unwrap_or(u32::MAX))) {
            Ok(size) => {
                let pixels = pasted.pixels().iter().map(|pixel| pixel.to_srgba_unmultiplied()).collect();
                self.open_photo(Photo {
                    name: "Pasted picture".to_owned(),
                    image: Arc::new(Image { size, pixels }),
                });
            }
            Err(refusal) => self.notices.add(Notice::Error(refusal)),
        }
    }

    fn send_picture(&mut self, command: PictureCommand) {
        self.send(Command::Picture(Box::new(command)));
    }
}
