//! The tools at work on the active pane's cells, by mouse or by keyboard.

use egui::{CursorIcon, Event, Pos2, Response, Ui};

use super::caret::Caret;
use super::hand::{Hand, Move};
use super::overlay::Overlay;
use super::pane::Pane;
use super::pointer::{Pointer, Target};
use super::selecting;
use super::toolbox::Toolbox;
use crate::document::{CellStatus, Operation, View};
use crate::life::{Clip, LIVE, Mirrors, Point, Rule};
use crate::ui::action::Action;
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;

#[derive(Default)]
pub struct Editor {
    pub toolbox: Toolbox,
    pub hand: Hand,
    pointer: Pointer,
    caret: Caret,
    hovered: Option<Point>,
    /// The keys have moved the piece since the pointer last did anything, so the next stamp is not in the way.
    has_nudged: bool,
}

impl Editor {
    pub fn hovered(&self) -> Option<Point> {
        self.hovered
    }

    pub fn has_caret(&self) -> bool {
        self.caret.cell().is_some()
    }

    pub fn needs_flat_view(&self) -> bool {
        self.has_caret() || self.hand.floating.is_some() || self.toolbox.needs_flat_view()
    }

    pub fn follow_rule(&mut self, rule: &Rule) {
        if u16::from(self.toolbox.state) >= rule.transition.states() {
            self.toolbox.state = LIVE;
        }
    }

    /// The tool and its ghost come along to the next tab, but no place does.
    pub fn leave_tab(&mut self, next_rule: &Rule, next_view: &View) {
        *self = Self { toolbox: std::mem::take(&mut self.toolbox), ..Self::default() };
        let mirrors = std::mem::replace(&mut self.toolbox.symmetry.mirrors, Mirrors::None);
        self.toolbox.set_mirrors(mirrors, next_rule.topology.grid(), &next_view.camera.view);
    }

    pub fn picked(&mut self, clip: Clip, rule: &Rule, view: &mut View, requests: &mut Requests) {
        match self.hand.picked(clip, &rule.transition, requests) {
            Some(clip) => Pointer::picked(clip, &mut self.toolbox),
            None => view.selection = None,
        }
    }

    fn is_over_piece(&self) -> bool {
        self.hand
            .floating
            .as_ref()
            .zip(self.hovered)
            .is_some_and(|(floating, cell)| floating.area().contains(cell))
    }

    /// The cell under a pointer that holds nothing.
    pub fn pointed_at(&self) -> Option<Point> {
        self.hovered.filter(|_| {
            self.pointer.drag().is_none() && !self.toolbox.has_ghost() && self.hand.floating.is_none()
        })
    }

    /// The edit that the hand or the ghost would make, unless its cells are too many to look at on every move.
    pub fn pending_edit(&self) -> Option<Operation> {
        let ghost = self.hand.floating.as_ref().map(|floating| &floating.ghost).or(self.toolbox.ghost());
        ghost.filter(|ghost| ghost.clip.cells().memory() < 1 << 20)?;
        match &self.hand.floating {
            Some(floating) => Some(floating.operation(&self.toolbox)),
            None => self.toolbox.ghost_operation(self.hovered.filter(|_| !self.has_nudged)?),
        }
    }

    /// Returns whether there was a drag, a piece or a ghost to drop.
    pub fn let_go(&mut self, view: &mut View) -> bool {
        let source = self.hand.let_go().map(|source| view.selection = source.or(view.selection.take()));
        self.pointer.cancel() | source.is_some() || self.toolbox.let_go()
    }

    /// Carries out an action that concerns the floating piece, or that makes one. Returns whether it was one.
    pub fn handle(
        &mut self,
        action: Action,
        view: &mut View,
        cells: &CellStatus,
        requests: &mut Requests,
    ) -> bool {
        let (is_floating, tool) = (self.hand.floating.is_some(), self.toolbox.tool);
        let mut target = Target { toolbox: &mut self.toolbox, view, hand: &mut self.hand, cells, requests };
        let is_masked = target.view.selection.as_ref().is_some_and(|selection| selection.mask().is_some());
        let ghost_cell = self.hovered.filter(|_| target.toolbox.has_ghost() && !cells.is_running);
        // Each with whether it may lift the selection.
        let (step, lifts) = match action {
            Action::Pan(x, y) => (Move::By(x.into(), y.into()), tool.selects()),
            Action::Nudge(x, y) => (Move::By(10 * i64::from(x), 10 * i64::from(y)), true),
            Action::Turn(turn) => (Move::Turn(turn), is_masked && !target.toolbox.has_ghost()),
            Action::AdvanceInside => (Move::Step, true),
            Action::Step | Action::Steps(0..) => (Move::Step, false),
            Action::StepBack | Action::Steps(_) => (Move::StepBack, false),
            Action::RunOrPause if is_floating => {
                target.put_down();
                return true;
            }
            Action::Undo if is_floating => return target.let_go(),
            Action::ClearInside if is_floating => {
                target.hand.discard(target.requests);
                return true;
            }
            _ => return false,
        };
        match (
            ghost_cell.filter(|_| matches!(step, Move::By(..))),
            target.view.selection.clone().filter(|_| lifts),
        ) {
            _ if is_floating => {}
            (Some(cell), _) => target.drop_ghost(cell),
            (None, Some(selection)) => target.hand.lift(selection, target.requests),
            (None, None) => return false,
        }
        self.hand.make(step, &cells.rule.transition, requests);
        self.has_nudged = true;
        true
    }

    /// Returns whether a button was pressed on the cells.
    pub fn interact(
        &mut self,
        ui: &Ui,
        canvas: Response,
        pane: &mut Pane,
        cells: &CellStatus,
        is_busy: bool,
        requests: &mut Requests,
    ) -> bool {
        let mut was_pressed = false;
        // Every move counts, not only the last of a frame, or a quick stroke would cut corners.
        for event in ui.input(|input| input.events.clone()) {
            let (Event::PointerButton { pos, .. } | Event::PointerMoved(pos)) = event else { continue };
            self.has_nudged = false;
            let spot = pane.spot(ui, pos);
            let warp = pane.look().is_warped().then(|| pane.lens());
            let mut target = Target {
                toolbox: &mut self.toolbox,
                view: &mut pane.view,
                hand: &mut self.hand,
                cells,
                requests,
            };
            match event {
                Event::PointerButton { button, pressed: true, modifiers, .. }
                    if !is_busy && is_over(ui, pos) =>
                {
                    ui.memory_mut(egui::Memory::stop_text_input);
                    self.caret.hide(&mut self.pointer, &mut target);
                    self.pointer.press(spot, button, modifiers, &mut target);
                    was_pressed = true;
                }
                Event::PointerButton { button, pressed: false, .. } => {
                    self.pointer.release(button, &mut target)
                }
                Event::PointerMoved(_) if self.caret.cell().is_none() => {
                    self.pointer.drag_to(spot, warp.as_ref(), &mut target)
                }
                _ => {}
            }
        }
        let mut target = Target {
            toolbox: &mut self.toolbox,
            view: &mut pane.view,
            hand: &mut self.hand,
            cells,
            requests,
        };
        self.caret.follow_keys(&canvas, &mut self.pointer, &mut target);

        let mouse = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|&at| self.pointer.drag().is_some() || is_over(ui, at));
        self.hovered = self.caret.cell().or_else(|| pane.spot(ui, mouse?).cell);
        if mouse.is_some() {
            let (camera, selection) =
                (&pane.view.camera, pane.view.selection.as_ref().filter(|_| self.toolbox.tool.selects()));
            let edges = selection.zip(mouse).and_then(|(selection, at)| {
                selecting::edges_at(selection, pane.spot(ui, at).pixel, &camera.view, camera.density)
            });
            canvas.on_hover_cursor(match edges {
                _ if self.toolbox.tool == Tool::Pan || self.is_over_piece() => CursorIcon::Grab,
                Some([_, 0]) => CursorIcon::ResizeHorizontal,
                Some([0, _]) => CursorIcon::ResizeVertical,
                Some([across, down]) if across == down => CursorIcon::ResizeNwSe,
                Some(_) => CursorIcon::ResizeNeSw,
                None => CursorIcon::Crosshair,
            });
        }
        was_pressed
    }

    pub fn draw(&self, overlay: &Overlay) {
        self.caret.cell().into_iter().for_each(|cell| overlay.caret(cell));
        self.hand.floating.iter().for_each(|floating| overlay.floating(floating));
        overlay.tool(
            &self.toolbox,
            self.pointer.drag(),
            self.hovered.filter(|_| !self.is_over_piece() && !self.has_nudged),
        );
    }
}

/// Whether this is in the pane, with nothing floating over it.
pub fn is_over(ui: &Ui, at: Pos2) -> bool {
    ui.max_rect().contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
}
