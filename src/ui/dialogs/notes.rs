//! The dialogs for a pattern's comments, and for a label among them.

use std::sync::Arc;

use egui::{FontId, ScrollArea, TextBuffer, TextEdit, Ui};

use super::prompts::{confirm, prompt};
use crate::formats::PatternFile;
use crate::formats::life_viewer::Label;
use crate::life::Point;
use crate::ui::widgets::named;

/// The form that edits a pattern's name and description. It keeps the comments that it began with, from which the new
/// ones are rewritten.
pub struct CommentsForm {
    comments: Arc<Vec<String>>,
    name: String,
    text: String,
}

impl CommentsForm {
    /// Longer comments are refused, since laying text out takes hundreds of bytes for each character.
    const MAX_BYTES: usize = 200_000;
    /// Enough points for the 80 columns to which most comments are written.
    const WIDTH: f32 = 620.0;

    pub fn new(comments: Arc<Vec<String>>) -> Result<Self, String> {
        let name = PatternFile::name_in(&comments).unwrap_or_default().to_owned();
        let text = PatternFile::description(&comments);
        if name.len() + text.len() > Self::MAX_BYTES {
            return Err("comments of more than 200 kB cannot be edited here; use a text editor on the file"
                .to_owned());
        }
        Ok(Self { comments, name, text })
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Vec<String>> {
        ui.set_width(Self::WIDTH);
        ui.heading("Name and comments");
        let name =
            TextEdit::singleline(&mut self.name).hint_text("Name").desired_width(f32::INFINITY).margin(6);
        let name = named(ui.add(name), "Name");
        if ui.memory(|memory| memory.focused().is_none()) {
            name.request_focus();
        }
        // Lines are never wrapped, and all letters have one width, so that tables look as they do in the file.
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _wrap_width: f32| {
            let colour = ui.visuals().text_color();
            ui.painter().layout_no_wrap(text.as_str().to_owned(), FontId::monospace(12.0), colour)
        };
        ScrollArea::both().max_height(280.0).show(ui, |ui| {
            let text = TextEdit::multiline(&mut self.text)
                .hint_text("Comments")
                .desired_width(f32::INFINITY)
                .desired_rows(8)
                .layouter(&mut layouter);
            named(ui.add(text.margin(6)), "Comments");
        });
        let is_confirmed = confirm(ui, "Keep", true, false);
        is_confirmed.then(|| PatternFile::rewritten(&self.comments, &self.name, &self.text))
    }
}

/// The form that adds, edits or removes one label. A label is a line of the comments, so its answer is all of them.
pub struct LabelForm {
    comments: Vec<String>,
    label: Label,
    /// The label's place among those of the comments, unless it is new.
    index: Option<usize>,
}

impl LabelForm {
    /// Edits the nearest label within `reach` cells of `cell`, or else starts a new one there.
    pub fn new(comments: &[String], cell: Point, reach: i64) -> Self {
        let labels = Label::all_in(comments).into_iter().enumerate();
        let near = labels.filter(|(_, label)| label.cell.distance(cell) <= reach);
        let (index, label) = near.min_by_key(|(_, label)| label.cell.distance(cell)).unzip();
        Self {
            comments: comments.to_vec(),
            label: label.unwrap_or(Label { cell, text: String::new() }),
            index,
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Vec<String>> {
        let Label { cell, text } = &mut self.label;
        let (_, is_entered) =
            prompt(ui, &format!("Label the cell at {}, {}", cell.x, cell.y), "Its text", text);
        let is_empty = text.trim().is_empty();
        let removes = is_empty && self.index.is_some();
        let verb = if removes { "Remove" } else { "Keep" };
        if !confirm(ui, verb, removes || !is_empty, is_entered) {
            return None;
        }
        if let Some(index) = self.index {
            return Some(Label::reworded_in(&self.comments, index, &self.label.text));
        }
        let mut comments = self.comments.clone();
        comments.push(self.label.comment());
        Some(comments)
    }
}
