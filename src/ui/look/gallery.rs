//! The built-in looks, each as a thumbnail of what is on screen.

use std::sync::Arc;

use egui::{
    Align2, Color32, ColorImage, FontId, Role, Sense, Stroke, StrokeKind, TextureHandle, TextureOptions, Ui,
    Vec2, WidgetInfo, vec2,
};

use super::controls::{painted, title};
use crate::picture::Image;
use crate::render::{Look, PreviewSource};

const COLUMNS: f32 = 4.0;
const GAP: f32 = 5.0;
const CAPTION: f32 = 16.0;

#[derive(Default)]
pub struct Gallery {
    pub thumbnails: Arc<[Image]>,
    /// The textures, and the thumbnails that they were made from.
    loaded: (Vec<TextureHandle>, Arc<[Image]>),
}

impl Gallery {
    pub fn show(&mut self, ui: &mut Ui, look: &mut Look) {
        if !Arc::ptr_eq(&self.thumbnails, &self.loaded.1) {
            let load = |image: &Image| {
                let image = ColorImage::from_rgba_unmultiplied(
                    image.size.map(|side| side as usize),
                    image.pixels.as_flattened(),
                );
                ui.ctx().load_texture("look", image, TextureOptions::LINEAR)
            };
            self.loaded = (self.thumbnails.iter().map(load).collect(), self.thumbnails.clone());
        }
        let width = ((ui.available_width() - (COLUMNS - 1.0) * GAP) / COLUMNS).floor();
        let size =
            vec2(width, (width * PreviewSource::SIZE[1] as f32 / PreviewSource::SIZE[0] as f32).round());
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for (number, (name, preset)) in Look::built_in().enumerate() {
                let (area, tile) = ui.allocate_exact_size(size + vec2(0.0, CAPTION), Sense::click());
                let (picture, is_current, name) =
                    (area.with_max_y(area.top() + size.y), preset == *look, title(name));
                tile.widget_info(|| {
                    WidgetInfo::selected(Role::Button, true, is_current, format!("{name} look"))
                });
                let texture = self.loaded.0.get(number);
                ui.painter().rect_filled(
                    picture,
                    5,
                    if texture.is_some() { Color32::BLACK } else { painted(preset.theme.background) },
                );
                if let Some(texture) = texture {
                    egui::Image::new(texture).corner_radius(5).paint_at(ui, picture);
                }
                let visuals = ui.visuals();
                let (edge, text) = match (is_current, tile.hovered() || tile.has_focus()) {
                    (true, _) => (Stroke::new(2.0, visuals.hyperlink_color), visuals.hyperlink_color),
                    (_, true) => (Stroke::new(1.0, visuals.strong_text_color()), visuals.strong_text_color()),
                    _ => (visuals.widgets.noninteractive.bg_stroke, visuals.weak_text_color()),
                };
                ui.painter().rect_stroke(picture, 5, edge, StrokeKind::Inside);
                ui.painter().text(
                    area.center_bottom(),
                    Align2::CENTER_BOTTOM,
                    &name,
                    FontId::proportional(11.0),
                    text,
                );
                if tile.on_hover_text(format!("Sets the theme and every filter to {name}")).clicked() {
                    *look = preset;
                }
            }
        });
    }
}
