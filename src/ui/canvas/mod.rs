//! The picture's part of the window: the panes, the tools, and what is drawn over the cells.

mod banner;
mod caption;
mod caret;
mod editor;
mod hand;
mod hints;
mod legend;
mod looks;
mod overlay;
mod pane;
mod panes;
mod photo;
mod pointer;
mod selecting;
mod toolbox;
mod tray;

use std::sync::Arc;

use egui::{Event, Id, MouseWheelUnit, Role, Sense, Ui, UiBuilder, WidgetInfo};

pub use pane::Pane;
pub use toolbox::{PLACINGS, Toolbox};

use super::action::Action;
use super::requests::Requests;
use crate::document::{Operation, View};
use crate::life::{Clip, Generation, Label, Point, Rect, Rule, Selection};
use crate::render::Look;
use crate::render::stages::Variant;
use crate::render::stages::kernel::Kernel;
use crate::render::stages::palette::Matching;
use crate::workspace::{self, Command, Framing, Notice, SettingsChange, Shown, Status};
use banner::Banner;
use editor::{Editor, is_over};
use hints::Hints;
use looks::EarlierLooks;
use overlay::Overlay;
use panes::Panes;

/// Between two panes, in points.
const GAP: f32 = 2.0;

/// That of the active pane.
pub fn id() -> Id {
    Id::unique("canvas")
}

pub struct Canvas {
    panes: Panes,
    editor: Editor,
    hints: Hints,
    banner: Banner,
    looks: EarlierLooks,
    has_forecasts: bool,
}

impl Canvas {
    pub fn new(status: &Status) -> Self {
        Self {
            panes: Panes::new(status),
            editor: Editor::default(),
            hints: Hints::default(),
            banner: Banner::default(),
            looks: EarlierLooks::default(),
            has_forecasts: false,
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

    /// What the bar of tool options edits.
    pub fn options_mut(&mut self) -> (&mut Toolbox, &mut View) {
        (&mut self.editor.toolbox, &mut self.panes.active_mut().view)
    }

    pub fn hovered(&self) -> Option<Point> {
        self.editor.hovered()
    }

    pub fn is_floating(&self) -> bool {
        self.editor.hand.floating.is_some()
    }

    /// For whatever needs the cells as they seem to be. Returns the edit, if there is one to make first.
    pub fn put_down(&mut self) -> Option<Operation> {
        let (operation, selection) = self.editor.hand.put_down(&self.editor.toolbox)?;
        self.view_mut().selection = selection;
        operation
    }

    /// Carries out an action that concerns a floating piece. Returns whether it was one.
    pub fn handle_piece(&mut self, action: Action, status: &Status, requests: &mut Requests) -> bool {
        let is_handled = status.cells().is_some_and(|cells| {
            self.editor.handle(action, &mut self.panes.active_mut().view, cells, requests)
        });
        if !is_handled
            && (selecting::needs_selection(action)
                || matches!(
                    action,
                    Action::Identify
                        | Action::Census
                        | Action::CopyApgcode
                        | Action::SelectAll
                        | Action::Use(_)
                ))
        {
            self.put_down().into_iter().for_each(|operation| requests.edit(operation));
        }
        is_handled
    }

    /// Where a label would go, and how many cells away one may be to count as being there.
    pub fn label_place(&self) -> (Point, i64) {
        let View { camera, selection, .. } = &self.active().view;
        let cell = self.hovered().or(selection.as_ref().map(|selection| selection.area.middle()));
        (
            cell.unwrap_or(Point::new(camera.view.centre[0].cell, camera.view.centre[1].cell)),
            (16.0 / camera.view.zoom) as i64,
        )
    }

    pub fn show_found(&mut self, areas: Vec<Rect>, generation: Generation, status: &Status) {
        if let Some((first, cells)) = areas.first().zip(status.cells()) {
            self.view_mut().camera.go_to(first.middle());
            self.hints.set_found(areas, generation, cells);
        }
    }

    pub fn has_forecasts(&self) -> bool {
        self.has_forecasts
    }

    /// One for each pane. The `gallery` is there while the look panel is on screen.
    pub fn framings(&self, gallery: Option<&Arc<[Look]>>) -> Vec<Framing> {
        let framing = |pane: &Pane| Framing {
            tab: pane.tab(),
            view: pane.view.camera.view,
            look: pane.look(),
            photo_mode: pane.view.photo_mode,
            forecasts: self.has_forecasts && pane.view.camera.shows_digits(),
            gallery: gallery.filter(|_| pane.tab() == self.active().tab()).cloned(),
            fades: pane.fades,
            cue: pane.cue,
            drifts: pane.drifts,
        };
        self.panes().iter().map(framing).collect()
    }

    pub fn set_status(&mut self, status: &Status) {
        let is_new_tab = status.active_id() != self.active().tab();
        self.panes.set_status(status);
        self.editor.follow_rule(&status.active().rule());
        if is_new_tab {
            self.hints = Hints::default();
            self.editor.leave_tab(&status.active().rule(), &self.panes.active().view);
            self.banner.offered_rule.take_if(|_| !self.editor.toolbox.has_ghost());
        }
    }

    pub fn fade_into(&mut self, look: Look) {
        self.panes.active_mut().fade_into(look);
    }

    /// Whether this is an undo or a redo of the look. `perform` then carries it out.
    pub fn is_about_look(&self, action: Action, status: &Status) -> bool {
        self.looks.takes(action, status)
    }

    /// Comes before the panels in each frame.
    pub fn begin_frame(&mut self, status: &Status, is_script_running: bool) {
        self.looks.meet(self.panes.active(), status, is_script_running);
    }

    pub fn set_shown(&mut self, shown: Shown) {
        self.panes.set_shown(shown);
    }

    pub fn set_stamp(&mut self, clip: Clip, rule: Rule) {
        self.editor.toolbox.set_stamp(clip);
        self.banner.offered_rule = Some(rule);
    }

    /// Passes over the events that do not concern it.
    pub fn hear(&mut self, event: workspace::Event, status: &Status, requests: &mut Requests) {
        use workspace::Event as E;
        let view = &mut self.panes.active_mut().view;
        match event {
            E::Look(look) => self.fade_into(*look),
            E::Palette(place, palette) => settings_at::<Matching>(view, place).set_palette(palette),
            E::Kernel(place, file) => *settings_at(view, place) = Kernel { file, ..Kernel::default() },
            E::Picked(clip) => self.editor.picked(clip, &status.active().rule(), view, requests),
            E::Selected(tab, selection) if let Some(pane) = self.panes.find_mut(tab) => {
                pane.view.selection = selection
            }
            E::ViewChanged(tab, views) if let Some(pane) = self.panes.find_mut(tab) => {
                self.looks.follow_script(pane);
                pane.follow_script(&views)
            }
            E::Named(cell, object) => self.hints.hear_name(cell, object),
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

    pub fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Forecasts => self.has_forecasts,
            Action::Use(tool) => self.toolbox().tool == tool,
            _ => self.active().is_on(action),
        }
    }

    pub fn lacks_selection_for(&self, action: Action) -> bool {
        let has_other = self.is_floating() || matches!(action, Action::Turn(_)) && self.toolbox().has_ghost();
        selecting::needs_selection(action) && !has_other && self.active().view.selection.is_none()
    }

    /// Drops the most recent thing: a drag, a piece, a paste, the stamp, marks or the selection. Returns whether there was one.
    pub fn let_go(&mut self) -> bool {
        self.banner = Banner::default();
        let view = &mut self.panes.active_mut().view;
        view.photo_mode.seeding.take().is_some()
            || self.editor.let_go(view)
            || self.hints.forget_found()
            || view.selection.take().is_some()
    }

    /// Passes over the actions that do not concern it.
    pub fn perform(&mut self, action: Action, status: &Status, requests: &mut Requests) {
        if self.lacks_selection_for(action) {
            return requests.notice(Notice::Done("Select some cells first: hold Shift and drag".to_owned()));
        }
        if self.is_about_look(action, status) {
            return self.looks.perform(action, self.panes.active_mut(), requests);
        }
        let bounds = status.cells().and_then(|cells| cells.count.stats.bounds);
        let view = &mut self.panes.active_mut().view;
        let toolbox = &mut self.editor.toolbox;
        match (
            action,
            view.selection
                .as_ref()
                .and_then(|selection| selecting::command_for(action, selection, toolbox.state)),
        ) {
            (Action::Turn(turn), _) if toolbox.turn_ghost(turn) => {}
            (_, Some(command)) => requests.tab_command(command),
            (Action::SelectAll, _) => view.selection = bounds.map(Selection::from),
            (Action::NextPlacing, _) => toolbox.next_placing(),
            (Action::NextAnchor, _) => toolbox.next_anchor(),
            (Action::Use(tool), _) => toolbox.take_up(tool),
            (Action::CompareLooks, _) => self.looks.compare(),
            (Action::Forecasts, _) => self.has_forecasts ^= true,
            _ => self.panes.active_mut().perform(action, status.active()),
        }
    }

    /// While a dialog or a menu `is_busy` with the pointer, a press does not paint.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        is_busy: bool,
        teaches: bool,
        requests: &mut Requests,
    ) {
        self.looks.note(ui, self.panes.active_mut(), status);
        let whole = ui.max_rect();
        let mut rects = vec![whole];
        if status.panes.len() > 1 {
            let middle = whole.center().x.round();
            rects = vec![whole.with_max_x(middle - GAP / 2.0), whole.with_min_x(middle + GAP / 2.0)];
            ui.painter().vline(middle, whole.y_range(), (GAP, ui.visuals().panel_fill));
        }
        let uis: Vec<Ui> = (0..)
            .zip(rects)
            .map(|(index, rect): (u8, _)| ui.new_child(UiBuilder::new().id_salt(index).max_rect(rect)))
            .collect();
        for (index, ui) in uis.iter().enumerate() {
            self.panes.get_mut(index).fit_to(ui);
            self.flatten(index, status);
            self.zoom(ui, index, status, is_busy);
        }
        for (index, ui) in uis.iter().enumerate() {
            if index == status.active {
                self.edit(ui, status, is_busy, teaches, requests);
            } else {
                offer_to_activate(ui, &status.panes[index], is_busy, requests);
            }
            let bounds = status.panes[index].cells.as_ref().and_then(|cells| cells.count.stats.bounds);
            if self.panes.get_mut(index).view.camera.glide(ui.input(|input| input.stable_dt).into(), bounds) {
                ui.ctx().request_repaint();
            }
        }
        self.panes.link(status.links);
        for (index, ui) in uis.iter().enumerate() {
            self.flatten(index, status);
            self.draw_overlay(ui, index, status);
            let pane = &self.panes()[index];
            if pane.view.look.theme.marks && status.panes[index].cells.is_some() {
                legend::show(ui, index, &pane.view.look.theme, pane.view.camera.view.zoom);
            }
            if uis.len() > 1 {
                caption::show(ui, &status.panes[index], index == status.active);
            }
        }
        let hint = status.cells().and_then(|cells| self.hint(&cells.rule, teaches));
        self.banner.show(ui, uis[status.active].max_rect(), status.active(), hint, requests);
    }

    fn flatten(&mut self, index: usize, status: &Status) {
        let pane = self.panes.get_mut(index);
        let is_needed = self.has_forecasts
            || pane.view.selection.is_some()
            || (index == status.active && self.editor.needs_flat_view());
        pane.set_flat(is_needed && status.panes[index].cells.is_some());
    }

    /// The wheel works on either pane.
    fn zoom(&mut self, ui: &Ui, index: usize, status: &Status, is_busy: bool) {
        let Some(at) = ui.input(|input| input.pointer.latest_pos()).filter(|&at| !is_busy && is_over(ui, at))
        else {
            return;
        };
        let anchor = self.panes()[index].pixel(ui, at);
        let camera =
            &mut self.panes.get_mut(if status.links.camera { status.active } else { index }).view.camera;
        ui.input(|input| {
            input
                .events
                .iter()
                .filter_map(zoom_factor)
                .for_each(|factor| camera.zoom_by(factor, Some(anchor)))
        });
    }

    fn edit(&mut self, ui: &Ui, status: &Status, is_busy: bool, teaches: bool, requests: &mut Requests) {
        let response = ui.interact(ui.max_rect(), id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        let pane = self.panes.active_mut();
        let Some(cells) = status.cells() else { return photo::interact(ui, response, &mut pane.view) };
        let was_pressed = self.editor.interact(ui, response, pane, cells, is_busy, requests);
        let viewport = pane.view.camera.view;
        let [first, last] = viewport.cells_shown().map(|[x, y]| Point::new(x, y));
        let wanted = self
            .editor
            .pending_edit()
            .map(|edit| (edit, Rect::spanning(first, last), self.editor.toolbox.preview));
        self.hints.ask_preview(wanted, pane.tab(), cells, requests);
        self.hints.ask_name(
            self.editor.pointed_at().filter(|_| viewport.zoom >= 2.0 && !is_busy && !pane.drifts),
            cells,
            requests,
        );
        let Editor { toolbox, hand, .. } = &mut self.editor;
        match &pane.view.selection {
            _ if hand.floating.is_some() || toolbox.has_ghost() => {
                tray::hand(ui, hand.floating.as_ref(), &mut toolbox.preview, requests)
            }
            Some(selection) => tray::selection(ui, selection.area, status.active().selected, requests),
            None => {}
        }
        if was_pressed && teaches {
            requests.setting(SettingsChange::Painted);
        }
    }

    fn draw_overlay(&self, ui: &Ui, index: usize, status: &Status) {
        let pane = &self.panes()[index];
        if pane.is_bare || pane.look().is_warped() || status.panes[index].cells.is_none() {
            return;
        }
        let overlay = Overlay::new(ui, pane.shown_view(), pane.corner());
        for forecast in pane.shown().iter().filter(|_| self.has_forecasts).flat_map(|shown| &shown.forecasts)
        {
            overlay.forecast(forecast);
        }
        pane.view.selection.iter().for_each(|selection| overlay.selection(selection));
        status.panes[index]
            .comments
            .iter()
            .filter_map(|line| Label::of_comment(line))
            .for_each(|label| overlay.label(&label));
        if let Some(cells) = status.cells().filter(|_| index == status.active) {
            status
                .active()
                .answers
                .preview
                .iter()
                .filter(|_| self.hints.wants_preview())
                .for_each(|preview| overlay.preview(preview));
            self.hints.draw(&overlay, cells);
            self.editor.draw(&overlay);
        }
    }

    fn hint(&self, rule: &Rule, teaches: bool) -> Option<&'static str> {
        Some(if self.active().other_look.is_some() {
            "The look before"
        } else if self.editor.has_caret() {
            "Arrows move.   Space is the mouse button.   Esc leaves."
        } else if self.is_floating() {
            "Arrows nudge.   Space and B step it.   < > X Y turn.   Enter puts it down."
        } else if self.active().is_plain {
            "Plain cells.   P brings the look back."
        } else if self.toolbox().has_ghost() {
            "Click to place.   < > rotate.   X Y flip.   Esc puts it away."
        } else if self.has_forecasts && rule.transition.near().is_none() {
            "Neighbour counts are not shown for Larger than Life."
        } else if self.has_forecasts && !self.active().view.camera.shows_digits() {
            "Zoom in to see the neighbour counts."
        } else if self.active().is_flattened() {
            "The warp is off while this tool, a selection or the neighbour counts are in use."
        } else if teaches {
            "Drag to paint.   Right drag erases.   The wheel zooms."
        } else {
            return None;
        })
    }
}

/// Of the stage at this place, or else of the first of its kind. It is switched on, with all filters.
fn settings_at<V: Variant>(view: &mut View, place: Option<usize>) -> &mut V {
    view.has_filters = true;
    let look = &mut view.look;
    match place.filter(|&place| look.stages.get(place).is_some_and(|stage| V::of(&stage.filter).is_some())) {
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

/// Of a turn of the wheel, or a pinch.
fn zoom_factor(event: &Event) -> Option<f64> {
    const POINTS_A_NOTCH: f32 = 50.0;
    let notches = match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / POINTS_A_NOTCH,
        Event::MouseWheel { delta, .. } => delta.y,
        Event::Zoom(factor) => return Some(factor.into()),
        _ => return None,
    };
    Some(std::f64::consts::SQRT_2.powf(notches.into()))
}
