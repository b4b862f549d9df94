//! A pattern's comments, shown as they were typed.

use egui::{FontId, Label, RichText, ScrollArea, Ui};

/// Comments are cut off here, since laying text out takes hundreds of bytes for each character.
const MAX_TEXT_BYTES: usize = 20_000;
const MAX_NAME_BYTES: usize = 200;

/// Draws comments with their own line breaks and in letters of one width, so that tables and diagrams survive. Long
/// lines scroll sideways. A comment of one line has no layout to lose, so it is wrapped as any sentence is.
pub fn show(ui: &mut Ui, text: &str) {
    let shown = shown_part(text);
    if shown.contains('\n') {
        ScrollArea::horizontal().id_salt("comments").show(ui, |ui| {
            ui.add(Label::new(RichText::new(shown).font(FontId::monospace(11.0))).selectable(true).extend());
        });
    } else {
        ui.add(Label::new(shown).selectable(true).wrap());
    }
    if shown.len() < text.len() {
        ui.weak("The rest is too long to show. Saving keeps it.");
    }
}

/// As much of a name as is worth laying out.
pub fn short_name(name: &str) -> &str {
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

/// As many whole lines as may be laid out, or the start of a first line that is longer than that.
fn shown_part(text: &str) -> &str {
    if text.len() <= MAX_TEXT_BYTES {
        return text;
    }
    let start = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    start.rsplit_once('\n').map_or(start, |(whole_lines, _)| whole_lines)
}
