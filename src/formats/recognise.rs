//! Tells the formats apart by the start of the text.

use super::encoding::trim;
use super::rule_file::RuleSource;
use super::{apgcode, life_1_0, plaintext, rle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Without a header, the number of the line on which the cells start.
    Rle {
        bare_body_line: Option<usize>,
    },
    Plaintext,
    /// A picture whose live cells are `#`.
    Hashes,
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
    let texts =
        || lines.iter().map(|&(_, line)| line).filter(|line| !line.is_empty() && !line.starts_with('!'));
    if texts().all(|line| line.chars().all(|c| c == '#' || c == '.'))
        && ['#', '.'].iter().all(|&c| texts().any(|line| line.contains(c)))
    {
        return Content::Hashes;
    } else if texts().take_while(|line| !rle::is_header(line)).any(is_of_script) {
        return Content::Unknown(
            "this is a script for Golly and not a pattern; `lifelens script` runs those in Lua",
        );
    } else if texts()
        .find(|line| !line.starts_with('#'))
        .is_some_and(|line| RuleSource::heading(line).is_some())
    {
        return Content::Unknown(
            "this is a rule and not a pattern; open it in the window, or name it with --rule",
        );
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
    } else if is_picture(first) && lines.iter().any(|(_, line)| *line == "#P" || line.starts_with("#P "))
        || filled.clone().all(|(_, line)| life_1_0::is_point(line))
    {
        Content::Life105
    } else if filled.clone().any(|(_, line)| plaintext::is_dblife_command(line))
        || filled.all(|(_, line)| is_picture(line))
    {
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

/// A script that holds a pattern does more with it than we could tell.
fn is_of_script(line: &str) -> bool {
    ["import golly", "from golly ", "import glife", "from glife"].iter().any(|start| line.starts_with(start))
        || !line.starts_with('#') && line.replace(' ', "").contains("=golly()")
}

fn by_signature(opening: &str) -> Option<Content> {
    if opening.starts_with("[m2]") {
        Some(Content::Macrocell)
    } else if opening.starts_with("#mcell") {
        Some(Content::MCell)
    } else if opening.starts_with("pk\u{3}\u{4}") {
        Some(Content::Unknown("this is a zip archive, which opens only by its path"))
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
