//! A tab on screen.

mod keyframes;

use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Pos2, Ui};

use super::pointer::Spot;
use crate::document::{DocumentId, Grouping, View, ViewChange};
use crate::drawing::Shown;
use crate::life::{Generation, Point, Rule};
use crate::picture::Viewport;
use crate::render::stack::CellStyle;
use crate::render::{Camera, FramePlan, Look, Theme, motion, tiling_of};
use crate::ui::motion::{PaneClock, TimeSource};
use crate::ui::requests::{Requests, WindowRequest};
use crate::workspace::{Command, PaneStatus, TabCommand, ViewUpdate};

/// How often the document is told of the look's clock while that goes.
const CLOCK_REPORT_SECONDS: f64 = 1.0;

/// One tab on screen. It owns the tab's camera and its playhead, and turns the pointer's place into pixels
/// and cells.
///
/// The rest of the view is the document's. Panels edit the copy in `view`, so that a slider never waits for the
/// worker, and `send_changes` sends each difference to the document under a serial number. A status that gives that
/// number back has heard all of them, and only such a status may replace the copy, or a slider would jump back. That
/// is also how an undo or a script shows here.
///
/// The document's look is that of its whole film. The one in `view` is only the look at the playhead, without the
/// camera's keyframes or the other looks, so no panel can delete those or pass them on. `film` puts the two together.
pub struct Pane {
    tab: DocumentId,
    pub view: View,
    /// The look of the whole film. Its look at `place` lacks the latest edits of the one in `view`.
    film: Look,
    place: usize,
    clock: PaneClock,
    /// The time for which the camera was last put where its keyframes have it.
    camera_seconds: Option<f64>,
    /// The view as the document has it, or will have once all updates have arrived.
    sent: View,
    /// The serial number of the last update to what the document owns.
    serial: u64,
    pub is_pointer_down: bool,
    /// The look has changed since the pointer went down, so further changes are part of the same undo step.
    is_dragging_look: bool,
    /// The user has asked for an undo or a redo, so a look that comes from the document is the user's choice.
    expects_look: bool,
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
    population: f64,
    /// The generation of the last status, from which a drifting camera counts.
    generation: Option<Generation>,
    /// Whether the pane belongs to a show, which changes the look by itself.
    pub drifts: bool,
    /// Nothing is drawn over the cells.
    pub is_bare: bool,
}

impl Pane {
    pub(super) fn new(status: &PaneStatus) -> Self {
        let view = status.view.clone();
        let clock = PaneClock::new(status);
        // A camera that was ever moved stays where it was left.
        let camera_seconds = view.camera.sight().is_none().then_some(clock.seconds());
        let mut pane = Self {
            tab: status.tab.id,
            film: view.look.clone(),
            place: 0,
            clock,
            camera_seconds,
            sent: view.clone(),
            serial: status.view_serial,
            is_pointer_down: false,
            is_dragging_look: false,
            expects_look: false,
            rule: status.rule(),
            corner: [0; 2],
            shown: None,
            is_flat: false,
            is_plain: false,
            other_look: None,
            fades: 0,
            population: 0.0,
            generation: status.cells.as_ref().map(|cells| cells.generation),
            drifts: false,
            is_bare: false,
            view,
        };
        pane.offer_present_look();
        pane
    }

    /// Takes in what the document says. All changes to the view must have been sent before.
    pub(super) fn set_status(&mut self, status: &PaneStatus, requests: &mut Requests) {
        if status.view_serial >= self.serial {
            for change in self.sent.changes_to(&status.view) {
                if change.is_of_pane() {
                    continue;
                }
                self.sent.apply(change.clone());
                match change {
                    ViewChange::Look { look, has_filters } => self.take_look(*look, has_filters, requests),
                    change => self.view.apply(change),
                }
            }
        }
        self.clock.set_status(status, &self.view);
        self.offer_present_look();
        self.rule = status.rule();
        let generation = status.cells.as_ref().map(|cells| cells.generation);
        if let Some((before, now)) = std::mem::replace(&mut self.generation, generation).zip(generation) {
            self.view.camera.track((now.0 as i128 - before.0 as i128) as f64);
        }
        self.population = status.cells.as_ref().map_or(0.0, |cells| cells.count.stats.population.0 as f64);
    }

    /// Takes over a look that the document has changed to, as after an undo.
    fn take_look(&mut self, film: Look, has_filters: bool, requests: &mut Requests) {
        if self.is_camera_on_path() {
            self.camera_seconds = None;
        }
        self.film = film;
        self.view.has_filters = has_filters;
        self.offer_present_look();
        if self.expects_look {
            self.expects_look = false;
            requests.window(WindowRequest::RememberLook(Box::new(self.view.look.clone())));
        }
    }

    pub(super) fn set_shown(&mut self, shown: Shown) {
        self.clock.set_shown(&shown);
        self.shown = Some(shown);
    }

    /// Tells the document how the view differs from what it was last sent.
    pub(super) fn send_changes(&mut self, requests: &mut Requests) {
        static LAST_SERIAL: AtomicU64 = AtomicU64::new(0);
        self.tend_film();
        let seconds = self.clock.seconds();
        if !self.clock.is_playing() || (seconds - self.view.seconds).abs() >= CLOCK_REPORT_SECONDS {
            self.view.seconds = seconds;
        }
        let whole = View { look: self.film.clone(), ..self.view.clone() };
        // The looks that a show goes through are not the user's choices.
        let grouping =
            if self.is_dragging_look || self.drifts { Grouping::SameStep } else { Grouping::NewStep };
        let has_new_look = whole.look != self.sent.look;
        self.is_dragging_look = self.is_pointer_down && (self.is_dragging_look || has_new_look);
        if has_new_look && !self.drifts {
            requests.window(WindowRequest::RememberLook(Box::new(self.view.look.clone())));
        }
        // A seek comes first, so that a status with the new serial has heard of it.
        for command in self.clock.take_commands() {
            requests.command(Command::Tab(self.tab, command));
        }
        let changes = self.sent.changes_to(&whole);
        if self.clock.is_unsent() || !changes.iter().all(ViewChange::is_of_pane) {
            self.serial = LAST_SERIAL.fetch_add(1, Ordering::Relaxed) + 1;
            self.clock.note_sent(self.serial);
        } else if changes.is_empty() {
            return;
        }
        self.sent = whole;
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

    pub fn set_flat(&mut self, is_flat: bool) {
        self.is_flat = is_flat;
    }

    pub fn is_flattened(&self) -> bool {
        self.is_flat && self.view.has_filters && self.view.look.is_warped()
    }

    /// Whether the picture at the playhead is drawn through a warp.
    pub fn is_warped(&self) -> bool {
        let look = self.look();
        look.alone(look.place_at(self.clock.seconds())).is_warped()
    }

    /// The look of the film to draw, which plain cells, a comparison or a flat view make differ from the document's.
    pub fn look(&self) -> Look {
        if self.is_plain {
            let theme = Theme::named("plain").unwrap_or_default();
            let plain = Look {
                theme,
                grid_lines: self.view.look.grid_lines,
                cells: CellStyle { repeats: self.view.look.cells.repeats, ..CellStyle::default() },
                ..Look::default().without_filters()
            };
            return plain.with_camera_of(&self.film);
        }
        let look = self.other_look.clone().unwrap_or_else(|| self.whole_view().filtered_look());
        if self.is_flat { look.without_warps() } else { look }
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

    /// Fits the camera to the pane's place in the window, and to its keyframes.
    pub fn fit_to(&mut self, ui: &Ui) {
        let rect = ui.max_rect();
        let scale = ui.pixels_per_point();
        let to_pixels =
            |point: Pos2| [point.x, point.y].map(|points| (points * scale).round().max(0.0) as u32);
        let corner = to_pixels(rect.min);
        let end = to_pixels(rect.max);
        self.corner = corner;
        let size = [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]).max(1));
        // Keyframes give the picture's height in cells, so the zoom must change with its height in pixels.
        if size != self.view.camera.view.size && self.is_camera_on_path() {
            self.camera_seconds = None;
        }
        let has_cells = matches!(self.clock.source(), TimeSource::Cells { .. });
        let camera = &mut self.view.camera;
        camera.set_scale(scale);
        camera.prefer_whole_ratios(has_cells && self.rule.topology.grid().is_none());
        camera.set_tiling(tiling_of(&self.rule));
        camera.resize(size);
        self.follow_camera_keyframes();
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
