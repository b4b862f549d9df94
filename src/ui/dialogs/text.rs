//! The text tool: what is typed here becomes the stamp.

use egui::{
    Color32, ColorImage, Event, Key, Modifiers, ScrollArea, Sense, TextEdit, TextureHandle, TextureOptions,
    Ui, vec2,
};

use super::prompts::confirm;
use crate::document::{Font, Lettering};
use crate::life::{Clip, grouped};
use crate::ui::look::{described, labelled};
use crate::ui::notices::sentence;
use crate::ui::widgets::named;
use crate::ui::{numbers, style};

const PREVIEW_HEIGHT: f32 = 96.0;
/// Larger text is previewed with several cells to a pixel.
const MOST_PREVIEW_PIXELS: i64 = 1024;

/// The cells with their picture, or why there are none.
type RenderedText = Result<(Clip, TextureHandle), String>;

/// The form that turns text into cells, with a preview. The cells are rendered again only when the lettering changes.
#[derive(Default)]
pub struct TextForm {
    lettering: Lettering,
    /// The last rendering, with the lettering that it was made from.
    rendered: Option<(Lettering, RenderedText)>,
}

impl TextForm {
    /// Draws the form. Returns the cells once it is confirmed.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Clip> {
        ui.heading("Write in cells");
        let is_entered = self.fields(ui);
        if self.rendered.as_ref().is_none_or(|(lettering, _)| *lettering != self.lettering) {
            self.rendered = Some((self.lettering.clone(), self.render(ui)));
        }
        let (_, rendered) = self.rendered.as_ref()?;
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), PREVIEW_HEIGHT), Sense::hover());
        ui.painter().rect_filled(area, 6.0, ui.visuals().extreme_bg_color);
        match rendered {
            Ok((clip, texture)) => {
                let scale = (area.shrink(10.0).size() / texture.resolution_vec2()).min_elem().min(4.0);
                let size = texture.resolution_vec2() * if scale > 1.0 { scale.floor() } else { scale };
                let picture = egui::Image::new(texture).tint(style::accent(ui));
                picture.paint_at(ui, egui::Rect::from_center_size(area.center(), size));
                ui.weak(format!(
                    "{} × {} cells",
                    grouped(clip.area().width() as u64),
                    grouped(clip.area().height() as u64)
                ));
            }
            Err(reason) => {
                ui.weak(reason);
            }
        }
        let clip = rendered.as_ref().ok().map(|(clip, _)| clip);
        let is_confirmed = confirm(ui, "Place", clip.is_some(), is_entered);
        if is_confirmed { clip.cloned() } else { None }
    }

    /// Draws the text and its options. Returns whether Enter was pressed in the text.
    fn fields(&mut self, ui: &mut Ui) -> bool {
        let Lettering { text, height, font, is_bold } = &mut self.lettering;
        let field = ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
            let field = TextEdit::multiline(text)
                .return_key(egui::KeyboardShortcut::new(Modifiers::SHIFT, Key::Enter))
                .hint_text("Shift+Enter starts a new line")
                .desired_width(f32::INFINITY)
                .desired_rows(2);
            named(ui.add(field.margin(6)), "Text")
        });
        let is_enter = |event: &Event| match event {
            Event::Key { key: Key::Enter, pressed: true, modifiers, .. } => !modifiers.shift,
            _ => false,
        };
        let is_entered = field.inner.has_focus() && ui.input(|input| input.events.iter().any(is_enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.inner.request_focus();
        }
        labelled(ui, "Height", |ui| {
            let slider = numbers::slider(height, Lettering::HEIGHTS).logarithmic(true);
            described(ui.add(slider), "Height", "Of a capital letter, in cells");
        });
        labelled(ui, "Font", |ui| {
            ui.selectable_value(font, Font::Sans, "Sans");
            ui.selectable_value(font, Font::Mono, "Mono");
            ui.add_space(8.0);
            ui.checkbox(is_bold, "Bold");
        });
        is_entered
    }

    fn render(&self, ui: &Ui) -> RenderedText {
        let cells = self.lettering.cells().map_err(|error| sentence(&error.to_string()))?;
        let clip = Clip::tight(cells).ok_or("What you type appears here.")?;
        let area = clip.area();
        let cells_per_pixel = (area.width().max(area.height()) - 1) / MOST_PREVIEW_PIXELS + 1;
        let size = [area.width(), area.height()].map(|side| ((side - 1) / cells_per_pixel + 1) as usize);
        let mut pixels = vec![Color32::TRANSPARENT; size[0] * size[1]];
        clip.cells().for_each_run(|run| {
            let row = ((run.start.y - area.top) / cells_per_pixel) as usize * size[0];
            let [first, last] = [0, run.length - 1]
                .map(|along| ((run.start.x + along - area.left) / cells_per_pixel) as usize);
            pixels[row + first..=row + last].fill(Color32::WHITE);
        });
        let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        Ok((clip, ui.ctx().load_texture("text", ColorImage::new(size, pixels), options)))
    }
}
