//! The pointer on a photo: it pans, and drags the line between before and after.

use egui::{Color32, CursorIcon, Rect, Response, Sense, Stroke, Ui, pos2, vec2};

use crate::document::View;
use crate::render::PhotoMode;
use crate::ui::focus;
use crate::ui::look::described;

pub fn interact(ui: &Ui, canvas: Response, view: &mut View) {
    if canvas.dragged() {
        let pixels = canvas.drag_delta() * ui.pixels_per_point();
        view.camera.drag([pixels.x.into(), pixels.y.into()]);
    }
    canvas.on_hover_cursor(CursorIcon::Grab);
    if let PhotoMode { split: Some(share), seeding: None } = &mut view.photo_mode {
        divider(ui, ui.max_rect(), share);
    }
}

/// Draws the line between before and after, and lets it be moved. `share` is its place from 0 at the left to 1.
fn divider(ui: &Ui, canvas: Rect, share: &mut f32) {
    let centre = |share: f32| pos2(canvas.left() + share * canvas.width(), canvas.center().y);
    let area = Rect::from_center_size(centre(*share), vec2(28.0, canvas.height()));
    let grip = ui
        .interact(area, ui.scope_id().with("divider"), Sense::drag())
        .on_hover_cursor(CursorIcon::ResizeHorizontal);
    let dragged = grip.drag_delta().x / canvas.width();
    let stepped = focus::arrows(&grip).x / 100.0;
    *share = (*share + dragged + stepped).clamp(0.0, 1.0);
    described(grip, "Divider", "Before on the left, after on the right");
    let centre = centre(*share);
    let painter = ui.painter();
    painter.vline(centre.x, canvas.y_range(), Stroke::new(1.5, Color32::WHITE));
    painter.circle(centre, 13.0, Color32::from_gray(16), Stroke::new(1.5, Color32::WHITE));
    for side in [-1.0, 1.0] {
        let arrow = [vec2(3.0, -4.0), vec2(7.0, 0.0), vec2(3.0, 4.0)].map(|point| centre + point * side);
        painter.line(arrow.to_vec(), Stroke::new(1.5, Color32::WHITE));
    }
}
