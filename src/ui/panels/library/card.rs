//! A pattern of the library as a thumbnail to click.

use egui::{Color32, FontId, Response, Role, Sense, TextureHandle, Ui, WidgetInfo, pos2, vec2};

use crate::library::Entry;
use crate::life::Clip;
use crate::ui::style;
use crate::ui::thumbnail::thumbnail;

const CARD: egui::Vec2 = vec2(88.0, 96.0);

pub struct Card {
    pub entry: Entry,
    thumbnail: Option<TextureHandle>,
}

impl Card {
    pub fn new(entry: Entry) -> Self {
        Self { entry, thumbnail: None }
    }

    pub fn show(&mut self, ui: &mut Ui, is_chosen: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &self.entry.name));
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
        if self.thumbnail.is_none() {
            let clip = self.entry.pattern.cells.to_pattern().ok().and_then(Clip::tight);
            self.thumbnail = clip.map(|clip| thumbnail(ui.ctx(), &clip, 76));
        }
        if let Some(texture) = &self.thumbnail {
            let room =
                egui::Rect::from_min_size(rect.min + vec2(6.0, 7.0), vec2(CARD.x - 12.0, CARD.y - 40.0));
            // Cells are a whole number of pixels, where they are at least one.
            let density = ui.pixels_per_point();
            let pixels = (room.size() / texture.resolution_vec2()).min_elem().min(8.0) * density;
            let size =
                texture.resolution_vec2() * if pixels >= 1.0 { pixels.floor() } else { pixels } / density;
            let place = egui::Rect::from_min_size((room.center() - size / 2.0).round(), size);
            painter.image(
                texture.id(),
                place,
                egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                style::accent(ui),
            );
        }
        let mut name = egui::text::LayoutJob::simple_singleline(
            self.entry.name.clone(),
            FontId::proportional(11.0),
            ui.visuals().text_color(),
        );
        (name.wrap.max_width, name.wrap.max_rows, name.halign) = (CARD.x - 8.0, 2, egui::Align::Center);
        let name = painter.layout_job(name);
        painter.galley(rect.center_bottom() - vec2(0.0, 17.0 + name.size().y / 2.0), name, Color32::WHITE);
        response.on_hover_text(&self.entry.name)
    }
}
