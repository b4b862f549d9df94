//! The tools without a mouse: the arrows move a caret, and Space is the left button.

use egui::{Event, Key, PointerButton, Response, Vec2};

use super::Tool;
use super::pointer::Spot;
use crate::life::Point;
use crate::ui::{Interface, focus};

impl Interface {
    pub(super) fn follow_keys(&mut self, canvas: &Response) {
        if !canvas.has_focus() {
            return self.drop_caret();
        }
        let grid = self.status.rule.topology.grid();
        let steps = focus::arrows(canvas);
        let spot = self.move_caret(steps);
        if steps != Vec2::ZERO {
            let outcome = self.toolbox.drag_to(spot, None, &mut self.camera, grid);
            self.carry_out(outcome);
        }
        for event in canvas.ctx.input(|input| input.events.clone()) {
            let Event::Key { key: Key::Space, pressed, repeat: false, modifiers, .. } = event else {
                continue;
            };
            let outcome = match pressed {
                // The view follows the caret as it is.
                true if self.toolbox.tool == Tool::Pan => continue,
                true => self.toolbox.press(spot, PointerButton::Primary, modifiers.shift, grid),
                false => self.toolbox.release(PointerButton::Primary, grid),
            };
            self.carry_out(outcome);
        }
    }

    /// Also ends a stroke that Space is still holding.
    pub(super) fn drop_caret(&mut self) {
        if self.toolbox.caret.take().is_some() {
            let outcome = self.toolbox.release(PointerButton::Primary, self.status.rule.topology.grid());
            self.carry_out(outcome);
        }
    }

    /// A step is a cell, or a pixel if that is more. A caret that a zoom has left behind starts in the middle.
    fn move_caret(&mut self, steps: Vec2) -> Spot {
        let view = self.camera.view;
        let pixel_of = |cell: Point| view.pixel_of([cell.x, cell.y], [0.5; 2]);
        let overshoot = |pixel: [f64; 2], margin: f64| {
            [0, 1].map(|axis| pixel[axis] - pixel[axis].min(f64::from(view.size[axis]) - margin).max(margin))
        };
        let kept = self.toolbox.caret.filter(|&cell| overshoot(pixel_of(cell), 0.0) == [0.0; 2]);
        let start = kept.unwrap_or(Point::new(view.centre[0].cell, view.centre[1].cell));
        let stride = view.zoom.recip().ceil() as i64;
        let cell = start.offset(steps.x as i64 * stride, steps.y as i64 * stride);
        let overshoot = overshoot(pixel_of(cell), 24.0);
        if steps != Vec2::ZERO && overshoot != [0.0; 2] {
            self.camera.drag(overshoot.map(|pixels| -pixels));
        }
        self.toolbox.caret = Some(cell);
        Spot { pixel: pixel_of(cell), cell: Some(cell) }
    }
}
