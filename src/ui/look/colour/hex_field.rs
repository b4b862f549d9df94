//! The field in which a colour is typed or pasted.

use egui::text::{CCursor, CCursorRange};
use egui::{Event, Key, TextEdit, TextStyle, Ui, vec2};

use crate::picture::Colour;
use crate::ui::look::described;
use crate::ui::widgets;

/// Shows a colour as `#rrggbb`, and reads another in any of the usual spellings.
///
/// What is pasted counts at once. What is typed counts when the field is left, so that half a code never reaches the
/// picture. Text that is no colour stays in the field to be corrected, and the colour is left alone.
#[derive(Default)]
pub struct HexField {
    text: String,
    /// The colour that the text was last written from. It is `None` until the field has been on screen.
    written: Option<Colour>,
    pub is_refused: bool,
}

impl HexField {
    /// Returns whether a colour was confirmed with Enter.
    pub fn show(&mut self, ui: &mut Ui, width: f32, colour: &mut Colour) -> bool {
        // The field begins with the focus, so that a code can be typed or pasted as soon as the picker opens.
        let takes_focus = self.written.is_none() && ui.is_visible();
        if self.written != Some(*colour) {
            self.text = colour.to_string();
            self.written = ui.is_visible().then_some(*colour);
            self.is_refused = false;
        }
        let edit = TextEdit::singleline(&mut self.text)
            .font(TextStyle::Monospace)
            .desired_width(width)
            .min_size(vec2(0.0, ui.spacing().interact_size.y))
            .align(egui::Align2::LEFT_CENTER)
            .char_limit(60);
        let field = described(ui.add(edit), "Hex code", "Type or paste a colour, such as #ff8800");

        let has_pasted = ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Paste(_))));
        let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
        let is_finished = (field.changed() && has_pasted) || (field.lost_focus() && !is_cancelled);
        if is_finished {
            let typed = parse(&self.text);
            self.is_refused = typed.is_none();
            if let Some(typed) = typed {
                *colour = typed;
                self.text = typed.to_string();
            }
        }
        let is_entered = widgets::entered(&field);
        if takes_focus || (is_entered && self.is_refused) {
            field.request_focus();
        }
        if takes_focus || is_finished || field.gained_focus() || field.clicked_elsewhere() {
            self.select_all(ui, field.id);
        }
        is_entered && !self.is_refused
    }

    fn select_all(&self, ui: &Ui, id: egui::Id) {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        let end = CCursor::new(self.text.chars().count());
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), end)));
        TextEdit::store_state(ui.ctx(), id, state);
    }
}

/// Reads a colour as people write one: `#ff8800`, `F80`, `0xff8800`, `rgb(255, 136, 0)` or `255 136 0`. An alpha is
/// dropped, since the colours of a look are opaque.
fn parse(text: &str) -> Option<Colour> {
    let text = text.to_ascii_lowercase();
    let text = text.trim_matches(|character: char| character.is_whitespace() || "\"';,".contains(character));
    let digits = text.trim_start_matches('#').trim_start_matches("0x");
    if digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        let six_digits: String = match digits.len() {
            3 | 4 => digits.chars().take(3).flat_map(|digit| [digit; 2]).collect(),
            6 | 8 => digits[..6].to_owned(),
            _ => return None,
        };
        return six_digits.parse().ok();
    }
    let list = text.trim_start_matches("rgba").trim_start_matches("rgb");
    let numbers: Vec<&str> =
        list.split([' ', '\t', ',', '/', '(', ')']).filter(|part| !part.is_empty()).collect();
    match numbers[..] {
        [red, green, blue] | [red, green, blue, _] => {
            Some(Colour([red.parse().ok()?, green.parse().ok()?, blue.parse().ok()?]))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read_and_nothing_else() {
        for text in [
            "#ff8800",
            "FF8800",
            " #F80\n",
            "##ff8800",
            "0xFF8800,",
            "\"#ff880080\";",
            "rgb(255, 136, 0)",
            "RGBA(255 136 0 / 50%)",
            "255,136,0",
        ] {
            assert_eq!(parse(text), Some(Colour::hex(0xff8800)), "{text}");
        }
        for text in
            ["", "#", "#ff880", "#gg8800", "256, 0, 0", "1, 2", "hsl(30, 100, 50)", "éééééé", "-1 0 0"]
        {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
