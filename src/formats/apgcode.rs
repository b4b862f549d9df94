//! apgcodes, the names that Catagolue gives to objects, such as `xq4_153`.

use super::canvas::Canvas;
use super::comments;
use super::draft::Draft;
use super::lines::{Lines, ReadError, quoted};
use crate::life::{Pattern, Point};

const STRIP_HEIGHT: i64 = 5;
const LABEL_PREFIXES: [&str; 3] = ["yl", "zz_", "ov_"];

pub fn resembles(line: &str) -> bool {
    let is_one_word = line.contains('_') && line.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    split(line).is_some() || is_one_word && LABEL_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
}

/// The population, which only a still life's code states, and the strips.
fn split(code: &str) -> Option<(Option<u128>, &str)> {
    let (prefix, strips) = code.split_once('_')?;
    let number = ["xs", "xp", "xq"].iter().find_map(|kind| prefix.strip_prefix(kind))?.parse().ok()?;
    Some((prefix.starts_with("xs").then_some(number), strips))
}

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let mut cells = None;
    while lines.advance()? {
        match lines.whole()? {
            "" => {}
            line if line.starts_with('#') => draft.comment(lines, line)?,
            _ if cells.is_some() => {
                draft.warn("only the first apgcode was read, and the text after it was skipped")
            }
            code => {
                cells = Some(decode(code, lines)?);
                draft.comment(lines, comments::marked('N', code))?;
            }
        }
    }
    Ok(cells.unwrap_or_default())
}

fn decode(code: &str, lines: &Lines<'_>) -> Result<Pattern, ReadError> {
    let Some((population, strips)) = split(code) else {
        return Err(lines.error(format!(
            "{} is a label without cells; only xs, xp and xq codes have them",
            quoted(code)
        )));
    };
    let (mut canvas, mut at) = (Canvas::default(), Point::default());
    let value =
        |character: char| character.to_digit(36).filter(|_| !character.is_ascii_uppercase()).map(i64::from);
    let mut characters = strips.char_indices();
    while let Some((index, character)) = characters.next() {
        let wrong = |cause: &str| lines.error_at(&strips[index..], cause);
        match character {
            'w' => at.x += 2,
            'x' => at.x += 3,
            'y' => {
                let more = characters.next().and_then(|(_, digit)| value(digit));
                at.x += 4 + more.ok_or_else(|| wrong("'y' needs a digit or a small letter after it"))?;
            }
            'z' => at = Point::new(0, at.y + STRIP_HEIGHT),
            _ => {
                let column = value(character)
                    .ok_or_else(|| wrong(&format!("unexpected {character:?} in an apgcode")))?;
                for row in (0..STRIP_HEIGHT).filter(|row| column >> row & 1 == 1) {
                    canvas.add(at.offset(0, row), 1, lines.bytes_seen()).map_err(|cause| wrong(&cause))?;
                }
                at.x += 1;
            }
        }
    }
    let cells = canvas.finish();
    match (population, cells.stats().population.0) {
        (Some(stated), found) if stated != found => {
            Err(lines.error_at(strips, format!("the apgcode promises {stated} cells and holds {found}")))
        }
        (None, 0) => Err(lines.error_at(strips, "the apgcode holds no cells")),
        _ => Ok(cells),
    }
}
