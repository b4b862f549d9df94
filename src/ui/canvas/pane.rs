//! A tab on screen.

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Pos2, Ui};

use super::pointer::Spot;
use crate::document::{DocumentId, Grouping, View, ViewChange};
use crate::drawing::{ClockSetting, Shown};
use crate::life::{Point, Rule};
use crate::picture::Viewport;
use crate::render::stack::{CellStyle, with_usual_stages};
use crate::render::{Camera, FramePlan, Look, Theme, Timecode, motion};
use crate::ui::requests::{Requests, WindowRequest};
use crate::workspace::{Command, PaneStatus, TabCommand, ViewUpdate};

/// How often the document is told of the look's clock while that goes.
const CLOCK_REPORT_SECONDS: f64 = 1.0;

/// One tab on screen. It owns the tab's camera and the clock of its look, and turns the pointer's place into pixels
/// and cells.
///
/// The rest of the view is the document's. Panels edit the copy in `view`, so that a slider never waits for the
/// worker, and `send_changes` sends each difference to the document under a serial number. A status that gives that
/// number back has heard all of them, and only such a status may replace the copy, or a slider would jump back. That
/// is also how an undo or a script shows here.
pub struct Pane {
    tab: DocumentId,
    pub view: View,
    /// The view as the document has it, or will have once all updates have arrived.
    sent: View,
    /// The serial number of the last update to what the document owns.
    serial: u64,
    pub is_pointer_down: bool,
    /// The look has changed since the pointer went down, so further changes are part of the same undo step.
    is_dragging_look: bool,
    /// The user has asked for an undo or a redo, so a look that comes from the document is the user's choice.
    expects_look: bool,
    is_running: bool,
    is_photo: bool,
    rule: Rule,
    /// The picture's top-left corner in the window, in pixels.
    corner: [u32; 2],
    /// What the renderer drew last.
    shown: Option<Shown>,
    /// Selections, ghosts and digits are drawn flat, so a warp steps aside for them.
    is_flat: bool,
    /// The cells alone are shown, in place of any look.
    pub is_plain: bool,
    /// A look that is shown in place of the view's, for comparison.
    pub other_look: Option<Look>,
    /// How many times the look has been changed whole.
    pub fades: u32,
    /// The time that the look's clock was last set to.
    pub cue: ClockSetting,
    /// The camera is still to be put where the look has it at the cue.
    is_cued: bool,
    population: f64,
    /// Whether the pane belongs to a show, which changes the look by itself.
    pub drifts: bool,
    /// Nothing is drawn over the cells.
    pub is_bare: bool,
}

impl Pane {
    pub(super) fn new(status: &PaneStatus) -> Self {
        let view = status.view.clone();
        Self {
            tab: status.tab.id,
            sent: view.clone(),
            serial: status.view_serial,
            is_pointer_down: false,
            is_dragging_look: false,
            expects_look: false,
            is_running: false,
            is_photo: status.photo.is_some(),
            rule: status.rule(),
            corner: [0; 2],
            shown: None,
            is_flat: false,
            is_plain: false,
            other_look: None,
            fades: 0,
            cue: ClockSetting { serial: 1, seconds: view.seconds },
            // A camera that was ever moved stays where it was left.
            is_cued: status.cells.is_some() && view.camera.sight().is_some(),
            population: 0.0,
            drifts: false,
            is_bare: false,
            view,
        }
    }

    /// Takes in what the document says. All changes to the view must have been sent before.
    pub(super) fn set_status(&mut self, status: &PaneStatus, requests: &mut Requests) {
        if status.view_serial >= self.serial {
            for change in self.sent.changes_to(&status.view) {
                if change.is_of_pane() {
                    continue;
                }
                if let ViewChange::Look { look, .. } = &change
                    && self.expects_look
                {
                    self.expects_look = false;
                    requests.window(WindowRequest::RememberLook(look.clone()));
                }
                self.sent.apply(change.clone());
                self.view.apply(change);
            }
        }
        self.rule = status.rule();
        self.is_photo = status.photo.is_some();
        self.is_running = status.cells.as_ref().is_none_or(|cells| cells.is_running);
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

    /// Tells the document how the view differs from what it was last sent.
    pub(super) fn send_changes(&mut self, requests: &mut Requests) {
        static LAST_SERIAL: AtomicU64 = AtomicU64::new(0);
        let seconds = self.timecode().seconds;
        if !self.is_running || (seconds - self.view.seconds).abs() >= CLOCK_REPORT_SECONDS {
            self.view.seconds = seconds;
        }
        // The looks that a show goes through are not the user's choices.
        let grouping =
            if self.is_dragging_look || self.drifts { Grouping::SameStep } else { Grouping::NewStep };
        let has_new_look = self.view.look != self.sent.look;
        self.is_dragging_look = self.is_pointer_down && (self.is_dragging_look || has_new_look);
        if has_new_look && !self.drifts {
            requests.window(WindowRequest::RememberLook(Box::new(self.view.look.clone())));
        }
        let changes = self.sent.changes_to(&self.view);
        if changes.is_empty() {
            return;
        }
        if !changes.iter().all(ViewChange::is_of_pane) {
            self.serial = LAST_SERIAL.fetch_add(1, Ordering::Relaxed) + 1;
        }
        self.sent = self.view.clone();
        let update = ViewUpdate { changes, grouping, serial: self.serial };
        requests.command(Command::Tab(self.tab, TabCommand::ChangeView(update)));
    }

    /// Notes an undo or a redo, so that the look which it may bring is remembered as the user's choice.
    pub fn expect_look(&mut self) {
        self.expects_look = true;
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

    /// The viewport of the picture on screen. That may be a frame behind the camera, and what is drawn over it must
    /// stay on it.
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
        self.cue = ClockSetting { serial: self.cue.serial + 1, seconds };
        self.is_cued = true;
    }

    pub fn set_flat(&mut self, is_flat: bool) {
        self.is_flat = is_flat;
    }

    pub fn is_flattened(&self) -> bool {
        self.is_flat && self.view.has_filters && self.view.look.is_warped()
    }

    /// The look to draw with, which plain cells, a comparison or a flat view make differ from the view's.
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

    /// Changes the whole look. The camera's keys are not part of a look's style, so they stay unless the new look
    /// brings its own.
    pub fn fade_into(&mut self, look: Look) {
        if motion::has_keys(&look) {
            self.go_to_time(0.0);
        }
        self.view.look = with_usual_stages(look).with_camera_of(&self.view.look);
        self.view.has_filters = true;
        self.fades += 1;
        self.is_plain = false;
    }

    /// Takes over a camera that a script has moved, and keeps the pane's size.
    pub fn take_camera(&mut self, mut camera: Camera) {
        camera.resize(self.view.camera.view.size);
        self.view.camera = camera;
    }

    pub fn frame_plan(&self) -> FramePlan {
        let timecode = self.timecode();
        let look = motion::look_at(&self.look(), timecode);
        FramePlan::new(&look, &self.view.camera.view, &self.rule, timecode.seconds)
    }

    /// Fits the camera to the pane's place in the window, and to the look's keys if the clock has just been set.
    pub fn fit_to(&mut self, ui: &Ui) {
        let rect = ui.max_rect();
        let scale = ui.pixels_per_point();
        let to_pixels =
            |point: Pos2| [point.x, point.y].map(|points| (points * scale).round().max(0.0) as u32);
        let corner = to_pixels(rect.min);
        let end = to_pixels(rect.max);
        self.corner = corner;
        let camera = &mut self.view.camera;
        camera.set_scale(scale);
        camera.prefer_whole_ratios(!self.is_photo && self.rule.topology.grid().is_none());
        camera.set_lattice(self.rule.transition.is_hexagonal());
        camera.resize([0, 1].map(|axis| end[axis].saturating_sub(corner[axis]).max(1)));
        let was_cued = self.is_cued;
        self.is_cued = false;
        if was_cued && motion::moves_camera(&self.view.look) {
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
        Spot { pixel, cell: self.frame_plan().cell_at(pixel).map(|[x, y]| Point::new(x, y)) }
    }
}
