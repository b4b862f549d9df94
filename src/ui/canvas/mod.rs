//! The picture's part of the window: the camera, the tools, and what is drawn over the cells.

mod banner;
mod camera;
mod caret;
mod overlay;
mod pointer;
mod toolbox;

use egui::{CursorIcon, Event, Id, MouseWheelUnit, Pos2, Role, Sense, Ui, WidgetInfo};

pub use camera::Camera;
pub use toolbox::{PLACINGS, Tool, Toolbox};

use super::Interface;
use crate::life::Point;
use crate::scene::Notice;
use pointer::{Outcome, Spot};

pub fn id() -> Id {
    Id::unique("canvas")
}

/// Of a turn of the wheel, or a pinch.
pub fn zoom_factor(event: &Event) -> Option<f64> {
    const POINTS_A_NOTCH: f32 = 50.0;
    let notches = match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => delta.y / POINTS_A_NOTCH,
        Event::MouseWheel { delta, .. } => delta.y,
        Event::Zoom(factor) => return Some(factor.into()),
        _ => return None,
    };
    Some(std::f64::consts::SQRT_2.powf(notches.into()))
}

impl Interface {
    pub(super) fn canvas(&mut self, ui: &mut Ui) {
        let rect = ui.max_rect();
        let response = ui.interact(rect, id(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
        self.fit_camera_to(ui);

        let was_busy = self.dialog.is_some() || ui.ctx().any_popup_open();
        for event in ui.input(|input| input.events.clone()) {
            self.on_pointer_event(ui, &event, was_busy);
        }
        self.follow_keys(&response);
        let pointer = ui
            .input(|input| input.pointer.latest_pos())
            .filter(|&at| self.toolbox.is_dragging() || self.is_over_canvas(ui, at));
        if self.camera.glide(ui.input(|input| input.stable_dt).into(), self.status.stats.bounds) {
            ui.ctx().request_repaint();
        }
        self.toolbox.hovered = self.toolbox.caret.or_else(|| self.spot(ui, pointer?).cell);
        if pointer.is_some() {
            response.on_hover_cursor(if self.toolbox.tool == Tool::Pan {
                CursorIcon::Grab
            } else {
                CursorIcon::Crosshair
            });
        }
        if !self.shown_look().is_warped() {
            self.draw_overlay(ui);
        }
        self.banner(ui, rect);
        self.notices.show(ui.ctx(), rect);
    }

    pub(super) fn fit_camera_to(&mut self, ui: &Ui) {
        let (rect, scale) = (ui.max_rect(), ui.pixels_per_point());
        let [corner, end] = [rect.min, rect.max]
            .map(|point| [point.x, point.y].map(|points| (points * scale).round().max(0.0) as u32));
        self.canvas_corner = corner;
        self.camera.set_scale(scale);
        self.camera.set_lattice(self.status.rule.transition.is_hexagonal() && self.pictures.photo.is_none());
        self.camera.resize([0, 1].map(|axis| end[axis].saturating_sub(corner[axis]).max(1)));
    }

    fn is_over_canvas(&self, ui: &Ui, at: Pos2) -> bool {
        ui.max_rect().contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
    }

    /// The middle of the pixel under the pointer, and the cell that is drawn there.
    fn spot(&self, ui: &Ui, at: Pos2) -> Spot {
        let middle = |points: f32, corner: u32| {
            f64::from((points * ui.pixels_per_point() + 0.01).floor()) + 0.5 - f64::from(corner)
        };
        let pixel = [middle(at.x, self.canvas_corner[0]), middle(at.y, self.canvas_corner[1])];
        Spot { pixel, cell: self.lens().cell_at(pixel).map(|[x, y]| Point::new(x, y)) }
    }

    /// Every move counts, not only the last of a frame, or a quick stroke would cut corners.
    fn on_pointer_event(&mut self, ui: &Ui, event: &Event, was_busy: bool) {
        let pointer = ui.input(|input| input.pointer.latest_pos()).filter(|&at| self.is_over_canvas(ui, at));
        let anchor = pointer.map(|at| self.spot(ui, at).pixel);
        let grid = self.status.rule.topology.grid();
        let outcome = match *event {
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if !was_busy && self.is_over_canvas(ui, pos) =>
            {
                ui.memory_mut(egui::Memory::stop_text_input);
                self.drop_caret();
                self.settings.has_painted = true;
                self.toolbox.press(self.spot(ui, pos), button, modifiers.shift, grid)
            }
            Event::PointerButton { button, pressed: false, .. } => self.toolbox.release(button, grid),
            Event::PointerMoved(at) if self.toolbox.is_dragging() && self.toolbox.caret.is_none() => {
                let (spot, lens) = (self.spot(ui, at), self.shown_look().is_warped().then(|| self.lens()));
                self.toolbox.drag_to(spot, lens.as_ref(), &mut self.camera, grid)
            }
            _ if anchor.is_some()
                && let Some(factor) = zoom_factor(event) =>
            {
                return self.camera.zoom_by(factor, anchor);
            }
            _ => return,
        };
        self.carry_out(outcome);
    }

    fn carry_out(&mut self, outcome: Outcome) {
        match outcome {
            Ok(commands) => commands.into_iter().for_each(|command| self.send(command)),
            Err(refusal) => self.notices.add(Notice::Done(refusal.to_owned())),
        }
    }
}
