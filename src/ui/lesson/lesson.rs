//! The one switch that turns the window into a lesson.

use super::Example;
use crate::library;
use crate::life::Rect;
use crate::sim::Speed;
use crate::ui::canvas::Canvas;
use crate::ui::requests::Requests;
use crate::workspace::{Command, Status, TabCommand};

/// Two generations a second, which the eye can follow.
const SLOW_NOTCH: usize = 1;
/// The size of a cell, in points, at which its count is easy to read.
const CELL_POINTS: f64 = 28.0;

/// What the lesson puts back when it ends.
struct BeforeLesson {
    speed: Speed,
    has_forecasts: bool,
}

/// Whether a lesson is on. It slows the cells, zooms in, shows the counts and has the canvas draw in the colours for
/// teaching. It changes no tab's own look, so ending it leaves no trace in the user's work.
#[derive(Default)]
pub struct Lesson {
    before: Option<BeforeLesson>,
    /// The example whose tab has been asked for, and is to be set going when it comes.
    awaited: Option<&'static Example>,
}

impl Lesson {
    pub fn is_on(&self) -> bool {
        self.before.is_some()
    }

    /// Starts the lesson on the cells that are on screen.
    pub fn begin(&mut self, canvas: &mut Canvas) {
        self.switch_on(canvas);
        let view = canvas.view_mut();
        view.speed = Speed::at(view.speed.notch().min(SLOW_NOTCH));
        if !view.camera.shows_digits() {
            view.camera.zoom_to(CELL_POINTS * view.camera.density);
        }
    }

    pub fn end(&mut self, canvas: &mut Canvas) {
        let Some(before) = self.before.take() else { return };
        canvas.is_teaching = false;
        canvas.has_forecasts = before.has_forecasts;
        let view = canvas.view_mut();
        if view.speed.notch() == SLOW_NOTCH {
            view.speed = before.speed;
        }
    }

    /// Starts the lesson on an example, in a new tab. That takes the place of the example before.
    pub fn open(
        &mut self,
        example: &'static Example,
        canvas: &mut Canvas,
        status: &Status,
        requests: &mut Requests,
    ) {
        let Some(entry) = library::built_in().into_iter().find(|entry| entry.name == example.name) else {
            return;
        };
        self.switch_on(canvas);
        self.awaited = Some(example);
        requests.command(Command::OpenPattern(Box::new(entry.pattern)));
        let old_tab = &status.active().tab;
        if Example::in_tab(old_tab).is_some() {
            requests.command(Command::Close { tab: old_tab.id, discards: false });
        }
    }

    /// Must be told of each change of the active tab.
    pub fn enter_tab(&mut self, canvas: &mut Canvas, status: &Status, requests: &mut Requests) {
        let awaited = self.awaited.take();
        if awaited.is_none() || awaited != Example::in_tab(&status.active().tab) {
            return;
        }
        let view = canvas.view_mut();
        view.speed = Speed::at(SLOW_NOTCH);
        view.camera.look_at(room_for_example(status));
        canvas.send_changes(requests);
        requests.tab_command(TabCommand::RunOrPause);
    }

    /// Catches up with a glider that is leaving the picture, unless the user has taken the camera over.
    pub fn keep_glider_in_sight(&self, canvas: &mut Canvas, status: &Status) {
        let camera = &mut canvas.view_mut().camera;
        if self.is_on()
            && Example::in_tab(&status.active().tab) == Some(&Example::GLIDER)
            && let Some((sight, bounds)) = camera.sight().zip(bounds_of_cells(status))
            && !sight.encloses(bounds)
        {
            camera.look_at(room_for_example(status));
        }
    }

    fn switch_on(&mut self, canvas: &mut Canvas) {
        let before = BeforeLesson { speed: canvas.active().view.speed, has_forecasts: canvas.has_forecasts };
        self.before.get_or_insert(before);
        canvas.active_mut().is_plain = false;
        canvas.is_teaching = true;
        canvas.has_forecasts = true;
    }
}

fn bounds_of_cells(status: &Status) -> Option<Rect> {
    status.cells()?.count.stats.bounds
}

/// The cells to keep in view. A glider goes down and to the right, so that is where its room is.
fn room_for_example(status: &Status) -> Option<Rect> {
    let bounds = bounds_of_cells(status)?;
    Some(match Example::in_tab(&status.active().tab) {
        Some(&Example::GLIDER) => bounds.grown(7).translated(3, 3),
        _ => bounds.grown(3),
    })
}
