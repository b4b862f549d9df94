//! Panels, tools and keys. State goes in and requests come out; nothing here touches a device or a window.

mod action;
mod bars;
mod canvas;
mod dialogs;
mod files;
mod focus;
mod icons;
mod keys;
mod look;
mod menus;
mod notices;
mod panels;
mod perform;
mod pictures;
mod questions;
mod style;
#[cfg(test)]
mod tests;
mod thumbnail;
mod widgets;

use egui::{CentralPanel, Frame, Ui};

pub use files::Purpose;
pub use keys::split_batch;
pub use style::{BACKDROP, install_style};

use crate::life::{Rect, Rule};
use crate::render::{Lens, Look};
use crate::scene::{Command, Event, Framing, Settings, Shown, Speed, Status, lens_of};
use canvas::{Camera, Toolbox};
use dialogs::Dialog;
use keys::Keyboard;
use notices::Notices;
use panels::SidePanel;
use pictures::Pictures;

/// In points.
pub const SMALLEST_WINDOW: [u32; 2] = [800, 480];

/// What the interface wants of the scene and the window.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Command(Command),
    /// Answered by `Interface::chose`, or `Interface::ask_for_path` where the desktop has no dialogs.
    ChoosePath(Purpose),
    /// Reads the clipboard, and makes a command of its text.
    Clipboard {
        as_new_pattern: bool,
    },
    ToggleFullScreen,
}

/// How the program runs, for the status bar.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    pub path: &'static str,
    pub hardware: String,
    pub refusals: Vec<String>,
}

pub struct Interface {
    pub status: Status,
    pub frames_a_second: f64,
    /// The picture's top-left corner in the window, in pixels.
    pub canvas_corner: [u32; 2],
    pub machine: Machine,
    pub settings: Settings,
    pub look: Look,
    shown: Option<Shown>,
    speed: Speed,
    has_filters: bool,
    has_forecasts: bool,
    has_panels: bool,
    camera: Camera,
    toolbox: Toolbox,
    side: SidePanel,
    pictures: Pictures,
    keyboard: Keyboard,
    dialog: Option<Dialog>,
    notices: Notices,
    /// The rule of the pattern being pasted, where it is not the universe's.
    offered_rule: Option<Rule>,
    clipboard_text: Option<String>,
    requests: Vec<Request>,
}

impl Interface {
    pub fn new(look: Look, machine: Machine, settings: Settings, sight: Option<Rect>) -> Self {
        Self {
            status: Status::default(),
            frames_a_second: 0.0,
            canvas_corner: [0; 2],
            shown: None,
            machine,
            settings,
            speed: Speed::default(),
            look,
            has_filters: true,
            has_forecasts: false,
            has_panels: true,
            camera: Camera::looking_at(sight),
            toolbox: Toolbox::default(),
            side: SidePanel::default(),
            pictures: Pictures::default(),
            keyboard: Keyboard::default(),
            dialog: None,
            notices: Notices::default(),
            offered_rule: None,
            clipboard_text: None,
            requests: Vec::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        style::choose_theme(ui, self.settings.is_light);
        ui.ctx().accesskit_node_builder(egui::accesskit_root_id(), |window| window.set_label(self.title()));
        if let Some(text) = self.clipboard_text.take() {
            ui.ctx().copy_text(text);
        }
        for action in self.keyboard.take_actions(ui.ctx(), self.dialog.is_some()) {
            self.perform(action);
        }
        for text in self.keyboard.take_pasted() {
            self.send(if self.pictures.photo.is_some() {
                Command::OpenText(text)
            } else {
                Command::Paste(text)
            });
        }
        self.take_pasted_photo(ui.ctx());
        self.pictures.wants_previews = false;
        if self.has_panels {
            self.bars(ui);
        }
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| {
            if self.pictures.photo.is_some() { self.photo_canvas(ui) } else { self.canvas(ui) }
        });
        self.show_dialog(ui.ctx());
        if self.keyboard.is_tabbing {
            focus::draw_ring(ui);
        }
    }

    /// For the title bar.
    pub fn title(&self) -> String {
        let title = match (&self.pictures.photo, &self.status.title[..], self.status.has_unsaved_edits) {
            (Some(framing), ..) => framing.photo.name.clone(),
            (None, "", false) => return "lifelens".to_owned(),
            (None, "", true) => "*Untitled".to_owned(),
            (None, name, is_edited) => format!("{}{name}", if is_edited { "*" } else { "" }),
        };
        format!("{} - lifelens", title.replace('\0', ""))
    }

    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn framing(&self) -> Framing {
        Framing {
            view: self.camera.view,
            look: self.shown_look(),
            forecasts: self.has_forecasts && self.camera.shows_digits(),
            photo: self.pictures.photo.clone(),
            previews: self.pictures.wants_previews,
        }
    }

    pub fn set_status(&mut self, status: Status) {
        if status.rule.topology != self.status.rule.topology {
            self.toolbox.selection = None;
        }
        if u16::from(self.toolbox.state) >= status.rule.transition.states() {
            self.toolbox.state = crate::life::LIVE;
        }
        self.side.note(&status);
        self.status = status;
    }

    pub fn set_shown(&mut self, shown: Shown) {
        self.shown = Some(shown);
    }

    pub fn hear(&mut self, event: Event) {
        match event {
            Event::Notice(notice) => self.notices.add(notice),
            Event::Picture(event) => self.hear_picture(*event),
            Event::Replaced(sight) => {
                self.close_photo();
                (self.toolbox.selection, self.offered_rule) = (None, None);
                self.camera.look_at(sight);
                self.side.forget_pattern();
            }
            Event::UsedFile(path) => self.settings.note_file(path),
            Event::Question(question) => self.dialog = Some(Dialog::Question(question)),
            // These are for the window.
            Event::MayQuit | Event::LeftDevice => {}
            Event::NeedsPath => self.requests.push(Request::ChoosePath(Purpose::Save)),
            Event::Selected(area) => self.toolbox.selection = Some(area),
            Event::Copied(text) => self.clipboard_text = Some(text),
            Event::Picked(clip) => self.toolbox.picked(clip),
            Event::Pasted(clip, rule) => {
                self.toolbox.start_pasting(clip);
                self.offered_rule = rule;
            }
            Event::Identified(identity) => self.side.identified(identity),
        }
    }

    fn send(&mut self, command: Command) {
        self.requests.push(Request::Command(command));
    }

    /// Selections, ghosts and digits are drawn flat, so a warp steps aside for them.
    fn is_flattened(&self) -> bool {
        self.has_filters
            && self.pictures.photo.is_none()
            && self.look.is_warped()
            && (self.has_forecasts || self.toolbox.needs_flat_view())
    }

    fn filtered_look(&self) -> Look {
        if self.has_filters { self.look.clone() } else { self.look.without_filters() }
    }

    fn shown_look(&self) -> Look {
        let mut look = self.filtered_look();
        look.warp.on &= !self.is_flattened();
        look
    }

    fn lens(&self) -> Lens {
        let seconds = self.shown.as_ref().map_or(0.0, |shown| shown.seconds);
        lens_of(&self.shown_look(), &self.camera.view, self.status.rule, seconds)
    }
}
