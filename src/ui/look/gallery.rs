//! The built-in looks and the user's own, each as a thumbnail of what is on screen.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, ColorImage, FontId, Popup, Response, Role, ScrollArea, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, vec2,
};

use super::controls::{painted, title};
use crate::media::GalleryChange;
use crate::picture::Image;
use crate::render::stack::{built_in_looks, is_made_for_photos};
use crate::render::{Look, PreviewSource};
use crate::ui::focus;
use crate::ui::requests::{Request, Requests, WindowRequest};

const COLUMNS: f32 = 4.0;
/// The last row is cut, to show that there are more.
const ROWS_IN_SIGHT: f32 = 3.45;
const GAP: f32 = 5.0;
const CAPTION_HEIGHT: f32 = 16.0;

/// The grid of looks to choose from.
///
/// `names`, `looks` and `thumbnails` share their indices, with the user's own looks first. The thumbnails are rendered
/// elsewhere and arrive by `set_thumbnails`; until then a tile has the colour of its look's background.
pub struct Gallery {
    names: Vec<String>,
    looks: Arc<[Look]>,
    own_count: usize,
    thumbnails: Arc<[Image]>,
    /// One texture for each of `loaded_thumbnails`.
    textures: Vec<TextureHandle>,
    /// What `thumbnails` was when the textures were made.
    loaded_thumbnails: Arc<[Image]>,
    /// The look that was last chosen, which the keys step on from.
    chosen: Option<usize>,
    scrolls_to_chosen: bool,
    /// A tile got the focus in the last frame.
    has_gained_focus: bool,
}

impl Default for Gallery {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Gallery {
    pub fn new(own: Vec<(String, Look)>) -> Self {
        let own_count = own.len();
        let (names, looks): (Vec<String>, Vec<Look>) =
            own.into_iter().chain(built_in_looks().map(|(name, look)| (title(name), look))).unzip();
        Self {
            names,
            looks: looks.into(),
            own_count,
            thumbnails: Arc::default(),
            textures: Vec::new(),
            loaded_thumbnails: Arc::default(),
            chosen: None,
            scrolls_to_chosen: false,
            has_gained_focus: false,
        }
    }

    pub fn looks(&self) -> &Arc<[Look]> {
        &self.looks
    }

    /// The names, in the order of `looks`.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    pub fn set_thumbnails(&mut self, thumbnails: Arc<[Image]>) {
        if thumbnails.len() == self.looks.len() {
            self.thumbnails = thumbnails;
        }
    }

    /// Chooses the look that is `step` places on from the one on screen, going round at the ends. Returns it with its
    /// name.
    pub fn step(&mut self, from: &Look, step: i8) -> (&str, Look) {
        let is_shown = |&index: &usize| self.looks[index].draws_like(from);
        let index =
            self.chosen.filter(is_shown).or_else(|| (0..self.looks.len()).find(is_shown)).or(self.chosen);
        let index = index.map_or(0, |index| {
            (index as isize + isize::from(step)).rem_euclid(self.looks.len() as isize) as usize
        });
        self.chosen = Some(index);
        self.scrolls_to_chosen = true;
        (&self.names[index], self.looks[index].clone())
    }

    /// Returns the look that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        current: &Look,
        is_of_photo: bool,
        requests: &mut Requests,
    ) -> Option<Look> {
        self.load_textures(ui);
        let room = ui.available_width() - ui.spacing().scroll.allocated_width();
        let width = ((room - (COLUMNS - 1.0) * GAP) / COLUMNS).floor();
        let size =
            vec2(width, (width * PreviewSource::SIZE[1] as f32 / PreviewSource::SIZE[0] as f32).round());
        let mut clicked = None;
        let was_focused = std::mem::take(&mut self.has_gained_focus);
        // Over a photo, the built-in looks that were made for photos come before the other built-in ones.
        let mut order: Vec<usize> = (0..self.looks.len()).collect();
        order[self.own_count..]
            .sort_by_key(|&index| !(is_of_photo && is_made_for_photos(&self.names[index])));
        let area = ScrollArea::vertical()
            .id_salt("gallery")
            .max_height(ROWS_IN_SIGHT * (size.y + CAPTION_HEIGHT + GAP))
            .show(ui, |ui| {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().item_spacing = Vec2::splat(GAP);
                    for index in order {
                        let tile = self.tile(ui, index, size, self.looks[index].draws_like(current));
                        if self.scrolls_to_chosen && self.chosen == Some(index) {
                            self.scrolls_to_chosen = false;
                            tile.scroll_to_me(None);
                        }
                        if index < self.own_count {
                            Popup::context_menu(&tile).show(|ui| own_menu(ui, &self.names[index], requests));
                        }
                        if tile.gained_focus() {
                            self.has_gained_focus = true;
                            ui.ctx().request_repaint();
                        }
                        if tile.clicked() {
                            clicked.get_or_insert(index);
                        }
                    }
                });
                focus::keep_in_view(ui);
            });
        // The panel scrolls too, and first aims at where the tile was.
        if was_focused {
            ui.scroll_to_rect(area.inner_rect, None);
        }
        let index = clicked?;
        self.chosen = Some(index);
        Some(self.looks[index].clone())
    }

    /// Makes textures of the thumbnails, if those are new.
    fn load_textures(&mut self, ui: &Ui) {
        if Arc::ptr_eq(&self.thumbnails, &self.loaded_thumbnails) {
            return;
        }
        let load = |image: &Image| {
            let size = image.size.map(|side| side as usize);
            let image = ColorImage::from_rgba_unmultiplied(size, image.pixels.as_flattened());
            ui.ctx().load_texture("look", image, TextureOptions::LINEAR)
        };
        self.textures = self.thumbnails.iter().map(load).collect();
        self.loaded_thumbnails = self.thumbnails.clone();
    }

    /// The name of the user's own look that draws like this one.
    pub fn own_name_of(&self, look: &Look) -> Option<&str> {
        (0..self.own_count)
            .find(|&index| self.looks[index].draws_like(look))
            .map(|index| &self.names[index][..])
    }

    fn tile(&self, ui: &mut Ui, index: usize, size: Vec2, is_current: bool) -> Response {
        let (area, tile) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
        let picture = area.with_max_y(area.top() + size.y);
        let name = &self.names[index];
        let texture = self.textures.get(index);
        tile.widget_info(|| WidgetInfo::selected(Role::Button, true, is_current, format!("{name} look")));
        let fill =
            if texture.is_some() { Color32::BLACK } else { painted(self.looks[index].theme.background) };
        ui.painter().rect_filled(picture, 5, fill);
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
        let mut job = LayoutJob::simple_singleline(name.clone(), FontId::proportional(11.0), text);
        job.wrap = TextWrapping::truncate_at_width(size.x);
        let galley = ui.painter().layout_job(job);
        ui.painter().galley(
            area.center_bottom() - vec2(galley.size().x / 2.0, galley.size().y),
            galley,
            text,
        );
        tile.on_hover_text(if index < self.own_count {
            format!("{name}. Right-click to rename or delete it")
        } else {
            name.clone()
        })
    }
}

/// Draws the entries that rename or delete one of the user's own looks.
pub fn own_menu(ui: &mut Ui, name: &str, requests: &mut Requests) {
    if ui.button("Rename…").clicked() {
        requests.push(Request::RenameLook(name.to_owned()));
    }
    ui.menu_button("Delete", |ui| {
        if ui.button(format!("Delete {name} for good")).clicked() {
            requests.window(WindowRequest::Gallery(GalleryChange::Delete(name.to_owned())));
        }
    });
}
