//! A pattern as a thumbnail to click.

use egui::{
    Align2, Color32, FontId, Rect, Response, Role, Sense, TextureHandle, Ui, Vec2, WidgetInfo, pos2, vec2,
};

use super::style;

/// The size of a card in points.
pub const CARD_SIZE: Vec2 = vec2(88.0, 96.0);
/// How many cards stand in a row.
pub const CARDS_ACROSS: usize = 3;
/// The longest side of a card's thumbnail, in pixels.
pub const LONGEST_SIDE: u64 = 76;

/// What a card shows above its name.
pub enum Face<'a> {
    Cells(&'a TextureHandle),
    /// A thumbnail that has colours of its own, which are made for a dark ground.
    States(&'a TextureHandle),
    Text(&'a str),
}

/// Centres a thumbnail in `room`. Where it is enlarged, each cell gets a whole number of pixels, so that all are alike.
pub fn paint_thumbnail(ui: &Ui, texture: &TextureHandle, room: Rect, max_cell_points: f32) {
    paint_tinted(ui, texture, room, max_cell_points, style::accent(ui));
}

fn paint_tinted(ui: &Ui, texture: &TextureHandle, room: Rect, max_cell_points: f32, tint: Color32) {
    let pixels_per_point = ui.pixels_per_point();
    let cell_points = (room.size() / texture.resolution_vec2()).min_elem().min(max_cell_points);
    let mut cell_pixels = cell_points * pixels_per_point;
    if cell_pixels >= 1.0 {
        cell_pixels = cell_pixels.floor();
    }
    let size = texture.resolution_vec2() * cell_pixels / pixels_per_point;
    let place = Rect::from_min_size((room.center() - size / 2.0).round(), size);
    let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
    ui.painter().image(texture.id(), place, whole_texture, tint);
}

/// Draws a card. `face` is called only while the card is in view, so it may make a thumbnail or ask for a file. It is
/// given the card's response.
pub fn show<'a>(
    ui: &mut Ui,
    name: &str,
    is_chosen: bool,
    face: impl FnOnce(&Response) -> Face<'a>,
) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(CARD_SIZE.x.min(ui.available_width()), CARD_SIZE.y), Sense::click());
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
    match face(&response) {
        Face::Cells(texture) => paint_thumbnail(ui, texture, room, 8.0),
        Face::States(texture) => {
            painter.rect_filled(room.expand(2.0), 4.0, Color32::from_gray(10));
            paint_tinted(ui, texture, room, 8.0, Color32::WHITE);
        }
        Face::Text(text) => {
            let colour = ui.visuals().weak_text_color();
            painter.text(room.center(), Align2::CENTER_CENTER, text, FontId::proportional(14.0), colour);
        }
    }
    let mut text = egui::text::LayoutJob::simple_singleline(
        name.to_owned(),
        FontId::proportional(11.0),
        ui.visuals().text_color(),
    );
    text.wrap.max_width = rect.width() - 8.0;
    text.wrap.max_rows = 2;
    text.halign = egui::Align::Center;
    let text = painter.layout_job(text);
    painter.galley(rect.center_bottom() - vec2(0.0, 17.0 + text.size().y / 2.0), text, Color32::WHITE);
    response
}
