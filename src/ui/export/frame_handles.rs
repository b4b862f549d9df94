//! Moves and resizes the export's frame by pointer and keys, and paints its outline.

use egui::{
    Color32, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::export_frame::moved_within;
use crate::ui::{focus, style};

/// The side of the square in which a corner can be grabbed, in points.
const GRIP_POINTS: f32 = 24.0;
const BRACKET_POINTS: f32 = 16.0;
const SMALLEST_FRAME_POINTS: f32 = 48.0;
const POINTS_PER_ARROW: f32 = 4.0;

/// Each handle's direction from the frame's middle, with its name and its pointer. Corners come last, so that they
/// lie over the edges.
const HANDLES: [(Vec2, &str, CursorIcon); 8] = [
    (vec2(0.0, -1.0), "Top edge of the frame", CursorIcon::ResizeVertical),
    (vec2(0.0, 1.0), "Bottom edge of the frame", CursorIcon::ResizeVertical),
    (vec2(-1.0, 0.0), "Left edge of the frame", CursorIcon::ResizeHorizontal),
    (vec2(1.0, 0.0), "Right edge of the frame", CursorIcon::ResizeHorizontal),
    (vec2(-1.0, -1.0), "Top left corner of the frame", CursorIcon::ResizeNwSe),
    (vec2(1.0, -1.0), "Top right corner of the frame", CursorIcon::ResizeNeSw),
    (vec2(-1.0, 1.0), "Bottom left corner of the frame", CursorIcon::ResizeNeSw),
    (vec2(1.0, 1.0), "Bottom right corner of the frame", CursorIcon::ResizeNwSe),
];

/// The frame's place on screen for one pass of the interface. All of it is in points.
#[derive(Clone, Copy)]
pub struct FrameHandles {
    pub pane: Rect,
    /// What the frame must stay within: the pane, or the photo.
    pub bounds: Rect,
    pub frame: Rect,
    pub keeps_shape: bool,
    /// Whether the frame can go on past its bounds, by the picture moving the other way.
    pub pushes_picture: bool,
}

/// What the user has done to the frame in one pass.
#[derive(Default)]
pub struct FrameChange {
    /// Its new place, if it has one.
    pub frame: Option<Rect>,
    /// How far the picture beneath it is dragged.
    pub pan: Vec2,
}

impl FrameHandles {
    pub fn interact(&self, ui: &Ui) -> FrameChange {
        let mut change = FrameChange::default();
        let outside = ui.interact(self.pane, Id::unique("beside the export frame"), Sense::DRAG);
        change.pan = outside.on_hover_cursor(CursorIcon::Grab).drag_delta();

        let body = self.handle(ui, self.frame, "Export frame").on_hover_cursor(CursorIcon::Move);
        let has_room = (self.bounds.size() - self.frame.size()).max_elem() > 1.0;
        let mut step = POINTS_PER_ARROW * focus::arrows(&body);
        if has_room && body.dragged_by(PointerButton::Primary) {
            step += body.drag_delta();
        } else {
            change.pan += body.drag_delta();
        }
        if step != Vec2::ZERO {
            let origin = self.bounds.min.to_vec2();
            let moved =
                moved_within(self.frame.translate(step - origin), self.bounds.size()).translate(origin);
            change.frame = Some(moved);
            if self.pushes_picture {
                change.pan -= step - (moved.min - self.frame.min);
            }
        }

        for (direction, name, cursor) in HANDLES {
            let is_corner = direction.x != 0.0 && direction.y != 0.0;
            if is_corner || !self.keeps_shape {
                let handle = self.handle(ui, self.grip(direction), name).on_hover_cursor(cursor);
                change.frame = self.resize_by(&handle, direction).or(change.frame);
            }
        }
        change
    }

    fn handle(&self, ui: &Ui, area: Rect, name: &str) -> Response {
        let handle = ui.interact(area.intersect(self.pane), Id::unique(name), Sense::drag());
        handle.widget_info(|| WidgetInfo::labeled(Role::Splitter, true, name));
        handle
    }

    /// Where the handle in this direction can be grabbed. It lies mostly inside, since the frame may fill the pane.
    fn grip(&self, direction: Vec2) -> Rect {
        let side = |axis: usize| if direction[axis] == 0.0 { self.frame.size()[axis] } else { GRIP_POINTS };
        let centre = point_towards(self.frame, direction) - direction * GRIP_POINTS / 6.0;
        Rect::from_center_size(centre, vec2(side(0), side(1)))
    }

    /// The frame as a drag of this handle, or an arrow on it, leaves it.
    fn resize_by(&self, handle: &Response, direction: Vec2) -> Option<Rect> {
        let step = POINTS_PER_ARROW * focus::arrows(handle);
        if step != Vec2::ZERO {
            return Some(self.resized(self.frame, direction, step));
        }
        // A drag counts from where it began, so that the handle comes back to the pointer after meeting a limit.
        if handle.drag_started() {
            handle.ctx.data_mut(|data| data.insert_temp(handle.id, self.frame));
        }
        let dragged = handle.total_drag_delta().filter(|_| handle.drag_delta() != Vec2::ZERO)?;
        let before = handle.ctx.data(|data| data.get_temp(handle.id))?;
        Some(self.resized(before, direction, dragged))
    }

    /// The frame after the handle in this direction has moved. The opposite corner or edge stays.
    fn resized(&self, frame: Rect, direction: Vec2, moved: Vec2) -> Rect {
        let anchor = point_towards(frame, -direction);
        let room = (point_towards(self.bounds, direction) - anchor).abs();
        let growth = moved * direction;
        let mut size = frame.size();
        if self.keeps_shape {
            let along_diagonal = 1.0 + growth.dot(size) / size.length_sq();
            let least = SMALLEST_FRAME_POINTS / size.max_elem();
            size *= along_diagonal.max(least).min((room / size).min_elem());
        } else {
            for axis in (0..2).filter(|&axis| direction[axis] != 0.0) {
                size[axis] = (size[axis] + growth[axis]).max(SMALLEST_FRAME_POINTS).min(room[axis]);
            }
        }
        Rect::from_center_size(anchor + direction * size / 2.0, size)
    }

    /// Dims all of the pane that lies outside the frame.
    pub fn dim_outside(&self, ui: &Ui, opacity: u8) {
        let Self { pane, frame, .. } = *self;
        let beside = pane.with_min_y(frame.top()).with_max_y(frame.bottom());
        let painter = ui.painter_at(pane);
        for part in [
            pane.with_max_y(frame.top()),
            pane.with_min_y(frame.bottom()),
            beside.with_max_x(frame.left()),
            beside.with_min_x(frame.right()),
        ] {
            if part.is_positive() {
                painter.rect_filled(part, 0, Color32::from_black_alpha(opacity));
            }
        }
    }

    /// Paints the outline, with the thirds while it is dragged, and the handles if it has them.
    pub fn paint_outline(&self, ui: &Ui, has_handles: bool) {
        let painter = ui.painter_at(self.pane);
        let frame = self.frame;
        painter.rect_stroke(frame, 0, (1.0, Color32::from_white_alpha(170)), StrokeKind::Outside);
        if !has_handles {
            return;
        }
        let is_pressed_on =
            |pointer: &egui::PointerState| pointer.press_origin().is_some_and(|at| self.pane.contains(at));
        if ui.input(|input| is_pressed_on(&input.pointer)) {
            for third in [1.0 / 3.0, 2.0 / 3.0] {
                let crossing = frame.lerp_inside([third; 2]);
                let stroke = Stroke::new(1.0, Color32::from_white_alpha(60));
                painter.hline(frame.x_range(), crossing.y, stroke);
                painter.vline(crossing.x, frame.y_range(), stroke);
            }
        }
        for (direction, ..) in HANDLES {
            let at = point_towards(frame.shrink(1.5), direction);
            let is_corner = direction.x != 0.0 && direction.y != 0.0;
            let arm = BRACKET_POINTS * direction;
            let line = if is_corner {
                vec![at - vec2(arm.x, 0.0), at, at - vec2(0.0, arm.y)]
            } else if self.keeps_shape {
                continue;
            } else {
                vec![at - arm.rot90() * 0.75, at + arm.rot90() * 0.75]
            };
            // The dark line beneath keeps a handle in sight on a white picture.
            painter.line(line.clone(), Stroke::new(5.0, Color32::from_black_alpha(110)));
            painter.line(line, Stroke::new(3.0, style::ACCENT));
        }
    }
}

/// The corner, or the middle of the edge, that lies in this direction from a rectangle's middle.
fn point_towards(rect: Rect, direction: Vec2) -> Pos2 {
    rect.center() + direction * rect.size() / 2.0
}
