//! apgcodes, the names that Catagolue gives to objects, such as `xq4_153`.
//!
//! After the prefix come strips of five rows, parted by `z`. Each character up to `v` is the five bits of one
//! column, and `w`, `x` and `y` skip empty columns.

use super::cell_collector::CellCollector;
use super::lines::{Lines, ReadError, quoted};
use crate::life::{Pattern, Point};

const STRIP_HEIGHT: i64 = 5;
/// The prefixes of codes that name an object without giving its cells.
const LABEL_PREFIXES: [&str; 3] = ["yl", "zz_", "ov_"];

/// Whether a line has the form of an apgcode, with or without cells.
pub fn resembles(line: &str) -> bool {
    let is_one_word = line.contains('_') && line.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    split(line).is_some() || is_one_word && LABEL_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
}

/// Splits a code into its population, which only a still life's code states, and its strips.
fn split(code: &str) -> Option<(Option<u128>, &str)> {
    let (prefix, strips) = code.split_once('_')?;
    let digits = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?;
    let number = digits.parse().ok()?;
    let population = prefix.starts_with("xs").then_some(number);
    Some((population, strips))
}

/// The value of a digit or a small letter in base 36.
fn digit_value(character: char) -> Option<i64> {
    if character.is_ascii_uppercase() {
        return None;
    }
    character.to_digit(36).map(i64::from)
}

pub fn decode(code: &str, lines: &Lines<'_>) -> Result<Pattern, ReadError> {
    let Some((population, strips)) = split(code) else {
        return Err(lines.error(format!(
            "{} is a label without cells; only xs, xp and xq codes have them",
            quoted(code)
        )));
    };
    let mut collector = CellCollector::default();
    let mut at = Point::default();
    let mut characters = strips.char_indices();
    while let Some((index, character)) = characters.next() {
        let wrong = |cause: &str| lines.error_at(&strips[index..], cause);
        match character {
            'w' => at.x += 2,
            'x' => at.x += 3,
            'y' => {
                let more = characters.next().and_then(|(_, digit)| digit_value(digit));
                at.x += 4 + more.ok_or_else(|| wrong("'y' needs a digit or a small letter after it"))?;
            }
            'z' => at = Point::new(0, at.y + STRIP_HEIGHT),
            _ => {
                let column = digit_value(character)
                    .ok_or_else(|| wrong(&format!("unexpected {character:?} in an apgcode")))?;
                for row in (0..STRIP_HEIGHT).filter(|row| column >> row & 1 == 1) {
                    collector.add(at.offset(0, row), 1, lines.bytes_seen()).map_err(|cause| wrong(&cause))?;
                }
                at.x += 1;
            }
        }
    }
    let cells = collector.finish();
    match (population, cells.stats().population.0) {
        (Some(stated), found) if stated != found => {
            Err(lines.error_at(strips, format!("the apgcode promises {stated} cells and holds {found}")))
        }
        (None, 0) => Err(lines.error_at(strips, "the apgcode holds no cells")),
        _ => Ok(cells),
    }
}
