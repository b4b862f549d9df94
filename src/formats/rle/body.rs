//! Counts and tags, as RLE and MCell files spell their cells.

use super::short_runs;
use crate::formats::cell_collector::CellCollector;
use crate::formats::draft::Draft;
use crate::formats::encoding::is_blank;
use crate::formats::limits;
use crate::formats::lines::{Lines, ReadError};
use crate::life::{DEAD, LIVE, Pattern, Point, Run, State};

/// The letters `A` to `X` stand for states 1 to 24. A small letter before one adds a multiple of this.
pub const STATE_LETTERS: u32 = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rle,
    MCell,
}

/// Reads the cells of an RLE or MCell file, such as `bo$2bo$3o!`, a character at a time.
///
/// The text is given to `feed` in pieces that may end anywhere, even inside a count, so all that is half read is kept
/// here. `finish` then returns the cells.
pub struct BodyReader {
    dialect: Dialect,
    collector: CellCollector,
    /// The column at which each row starts.
    left: i64,
    /// Where the next run starts.
    at: Point,
    /// The count read so far, which a line break may interrupt.
    count: Option<i64>,
    /// Whether a space followed the count on its line. That is refused, since programs disagree on what it means.
    count_is_detached: bool,
    /// A letter that is either half of a high state or, alone, a marked live cell.
    prefix: Option<u32>,
    /// Whether a state has been spelt as a capital letter. Such a file has no use for `short_runs`.
    has_letters: bool,
}

impl BodyReader {
    pub fn new(dialect: Dialect, corner: Point) -> Self {
        Self {
            dialect,
            collector: CellCollector::default(),
            left: corner.x,
            at: corner,
            count: None,
            count_is_detached: false,
            prefix: None,
            has_letters: false,
        }
    }

    /// Reads `text`, a part of the current line. Returns what follows the `!`, if it is there.
    pub fn feed<'a>(
        &mut self,
        text: &'a str,
        lines: &Lines<'_>,
        draft: &mut Draft,
    ) -> Result<Option<&'a str>, ReadError> {
        let text = if lines.starts_line() { text.trim_start_matches(is_blank) } else { text };
        let mut rest = text;
        loop {
            let is_between_runs = self.count.is_none() && self.prefix.is_none() && !self.count_is_detached;
            if is_between_runs && self.dialect == Dialect::Rle && !self.has_letters {
                let taken =
                    short_runs::read(rest.as_bytes(), &mut self.at, &mut self.collector, lines.bytes_seen());
                rest = &rest[taken.map_err(|cause| lines.error_at(rest, cause))?..];
            }
            let Some(character) = rest.chars().next() else { break };
            self.read_character(character, lines.bytes_seen(), draft)
                .map_err(|cause| lines.error_at(rest, cause))?;
            rest = &rest[character.len_utf8()..];
            if character == '!' {
                return Ok(Some(rest));
            }
        }
        if lines.ends_line() {
            self.count_is_detached = false;
        }
        Ok(None)
    }

    pub fn finish(mut self, lines: &Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
        let at_end = |cause: &str| lines.error_at(&lines.piece()[lines.piece().len()..], cause);
        self.settle_prefix(lines.bytes_seen(), draft).map_err(|cause| at_end(&cause))?;
        if self.count.is_some() {
            return Err(at_end("the text ends after a count, so it seems to be cut short"));
        }
        Ok(self.collector.finish())
    }

    #[inline]
    fn read_character(&mut self, character: char, text_bytes: u64, draft: &mut Draft) -> Result<(), String> {
        if self.prefix.is_some() && !character.is_ascii_uppercase() {
            self.settle_prefix(text_bytes, draft)?;
        }
        match (character, self.dialect) {
            ('0'..='9', _) => {
                self.count = Some(limits::with_digit(self.count.unwrap_or(0), character as u8)?)
            }
            ('b', Dialect::Rle) | ('.', _) => self.add_run(DEAD, text_bytes)?,
            ('o', Dialect::Rle) => self.add_run(LIVE, text_bytes)?,
            ('$', _) => {
                let rows = self.take_count()?;
                self.at = Point::new(self.left, limits::moved(self.at.y, rows)?);
            }
            ('!', _) => self.count = None,
            ('A'..='X', _) => {
                self.has_letters = true;
                let prefix = self.prefix.take().unwrap_or(0);
                let letter = character as u32 - 'A' as u32 + 1;
                let state = prefix * STATE_LETTERS + letter;
                let state = draft
                    .states
                    .admit(state)
                    .map_err(|cause| format!("unexpected '{character}': {cause}"))?;
                self.add_run(state, text_bytes)?;
            }
            ('p'..='y', Dialect::Rle) => self.prefix = Some(character as u32 - 'p' as u32 + 1),
            ('a'..='j', Dialect::MCell) => self.prefix = Some(character as u32 - 'a' as u32 + 1),
            _ if is_blank(character) => self.count_is_detached = self.count.is_some(),
            _ => return Err(format!("unexpected {character:?} among the cells")),
        }
        Ok(())
    }

    /// Deals with a prefix that no capital letter follows. In RLE, such a letter is a live cell.
    fn settle_prefix(&mut self, text_bytes: u64, draft: &mut Draft) -> Result<(), String> {
        match (self.prefix.take(), self.dialect) {
            (None, _) => Ok(()),
            (Some(_), Dialect::MCell) => {
                Err("a state's prefix needs a letter from A to X after it".to_owned())
            }
            (Some(_), Dialect::Rle) => {
                draft.mark_lossy();
                self.add_run(LIVE, text_bytes)
            }
        }
    }

    #[inline]
    fn take_count(&mut self) -> Result<i64, String> {
        match self.count.take() {
            None => Ok(1),
            Some(0) => Err("a count cannot be 0".to_owned()),
            Some(_) if self.count_is_detached => Err("a space parts a count from its cell".to_owned()),
            Some(count) => Ok(count),
        }
    }

    #[inline]
    fn add_run(&mut self, state: State, text_bytes: u64) -> Result<(), String> {
        let length = self.take_count()?;
        let end = limits::moved(self.at.x, length)?;
        if state != DEAD {
            self.collector.add_run(Run { start: self.at, length, state }, text_bytes)?;
        }
        self.at.x = end;
        Ok(())
    }
}
