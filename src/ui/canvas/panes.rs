//! The one or two tabs on screen, each with the view that the user is changing.
//!
//! While a tab is on screen its view here is the newest, so that the camera never waits for the worker.
//! The document is sent every change, and gives the view back when the tab returns.

use egui::{Pos2, Ui};

use super::pointer::Spot;
use crate::document::{DocumentId, View};
use crate::life::{Point, Rule};
use crate::picture::Viewport;
use crate::render::stack::{CellStyle, with_usual_stages};
use crate::render::{Lens, Look, Theme, Timecode, motion};
use crate::ui::requests::{Requests, WindowRequest};
use crate::workspace::{ClockSetting, Command, Links, PaneStatus, Shown, Status, TabCommand};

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
    fn new(status: &PaneStatus) -> Self {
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

pub struct Panes {
    /// From the left.
    panes: Vec<Pane>,
    active: usize,
}

impl Panes {
    pub fn new(status: &Status) -> Self {
        Self { panes: status.panes.iter().map(Pane::new).collect(), active: status.active }
    }

    pub fn all(&self) -> &[Pane] {
        &self.panes
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Pane {
        &mut self.panes[index]
    }

    pub fn active(&self) -> &Pane {
        &self.panes[self.active]
    }

    pub fn active_mut(&mut self) -> &mut Pane {
        &mut self.panes[self.active]
    }

    pub fn find_mut(&mut self, tab: DocumentId) -> Option<&mut Pane> {
        self.panes.iter_mut().find(|pane| pane.tab == tab)
    }

    pub fn set_shown(&mut self, shown: Shown) {
        if let Some(pane) = self.find_mut(shown.tab) {
            // The camera is the look's while the clock goes, and the user's while it stands.
            if shown.cue == pane.cue.serial
                && shown.seconds != pane.timecode().seconds
                && motion::moves_camera(&pane.look())
            {
                pane.view.camera.fly_to(shown.view);
            }
            pane.shown = Some(shown);
        }
    }

    pub fn set_status(&mut self, status: &Status) {
        let mut old = std::mem::take(&mut self.panes);
        for status in &status.panes {
            let kept = old.iter().position(|pane| pane.tab == status.tab.id);
            let mut pane = kept.map_or_else(|| Pane::new(status), |index| old.remove(index));
            let is_scripted = std::mem::take(&mut pane.is_scripted);
            if std::mem::replace(&mut pane.rule, status.rule()).topology != pane.rule.topology && !is_scripted
            {
                pane.view.selection = None;
            }
            pane.population =
                status.cells.as_ref().map_or(0.0, |cells| cells.count.stats.population.0 as f64);
            self.panes.push(pane);
        }
        self.active = status.active;
    }

    /// Gives the other pane what it has in common with the active one.
    pub fn link(&mut self, links: Links) {
        let Ok([leader, follower]) = self.panes.get_disjoint_mut([self.active, 1 - self.active]) else {
            return;
        };
        if links.camera {
            follower.view.camera.fly_to(leader.view.camera.view);
        }
        if links.clock {
            follower.view.speed = leader.view.speed;
        }
    }

    pub fn send_changes(&mut self, requests: &mut Requests) {
        for pane in self.panes.iter_mut().filter(|pane| pane.view != pane.sent) {
            if pane.view.look != pane.sent.look && !pane.drifts {
                requests.window(WindowRequest::RememberLook(Box::new(pane.view.look.clone())));
            }
            pane.sent = pane.view.clone();
            requests.command(Command::Tab(pane.tab, TabCommand::SetView(Box::new(pane.view.clone()))));
        }
    }
}
