//! Show mode as it is seen: the camera drifts, the looks change, and the pointer hides.

use egui::{CursorIcon, Event, Ui};

use super::canvas::Pane;
use crate::life::{Point, Rule};
use crate::picture::{Place, Viewport};
use crate::render::{Look, Torus, motion};
use crate::workspace::Status;

/// After any input, the camera stays still and the pointer stays visible for this long.
const IDLE_SECONDS: f64 = 2.5;
/// The camera takes about this long to come round to a new course.
const LAG_SECONDS: f64 = 3.0;
/// The top speed of the camera, in heights of the view a second.
const MAX_DRIFT_SPEED: f64 = 0.03;

/// The looks that a show goes through, and its other options.
#[derive(Clone, Debug, Default)]
pub struct ShowProgramme {
    /// If this is empty, the look stays as it is.
    pub looks: Vec<Look>,
    pub seconds_a_look: f64,
    pub repeats_torus: bool,
}

/// The window's half of a show.
///
/// The workspace says whether there is a show and which cell to head for. This type steers the camera there, changes
/// the look on time, and hides the pointer and the overlay while the user is idle. In each frame, call `note_input`
/// first and `direct` after the canvas.
#[derive(Default)]
pub struct ShowMode {
    pub programme: ShowProgramme,
    /// How many times the look has been changed in this show.
    shown_looks: usize,
    next_look_time: f64,
    /// The velocity of the camera, in pixels a second.
    velocity: [f64; 2],
    last_input_time: f64,
    /// The show has started, and `direct` has yet to prepare the view.
    is_beginning: bool,
    /// Whether the panels were shown before the show, and so come back after it.
    had_panels: bool,
}

impl ShowMode {
    /// Starts afresh as a show begins or ends. Returns whether the panels are to be shown from now on.
    pub fn switch(&mut self, is_on: bool, has_panels: bool) -> bool {
        let had_panels = self.had_panels;
        let programme = std::mem::take(&mut self.programme);
        *self = Self { programme, is_beginning: is_on, had_panels: has_panels, ..Self::default() };
        !is_on && had_panels
    }

    /// Notes whether the user is active, as they are while `is_busy` with a panel or a dialog. It must run before the
    /// shortcuts are taken out of the input.
    pub fn note_input(&mut self, ui: &Ui, is_busy: bool) {
        let is_user_input = |event: &Event| {
            matches!(event, Event::Key { .. } | Event::MouseWheel { .. } | Event::PointerMoved(_))
        };
        ui.input(|input| {
            let has_input = input.pointer.any_down() || input.events.iter().any(is_user_input);
            if is_busy || self.is_beginning || has_input {
                self.last_input_time = input.time;
                self.velocity = [0.0; 2];
            }
        });
    }

    /// Moves the show on by one frame. Outside a show it only clears the pane's flags.
    pub fn direct(&mut self, ui: &Ui, pane: &mut Pane, status: &Status) {
        let now = ui.input(|input| input.time);
        let frame_seconds = ui.input(|input| input.unstable_dt.min(0.25));
        pane.drifts = status.show.is_some();
        pane.is_bare = pane.drifts && now > self.last_input_time + IDLE_SECONDS;
        let Some(focus) = status.show.map(|show| show.focus) else { return };
        if self.is_beginning {
            self.is_beginning = false;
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
        if is_running
            && !is_steered
            && let Some(cells) = status.cells()
        {
            let repeats = pane.view.look.cells.repeats && Torus::of(cells.rule.topology).is_some();
            let offset = focus
                .map_or([0.0; 2], |focus| offset_to(focus, &pane.view.camera.view, &cells.rule, repeats));
            self.drift(pane, offset, frame_seconds.into());
        }
    }

    fn change_look(&mut self, pane: &mut Pane, now: f64) {
        let ShowProgramme { looks, seconds_a_look, repeats_torus } = &self.programme;
        // A single look is faded into only once.
        let has_next = looks.len() > 1 || self.shown_looks < looks.len();
        if has_next && now >= self.next_look_time {
            let mut look = looks[self.shown_looks % looks.len()].clone();
            look.cells.repeats |= repeats_torus;
            look.cells.smooth |= pane.view.look.cells.smooth;
            pane.fade_into(Look { grid_lines: false, ..look });
            self.shown_looks += 1;
            self.next_look_time = now + seconds_a_look;
        }
    }

    /// Eases the camera towards a point that is `offset` pixels away, over a frame of `seconds`.
    fn drift(&mut self, pane: &mut Pane, offset: [f64; 2], seconds: f64) {
        let max_speed = MAX_DRIFT_SPEED * f64::from(pane.view.camera.view.size[1]);
        let scale = (1.0 / (4.0 * LAG_SECONDS)).min(max_speed / offset[0].hypot(offset[1]));
        let share = 1.0 - (-seconds / LAG_SECONDS).exp();
        for (speed, pixels) in self.velocity.iter_mut().zip(offset) {
            *speed += (pixels * scale - *speed) * share;
        }
        pane.view.camera.drag(self.velocity.map(|speed| -speed * seconds));
    }
}

/// The pixels from the middle of the view to `focus`. On a torus that `repeats`, that is the nearest copy of it. On any
/// other bounded grid, the offset stops where the view would leave the grid.
fn offset_to(focus: Point, view: &Viewport, rule: &Rule, repeats: bool) -> [f64; 2] {
    let extent = rule.topology.extent();
    let along = |axis: usize| {
        let cell = [focus.x, focus.y][axis];
        let start = [extent.left, extent.top][axis];
        let side = [extent.width(), extent.height()][axis] as f64;
        let offset = Place::at(cell).minus(view.centre[axis]);
        if repeats {
            return (offset + side / 2.0).rem_euclid(side) - side / 2.0;
        }
        if rule.topology.sides()[axis] == 0 {
            return offset;
        }
        let middle = Place::at(start).moved(side / 2.0).minus(view.centre[axis]);
        let room = (side - f64::from(view.size[axis]) / view.zoom).max(0.0) / 2.0;
        offset.clamp(middle - room, middle + room)
    };
    view.pixels_in([along(0), along(1)])
}
