//! The dialogs for a pattern's comments, and for a label among them.

use std::sync::Arc;

use egui::{ScrollArea, TextEdit, Ui};

use super::prompts::{confirm, prompt};
use crate::formats::PatternFile;
use crate::life::{Label, Point};
use crate::ui::widgets::named;

pub struct CommentsForm {
    comments: Arc<Vec<String>>,
    name: String,
    text: String,
}

impl CommentsForm {
    /// Laying text out takes hundreds of bytes for each character.
    const LONGEST: usize = 200_000;

    pub fn new(comments: Arc<Vec<String>>) -> Result<Self, String> {
        let (name, text) = (
            PatternFile::name_in(&comments).unwrap_or_default().to_owned(),
            PatternFile::description(&comments),
        );
        if name.len() + text.len() > Self::LONGEST {
            return Err("comments of more than 200 kB cannot be edited here; use a text editor on the file"
                .to_owned());
        }
        Ok(Self { comments, name, text })
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Vec<String>> {
        ui.heading("Name and comments");
        let name = named(
            ui.add(
                TextEdit::singleline(&mut self.name).hint_text("Name").desired_width(f32::INFINITY).margin(6),
            ),
            "Name",
        );
        if ui.memory(|memory| memory.focused().is_none()) {
            name.request_focus();
        }
        ScrollArea::vertical().max_height(280.0).show(ui, |ui| {
            let text = TextEdit::multiline(&mut self.text)
                .hint_text("Comments")
                .desired_width(f32::INFINITY)
                .desired_rows(8);
            named(ui.add(text.margin(6)), "Comments");
        });
        confirm(ui, "Keep", true, false)
            .then(|| PatternFile::rewritten(&self.comments, &self.name, &self.text))
    }
}

pub struct LabelForm {
    /// Without the label that is being edited.
    comments: Vec<String>,
    label: Label,
    is_new: bool,
}

impl LabelForm {
    /// It edits the label that lies within `reach` of the cell, if there is one.
    pub fn new(comments: &[String], cell: Point, reach: i64) -> Self {
        let labels =
            comments.iter().enumerate().filter_map(|(place, line)| Some((place, Label::of_comment(line)?)));
        let old = labels
            .filter(|(_, label)| label.cell.distance(cell) <= reach)
            .min_by_key(|(_, label)| label.cell.distance(cell));
        let mut comments = comments.to_vec();
        old.iter().for_each(|(place, _)| drop(comments.remove(*place)));
        Self {
            comments,
            is_new: old.is_none(),
            label: old.map_or(Label { cell, text: String::new() }, |(_, label)| label),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) -> Option<Vec<String>> {
        let Label { cell, text } = &mut self.label;
        let (_, is_entered) =
            prompt(ui, &format!("Label the cell at {}, {}", cell.x, cell.y), "Its text", text);
        let is_empty = text.trim().is_empty();
        confirm(
            ui,
            if is_empty && !self.is_new { "Remove" } else { "Keep" },
            !is_empty || !self.is_new,
            is_entered,
        )
        .then(|| self.comments.iter().cloned().chain((!is_empty).then(|| self.label.comment())).collect())
    }
}
