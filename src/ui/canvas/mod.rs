//! The picture's part of the window: the panes, the tools, and what is drawn over the cells.

mod banner;
mod caption;
mod caret;
mod comparison;
mod editor;
mod hand;
mod hints;
mod hovered_state;
mod labels;
mod legend;
mod navigation;
mod overlay;
mod pane;
mod panes;
mod photo;
mod piece;
mod placements;
mod plate;
mod pointer;
mod selecting;
mod toolbox;
mod tray;

use std::sync::Arc;

use egui::{Event, Id, Role, Sense, Ui, UiBuilder, WidgetInfo};

pub use pane::Pane;
pub use piece::Move;
pub use toolbox::{PLACINGS, Toolbox};

use super::action::Action;
use super::floating;
use super::requests::Requests;
use super::tool::Tool;
use crate::config::Settings;
use crate::document::View;
use crate::drawing::{Framing, Shown};
use crate::life::{Clip, Generation, Point, Rect, Rule, State};
use crate::render::stages::Variant;
use crate::render::stages::kernel::Kernel;
use crate::render::stages::palette::Matching;
use crate::render::{Look, Theme};
use crate::workspace::{self, Command, Notice, Status};
use banner::Banner;
use comparison::Comparison;
use editor::{Editor, is_over};
use hints::Hints;
use hovered_state::HoveredState;
use labels::Labels;
use navigation::Navigation;
use overlay::Overlay;
use panes::Panes;

/// The gap between two panes.
const PANE_GAP_POINTS: f32 = 2.0;
/// The height of the strip at the foot of two panes in which their captions stand.
const CAPTION_POINTS: f32 = 32.0;

/// The egui id of the active pane's canvas.
pub fn id() -> Id {
    Id::unique("canvas")
}

/// The part of the window that shows the picture, with all that is drawn over it and done to it by pointer.
///
/// It owns one `Pane` for each tab on screen, and one `Editor`, whose tools work on the active pane only. It draws no
/// cells itself: `framings` says what the renderer should draw, and `set_shown` tells it what was drawn.
///
/// The interface calls `begin_frame` before its panels and `show` after them, and passes on each status and event of
/// the workspace. The canvas changes no document. Edits leave as requests, and changes to a view leave by
/// `send_changes`, which must come before a new status is taken in.
pub struct Canvas {
    panes: Panes,
    editor: Editor,
    navigation: Navigation,
    hints: Hints,
    hovered_state: HoveredState,
    labels: [Labels; workspace::MAX_PANES],
    banner: Banner,
    comparison: Comparison,
    /// Whether each cell shows its count of neighbours.
    pub has_forecasts: bool,
    /// An export's frame lies over the active pane, and takes the pointer in place of the tools.
    pub is_framed: bool,
    /// An audience sees the picture, so only the tool in use is drawn over it.
    pub is_clean: bool,
    /// Whether cells are drawn in the colours of the lesson, in place of each tab's look.
    pub is_teaching: bool,
}

impl Canvas {
    pub fn new(status: &Status) -> Self {
        Self {
            panes: Panes::new(status),
            editor: Editor::default(),
            navigation: Navigation::default(),
            hints: Hints::default(),
            hovered_state: HoveredState::default(),
            labels: Default::default(),
            banner: Banner::default(),
            comparison: Comparison::default(),
            has_forecasts: false,
            is_framed: false,
            is_clean: false,
            is_teaching: false,
        }
    }

    pub fn panes(&self) -> &[Pane] {
        self.panes.all()
    }

    pub fn active(&self) -> &Pane {
        self.panes.active()
    }

    pub fn active_mut(&mut self) -> &mut Pane {
        self.panes.active_mut()
    }

    pub fn view_mut(&mut self) -> &mut View {
        &mut self.panes.active_mut().view
    }

    pub fn toolbox(&self) -> &Toolbox {
        &self.editor.toolbox
    }

    pub fn toolbox_mut(&mut self) -> &mut Toolbox {
        &mut self.editor.toolbox
    }

    /// What the bar of tool options edits.
    pub fn options_mut(&mut self) -> (&mut Toolbox, &mut View) {
        (&mut self.editor.toolbox, &mut self.panes.active_mut().view)
    }

    pub fn hovered(&self) -> Option<Point> {
        self.editor.hovered()
    }

    /// The state of the hovered cell, while the cells stand still.
    pub fn hovered_state(&self) -> Option<State> {
        self.hovered_state.state()
    }

    pub fn holds_piece(&self) -> bool {
        self.editor.hand.piece().is_some()
    }

    /// Lets go of the piece, which stays where it is. Returns whether there was one.
    pub fn let_go_of_piece(&mut self) -> bool {
        self.editor.hand.let_go(&mut self.panes.active_mut().view)
    }

    /// Deletes the piece in the hand. Returns whether there was one.
    pub fn delete_piece(&mut self, requests: &mut Requests) -> bool {
        self.editor.hand.delete(requests)
    }

    pub fn prepare_for_undo(&mut self) {
        let pane = self.panes.active_mut();
        self.editor.hand.let_go_for_undo(&mut pane.view);
        pane.expect_look();
    }

    /// Moves the piece in the hand. Returns whether there is one, or one is being lifted.
    pub fn move_piece(&mut self, step: Move, status: &Status, requests: &mut Requests) -> bool {
        status.cells().is_some_and(|cells| self.editor.move_piece(step, cells, requests))
    }

    /// As `move_piece`. With an empty hand, it first places the ghost, or if it `may_lift` takes up the selection.
    pub fn grab_and_move(
        &mut self,
        step: Move,
        may_lift: bool,
        status: &Status,
        requests: &mut Requests,
    ) -> bool {
        let Some(cells) = status.cells() else { return false };
        self.editor.grab(step, may_lift, &mut self.panes.active_mut().view, cells, requests);
        self.editor.move_piece(step, cells, requests)
    }

    /// Where a label would go, and how many cells away one may be to count as being there.
    pub fn label_place(&self) -> (Point, i64) {
        const LABEL_REACH_PIXELS: f64 = 16.0;
        let View { camera, selection, .. } = &self.active().view;
        let cell = self.hovered().or(selection.as_ref().map(|selection| selection.area.middle()));
        let centre = Point::new(camera.view.centre[0].cell, camera.view.centre[1].cell);
        let reach_cells = (LABEL_REACH_PIXELS / camera.view.zoom) as i64;
        (cell.unwrap_or(centre), reach_cells)
    }

    pub fn show_found(&mut self, areas: Vec<Rect>, generation: Generation, status: &Status) {
        if let Some((first, cells)) = areas.first().zip(status.cells()) {
            self.view_mut().camera.go_to(first.middle());
            self.hints.set_found(areas, generation, cells);
        }
    }

    /// What each pane should show. The `gallery` is there while the look panel is on screen.
    pub fn framings(&self, gallery: Option<&Arc<[Look]>>) -> Vec<Framing> {
        let framing = |pane: &Pane| Framing {
            tab: pane.tab(),
            view: pane.view.camera.view,
            look: pane.look(),
            photo_mode: pane.view.photo_mode,
            forecasts: self.has_forecasts && pane.view.camera.shows_digits(),
            gallery: gallery.filter(|_| pane.tab() == self.active().tab()).cloned(),
            fades: pane.fades,
            cue: pane.clock().cue(),
            drifts: pane.drifts,
        };
        self.panes().iter().map(framing).collect()
    }

    pub fn set_status(&mut self, status: &Status, requests: &mut Requests) {
        // A tab that is leaving the screen takes its last changes along.
        self.send_changes(requests);
        let is_new_tab = status.active_id() != self.active().tab();
        self.panes.set_status(status, requests);
        self.editor.follow_rule(&status.active().rule());
        if is_new_tab {
            self.hints = Hints::default();
            self.hovered_state = HoveredState::default();
            self.editor.leave_tab(&status.active().rule(), &self.panes.active().view);
            if !self.editor.toolbox.has_ghost() {
                self.banner.offered_rule = None;
            }
        }
    }

    pub fn fade_into(&mut self, look: Look) {
        self.panes.active_mut().fade_into(look);
        if self.active().view.look.is_warped() {
            self.make_way_for_warp();
        }
    }

    /// Takes note of an edit of the active look, which was `before`. Whoever changes a look wants to see it, so
    /// whatever hides the change ends.
    pub fn show_edit_of_look(&mut self, before: &Look) {
        let pane = self.panes.active_mut();
        let look = &pane.view.look;
        if look == before {
            return;
        }
        pane.is_plain = false;
        if look.is_warped() && look.stages != before.stages {
            self.make_way_for_warp();
        }
    }

    /// Ends all that needs a flat view. A piece stays where it was placed.
    fn make_way_for_warp(&mut self) {
        self.let_go_of_piece();
        if self.editor.toolbox.needs_flat_view() {
            self.editor.toolbox.take_up(Tool::Pencil);
        }
        self.view_mut().selection = None;
        self.has_forecasts = false;
    }

    pub fn compare_looks(&mut self) {
        self.comparison = Comparison::Asked;
    }

    /// Comes before the panels in each frame.
    pub fn begin_frame(&mut self, ui: &Ui, settings: &Settings, requests: &mut Requests) {
        let is_pointer_down = ui.input(|input| input.pointer.any_down());
        self.panes.active_mut().is_pointer_down = is_pointer_down;
        self.editor.toolbox.remember_preview(settings, is_pointer_down, requests);
        self.navigation.scrolling = settings.scrolling;
    }

    pub fn set_shown(&mut self, shown: Shown) {
        self.panes.set_shown(shown);
    }

    pub fn set_stamp(&mut self, clip: Clip, rule: Rule) {
        let origin = clip.origin().unwrap_or(&rule.transition).clone();
        self.editor.toolbox.set_stamp(clip.under(Some(origin)));
        self.banner.offered_rule = Some(rule);
    }

    /// Takes in an event of the workspace, and passes over those that do not concern the canvas.
    pub fn handle_event(&mut self, event: workspace::Event, status: &Status, requests: &mut Requests) {
        use workspace::Event as E;
        let view = &mut self.panes.active_mut().view;
        match event {
            E::Palette(place, palette) => settings_at::<Matching>(view, place).set_palette(palette),
            E::Cube(place, lut) => *settings_at(view, place) = lut,
            E::Kernel(place, file) => *settings_at(view, place) = Kernel { file, ..Kernel::default() },
            E::Picked(clip) => self.editor.picked(clip, &status.active().rule(), view, requests),
            E::CameraMoved(tab, camera) if let Some(pane) = self.panes.find_mut(tab) => {
                pane.take_camera(camera)
            }
            E::Named(cell, object) => self.hints.receive_name(cell, object),
            E::State(cell, state) => self.hovered_state.receive(cell, state),
            E::Pasted(pasted) => {
                self.editor.toolbox.start_pasting(pasted.clip);
                self.banner.offered_rule = pasted.rule;
            }
            E::FileChanged(tab) => self.banner.changed_file = Some(tab),
            E::UsedFile(_) => self.banner.changed_file = None,
            _ => {}
        }
    }

    pub fn send_changes(&mut self, requests: &mut Requests) {
        self.panes.send_changes(requests);
    }

    /// Drops the first that there is of: a photo's seeding, what the editor holds, the marks of what was found, and
    /// the selection. Returns whether there was any.
    pub fn let_go(&mut self) -> bool {
        self.banner = Banner::default();
        let view = &mut self.panes.active_mut().view;
        if view.photo_mode.seeding.is_some() {
            view.photo_mode.seeding = None;
            return true;
        }
        if self.editor.let_go(view) {
            return true;
        }
        if self.hints.forget_found() {
            return true;
        }
        let had_selection = view.selection.is_some();
        view.selection = None;
        had_selection
    }

    /// Lays out the panes and handles their input. While a dialog or a menu `is_busy` with the pointer, a press does
    /// not paint.
    pub fn show(&mut self, ui: &mut Ui, status: &Status, is_busy: bool, requests: &mut Requests) {
        let is_comparing = self.comparison.update(ui);
        for index in 0..status.panes.len() {
            let other_look = self.other_look(index, status, is_comparing);
            self.panes.get_mut(index).other_look = other_look;
        }
        let whole = ui.max_rect();
        let mut rects = vec![whole];
        if status.panes.len() > 1 {
            let middle = whole.center().x.round();
            rects = vec![
                whole.with_max_x(middle - PANE_GAP_POINTS / 2.0),
                whole.with_min_x(middle + PANE_GAP_POINTS / 2.0),
            ];
            ui.painter().vline(middle, whole.y_range(), (PANE_GAP_POINTS, ui.visuals().panel_fill));
            floating::reserve(ui.ctx(), whole.with_min_y(whole.bottom() - CAPTION_POINTS));
        }
        let uis: Vec<Ui> = (0..)
            .zip(rects)
            .map(|(index, rect): (u8, _)| ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect)))
            .collect();
        for (index, ui) in uis.iter().enumerate() {
            self.panes.get_mut(index).fit_to(ui);
            self.flatten(index, status);
            self.navigate(ui, index, status, is_busy);
        }
        for (index, ui) in uis.iter().enumerate() {
            if index != status.active {
                offer_to_activate(ui, &status.panes[index], is_busy, requests);
            } else if !self.is_framed {
                self.edit(ui, status, is_busy, requests);
            }
            let bounds = status.panes[index].cells.as_ref().and_then(|cells| cells.count.stats.bounds);
            let frame_seconds = ui.input(|input| input.stable_dt);
            let is_gliding = self.panes.get_mut(index).view.camera.glide(frame_seconds.into(), bounds);
            if is_gliding {
                ui.ctx().request_repaint();
            }
        }
        self.panes.link(status.links);
        for (index, ui) in uis.iter().enumerate() {
            self.flatten(index, status);
            if self.is_framed && index == status.active {
                continue;
            }
            self.labels[index].follow(&status.panes[index].comments);
            self.draw_overlay(ui, index, status);
            if uis.len() > 1 {
                caption::show(ui, &status.panes[index], index == status.active);
            }
        }
        let hint = status.cells().filter(|_| !self.is_framed).and_then(|cells| self.hint(ui, &cells.rule));
        self.banner.show(ui, uis[status.active].max_rect(), status.active(), hint.as_deref(), requests);
        for (index, (ui, pane)) in uis.iter().zip(self.panes()).enumerate() {
            let theme = pane.look().theme;
            if theme.marks && !self.is_framed && status.panes[index].cells.is_some() {
                legend::show(ui, index, &theme, pane.view.camera.view.zoom);
            }
        }
    }

    /// The look that a pane shows in place of its own, for a lesson or a comparison.
    fn other_look(&self, index: usize, status: &Status, is_comparing: bool) -> Option<Look> {
        let pane = &status.panes[index];
        if self.is_teaching && pane.cells.is_some() {
            let theme = Theme::named("teaching").unwrap_or_default();
            return Some(Look { theme, grid_lines: true, ..Look::default().without_filters() });
        }
        if !is_comparing || index != status.active {
            return None;
        }
        // With no earlier look, the picture without its filters is what is worth seeing.
        Some(match &pane.previous_look {
            Some(look) => Look::clone(look),
            None => self.active().view.look.without_filters(),
        })
    }

    /// Switches a pane's warp off while something must be drawn flat over its cells.
    fn flatten(&mut self, index: usize, status: &Status) {
        let pane = self.panes.get_mut(index);
        let is_needed = (self.has_forecasts && !self.is_clean)
            || pane.view.selection.is_some()
            || (index == status.active && self.editor.needs_flat_view());
        let is_framed = self.is_framed && index == status.active;
        pane.set_flat(is_framed || (is_needed && !pane.is_bare && status.panes[index].cells.is_some()));
    }

    /// Pans and zooms by the wheel or the trackpad, which work on either pane.
    fn navigate(&mut self, ui: &Ui, index: usize, status: &Status, is_busy: bool) {
        let Some(at) = ui.input(|input| input.pointer.latest_pos()) else { return };
        if is_busy || !is_over(ui, at) {
            return;
        }
        let anchor = self.panes()[index].pixel(ui, at);
        let moved = if status.links.camera { status.active } else { index };
        self.navigation.steer(ui, &mut self.panes.get_mut(moved).view.camera, anchor);
    }

    /// Lets the tools work on the active pane, and shows the tray that goes with them.
    fn edit(&mut self, ui: &Ui, status: &Status, is_busy: bool, requests: &mut Requests) {
        let response = ui.interact(ui.max_rect(), id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let pane = self.panes.active_mut();
        let Some(cells) = status.cells() else {
            photo::interact(ui, response, &mut pane.view);
            return;
        };
        self.editor.interact(ui, response, pane, cells, is_busy, requests);
        self.hovered_state.ask(self.editor.hovered(), cells, requests);
        let viewport = pane.view.camera.view;
        let [first, last] = viewport.cells_shown().map(|[x, y]| Point::new(x, y));
        let generations = self.editor.toolbox.preview;
        let wanted =
            self.editor.preview_of(Rect::spanning(first, last), generations).filter(|_| generations > 0);
        self.hints.ask_preview(wanted, pane.tab(), cells, requests);
        let shows_names = viewport.zoom >= 2.0 && !is_busy && !self.is_clean && !self.has_forecasts;
        let named_cell = if shows_names { self.editor.pointed_at() } else { None };
        self.hints.ask_name(named_cell, cells, requests);
        let Editor { toolbox, hand, .. } = &mut self.editor;
        match &pane.view.selection {
            _ if hand.piece().is_some() || toolbox.has_ghost() => {
                let reached = status.active().answers.preview.as_ref().map(|preview| preview.generations);
                tray::hand(ui, hand.piece(), &mut toolbox.preview, reached, requests)
            }
            Some(selection) => tray::selection(ui, selection.area, status.active().selected, requests),
            None => {}
        }
        hand.show_placements(ui, status.active(), toolbox, requests);
    }

    pub fn try_placements(&mut self, status: &Status, requests: &mut Requests) {
        let Editor { toolbox, hand, .. } = &mut self.editor;
        if let Err(error) = hand.try_placements(status.active(), toolbox, requests) {
            requests.notice(Notice::Warning(format!("{error:#}")));
        }
    }

    fn draw_overlay(&self, ui: &Ui, index: usize, status: &Status) {
        let pane = &self.panes()[index];
        if pane.is_bare || pane.is_warped() || status.panes[index].cells.is_none() {
            return;
        }
        let overlay = Overlay::new(ui, pane.shown_view(), pane.corner());
        if self.has_forecasts
            && !self.is_clean
            && let Some(shown) = pane.shown()
        {
            let theme = pane.look().theme;
            for forecast in &shown.forecasts {
                overlay.forecast(forecast, &theme);
            }
        }
        if let Some(selection) = &pane.view.selection {
            overlay.selection(selection);
        }
        if !self.is_clean {
            self.labels[index].draw(&overlay);
        }
        if index == status.active
            && let Some(cells) = status.cells()
        {
            if self.hints.wants_preview()
                && let Some(preview) = &status.active().answers.preview
            {
                overlay.preview(preview);
            }
            self.hints.draw(&overlay, cells);
            self.editor.draw(&overlay);
            let forecasts = pane
                .shown()
                .filter(|_| self.has_forecasts && !self.is_clean)
                .map_or(&[][..], |shown| &shown.forecasts);
            if let Some(cell) = self.editor.pointed_at()
                && let Some(forecast) = forecasts.iter().find(|forecast| forecast.cell == cell)
            {
                overlay.reason(cell, &forecast.reason(&cells.rule.transition));
            }
        }
    }

    /// The line of help for the banner.
    fn hint(&self, ui: &Ui, rule: &Rule) -> Option<String> {
        if self.active().is_plain {
            return Some(Action::Plain.tooltip(ui, "Plain cells are on. The Look menu switches them off."));
        }
        let hint = if self.active().other_look.is_some() && !self.is_teaching {
            "The last look"
        } else if self.editor.has_caret() {
            "Arrows move.   Space is the mouse button.   Esc leaves."
        } else if self.holds_piece() {
            "Drag it or use the arrows to move it, or press Play."
        } else if self.toolbox().has_ghost() {
            "Click to place it."
        } else if self.has_forecasts && rule.transition.with_marks(None).is_err() {
            "Neighbour counts are not shown under this rule."
        } else if self.has_forecasts && !self.active().view.camera.shows_digits() {
            "Zoom in to see the neighbour counts."
        } else if self.active().is_flattened() && !self.is_teaching {
            "The warp is off while this tool, a selection or the neighbour counts are in use."
        } else {
            return None;
        };
        Some(hint.to_owned())
    }
}

/// The settings of the stage at this place, or else of the first of their kind. That stage is switched on, and so are
/// the filters as a whole.
fn settings_at<V: Variant>(view: &mut View, place: Option<usize>) -> &mut V {
    view.has_filters = true;
    let look = &mut view.look;
    let is_of_kind =
        |place: &usize| look.stages.get(*place).is_some_and(|stage| V::of(&stage.filter).is_some());
    match place.filter(is_of_kind) {
        Some(place) => {
            look.stages[place].on = true;
            V::of_mut(&mut look.stages[place].filter).expect("the stage is of this kind")
        }
        None => look.first_mut(true),
    }
}

/// A press in the other pane only makes it the active one, so that choosing it leaves no cell behind.
fn offer_to_activate(ui: &Ui, pane: &workspace::PaneStatus, is_busy: bool, requests: &mut Requests) {
    let response = ui.interact(ui.max_rect(), id().with("beside"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The other pane"));
    let is_press =
        |event: &Event| matches!(*event, Event::PointerButton { pos, pressed: true, .. } if is_over(ui, pos));
    if !is_busy && ui.input(|input| input.events.clone()).iter().any(is_press) {
        requests.command(Command::Activate(pane.tab.id));
    }
}
