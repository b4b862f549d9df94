//! The gallery, the colours of cells, and the stack.

use std::sync::Arc;

use egui::{Align, Button, Layout, Popup, RichText, Ui, vec2};

use super::controls::{self, described};
use super::gallery::{Gallery, own_menu};
use super::settings::control;
use super::stack::{StackEditor, StackInputs};
use crate::document::View;
use crate::picture::Colour;
use crate::render::stack::{HasSettings, Setting, surprise};
use crate::render::{Look, Previews, Theme, Timecode};
use crate::ui::action::Action;
use crate::ui::files::Purpose;
use crate::ui::icons;
use crate::ui::motion::{MotionClock, Mover};
use crate::ui::requests::{Request, Requests};
use crate::workspace::{Notice, Status};

/// The Look page.
///
/// The look belongs to the view that `show` is given, and single settings are edited there in place. A whole new look
/// is sent as a `Request::Look`, so that the picture fades into it.
#[derive(Default)]
pub struct LookPanel {
    gallery: Gallery,
    stack: StackEditor,
    /// The histogram of the picture, which is drawn behind a tone curve.
    lightness: Vec<u32>,
    shows_colours: bool,
    /// The timecode of the picture on screen, at which moving numbers are shown.
    pub timecode: Timecode,
}

impl LookPanel {
    pub fn gallery(&self) -> &Arc<[Look]> {
        self.gallery.looks()
    }

    pub fn names(&self) -> &[String] {
        self.gallery.names()
    }

    pub fn set_own_looks(&mut self, looks: Vec<(String, Look)>) {
        self.gallery = Gallery::new(looks);
    }

    pub fn set_previews(&mut self, previews: Previews) {
        self.gallery.set_thumbnails(previews.thumbnails);
        self.lightness = previews.lightness;
    }

    /// Chooses a look that is made up at random.
    pub fn surprise(&mut self, requests: &mut Requests) {
        self.choose(surprise(&mut fastrand::Rng::new()), requests);
    }

    /// Chooses the look so many places on in the gallery. Its name is announced unless the gallery is on screen.
    pub fn step(&mut self, present: &Look, step: i8, is_gallery_shown: bool, requests: &mut Requests) {
        let (name, look) = self.gallery.step(present, step);
        if !is_gallery_shown {
            requests.notice(Notice::Done(name.to_owned()));
        }
        self.choose(look, requests);
    }

    /// Draws the page. For a photo, what only concerns cells is left out.
    pub fn show(&mut self, ui: &mut Ui, view: &mut View, status: &Status, requests: &mut Requests) {
        let clock = MotionClock::of(&view.look, self.timecode);
        let photo = status.active().photo.as_ref().map(|photo| &*photo.image);
        if let Some(look) = self.gallery.show(ui, &view.look, photo.is_some(), requests) {
            self.choose(look, requests);
        }
        self.buttons(ui, &view.look, requests);
        if photo.is_none() {
            let has_states = status.active().rule().transition.states() > 2;
            self.cells(ui, &mut view.look, has_states, clock);
        }
        heading(ui, "Stages", |ui| {
            let tooltip = Action::Filters.with_shortcut("Turns every stage off and on again");
            ui.checkbox(&mut view.has_filters, Action::Filters.name()).on_hover_text(tooltip);
        });
        let before = view.look.stages.clone();
        let inputs = StackInputs { photo, lightness: &self.lightness, kernels: &status.kernels, clock };
        self.stack.show(ui, &mut view.look, &inputs, requests);
        // Whoever changes a stage wants to see it.
        if view.look.stages != before {
            view.has_filters = true;
        }
    }

    fn choose(&mut self, look: Look, requests: &mut Requests) {
        self.stack = StackEditor::default();
        requests.push(Request::Look(Box::new(look)));
    }

    fn buttons(&mut self, ui: &mut Ui, look: &Look, requests: &mut Requests) {
        ui.horizontal(|ui| {
            let surprise = ui.button(format!("{}  {}", icons::DICE, Action::Surprise.name()));
            let tooltip = Action::Surprise.with_shortcut("Makes up a look");
            if described(surprise, Action::Surprise.name(), &tooltip).clicked() {
                requests.action(Action::Surprise);
            }
            if ui.button("Keep…").on_hover_text("Adds this look to the gallery").clicked() {
                requests.action(Action::KeepLook);
            }
            let more = described(ui.button(icons::MORE), "More about looks", "Open, save or reset");
            Popup::menu(&more).show(|ui| self.more_menu(ui, look, requests));
        });
    }

    fn more_menu(&mut self, ui: &mut Ui, look: &Look, requests: &mut Requests) {
        let tooltip = "From a TOML file, or from a PNG file that lifelens exported";
        if ui.button("Open a look…").on_hover_text(tooltip).clicked() {
            requests.choose_path(Purpose::OpenLook);
        }
        if ui.button("Save to a file…").on_hover_text("As TOML, to share or for --look").clicked() {
            requests.choose_path(Purpose::SaveLook(Box::new(look.clone())));
        }
        let tooltip = "Goes back to the usual theme, with no filter";
        if ui.button("Reset all").on_hover_text(tooltip).clicked() {
            self.choose(Look::default(), requests);
        }
        if let Some(name) = self.gallery.own_name_of(look) {
            own_menu(ui, name, requests);
        }
    }

    fn cells(&mut self, ui: &mut Ui, look: &mut Look, has_states: bool, clock: MotionClock) {
        heading(ui, "Cells", |ui| {
            let icon = if self.shows_colours { icons::CARET_UP } else { icons::CARET_DOWN };
            let fold = ui.add(
                Button::new(RichText::new(format!("Colours  {icon}")).weak())
                    .frame(false)
                    .min_size(vec2(0.0, 20.0)),
            );
            if described(fold, "Colours of cells", "Ages, trails and the rest").clicked() {
                self.shows_colours = !self.shows_colours;
            }
        });
        let about = "Ready-made colours for cells";
        controls::built_in(ui, "Theme", about, &mut look.theme, Theme::built_in(), stripes);
        let is_open = self.shows_colours;
        let marks = look.theme.marks;
        let mover = &mut Mover { tracks: &mut look.motion, clock };
        all_controls(ui, &mut look.cells, mover, |key| {
            key == "shape" || (is_open && matches!(key, "gap" | "icons"))
        });
        if is_open {
            all_controls(ui, &mut look.theme, mover, |key| match key {
                "states" => has_states,
                "born" | "dying" => marks,
                _ => true,
            });
            all_controls(ui, look, &mut Mover { tracks: &mut Default::default(), clock }, |key| {
                key == "grid_lines"
            });
        }
    }
}

/// The colours that stand for a theme in the list: its background, its trail if it has one, and three ages.
fn stripes(theme: &Theme) -> Vec<Colour> {
    let mut colours = vec![theme.background];
    if theme.trail_length > 0.0 {
        colours.extend([0.6, 0.0].map(|at| theme.trails.at(at)));
    }
    colours.extend([0.0, 0.5, 1.0].map(|at| theme.ages.at(at)));
    colours
}

/// Draws the control of each setting whose key `is_shown`.
fn all_controls<S: HasSettings + Default>(
    ui: &mut Ui,
    settings: &mut S,
    mover: &mut Mover<'_>,
    is_shown: impl Fn(&str) -> bool,
) {
    for (setting, Setting { value: usual, .. }) in
        settings.settings().into_iter().zip(S::default().settings())
    {
        if is_shown(setting.key) {
            control(ui, setting, &usual, &[], mover);
        }
    }
}

fn heading(ui: &mut Ui, title: &str, on_the_right: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.8));
        ui.with_layout(Layout::right_to_left(Align::Center), on_the_right);
    });
}
