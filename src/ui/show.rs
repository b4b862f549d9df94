//! Show mode as it is seen: the camera drifts, the looks change, and the pointer hides.

use egui::{CursorIcon, Event, Ui};

use super::canvas::Pane;
use crate::life::{Point, Rule};
use crate::picture::{Place, Viewport};
use crate::render::{Look, Torus, motion};
use crate::workspace::Status;

/// The camera and the pointer are the user's for so many seconds after each touch.
const REST: f64 = 2.5;
/// The camera takes about this long to come round to a new course.
const LAG: f64 = 3.0;
/// In heights of the view a second.
const FASTEST: f64 = 0.03;

/// What a show goes through.
#[derive(Clone, Debug, Default)]
pub struct Programme {
    /// With none, the look stays.
    pub looks: Vec<Look>,
    pub seconds_a_look: f64,
    pub repeats_torus: bool,
}

#[derive(Default)]
pub struct ShowMode {
    pub programme: Programme,
    shown_looks: usize,
    next_look: f64,
    /// In pixels a second.
    velocity: [f64; 2],
    last_touch: f64,
    is_beginning: bool,
    had_panels: bool,
}

impl ShowMode {
    /// As a show begins or ends. Returns whether there are panels from now on.
    pub fn switch(&mut self, is_on: bool, has_panels: bool) -> bool {
        let had_panels = self.had_panels;
        let programme = std::mem::take(&mut self.programme);
        *self = Self { programme, is_beginning: is_on, had_panels: has_panels, ..Self::default() };
        !is_on && had_panels
    }

    /// Comes before the keys are taken. While the user `is_busy` with a panel or a dialog, the pointer stays.
    pub fn note_input(&mut self, ui: &Ui, is_busy: bool) {
        let is_touch = |event: &Event| {
            matches!(event, Event::Key { .. } | Event::MouseWheel { .. } | Event::PointerMoved(_))
        };
        ui.input(|input| {
            if is_busy || self.is_beginning || input.pointer.any_down() || input.events.iter().any(is_touch) {
                (self.last_touch, self.velocity) = (input.time, [0.0; 2]);
            }
        });
    }

    /// Follows the canvas in each frame.
    pub fn direct(&mut self, ui: &Ui, pane: &mut Pane, status: &Status) {
        let (now, seconds) = ui.input(|input| (input.time, input.unstable_dt.min(0.25)));
        pane.drifts = status.show.is_some();
        pane.is_bare = pane.drifts && now > self.last_touch + REST;
        let Some(focus) = status.show.map(|show| show.focus) else { return };
        if std::mem::take(&mut self.is_beginning) {
            pane.view.look.grid_lines = false;
            pane.view.look.cells.repeats |= self.programme.repeats_torus;
            pane.view.selection = None;
        }
        ui.ctx().request_repaint_after_secs(0.5);
        let is_running = status.cells().is_none_or(|cells| cells.is_running);
        if is_running {
            self.change_look(pane, now);
        }
        if !pane.is_bare {
            return;
        }
        ui.ctx().set_cursor_icon(CursorIcon::None);
        let is_steered = motion::moves_camera(&pane.view.look) || pane.view.camera.is_following;
        if let Some(cells) = status.cells().filter(|_| is_running && !is_steered) {
            let repeats = pane.view.look.cells.repeats && Torus::of(cells.rule.topology).is_some();
            let way =
                focus.map_or([0.0; 2], |focus| way_to(focus, &pane.view.camera.view, &cells.rule, repeats));
            self.drift(pane, way, seconds.into());
        }
    }

    fn change_look(&mut self, pane: &mut Pane, now: f64) {
        let Programme { looks, seconds_a_look, repeats_torus } = &self.programme;
        if now >= self.next_look && (looks.len() > 1 || self.shown_looks < looks.len()) {
            let mut look = looks[self.shown_looks % looks.len()].clone();
            look.cells.repeats |= repeats_torus;
            look.cells.smooth |= pane.view.look.cells.smooth;
            pane.fade_into(Look { grid_lines: false, ..look });
            (self.shown_looks, self.next_look) = (self.shown_looks + 1, now + seconds_a_look);
        }
    }

    fn drift(&mut self, pane: &mut Pane, way: [f64; 2], seconds: f64) {
        let fastest = FASTEST * f64::from(pane.view.camera.view.size[1]);
        let scale = (1.0 / (4.0 * LAG)).min(fastest / way[0].hypot(way[1]));
        let share = 1.0 - (-seconds / LAG).exp();
        self.velocity =
            [0, 1].map(|axis| self.velocity[axis] + (way[axis] * scale - self.velocity[axis]) * share);
        pane.view.camera.drag(self.velocity.map(|speed| -speed * seconds));
    }
}

/// In pixels. The view keeps within a grid that does not repeat.
fn way_to(focus: Point, view: &Viewport, rule: &Rule, repeats: bool) -> [f64; 2] {
    let extent = rule.topology.extent();
    let along = |axis: usize| {
        let (cell, start, side) =
            [(focus.x, extent.left, extent.width()), (focus.y, extent.top, extent.height())][axis];
        let (way, side) = (Place::at(cell).minus(view.centre[axis]), side as f64);
        if repeats {
            return (way + side / 2.0).rem_euclid(side) - side / 2.0;
        }
        if rule.topology.sides()[axis] == 0 {
            return way;
        }
        let middle = Place::at(start).moved(side / 2.0).minus(view.centre[axis]);
        let room = (side - f64::from(view.size[axis]) / view.zoom).max(0.0) / 2.0;
        way.clamp(middle - room, middle + room)
    };
    view.pixels_in([along(0), along(1)])
}
