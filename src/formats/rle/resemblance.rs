//! What tells a line of cells from a line of prose.

use crate::formats::encoding::is_blank;

/// Whether a line is likelier to be cells than prose.
pub fn resembles_body(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let is_usual = |c: char| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '.' | 'A' | '$') || is_blank(c);
    !cells.is_empty() && cells.chars().all(is_usual)
}
