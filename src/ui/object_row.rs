//! A row of a list of objects: a picture, two lines about it, and two figures.

use std::collections::HashMap;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, Context, FontId, Pos2, Rect, Response, Role, Sense, TextureHandle, Ui, WidgetInfo, pos2,
    vec2,
};

use super::card::{LONGEST_SIDE, paint_thumbnail};
use super::style;
use super::thumbnail::thumbnail;
use crate::analysis::{common_name, description};
use crate::formats;
use crate::life::{Clip, Pattern};

pub const ROW_HEIGHT: f32 = 40.0;

/// A cache of thumbnails, by apgcode or any other name. It is emptied once it holds several lists' worth.
#[derive(Default)]
pub struct ObjectThumbnails(HashMap<String, Option<TextureHandle>>);

impl ObjectThumbnails {
    const MAX_KEPT: usize = 1000;

    /// `None` if the code says nothing of any cells.
    pub fn of_apgcode(&mut self, context: &Context, apgcode: &str) -> Option<&TextureHandle> {
        self.of(context, apgcode, || {
            let cells = formats::read(apgcode.as_bytes(), None).ok()?.pattern.cells;
            Some(Pattern::clone(&*cells.expanded().ok()?))
        })
    }

    pub fn of(
        &mut self,
        context: &Context,
        name: &str,
        cells: impl FnOnce() -> Option<Pattern>,
    ) -> Option<&TextureHandle> {
        if self.0.len() > Self::MAX_KEPT {
            self.0.clear();
        }
        let make = || Some(thumbnail(context, &Clip::tight(cells()?)?, LONGEST_SIDE));
        self.0.entry(name.to_owned()).or_insert_with(make).as_ref()
    }
}

/// An object's name, or else a few words for it.
pub fn object_name(apgcode: &str) -> String {
    common_name(apgcode).map_or_else(|| description(apgcode), str::to_owned)
}

/// What one row says. The second of each pair is smaller, and stands under the first.
#[derive(Default)]
pub struct ObjectRow<'a> {
    pub picture: Option<&'a TextureHandle>,
    pub words: [String; 2],
    pub figures: [String; 2],
    pub is_new: bool,
    pub is_chosen: bool,
}

impl ObjectRow<'_> {
    pub fn show(self, ui: &mut Ui) -> Response {
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| {
            let mark = if self.is_new { "new" } else { "" };
            let parts = [&self.words[0], &self.words[1], &self.figures[0], &self.figures[1], mark];
            let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            WidgetInfo::selected(Role::Button, true, self.is_chosen, parts.join(", "))
        });
        let visuals = ui.visuals();
        let is_pointed_at = response.hovered() || response.has_focus();
        let fill = if is_pointed_at || self.is_chosen {
            visuals.widgets.inactive.weak_bg_fill
        } else {
            Color32::TRANSPARENT
        };
        let edge =
            if self.is_chosen || response.has_focus() { style::accent(ui) } else { Color32::TRANSPARENT };
        ui.painter().rect(rect, 6.0, fill, (1.0, edge), egui::StrokeKind::Inside);
        let frame = Rect::from_min_size(rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(3.0);
        ui.painter().rect_filled(frame, 4.0, visuals.extreme_bg_color);
        if let Some(picture) = self.picture {
            paint_thumbnail(ui, picture, frame.shrink(2.0), 5.0);
        }
        let lines = [(13.0, 13.0, visuals.text_color()), (29.0, 11.0, visuals.weak_text_color())];
        for (line, (down, size, colour)) in lines.into_iter().enumerate() {
            let font = FontId::proportional(size);
            let y = rect.top() + down;
            let figure_end = pos2(rect.right() - 6.0, y);
            let figure = ui.painter().text(
                figure_end,
                Align2::RIGHT_CENTER,
                &self.figures[line],
                font.clone(),
                colour,
            );
            let mut start = pos2(frame.right() + 8.0, y);
            if line == 1 && self.is_new {
                start.x = ui
                    .painter()
                    .text(start, Align2::LEFT_CENTER, "New", font.clone(), style::accent(ui))
                    .right()
                    + 6.0;
            }
            paint_truncated(
                ui,
                start,
                figure.left() - 8.0,
                LayoutJob::simple_singleline(self.words[line].clone(), font, colour),
            );
        }
        response
    }
}

/// Paints one line from the middle of its left end, and cuts it short at `right`.
fn paint_truncated(ui: &Ui, start: Pos2, right: f32, mut text: LayoutJob) {
    text.wrap = TextWrapping::truncate_at_width(right - start.x);
    let galley = ui.painter().layout_job(text);
    ui.painter().galley(start - vec2(0.0, galley.size().y / 2.0), galley, Color32::WHITE);
}
