//! The tools at work on the active pane's cells, by mouse or by keyboard.

use egui::{CursorIcon, Event, Pos2, Response, Ui};

use super::caret::Caret;
use super::overlay::Overlay;
use super::panes::Pane;
use super::pointer::{Pointer, Target};
use super::toolbox::Toolbox;
use crate::document::View;
use crate::life::{Clip, LIVE, Mirrors, Point, Rect, Rule};
use crate::ui::requests::Requests;
use crate::ui::tool::Tool;

#[derive(Default)]
pub struct Editor {
    pub toolbox: Toolbox,
    pointer: Pointer,
    caret: Caret,
    hovered: Option<Point>,
}

impl Editor {
    pub fn hovered(&self) -> Option<Point> {
        self.hovered
    }

    pub fn has_caret(&self) -> bool {
        self.caret.cell().is_some()
    }

    pub fn needs_flat_view(&self) -> bool {
        self.has_caret() || self.toolbox.needs_flat_view()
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

    pub fn picked(&mut self, clip: Clip) {
        self.pointer.picked(clip, &mut self.toolbox);
    }

    /// Returns whether there was a drag or a ghost to drop.
    pub fn let_go(&mut self) -> bool {
        self.pointer.cancel() || self.toolbox.let_go()
    }

    /// Returns whether a button was pressed on the cells.
    pub fn interact(
        &mut self,
        ui: &Ui,
        canvas: Response,
        pane: &mut Pane,
        rule: &Rule,
        is_busy: bool,
        requests: &mut Requests,
    ) -> bool {
        let extent = rule.topology.grid().unwrap_or(Rect::EVERYWHERE);
        let mut was_pressed = false;
        // Every move counts, not only the last of a frame, or a quick stroke would cut corners.
        for event in ui.input(|input| input.events.clone()) {
            let (Event::PointerButton { pos, .. } | Event::PointerMoved(pos)) = event else { continue };
            let spot = pane.spot(ui, pos);
            let warp = pane.look().is_warped().then(|| pane.lens());
            let mut target = Target { toolbox: &mut self.toolbox, view: &mut pane.view, extent, requests };
            match event {
                Event::PointerButton { button, pressed: true, modifiers, .. }
                    if !is_busy && is_over(ui, pos) =>
                {
                    ui.memory_mut(egui::Memory::stop_text_input);
                    self.caret.hide(&mut self.pointer, &mut target);
                    self.pointer.press(spot, button, modifiers.shift, &mut target);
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
        let mut target = Target { toolbox: &mut self.toolbox, view: &mut pane.view, extent, requests };
        self.caret.follow_keys(&canvas, &mut self.pointer, &mut target);

        let mouse = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|&at| self.pointer.drag().is_some() || is_over(ui, at));
        self.hovered = self.caret.cell().or_else(|| pane.spot(ui, mouse?).cell);
        if mouse.is_some() {
            canvas.on_hover_cursor(if self.toolbox.tool == Tool::Pan {
                CursorIcon::Grab
            } else {
                CursorIcon::Crosshair
            });
        }
        was_pressed
    }

    pub fn draw(&self, overlay: &Overlay) {
        self.caret.cell().into_iter().for_each(|cell| overlay.caret(cell));
        overlay.tool(&self.toolbox, self.pointer.drag(), self.hovered);
    }
}

/// Whether this is in the pane, with nothing floating over it.
pub fn is_over(ui: &Ui, at: Pos2) -> bool {
    ui.max_rect().contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
}
