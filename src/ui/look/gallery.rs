//! The built-in looks and the user's own, each as a thumbnail of what is on screen.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, ColorImage, FontId, Popup, Response, RichText, Role, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, vec2,
};

use super::controls::{described, fold_button, painted, title};
use crate::media::GalleryChange;
use crate::picture::Image;
use crate::render::stack::{Subject, built_in_looks};
use crate::render::{Look, PreviewSource};
use crate::ui::requests::{Request, Requests, WindowRequest};

const COLUMNS: usize = 4;
const GAP: f32 = 5.0;
const CAPTION_HEIGHT: f32 = 16.0;

/// The looks to choose from: one row of them, which unfolds into a grid. Only those that suit the tab are offered.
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
    is_unfolded: bool,
    /// The place, among the looks that are offered, of the first in the folded row.
    row_start: usize,
}

impl Default for Gallery {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Gallery {
    fn new(own: Vec<(String, Look)>) -> Self {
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
            is_unfolded: false,
            row_start: 0,
        }
    }

    pub fn set_own_looks(&mut self, own: Vec<(String, Look)>) {
        *self = Self { is_unfolded: self.is_unfolded, ..Self::new(own) };
    }

    pub fn looks(&self) -> &Arc<[Look]> {
        &self.looks
    }

    pub fn offered_looks(&self, subject: Subject) -> impl Iterator<Item = (&str, &Look)> {
        self.offered(subject).into_iter().map(move |index| (self.name(index, subject), &self.looks[index]))
    }

    pub fn set_thumbnails(&mut self, thumbnails: Arc<[Image]>) {
        if thumbnails.len() == self.looks.len() {
            self.thumbnails = thumbnails;
        }
    }

    /// Chooses the look that is `step` places on from the one on screen, going round at the ends. Returns it with its
    /// name.
    pub fn step(&mut self, from: &Look, step: i8, subject: Subject) -> (&str, Look) {
        let offered = self.offered(subject);
        let place = match self.present_place(&offered, from, subject) {
            Some(place) => (place as isize + isize::from(step)).rem_euclid(offered.len() as isize) as usize,
            None => 0,
        };
        let index = offered[place];
        self.chosen = Some(index);
        self.scrolls_to_chosen = true;
        (self.name(index, subject), self.looks[index].clone())
    }

    pub fn fold_button(&mut self, ui: &mut Ui, subject: Subject) {
        let folded_text = format!("All {}", self.offered(subject).len());
        let button = fold_button(ui, &folded_text, "Less", &mut self.is_unfolded);
        described(button, "All looks", "Shows every look, or only one row");
    }

    /// Returns the look that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        current: &Look,
        subject: Subject,
        requests: &mut Requests,
    ) -> Option<Look> {
        self.load_textures(ui);
        let width = ((ui.available_width() - (COLUMNS - 1) as f32 * GAP) / COLUMNS as f32).floor();
        let height = (width * PreviewSource::SIZE[1] as f32 / PreviewSource::SIZE[0] as f32).round();
        let offered = self.offered(subject);
        let mut shown = &offered[..];
        if !self.is_unfolded {
            // The row moves only to keep the present look in sight, so a click never moves it.
            let place = self.present_place(&offered, current, subject).unwrap_or(0);
            if !(self.row_start..self.row_start + COLUMNS).contains(&place) {
                self.row_start = place / COLUMNS * COLUMNS;
            }
            self.row_start = self.row_start.min(offered.len().saturating_sub(COLUMNS));
            shown = &offered[self.row_start..offered.len().min(self.row_start + COLUMNS)];
        }
        let first_of_rest =
            subject.built_in_places().get(subject.leading_looks().len()).map(|place| self.own_count + place);
        let mut clicked = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            for &index in shown {
                if self.is_unfolded && Some(index) == first_of_rest {
                    ui.end_row();
                    ui.label(RichText::new("MORE").small().weak().extra_letter_spacing(0.8));
                    ui.end_row();
                }
                let is_current = subject.draws_alike(&self.looks[index], current);
                let tile = self.tile(ui, index, vec2(width, height), subject, is_current);
                if self.scrolls_to_chosen && self.chosen == Some(index) {
                    self.scrolls_to_chosen = false;
                    tile.scroll_to_me(None);
                }
                if index < self.own_count {
                    Popup::context_menu(&tile).show(|ui| own_menu(ui, &self.names[index], requests));
                }
                if tile.clicked() {
                    clicked = Some(index);
                }
            }
        });
        let index = clicked?;
        self.chosen = Some(index);
        Some(self.looks[index].clone())
    }

    /// The indices of the looks that suit the subject, in the order in which they are offered.
    fn offered(&self, subject: Subject) -> Vec<usize> {
        let mut indices: Vec<usize> = (0..self.own_count).collect();
        indices.retain(|&index| subject == Subject::Cells || self.looks[index].changes_photos());
        indices.extend(subject.built_in_places().into_iter().map(|place| self.own_count + place));
        indices
    }

    /// The place among `offered` of the look on screen or, if that has been edited, of the one that was last chosen.
    fn present_place(&self, offered: &[usize], present: &Look, subject: Subject) -> Option<usize> {
        let is_present = |&place: &usize| subject.draws_alike(&self.looks[offered[place]], present);
        let chosen = offered.iter().position(|&index| Some(index) == self.chosen);
        chosen.filter(is_present).or_else(|| (0..offered.len()).find(is_present)).or(chosen)
    }

    /// The built-in look without filters is named for its colours, which a photo does not show.
    fn name(&self, index: usize, subject: Subject) -> &str {
        let is_original = subject == Subject::Photo && !self.looks[index].changes_photos();
        if is_original { "Original" } else { &self.names[index] }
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

    fn tile(&self, ui: &mut Ui, index: usize, size: Vec2, subject: Subject, is_current: bool) -> Response {
        let (area, tile) = ui.allocate_exact_size(size + vec2(0.0, CAPTION_HEIGHT), Sense::click());
        let picture = area.with_max_y(area.top() + size.y);
        let name = self.name(index, subject);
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
        let mut job = LayoutJob::simple_singleline(name.to_owned(), FontId::proportional(11.0), text);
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
            name.to_owned()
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
