//! Cells that are spelt as a picture, one row to a line.

use super::cell_collector::CellCollector;
use super::draft::Draft;
use super::encoding::is_blank;
use super::limits;
use super::lines::{Lines, ReadError};
use crate::life::{Pattern, Point};

pub const LIVE_MARKS: [char; 6] = ['O', '*', 'o', 'X', 'x', '@'];

/// Reads rows of cells such as `.O.`, for .cells and Life 1.05 files.
///
/// Each piece of a line is given to `feed`, and the end of a line moves on to the next row. As in dbLife's files, a
/// count may stand before a mark. `finish` returns the cells.
#[derive(Default)]
pub struct RowReader {
    collector: CellCollector,
    /// The column at which each row starts.
    left: i64,
    /// Where the next cell goes.
    at: Point,
    count: Option<i64>,
    has_dots: bool,
    has_spaces: bool,
}

impl RowReader {
    /// Puts the next row at `corner`, and the later ones under it.
    pub fn move_to(&mut self, corner: Point) {
        self.left = corner.x;
        self.at = corner;
    }

    pub fn add(&mut self, cell: Point, lines: &Lines<'_>) -> Result<(), ReadError> {
        self.collector.add(cell, 1, lines.bytes_seen()).map_err(|cause| lines.error(cause))
    }

    /// Reads `text`, a part of the current line.
    pub fn feed(&mut self, text: &str, lines: &Lines<'_>) -> Result<(), ReadError> {
        let text = if lines.ends_line() { text.trim_end_matches(is_blank) } else { text };
        for (index, character) in text.char_indices() {
            self.read_character(character, lines.bytes_seen())
                .map_err(|cause| lines.error_at(&text[index..], cause))?;
        }
        if lines.ends_line() {
            if self.count.is_some() {
                return Err(lines.error_at(&text[text.len()..], "the row ends after a count"));
            }
            self.at = Point::new(self.left, self.at.y + 1);
        }
        Ok(())
    }

    pub fn finish(self, draft: &mut Draft) -> Pattern {
        if self.has_dots && self.has_spaces {
            draft.warn("both dots and spaces were read as dead cells");
        }
        self.collector.finish()
    }

    fn read_character(&mut self, character: char, text_bytes: u64) -> Result<(), String> {
        if character.is_ascii_digit() {
            self.count = Some(limits::with_digit(self.count.unwrap_or(0), character as u8)?);
            return Ok(());
        }
        let length = self.count.take().unwrap_or(1);
        match character {
            _ if length == 0 => return Err("a count cannot be 0; a live cell is the letter O".to_owned()),
            '.' => self.has_dots = true,
            _ if LIVE_MARKS.contains(&character) => self.collector.add(self.at, length, text_bytes)?,
            _ if is_blank(character) => self.has_spaces = true,
            _ => {
                return Err(format!(
                    "unexpected {character:?} in a row of cells; '.' is dead, 'O' and '*' are live"
                ));
            }
        }
        self.at.x = limits::moved(self.at.x, length)?;
        Ok(())
    }
}
