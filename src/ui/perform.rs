//! What each action does.

use super::action::Action;
use super::dialogs::Dialog;
use super::panels::Tab;
use super::{Interface, Purpose, Request};
use crate::life::{Rect, Soup};
use crate::scene::{Answer, Command, Notice, Speed};

impl Interface {
    pub(super) fn perform(&mut self, action: Action) {
        if self.perform_on_photo(action) {
            return;
        }
        match action {
            Action::New => self.send(Command::New(None)),
            Action::NewSoup => {
                self.side.universe.reseed();
                self.send(Command::New(Some(self.side.universe.whole_soup(self.status.rule))));
            }
            Action::Open => self.requests.push(Request::ChoosePath(Purpose::Open)),
            Action::OpenClipboard => self.requests.push(Request::Clipboard { as_new_pattern: true }),
            Action::Save => self.send(Command::Save),
            Action::SaveAs => {
                // This save is not the one that an earlier question may still be waiting for.
                self.send(Command::Answer(Answer::Cancel));
                self.requests.push(Request::ChoosePath(Purpose::Save));
            }
            Action::Export => self.open_export_dialog(),
            Action::Quit => self.send(Command::Quit),

            Action::Undo => self.send(Command::Undo),
            Action::Redo => self.send(Command::Redo),
            Action::Cut => self.on_selection(Command::Cut),
            Action::Copy => self.on_selection(Command::Copy),
            Action::Paste => {
                self.requests.push(Request::Clipboard { as_new_pattern: self.pictures.photo.is_some() })
            }
            Action::NextPlacing => self.toolbox.next_placing(),
            Action::NextAnchor => self.toolbox.next_anchor(),
            Action::SelectAll => self.toolbox.selection = self.status.stats.bounds,
            Action::Escape if self.status.journey.is_some() || self.status.is_identifying => {
                self.send(Command::Pause)
            }
            Action::Escape => {
                self.notices.dismiss_all();
                self.offered_rule = None;
                self.has_panels |= !self.toolbox.let_go();
            }
            Action::ClearInside => self.on_selection(Command::Clear),
            Action::ClearOutside => self.on_selection(Command::ClearOutside),
            Action::RandomFill => {
                self.side.universe.reseed();
                let soup = self.side.universe.whole_soup(self.status.rule);
                self.on_selection(|area| Command::Fill(Soup { area, ..soup }));
            }
            Action::Turn(turn) if self.toolbox.turn_ghost(turn) => {}
            Action::Turn(turn) => self.on_selection(|area| Command::Turn(area, turn)),
            Action::Use(tool) => self.toolbox.take_up(tool),

            Action::RunOrPause => self.send(Command::RunOrPause),
            Action::Step => self.send(Command::Step),
            Action::StepBack => self.send(Command::StepBack),
            Action::Reset => self.send(Command::Reset),
            Action::GoTo => self.dialog = Some(Dialog::GoTo(String::new())),
            Action::Faster => self.set_speed(Speed::at(self.speed.notch() + 1)),
            Action::Slower => self.set_speed(Speed::at(self.speed.notch().saturating_sub(1))),
            Action::EditRule => {
                self.open_tab(Tab::Universe);
                self.side.rule.focus();
            }
            Action::Pin(kind) => self.send(Command::Pin(kind)),
            Action::Identify => {
                self.open_tab(Tab::Insight);
                self.send(Command::Identify(self.toolbox.selection));
            }

            Action::ZoomIn => self.camera.zoom_by(2.0, None),
            Action::ZoomOut => self.camera.zoom_by(0.5, None),
            Action::ZoomTo(pixels) => self.camera.zoom_to(pixels.into()),
            Action::Fit => self.camera.look_at(self.status.stats.bounds.or(self.status.rule.topology.grid())),
            Action::Follow => self.camera.is_following ^= true,
            Action::Pan(across, down) => {
                self.camera.drag([across, down].map(|steps| -64.0 * self.camera.density * f64::from(steps)))
            }
            Action::GridLines => self.look.grid_lines ^= true,
            Action::Filters => self.has_filters ^= true,
            Action::Forecasts => self.has_forecasts ^= true,
            Action::Information => self.open_tab(Tab::Insight),
            Action::Library => {
                self.open_tab(Tab::Library);
                self.side.library.focus_search();
            }
            Action::Panels => self.has_panels ^= true,
            Action::LightPanels => self.settings.is_light ^= true,
            Action::FullScreen => self.requests.push(Request::ToggleFullScreen),
            Action::Commands => self.dialog = Some(Dialog::Commands { query: String::new(), chosen: 0 }),
        }
    }

    /// For the actions that switch something on and off.
    pub(super) fn is_on(&self, action: Action) -> Option<bool> {
        match action {
            Action::Follow => Some(self.camera.is_following),
            Action::GridLines => Some(self.look.grid_lines),
            Action::Filters => Some(self.has_filters),
            Action::Forecasts => Some(self.has_forecasts),
            Action::Panels => Some(self.has_panels),
            Action::LightPanels => Some(self.settings.is_light),
            Action::Use(tool) => Some(self.toolbox.tool == tool),
            _ => None,
        }
    }

    pub(super) fn is_possible(&self, action: Action) -> bool {
        let (timeline, has_selection) = (self.status.timeline.as_ref(), self.toolbox.selection.is_some());
        match action {
            _ if self.is_hidden_by_photo(action) => false,
            Action::Undo => timeline.is_some_and(|timeline| timeline.can_undo),
            Action::Redo => timeline.is_some_and(|timeline| timeline.can_redo),
            Action::StepBack => {
                timeline.is_some_and(|timeline| self.status.generation > *timeline.generations.start())
            }
            Action::Cut | Action::Copy | Action::ClearInside | Action::ClearOutside | Action::RandomFill => {
                has_selection
            }
            Action::Turn(_) => has_selection || self.toolbox.has_ghost(),
            _ => true,
        }
    }

    pub(super) fn is_moving(&self) -> bool {
        self.status.is_running || self.status.journey.is_some()
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.send(Command::SetSpeed(speed));
    }

    fn open_tab(&mut self, tab: Tab) {
        (self.side.tab, self.has_panels) = (tab, true);
    }

    fn on_selection(&mut self, command: impl FnOnce(Rect) -> Command) {
        match self.toolbox.selection {
            Some(area) => self.send(command(area)),
            None => self.notices.add(Notice::Done("Select some cells first: hold Shift and drag".to_owned())),
        }
    }
}
