//! Tells the formats apart by the start of the text.

use super::encoding::trim;
use super::{apgcode, plaintext, rle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Without a header, the number of the line on which the cells start.
    Rle {
        bare_body_line: Option<usize>,
    },
    Plaintext,
    Life105,
    Life106,
    Macrocell,
    MCell,
    Apgcode,
    Unknown(&'static str),
}

const WITH_HEADER: Content = Content::Rle { bare_body_line: None };
const NO_PATTERN: &str =
    "no pattern found; expected RLE, .cells, Life 1.05 or 1.06, macrocell, MCell or an apgcode";

pub fn recognise(preview: &str) -> Content {
    let lines: Vec<(usize, &str)> = (1..).zip(preview.lines().map(trim)).collect();
    let opening = lines.iter().find(|(_, line)| !line.is_empty()).map_or("", |(_, line)| line);
    if let Some(content) = by_signature(&opening.to_ascii_lowercase()) {
        return content;
    }
    let uncommented: Vec<_> = lines.iter().copied().filter(|(_, line)| !line.starts_with('#')).collect();
    let mut filled = uncommented.iter().filter(|(_, line)| !line.is_empty());
    // The RLE reader looks further for a header, and reports if there is none.
    let Some(&(first_number, first)) = filled.clone().next() else { return WITH_HEADER };
    let from_first = Content::Rle { bare_body_line: Some(first_number) };
    let is_picture = |line: &str| line.starts_with('!') || plaintext::is_row(line);

    if rle::resembles_body(first) && first.split('!').next().is_some_and(|cells| cells.contains('$')) {
        from_first
    } else if filled.clone().any(|(_, line)| rle::is_header(line)) {
        WITH_HEADER
    } else if is_picture(first) && lines.iter().any(|(_, line)| *line == "#P" || line.starts_with("#P ")) {
        Content::Life105
    } else if filled.all(|(_, line)| is_picture(line)) {
        Content::Plaintext
    } else if apgcode::resembles(first) {
        Content::Apgcode
    } else if let Some(number) = bare_body_line(&uncommented) {
        Content::Rle { bare_body_line: Some(number) }
    } else if is_picture(first) {
        Content::Plaintext
    } else if rle::resembles_body(first) && first.contains(['b', 'o', 'A']) {
        from_first
    } else if preview.contains('\0') {
        Content::Unknown("no pattern found; this is binary data, or UTF-16 without a byte order mark")
    } else {
        Content::Unknown(NO_PATTERN)
    }
}

fn by_signature(opening: &str) -> Option<Content> {
    if opening.starts_with("[m2]") {
        Some(Content::Macrocell)
    } else if opening.starts_with("#mcell") {
        Some(Content::MCell)
    } else if opening.starts_with("pk\u{3}\u{4}") {
        Some(Content::Unknown("this is a zip archive; unpack it first"))
    } else {
        match opening.strip_prefix("#life")?.trim_start() {
            version if version.starts_with("1.06") => Some(Content::Life106),
            version if version.is_empty() || version.starts_with("1.0") => Some(Content::Life105),
            _ => None,
        }
    }
}

/// The start of the first stretch of lines that is RLE beyond doubt.
fn bare_body_line(lines: &[(usize, &str)]) -> Option<usize> {
    let mut start = None;
    for &(number, line) in lines.iter().filter(|(_, line)| !line.is_empty()) {
        let cells = line.split('!').next().unwrap_or_default();
        if rle::resembles_body(line) {
            let start = *start.get_or_insert(number);
            if cells.contains(['b', 'o', 'A']) && (cells.contains('$') || line.ends_with('!')) {
                return Some(start);
            }
        } else if cells.contains('$') && !cells.contains(' ') {
            // Damaged cells: starting after them would silently drop a part of the pattern.
            return start.or(Some(number));
        } else {
            start = None;
        }
    }
    None
}
