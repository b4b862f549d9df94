//! Moves the camera of a show slowly towards the action.

use crate::life::{Point, Rule};
use crate::picture::{Place, Viewport};
use crate::render::{Torus, motion};
use crate::ui::canvas::Pane;

/// The camera takes about this long to come round to a new course.
const LAG_SECONDS: f64 = 3.0;
/// The top speed of the camera, in heights of the view a second.
const MAX_SPEED: f64 = 0.03;

/// The course of a drifting camera. A new one starts from rest.
#[derive(Default)]
pub struct Drift {
    /// The velocity of the camera, in pixels a second.
    velocity: [f64; 2],
}

impl Drift {
    /// Eases the camera towards `focus` over a frame of `seconds`, unless keyframes steer it or it follows the pattern.
    pub fn steer(&mut self, pane: &mut Pane, focus: Option<Point>, rule: &Rule, seconds: f64) {
        if motion::moves_camera(&pane.film()) || pane.view.camera.is_following {
            return;
        }
        let repeats = pane.view.look.cells.repeats && Torus::of(rule.topology).is_some();
        let camera = &mut pane.view.camera;
        let offset = focus.map_or([0.0; 2], |focus| offset_to(focus, &camera.view, rule, repeats));
        let max_speed = MAX_SPEED * f64::from(camera.view.size[1]);
        let scale = (1.0 / (4.0 * LAG_SECONDS)).min(max_speed / offset[0].hypot(offset[1]));
        let share = 1.0 - (-seconds / LAG_SECONDS).exp();
        for (speed, pixels) in self.velocity.iter_mut().zip(offset) {
            *speed += (pixels * scale - *speed) * share;
        }
        camera.drag(self.velocity.map(|speed| -speed * seconds));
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
