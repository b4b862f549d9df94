//! The tools without a mouse: the arrows move a caret, and Space is the left button.

use egui::{Event, Key, PointerButton, Response, Vec2};

use super::pointer::{Pointer, Spot, Target};
use crate::life::Point;
use crate::render::Camera;
use crate::ui::focus;
use crate::ui::tool::Tool;

/// The cell that the keyboard points at, while the canvas has the focus. It drives the same `Pointer` as the mouse, so
/// every tool works from the keyboard with no code of its own.
#[derive(Default)]
pub struct Caret {
    cell: Option<Point>,
}

impl Caret {
    pub fn cell(&self) -> Option<Point> {
        self.cell
    }

    pub fn follow_keys(&mut self, canvas: &Response, pointer: &mut Pointer, target: &mut Target<'_>) {
        if !canvas.has_focus() {
            self.hide(pointer, target);
            return;
        }
        let steps = focus::arrows(canvas);
        let spot = self.step(steps, &mut target.view.camera);
        if steps != Vec2::ZERO {
            pointer.drag_to(spot, None, target);
        }
        for event in canvas.ctx.input(|input| input.events.clone()) {
            let Event::Key { key: Key::Space, pressed, repeat: false, modifiers, .. } = event else {
                continue;
            };
            // The Pan tool needs no press, since the view follows the caret anyway.
            if !pressed {
                pointer.release(PointerButton::Primary, target);
            } else if target.toolbox.tool != Tool::Pan {
                pointer.press(spot, PointerButton::Primary, modifiers, target);
            }
        }
    }

    /// Takes the caret away, and ends a stroke that Space is still holding.
    pub fn hide(&mut self, pointer: &mut Pointer, target: &mut Target<'_>) {
        if self.cell.is_some() {
            self.cell = None;
            pointer.release(PointerButton::Primary, target);
        }
    }

    /// Moves the caret, and pans to keep it in view. A step is a cell, or a pixel if that is more. A caret that is out
    /// of view, as after a zoom, starts again in the middle.
    fn step(&mut self, steps: Vec2, camera: &mut Camera) -> Spot {
        let view = camera.view;
        let pixel_of = |cell: Point| view.pixel_of([cell.x, cell.y], [0.5; 2]);
        let overshoot = |pixel: [f64; 2], margin: f64| {
            [0, 1].map(|axis| pixel[axis] - pixel[axis].min(f64::from(view.size[axis]) - margin).max(margin))
        };
        let kept = self.cell.filter(|&cell| overshoot(pixel_of(cell), 0.0) == [0.0; 2]);
        let start = kept.unwrap_or(Point::new(view.centre[0].cell, view.centre[1].cell));
        let stride = view.zoom.recip().ceil() as i64;
        let cell = start.offset(steps.x as i64 * stride, steps.y as i64 * stride);
        let overshoot = overshoot(pixel_of(cell), 24.0);
        if steps != Vec2::ZERO && overshoot != [0.0; 2] {
            camera.drag(overshoot.map(|pixels| -pixels));
        }
        self.cell = Some(cell);
        Spot { pixel: pixel_of(cell), cell: Some(cell) }
    }
}
