//! The window's half of a show.

use egui::{CursorIcon, Event, Rect, StrokeKind, Ui, vec2};

use super::drift::Drift;
use super::programme::Programme;
use super::{ShowOptions, ShowPlace};
use crate::config::ShowSettings;
use crate::drawing::Framing;
use crate::picture::{Size, Viewport};
use crate::render::{Look, PhotoMode};
use crate::ui::canvas::Pane;
use crate::ui::requests::Requests;
use crate::workspace::{Command, Status};

/// After the user's last touch, the camera stays still and the pointer stays visible for this long.
const IDLE_SECONDS: f64 = 2.5;

/// Directs a show, and says what its audience sees.
///
/// The workspace says whether there is a show and which cell to head for. This type steers the camera there, changes
/// the look on time, and hides the pointer while the user is idle. `prepare` comes before the workspace is asked for a
/// show, and `switch` when its status says that one has begun or ended. In each frame, call `begin_frame` first and
/// `direct` after the canvas.
///
/// With a projector, the first window's pane takes the projector's shape and shows the same cells. What helps the
/// performer there, such as a flat view or plain cells, does not reach the audience.
#[derive(Default)]
pub struct ShowMode {
    /// The size of the projector's picture, once its window is open.
    pub projector_size: Option<Size>,
    place: ShowPlace,
    programme: Programme,
    drift: Drift,
    is_on: bool,
    /// The show has started, and `direct` has yet to prepare the view.
    is_beginning: bool,
    has_panels: bool,
    /// Whether the panels were shown before the show, and so come back after it.
    had_panels: bool,
    /// The workspace has been told that the show's tab holds work of the user's.
    is_kept: bool,
    /// When the user last touched this show, on egui's clock.
    last_touch_time: Option<f64>,
    /// Where `direct` left the camera.
    last_view: Option<Viewport>,
}

impl ShowMode {
    /// Sets how the next show runs. `look_named` finds a look in the gallery. A show that is under way stays as it is.
    pub fn prepare(
        &mut self,
        options: ShowOptions,
        settings: &ShowSettings,
        look_named: impl Fn(&str) -> Option<Look>,
    ) {
        if self.is_on {
            return;
        }
        let settings = ShowSettings {
            begins_with_own_look: settings.begins_with_own_look && options.looks.is_none(),
            seconds_a_look: options.seconds_a_look.unwrap_or(settings.seconds_a_look),
            ..settings.clone()
        };
        let chosen = || settings.looks.iter().filter_map(|name| look_named(name)).collect();
        let programme = Programme::new(options.looks.unwrap_or_else(chosen), &settings);
        *self = Self { place: options.place, programme, ..Self::default() };
    }

    /// Takes note that a show has begun or ended. Returns whether the panels are to be shown from now on.
    pub fn switch(&mut self, is_on: bool, has_panels: bool) -> bool {
        self.is_on = is_on;
        self.is_beginning = is_on;
        if is_on {
            self.had_panels = has_panels;
        }
        self.place == ShowPlace::Projector || (!is_on && self.had_panels)
    }

    /// The place of the show that is under way.
    pub fn place(&self) -> Option<ShowPlace> {
        self.is_on.then_some(self.place)
    }

    /// Whether the audience sees this window, so that no word may lie over the picture.
    pub fn is_clean(&self) -> bool {
        self.place() == Some(ShowPlace::FullScreen) && !self.has_panels
    }

    /// Notes whether the user is at work in a show that fills the screen. It must run before the shortcuts are taken
    /// out of the input.
    pub fn begin_frame(&mut self, ui: &Ui, has_panels: bool, has_dialog: bool) {
        self.has_panels = has_panels;
        let has_key = ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { .. })));
        if self.place() == Some(ShowPlace::FullScreen) && (has_panels || has_dialog || has_key) {
            self.note_touch(ui);
        }
    }

    /// The part of `ui` that the picture takes. With a projector it has the projector's shape, and gets an outline.
    pub fn picture_area(&self, ui: &Ui) -> Rect {
        let room = ui.max_rect();
        let Some(size) = self.projector_size.filter(|_| self.is_on) else { return room };
        let shape = vec2(size[0] as f32, size[1] as f32);
        let scale = (room.size() / shape).min_elem();
        let area = Rect::from_center_size(room.center(), shape * scale);
        let outline = ui.visuals().widgets.noninteractive.bg_stroke;
        ui.painter().rect_stroke(area, 0.0, outline, StrokeKind::Outside);
        area
    }

    /// What the projector should show, given the pane and its own framing.
    pub fn projector_framing(&self, pane: &Pane, framing: Framing) -> Option<Framing> {
        let size = self.projector_size.filter(|_| self.is_on)?;
        let scale = f64::from(size[1]) / f64::from(framing.view.size[1]);
        let zoom = (framing.view.zoom * scale).clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
        Some(Framing {
            view: Viewport { size, zoom, ..framing.view },
            look: pane.whole_view().filtered_look(),
            photo_mode: PhotoMode::default(),
            forecasts: false,
            gallery: None,
            ..framing
        })
    }

    /// Moves the show on by one frame. `ui` is the picture's. Outside a show it only clears the pane's flags.
    pub fn direct(&mut self, ui: &Ui, pane: &mut Pane, status: &Status, requests: &mut Requests) {
        pane.drifts = status.show.is_some();
        pane.is_bare = false;
        let Some(focus) = status.show.map(|show| show.focus) else { return };
        let now = ui.input(|input| input.time);
        if self.is_beginning {
            self.is_beginning = false;
            pane.view.selection = None;
            pane.view.photo_mode = PhotoMode::default();
            self.programme.begin(pane, now);
        }
        let has_changed_look = self.programme.adopt_change(pane, now);
        if has_changed_look && self.has_panels && !self.is_kept {
            self.is_kept = true;
            requests.command(Command::KeepShow);
        }
        let is_running = status.cells().is_none_or(|cells| cells.is_running);
        if is_running {
            self.programme.advance(pane, now);
        }

        // With a projector, keys are for the sliders too, so only those count that move the camera.
        let has_moved_camera =
            self.place == ShowPlace::Projector && self.last_view != Some(pane.view.camera.view);
        if has_moved_camera || is_pointer_at_work(ui) {
            self.note_touch(ui);
        }
        let is_idle = self.last_touch_time.is_none_or(|time| now > time + IDLE_SECONDS);
        if is_idle && self.is_clean() {
            pane.is_bare = true;
            ui.ctx().set_cursor_icon(CursorIcon::None);
        }
        if is_idle
            && is_running
            && let Some(cells) = status.cells()
        {
            let frame_seconds = ui.input(|input| input.unstable_dt.min(0.25));
            self.drift.steer(pane, focus, &cells.rule, frame_seconds.into());
        }
        self.last_view = Some(pane.view.camera.view);
        ui.ctx().request_repaint_after_secs(0.5);
    }

    fn note_touch(&mut self, ui: &Ui) {
        self.last_touch_time = Some(ui.input(|input| input.time));
        self.drift = Drift::default();
    }
}

/// Whether the pointer is moved, pressed or scrolled over the picture.
fn is_pointer_at_work(ui: &Ui) -> bool {
    let is_of_pointer = |event: &Event| matches!(event, Event::MouseWheel { .. } | Event::PointerMoved(_));
    ui.input(|input| {
        let is_over = input.pointer.latest_pos().is_some_and(|at| ui.max_rect().contains(at));
        is_over && (input.pointer.any_down() || input.events.iter().any(is_of_pointer))
    })
}
