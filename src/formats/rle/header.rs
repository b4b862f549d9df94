//! The `x = 3, y = 3, rule = B3/S23` line.

use super::resembles_body;
use crate::formats::encoding::{is_blank, trim};
use crate::formats::lines::{Lines, ReadError};
use crate::formats::markup::{CODE_STARTS, CODE_TAG};
use crate::life::{Point, Rect, Topology};

/// What a header line says. The texts are slices of that line, so that an error can point at them.
pub struct Header<'a> {
    pub size: ClaimedSize,
    pub rule: Option<&'a str>,
    /// Cells on the same line, where a paste has lost its line breaks.
    pub body: &'a str,
}

/// The width and height that a header claims. The cells need not keep to them.
#[derive(Clone, Copy)]
pub struct ClaimedSize {
    width: i64,
    height: i64,
}

pub fn is_header(line: &str) -> bool {
    value_of("x", without_code_mark(line)).is_some()
}

impl<'a> Header<'a> {
    pub fn parse(lines: &'a Lines<'_>) -> Result<Self, ReadError> {
        let (width, rest) = number_field("x", without_code_mark(lines.piece()), lines)?;
        let (height, mut rest) = number_field("y", rest, lines)?;
        // Xlife's offsets are skipped, as they are in Golly.
        while let Some(key) = ["h", "v"].into_iter().find(|key| value_of(key, rest).is_some()) {
            let (_, after_field) = number_field(key, rest, lines)?;
            rest = after_field;
        }
        let (rule, body) = match value_of("rule", rest) {
            Some(value) => split_rule(value),
            None if rest.is_empty() || resembles_body(rest) => ("", rest),
            None => return Err(malformed(rest, lines)),
        };
        let rule = (!rule.is_empty()).then_some(rule);
        Ok(Self { size: ClaimedSize { width, height }, rule, body })
    }
}

impl ClaimedSize {
    /// The rectangle of this size at `corner`. `None` if a side is 0 or too large to mean anything.
    pub fn frame(self, corner: Point) -> Option<Rect> {
        let is_usable = [self.width, self.height].iter().all(|side| (1..=Rect::REACH).contains(side));
        is_usable.then(|| Rect::new(corner.x, corner.y, self.width, self.height))
    }

    /// Where Golly puts the top-left corner when the file gives no position.
    pub fn corner(self, topology: Topology) -> Point {
        let [width, height] = topology.sides().map(i64::from);
        let fits = |size: i64, side: i64| {
            let room = if side == 0 { Rect::REACH } else { side };
            (1..=room).contains(&size)
        };
        if topology != Topology::Unbounded && fits(self.width, width) && fits(self.height, height) {
            Rect::centred(self.width, self.height).corner()
        } else {
            Rect::centred(width, height).corner()
        }
    }
}

fn malformed(part: &str, lines: &Lines<'_>) -> ReadError {
    lines.error_at(part, "expected a header such as 'x = 3, y = 3, rule = B3/S23'")
}

/// Reads `key = number` from the start of `text`. Returns the number, and the text from the next field on.
fn number_field<'a>(key: &str, text: &'a str, lines: &Lines<'_>) -> Result<(i64, &'a str), ReadError> {
    let value = value_of(key, text).ok_or_else(|| malformed(text, lines))?;
    let is_negative = value.starts_with('-');
    let value = value.strip_prefix('-').unwrap_or(value);
    let digits_end = value.find(|c: char| !c.is_ascii_digit()).unwrap_or(value.len());
    let (digits, rest) = value.split_at(digits_end);
    if digits.is_empty() {
        return Err(malformed(value, lines));
    }
    // The size is only a hint, so one that overflows or is negative is merely too big for any grid.
    let number = if is_negative { i64::MAX } else { digits.parse().unwrap_or(i64::MAX) };
    Ok((number, rest.trim_start_matches(is_separator)))
}

fn is_separator(character: char) -> bool {
    character == ',' || is_blank(character)
}

fn without_code_mark(line: &str) -> &str {
    let line = trim(line);
    // A forum's block of code may begin in the middle of a sentence, but not in a comment of any format.
    let line =
        line.find(CODE_TAG).filter(|_| !line.starts_with(['#', '!'])).map_or(line, |start| &line[start..]);
    trim(CODE_STARTS.iter().find_map(|mark| line.strip_prefix(mark)).unwrap_or(line))
}

/// What follows `key =`.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(key.len())?;
    if !start.eq_ignore_ascii_case(key) {
        return None;
    }
    trim(rest).strip_prefix('=').map(trim)
}

/// Splits the rule from any cells on its line. A rule may hold commas and spaces, so it runs up to the first word
/// that is cells.
fn split_rule(text: &str) -> (&str, &str) {
    let starts_cells = |&index: &usize| {
        let word = text[index..].split(is_blank).nth(1).unwrap_or_default();
        resembles_body(word) && word.contains(['o', 'A', '$', '!'])
    };
    let end = text.match_indices(is_blank).map(|(index, _)| index).find(starts_cells);
    let (rule, body) = text.split_at(end.unwrap_or(text.len()));
    (without_further_fields(rule).trim_end_matches(is_separator), body)
}

/// Cuts off fields that follow the rule, such as Xlife's `h = 10, v = -7`. Golly ignores them too.
fn without_further_fields(text: &str) -> &str {
    let Some((before_sign, _)) = text.split_once('=') else { return text };
    let before_key = before_sign.trim_end_matches(is_blank).trim_end_matches(char::is_alphabetic);
    if before_key.ends_with(is_separator) {
        return before_key;
    }
    // The sign is padding at the end of a MAP rule, and fields may still follow that.
    let padded_length = text.len() - text[before_sign.len()..].trim_start_matches('=').len();
    let rest = &text[padded_length..];
    match rest.find(is_blank) {
        Some(end) if rest.contains('=') => &text[..padded_length + end],
        _ => text,
    }
}
