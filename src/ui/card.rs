//! A pattern as a thumbnail to click.

use egui::{
    Align2, Color32, FontId, Rect, Response, Role, Sense, TextureHandle, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::style;

/// Three fit across the side panel.
pub const CARD: Vec2 = vec2(88.0, 96.0);
/// Of a card's thumbnail, in pixels.
pub const LONGEST_SIDE: u64 = 76;

pub enum Face<'a> {
    Cells(&'a TextureHandle),
    Text(&'a str),
}

/// Cells are a whole number of pixels, where they are at least one.
pub fn paint_thumbnail(ui: &Ui, texture: &TextureHandle, room: Rect, largest_cell: f32) {
    let density = ui.pixels_per_point();
    let pixels = (room.size() / texture.resolution_vec2()).min_elem().min(largest_cell) * density;
    let size = texture.resolution_vec2() * if pixels >= 1.0 { pixels.floor() } else { pixels } / density;
    let place = Rect::from_min_size((room.center() - size / 2.0).round(), size);
    ui.painter().image(
        texture.id(),
        place,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        style::accent(ui),
    );
}

/// The face is asked for only while the card is in view.
pub fn show<'a>(ui: &mut Ui, name: &str, is_chosen: bool, face: impl FnOnce(&Ui) -> Face<'a>) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(CARD.x.min(ui.available_width()), CARD.y), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let painter = ui.painter();
    let edge = if is_chosen {
        style::accent(ui)
    } else if response.hovered() || response.has_focus() {
        Color32::GRAY
    } else {
        Color32::TRANSPARENT
    };
    painter.rect(rect, 6.0, ui.visuals().extreme_bg_color, (1.0, edge), egui::StrokeKind::Inside);
    let room = Rect::from_min_size(rect.min + vec2(6.0, 7.0), rect.size() - vec2(12.0, 40.0));
    match face(ui) {
        Face::Cells(texture) => paint_thumbnail(ui, texture, room, 8.0),
        Face::Text(text) => {
            _ = painter.text(
                room.center(),
                Align2::CENTER_CENTER,
                text,
                FontId::proportional(14.0),
                ui.visuals().weak_text_color(),
            )
        }
    }
    let mut text = egui::text::LayoutJob::simple_singleline(
        name.to_owned(),
        FontId::proportional(11.0),
        ui.visuals().text_color(),
    );
    (text.wrap.max_width, text.wrap.max_rows, text.halign) = (rect.width() - 8.0, 2, egui::Align::Center);
    let text = painter.layout_job(text);
    painter.galley(rect.center_bottom() - vec2(0.0, 17.0 + text.size().y / 2.0), text, Color32::WHITE);
    response
}
