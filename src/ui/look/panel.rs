//! The gallery, the colours of cells, and the filters.

use std::sync::Arc;

use egui::{Popup, Ui};

use super::card_inputs::CardInputs;
use super::cells::CellsSection;
use super::colour::ColourPicker;
use super::controls::{described, heading, quiet_button};
use super::filter_list::FilterList;
use super::gallery::{Gallery, own_menu};
use crate::document::View;
use crate::render::stack::{Subject, surprise};
use crate::render::{Look, Previews, Timecode};
use crate::ui::action::Action;
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::motion::MotionClock;
use crate::ui::requests::{Request, Requests};
use crate::workspace::{Notice, Status};

/// A page that is lower than this many points folds all that it can, so that Warp, Lab tone and Palette stay in sight.
const SHORT_PAGE_HEIGHT: f32 = 520.0;

/// The Look page.
///
/// The look belongs to the view that `show` is given, and single settings are edited there in place. A whole new look
/// is sent as a `Request::Look`, so that the picture fades into it.
#[derive(Default)]
pub struct LookPanel {
    gallery: Gallery,
    cells: CellsSection,
    filters: FilterList,
    pub picker: ColourPicker,
    /// The histogram of the picture, which is drawn behind a tone curve.
    lightness: Vec<u32>,
    /// The timecode of the picture on screen, at which moving numbers are shown.
    pub timecode: Timecode,
}

impl LookPanel {
    /// Every look of the gallery, whether it suits cells or photos.
    pub fn gallery(&self) -> &Arc<[Look]> {
        self.gallery.looks()
    }

    /// The looks that suit the active tab, with their names, in the order of the gallery.
    pub fn offered_looks(&self, status: &Status) -> impl Iterator<Item = (&str, &Look)> + use<'_> {
        self.gallery.offered_looks(subject_of(status))
    }

    pub fn set_own_looks(&mut self, looks: Vec<(String, Look)>) {
        self.gallery.set_own_looks(looks);
    }

    pub fn set_previews(&mut self, previews: Previews) {
        self.gallery.set_thumbnails(previews.thumbnails);
        self.lightness = previews.lightness;
    }

    /// Chooses a look that is made up at random.
    pub fn surprise(&mut self, requests: &mut Requests) {
        self.choose(surprise(&mut fastrand::Rng::new()), requests);
    }

    /// Chooses the look so many places on among those that suit the active tab. Its name is announced unless the gallery
    /// is on screen.
    pub fn step(
        &mut self,
        present: &Look,
        step: i8,
        status: &Status,
        is_gallery_shown: bool,
        requests: &mut Requests,
    ) {
        let (name, look) = self.gallery.step(present, step, subject_of(status));
        if !is_gallery_shown {
            requests.notice(Notice::Done(name.to_owned()));
        }
        self.choose(look, requests);
    }

    /// Draws the page, inside the scroll area of the side panel. For a photo, what only concerns cells is left out.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, status: &Status, requests: &mut Requests) {
        let pane = status.active();
        let subject = subject_of(status);
        let clock = MotionClock::of(&view.look, self.timecode);
        let is_short = ui.clip_rect().height() < SHORT_PAGE_HEIGHT;
        ui.spacing_mut().item_spacing.y = 5.0;
        let section_gap = if is_short { 0.0 } else { 8.0 };

        self.gallery_heading(ui, &view.look, subject, requests);
        if let Some(look) = self.gallery.show(ui, &view.look, subject, requests) {
            self.choose(look, requests);
        }
        if subject == Subject::Cells {
            ui.add_space(section_gap);
            self.cells.show(ui, &mut view.look, &pane.rule().transition, is_short, clock, &mut self.picker);
        }
        ui.add_space(section_gap);
        let mut inputs = CardInputs {
            photo: pane.photo.as_ref().map(|photo| &*photo.image),
            lightness: &self.lightness,
            kernels: &status.kernels,
            clock,
            picker: &mut self.picker,
            requests,
        };
        self.filters.show(ui, view, is_short, &mut inputs);
        self.picker.end_frame(ui.ctx(), requests);
    }

    fn choose(&mut self, look: Look, requests: &mut Requests) {
        self.filters = FilterList::default();
        requests.push(Request::Look(Box::new(look)));
    }

    fn gallery_heading(&mut self, ui: &mut Ui, look: &Look, subject: Subject, requests: &mut Requests) {
        heading(ui, "Looks", |ui| {
            self.gallery.fold_button(ui, subject);
            let more =
                described(quiet_button(ui, icons::MORE), "More about looks", "Keep, open, save or reset");
            Popup::menu(&more).show(|ui| self.more_menu(ui, look, requests));
            let surprise = quiet_button(ui, &format!("{}  {}", icons::DICE, Action::Surprise.name()));
            let tooltip = Action::Surprise.tooltip(ui, "Makes up a look");
            if described(surprise, Action::Surprise.name(), &tooltip).clicked() {
                requests.action(Action::Surprise);
            }
        });
    }

    fn more_menu(&mut self, ui: &mut Ui, look: &Look, requests: &mut Requests) {
        if ui.button(Action::KeepLook.name()).on_hover_text("Adds it to the gallery").clicked() {
            requests.action(Action::KeepLook);
        }
        if let Some(name) = self.gallery.own_name_of(look) {
            own_menu(ui, name, requests);
        }
        ui.separator();
        let tooltip = "From a TOML file, or from a PNG file that lifelens exported";
        if ui.button("Open a look…").on_hover_text(tooltip).clicked() {
            requests.choose_path(Purpose::OpenLook);
        }
        if ui.button("Save to a file…").on_hover_text("As TOML, to share or for --look").clicked() {
            requests.choose_path(Purpose::SaveLook(Box::new(look.clone())));
        }
        ui.separator();
        let tooltip = "Goes back to the usual colours, with every filter off";
        if ui.button("Reset the look").on_hover_text(tooltip).clicked() {
            self.choose(Look::default(), requests);
        }
    }
}

fn subject_of(status: &Status) -> Subject {
    if status.active().photo.is_some() { Subject::Photo } else { Subject::Cells }
}
