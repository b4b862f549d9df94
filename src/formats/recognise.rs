//! Tells the formats apart by the start of the text.

use super::encoding::trim;
use super::rule_file::RuleSource;
use super::{catagolue, life_1_0, plaintext, rle};

/// Which reader a text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DetectedFormat {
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
    /// No reader takes the text, for this reason.
    Unknown(&'static str),
}

const WITH_HEADER: DetectedFormat = DetectedFormat::Rle { bare_body_line: None };
const NO_PATTERN: &str =
    "no pattern found; expected RLE, .cells, Life 1.05 or 1.06, macrocell, MCell or an apgcode";

/// A line that is trimmed, with its number.
type NumberedLine<'a> = (usize, &'a str);

/// The tests run from the surest sign to the weakest, so their order matters.
pub fn recognise(preview: &str) -> DetectedFormat {
    let lines: Vec<NumberedLine<'_>> = (1..).zip(preview.lines().map(trim)).collect();
    let opening = lines.iter().find(|(_, line)| !line.is_empty()).map_or("", |(_, line)| line);
    if let Some(format) = by_signature(&opening.to_ascii_lowercase()) {
        return format;
    }
    let texts =
        || lines.iter().map(|&(_, line)| line).filter(|line| !line.is_empty() && !line.starts_with('!'));
    let has_only_hashes_and_dots = texts().all(|line| line.chars().all(|c| c == '#' || c == '.'));
    let has_mark = |mark: char| texts().any(|line| line.contains(mark));
    if has_only_hashes_and_dots && has_mark('#') && has_mark('.') {
        return DetectedFormat::Hashes;
    }
    if texts().take_while(|line| !rle::is_header(line)).any(is_of_script) {
        return DetectedFormat::Unknown(
            "this is a script for Golly and not a pattern; `lifelens script` runs those",
        );
    }
    // The RLE reader looks for a pattern after the rule, and reports if there is none.
    if texts().take_while(|line| !rle::is_header(line)).any(|line| RuleSource::heading(line).is_some()) {
        return WITH_HEADER;
    }
    match by_cells(&lines) {
        Some(format) => format,
        None if preview.contains('\0') => DetectedFormat::Unknown(
            "no pattern found; this is binary data, or UTF-16 without a byte order mark",
        ),
        None => DetectedFormat::Unknown(NO_PATTERN),
    }
}

/// Tells the formats that have no signature apart, by the lines that are neither blank nor `#` comments.
fn by_cells(lines: &[NumberedLine<'_>]) -> Option<DetectedFormat> {
    let filled: Vec<_> =
        lines.iter().copied().filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
    // The RLE reader looks further for a header, and reports if there is none.
    let Some(&(first_number, first)) = filled.first() else { return Some(WITH_HEADER) };
    let texts = || filled.iter().map(|&(_, line)| line);
    let is_picture = |line: &str| line.starts_with('!') || plaintext::is_row(line);
    let has_blocks = || lines.iter().any(|(_, line)| *line == "#P" || line.starts_with("#P "));
    let first_has_rows = first.split('!').next().is_some_and(|cells| cells.contains('$'));
    let rle_from_first = DetectedFormat::Rle { bare_body_line: Some(first_number) };

    if rle::resembles_body(first) && first_has_rows {
        Some(rle_from_first)
    } else if texts().any(rle::is_header) {
        Some(WITH_HEADER)
    } else if (is_picture(first) && has_blocks()) || texts().all(life_1_0::is_point) {
        Some(DetectedFormat::Life105)
    } else if texts().any(plaintext::is_dblife_command) || texts().all(is_picture) {
        Some(DetectedFormat::Plaintext)
    } else if catagolue::resembles(first) {
        Some(DetectedFormat::Apgcode)
    } else if let Some(number) = bare_body_line(&filled) {
        Some(DetectedFormat::Rle { bare_body_line: Some(number) })
    } else if is_picture(first) {
        Some(DetectedFormat::Plaintext)
    } else if rle::resembles_body(first) && first.contains(['b', 'o', 'A']) {
        Some(rle_from_first)
    } else {
        None
    }
}

/// Whether a line belongs to a Python or Lua script for Golly. Cells in a script are not read as a pattern, since
/// the script may do anything with them.
fn is_of_script(line: &str) -> bool {
    let imports = ["import golly", "from golly ", "import glife", "from glife"];
    let is_python = imports.iter().any(|start| line.starts_with(start));
    is_python || (!line.starts_with('#') && line.replace(' ', "").contains("=golly()"))
}

/// The format that the first line announces, if any. `opening` is that line in lower case.
fn by_signature(opening: &str) -> Option<DetectedFormat> {
    if opening.starts_with("[m2]") {
        Some(DetectedFormat::Macrocell)
    } else if opening.starts_with("#mcell") {
        Some(DetectedFormat::MCell)
    } else if opening.starts_with("pk\u{3}\u{4}") {
        Some(DetectedFormat::Unknown("this is a zip archive, which opens only by its path"))
    } else {
        match opening.strip_prefix("#life")?.trim_start() {
            version if version.starts_with("1.06") => Some(DetectedFormat::Life106),
            version if version.is_empty() || version.starts_with("1.0") => Some(DetectedFormat::Life105),
            _ => None,
        }
    }
}

/// The number of the line that starts the first stretch that is RLE beyond doubt. None of the `lines` is blank.
fn bare_body_line(lines: &[NumberedLine<'_>]) -> Option<usize> {
    let mut start = None;
    for &(number, line) in lines {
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
