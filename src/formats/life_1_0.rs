//! Life 1.05 (blocks of rows) and Life 1.06 (a list of cells).

use super::comments;
use super::draft::Draft;
use super::encoding::{is_blank, trim};
use super::limits;
use super::lines::{Lines, ReadError};
use super::row_reader::RowReader;
use crate::life::{Pattern, Point};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LifeVersion {
    /// Blocks of rows, each placed by a `#P` line. Xlife's files list single cells under the same directives.
    Life105,
    /// Only single cells, each as its two coordinates.
    Life106,
}

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft, version: LifeVersion) -> Result<Pattern, ReadError> {
    let has_blocks = version == LifeVersion::Life105;
    let mut rows = RowReader::default();
    let mut origin = Point::default();
    while lines.advance()? {
        match lines.whole()? {
            "" | "#P" => {}
            "#A" | "#R" => origin = Point::default(),
            // In Xlife this is the offset of the cells that follow. No rule is written as two numbers.
            line if line.strip_prefix("#R").map(trim).is_some_and(is_point) => {
                origin = point(&line[2..], lines)?;
                rows.move_to(origin);
            }
            line if line.starts_with("#P") && has_blocks => {
                origin = point(&line[2..], lines)?;
                rows.move_to(origin);
            }
            line if line.starts_with('#') => read_directive(line, lines, draft)?,
            line if has_blocks && !is_point(line) => rows.feed(line, lines)?,
            line => rows.add(point(line, lines)?.offset(origin.x, origin.y), lines)?,
        }
    }
    Ok(rows.finish(draft))
}

pub fn is_point(line: &str) -> bool {
    let is_number = |word: &str| word.parse::<i128>().is_ok();
    line.split_once(is_blank).is_some_and(|(x, y)| is_number(x) && is_number(trim(y)))
}

fn read_directive(line: &str, lines: &Lines<'_>, draft: &mut Draft) -> Result<(), ReadError> {
    // A bare `#N` stands for the normal rule.
    let rule = if line == "#N" { Some("Life") } else { line.strip_prefix("#R").map(trim) };
    if let Some(rule) = rule {
        draft.name_rule(rule).map_err(|cause| lines.error_at(rule, cause))
    } else if line.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("#Life")) {
        Ok(())
    } else if line.starts_with("#D") {
        draft.comment(lines, comments::marked('C', comments::split(line).1))
    } else {
        draft.comment(lines, line)
    }
}

fn point(text: &str, lines: &Lines<'_>) -> Result<Point, ReadError> {
    let coordinate = |word| limits::coordinate(word).map_err(|cause| lines.error_at(word, cause));
    let mut words = text.split(is_blank).filter(|word| !word.is_empty());
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok(Point::new(coordinate(x)?, coordinate(y)?)),
        (.., extra) => Err(lines.error_at(extra.unwrap_or(text), "expected two numbers, x and y")),
    }
}
