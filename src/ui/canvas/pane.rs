//! A tab on screen, with the view that the user is changing.
//!
//! While a tab is on screen its view here is the newest, so that the camera never waits for the worker.
//! The document is sent every change, and gives the view back when the tab returns.

use egui::{Pos2, Ui};

use super::pointer::Spot;
use crate::document::{DocumentId, View};
use crate::life::{Generation, Point, Rule};
use crate::picture::Viewport;
use crate::render::stack::{CellStyle, with_usual_stages};
use crate::render::{Lens, Look, Theme, Timecode, motion};
use crate::sim::Speed;
use crate::ui::action::Action;
use crate::ui::requests::{Requests, WindowRequest};
use crate::workspace::{ClockSetting, Command, PaneStatus, Shown, TabCommand};

pub struct Pane {
    tab: DocumentId,
    pub view: View,
    /// As the document has it.
    sent: View,
    rule: Rule,
    /// The picture's top-left corner in the window, in pixels.
    corner: [u32; 2],
    shown: Option<Shown>,
    /// Selections, ghosts and digits are drawn flat, so a warp steps aside for them.
    is_flat: bool,
    /// The cells alone are shown, in place of any look.
    pub is_plain: bool,
    /// Shown in place of the view's, for comparison.
    pub other_look: Option<Look>,
    /// How many times the look has been changed whole.
    pub fades: u32,
    pub cue: ClockSetting,
    /// The camera is still to be put where the look has it at the cue.
    is_cued: bool,
    population: f64,
    /// It is that of a show.
    pub drifts: bool,
    /// Nothing is drawn over the cells.
    pub is_bare: bool,
    /// A script has set the selection since the last status, so it is true of any new grid.
    is_scripted: bool,
}

impl Pane {
    pub(super) fn new(status: &PaneStatus) -> Self {
        let view = status.view.clone();
        Self {
            tab: status.tab.id,
            sent: view.clone(),
            view,
            rule: status.rule(),
            corner: [0; 2],
            shown: None,
            is_flat: false,
            is_plain: false,
            other_look: None,
            fades: 0,
            cue: ClockSetting::default(),
            is_cued: status.cells.is_some(),
            population: 0.0,
            drifts: false,
            is_bare: false,
            is_scripted: false,
        }
    }

    pub(super) fn set_status(&mut self, status: &PaneStatus) {
        let is_scripted = std::mem::take(&mut self.is_scripted);
        if std::mem::replace(&mut self.rule, status.rule()).topology != self.rule.topology && !is_scripted {
            self.view.selection = None;
        }
        self.population = status.cells.as_ref().map_or(0.0, |cells| cells.count.stats.population.0 as f64);
    }

    pub(super) fn set_shown(&mut self, shown: Shown) {
        // The camera is the look's while the clock goes, and the user's while it stands.
        let has_moved = shown.cue == self.cue.serial && shown.seconds != self.timecode().seconds;
        if has_moved && motion::moves_camera(&self.look()) {
            self.view.camera.fly_to(shown.view);
        }
        self.shown = Some(shown);
    }

    pub(super) fn send_changes(&mut self, requests: &mut Requests) {
        if self.view == self.sent {
            return;
        }
        if self.view.look != self.sent.look && !self.drifts {
            requests.window(WindowRequest::RememberLook(Box::new(self.view.look.clone())));
        }
        self.sent = self.view.clone();
        requests.command(Command::Tab(self.tab, TabCommand::SetView(Box::new(self.view.clone()))));
    }

    pub(super) fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Follow => self.view.camera.is_following,
            Action::GridLines => self.view.look.grid_lines,
            Action::Filters => self.view.has_filters,
            Action::SmoothFades => self.view.look.cells.smooth,
            Action::RepeatTorus => self.view.look.cells.repeats,
            Action::Plain => self.is_plain,
            _ => false,
        }
    }

    /// Passes over the actions that do not concern the view.
    pub(super) fn perform(&mut self, action: Action, status: &PaneStatus) {
        let view = &mut self.view;
        match action {
            Action::Plain => self.is_plain ^= true,
            Action::StepSize(0..) => view.step_size = (2 * view.step_size).min(Generation::LATEST_START.0),
            Action::StepSize(_) => view.step_size = view.step_size.div_ceil(2),
            Action::Faster => view.speed = Speed::at(view.speed.notch() + 1),
            Action::Slower => view.speed = Speed::at(view.speed.notch().saturating_sub(1)),
            Action::ZoomIn => view.camera.zoom_by(2.0, None),
            Action::ZoomOut => view.camera.zoom_by(0.5, None),
            Action::ZoomTo(pixels) => view.camera.zoom_to(pixels.into()),
            Action::Fit => {
                let bounds = status.cells.as_ref().and_then(|cells| cells.count.stats.bounds);
                let photo = status.photo.as_ref().map(|photo| photo.area());
                view.camera.look_at(photo.or(bounds).or(self.rule.topology.grid()));
            }
            Action::Follow => view.camera.is_following ^= true,
            Action::Pan(across, down) => {
                view.camera.drag([across, down].map(|steps| -64.0 * view.camera.density * f64::from(steps)));
            }
            Action::GridLines => view.look.grid_lines ^= true,
            Action::Filters => view.has_filters ^= true,
            Action::SmoothFades => view.look.cells.smooth ^= true,
            Action::RepeatTorus => view.look.cells.repeats ^= true,
            _ => {}
        }
    }

    pub fn tab(&self) -> DocumentId {
        self.tab
    }

    pub fn corner(&self) -> [u32; 2] {
        self.corner
    }

    pub fn shown(&self) -> Option<&Shown> {
        self.shown.as_ref()
    }

    /// The picture may be a frame behind the camera, and what is drawn over it must stay on it.
    pub fn shown_view(&self) -> Viewport {
        self.shown.as_ref().map_or(self.view.camera.view, |shown| shown.view)
    }

    /// How far the look has moved.
    pub fn timecode(&self) -> Timecode {
        let shown = self.shown.as_ref().filter(|shown| shown.cue == self.cue.serial);
        Timecode {
            seconds: shown.map_or(self.cue.seconds, |shown| shown.seconds),
            population: self.population,
        }
    }

    /// Sets the clock of the look.
    pub fn go_to_time(&mut self, seconds: f64) {
        (self.cue, self.is_cued) = (ClockSetting { serial: self.cue.serial + 1, seconds }, true);
    }

    pub fn set_flat(&mut self, is_flat: bool) {
        self.is_flat = is_flat;
    }

    pub fn is_flattened(&self) -> bool {
        self.is_flat && self.view.has_filters && self.view.look.is_warped()
    }

    pub fn look(&self) -> Look {
        if self.is_plain {
            let theme = Theme::named("plain").unwrap_or_default();
            return Look {
                theme,
                grid_lines: self.view.look.grid_lines,
                cells: CellStyle { repeats: self.view.look.cells.repeats, ..CellStyle::default() },
                ..Look::default().without_filters()
            };
        }
        let look = self.other_look.clone().unwrap_or_else(|| self.view.filtered_look());
        if self.is_flat { look.without_warps() } else { look }
    }

    pub fn fade_into(&mut self, look: Look) {
        (self.view.look, self.view.has_filters) = (with_usual_stages(look), true);
        (self.fades, self.is_plain) = (self.fades + 1, false);
        if motion::has_keys(&self.view.look) {
            self.go_to_time(0.0);
        }
    }

    /// Makes a change that a script has made to the document's view already.
    pub fn follow_script(&mut self, [old, new]: &[View; 2]) {
        self.view = self.view.clone().changed_like(old, new);
        self.sent = self.sent.clone().changed_like(old, new);
        self.is_scripted = true;
    }

    pub fn lens(&self) -> Lens {
        let timecode = self.timecode();
        Lens::new(
            &motion::look_at(&self.look(), timecode),
            &self.view.camera.view,
            &self.rule,
            timecode.seconds,
        )
    }

    pub fn fit_to(&mut self, ui: &Ui) {
        let rect = ui.max_rect();
        let scale = ui.pixels_per_point();
        let [corner, end] = [rect.min, rect.max]
            .map(|point| [point.x, point.y].map(|points| (points * scale).round().max(0.0) as u32));
        self.corner = corner;
        let camera = &mut self.view.camera;
        camera.set_scale(scale);
        camera.set_lattice(self.rule.transition.is_hexagonal());
        camera.resize([0, 1].map(|axis| end[axis].saturating_sub(corner[axis]).max(1)));
        if std::mem::take(&mut self.is_cued) && motion::moves_camera(&self.view.look) {
            let view = motion::view_at(&self.view.look, self.view.camera.view, self.timecode());
            self.view.camera.fly_to(view);
        }
    }

    /// The middle of the pixel under the pointer.
    pub fn pixel(&self, ui: &Ui, at: Pos2) -> [f64; 2] {
        let middle = |points: f32, corner: u32| {
            f64::from((points * ui.pixels_per_point() + 0.01).floor()) + 0.5 - f64::from(corner)
        };
        [middle(at.x, self.corner[0]), middle(at.y, self.corner[1])]
    }

    pub fn spot(&self, ui: &Ui, at: Pos2) -> Spot {
        let pixel = self.pixel(ui, at);
        Spot { pixel, cell: self.lens().cell_at(pixel).map(|[x, y]| Point::new(x, y)) }
    }
}
