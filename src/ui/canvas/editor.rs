//! The tools at work on the active pane's cells, by mouse or by keyboard.

use egui::{CursorIcon, Event, Pos2, Response, TouchPhase, Ui};

use super::caret::Caret;
use super::hand::Hand;
use super::overlay::Overlay;
use super::pane::Pane;
use super::piece::Move;
use super::pointer::{Pointer, Target};
use super::selecting;
use super::toolbox::Toolbox;
use crate::document::{CellStatus, View};
use crate::life::{Clip, LIVE, Mirrors, Point, Rect, Rule};
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;
use crate::workspace::Study;

/// Turns the pointer and the keys into edits of the active pane's cells.
///
/// It owns the tool with its options, the piece in the hand, the drag under way, and the caret, which is the
/// keyboard's stand-in for the pointer. A ghost is a stamp or a paste that follows the pointer and has not been
/// placed yet. Only the toolbox outlasts a change of tab.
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
        self.has_caret() || self.hand.piece().is_some() || self.toolbox.needs_flat_view()
    }

    /// Goes back to painting live cells if the rule lacks the chosen state.
    pub fn follow_rule(&mut self, rule: &Rule) {
        self.toolbox.has_paints = rule.transition.coloured().is_some();
        if let Some(state) =
            self.toolbox.awaited_state.take_if(|state| u16::from(*state) < rule.transition.states())
        {
            self.toolbox.state = state;
        }
        if u16::from(self.toolbox.state) >= rule.transition.states() {
            self.toolbox.state = LIVE;
        }
    }

    /// The tool and its ghost come along to the next tab, but no place does.
    pub fn leave_tab(&mut self, next_rule: &Rule, next_view: &View) {
        let toolbox = std::mem::take(&mut self.toolbox);
        *self = Self { toolbox, ..Self::default() };
        let mirrors = self.toolbox.symmetry.mirrors;
        self.toolbox.symmetry.mirrors = Mirrors::None;
        self.toolbox.set_mirrors(mirrors, next_rule.topology.grid(), &next_view.camera.view);
    }

    /// Takes in cells that the workspace has read, as the piece that was being lifted or else for the toolbox.
    pub fn picked(&mut self, clip: Clip, rule: &Rule, view: &mut View, requests: &mut Requests) {
        if self.hand.awaits(&clip) {
            self.hand.take_up(clip, rule, &self.toolbox, requests);
            view.selection = None;
        } else {
            Pointer::picked(clip, &mut self.toolbox);
        }
    }

    fn is_over_piece(&self) -> bool {
        self.hand.piece().zip(self.hovered).is_some_and(|(piece, cell)| piece.area().contains(cell))
    }

    /// The cell under a pointer that holds nothing.
    pub fn pointed_at(&self) -> Option<Point> {
        self.hovered.filter(|_| {
            self.pointer.drag().is_none() && !self.toolbox.has_ghost() && self.hand.piece().is_none()
        })
    }

    /// The look ahead for the piece, or else for the ghost unless its cells are too many to look at on every move.
    pub fn preview_of(&self, view: Rect, generations: u64) -> Option<Study> {
        const LARGEST_GHOST_BYTES: usize = 1 << 20;
        if let Some(piece) = self.hand.piece() {
            return Some(Study::Preview { edit: None, hand: piece.area(), view, generations });
        }
        if self.has_nudged || self.toolbox.ghost()?.clip.cells().memory() >= LARGEST_GHOST_BYTES {
            return None;
        }
        let edit = self.toolbox.ghost_operation(self.hovered?)?;
        let hand = self.toolbox.ghost_area(self.toolbox.ghost()?, self.hovered?);
        Some(Study::Preview { edit: Some(Box::new(edit)), hand, view, generations })
    }

    /// Lets go of the piece and the drag, or if there is neither, of the ghost. Returns whether there was any.
    pub fn let_go(&mut self, view: &mut View) -> bool {
        self.hand.stop_lifting();
        let had_piece = self.hand.let_go(view);
        let had_drag = self.pointer.cancel();
        if had_piece || had_drag {
            return true;
        }
        self.toolbox.let_go()
    }

    /// Fills an empty hand for a move: a nudge places the ghost, and otherwise the selection may be lifted.
    pub fn grab(
        &mut self,
        step: Move,
        may_lift: bool,
        view: &mut View,
        cells: &CellStatus,
        requests: &mut Requests,
    ) {
        if self.hand.piece().is_some() {
            return;
        }
        let places_ghost = matches!(step, Move::By(..)) && self.toolbox.has_ghost() && !cells.is_running;
        if places_ghost && let Some(cell) = self.hovered {
            let mut target =
                Target { toolbox: &mut self.toolbox, view, hand: &mut self.hand, cells, requests };
            target.drop_ghost(cell);
        } else if may_lift && let Some(selection) = view.selection.clone() {
            self.hand.lift(selection, requests);
        }
    }

    /// Moves the piece in the hand. Returns whether there is one, or one is being lifted.
    pub fn move_piece(&mut self, step: Move, cells: &CellStatus, requests: &mut Requests) -> bool {
        if self.hand.is_empty() {
            return false;
        }
        self.hand.make(step, &cells.rule, &self.toolbox, requests);
        self.has_nudged = true;
        true
    }

    /// Handles this frame's pointer and keys. Returns whether a button was pressed on the cells.
    pub fn interact(
        &mut self,
        ui: &Ui,
        canvas: Response,
        pane: &mut Pane,
        cells: &CellStatus,
        is_busy: bool,
        requests: &mut Requests,
    ) -> bool {
        self.hand.follow_options(&self.toolbox, requests);
        let mut was_pressed = false;
        // Every move counts, not only the last of a frame, or a quick stroke would cut corners.
        for event in ui.input(|input| input.events.clone()) {
            // A pen's touch comes just before the move or the press that egui makes of it.
            if let Event::Touch { phase, force, .. } = event {
                let is_down = matches!(phase, TouchPhase::Start | TouchPhase::Move);
                self.pointer.pressure = force.filter(|_| is_down);
            }
            let (Event::PointerButton { pos, .. } | Event::PointerMoved(pos)) = event else { continue };
            self.has_nudged = false;
            let spot = pane.spot(ui, pos);
            let warp = pane.is_warped().then(|| pane.frame_plan());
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
        if let Some(at) = mouse {
            canvas.on_hover_cursor(self.cursor_icon(ui, pane, at));
        }
        was_pressed
    }

    /// The cursor that tells what a drag from this point would do.
    fn cursor_icon(&self, ui: &Ui, pane: &Pane, at: Pos2) -> CursorIcon {
        if self.toolbox.tool == Tool::Pan || self.is_over_piece() {
            return CursorIcon::Grab;
        }
        let camera = &pane.view.camera;
        let edges = match &pane.view.selection {
            Some(selection) if self.toolbox.tool.selects() => {
                selecting::edges_at(selection, pane.spot(ui, at).pixel, &camera.view, camera.density)
            }
            _ => None,
        };
        match edges {
            Some([_, 0]) => CursorIcon::ResizeHorizontal,
            Some([0, _]) => CursorIcon::ResizeVertical,
            Some([across, down]) if across == down => CursorIcon::ResizeNwSe,
            Some(_) => CursorIcon::ResizeNeSw,
            None => CursorIcon::Crosshair,
        }
    }

    pub fn draw(&self, overlay: &Overlay) {
        if let Some(cell) = self.caret.cell() {
            overlay.caret(cell);
        }
        if let Some(piece) = self.hand.piece() {
            overlay.piece(piece.area());
        }
        let tool_cell = if self.is_over_piece() || self.has_nudged { None } else { self.hovered };
        overlay.tool(&self.toolbox, self.pointer.drag(), tool_cell);
    }
}

/// Whether a point is in the pane, with nothing floating over it.
pub fn is_over(ui: &Ui, at: Pos2) -> bool {
    ui.max_rect().contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
}
