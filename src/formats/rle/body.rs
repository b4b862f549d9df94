//! Counts and tags, as RLE and MCell files spell their cells.

use crate::formats::canvas::Canvas;
use crate::formats::draft::Draft;
use crate::formats::encoding::is_blank;
use crate::formats::limits;
use crate::formats::lines::{Lines, ReadError};
use crate::life::{DEAD, LIVE, Pattern, Point, Run, State};

pub const STATE_LETTERS: u32 = 24;

/// Whether a line is likelier to be cells than prose.
pub fn resembles_body(line: &str) -> bool {
    let cells = line.split('!').next().unwrap_or_default();
    let is_usual = |c: char| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '.' | 'A' | '$') || is_blank(c);
    !cells.is_empty() && cells.chars().all(is_usual)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rle,
    MCell,
}

pub struct Body {
    dialect: Dialect,
    canvas: Canvas,
    left: i64,
    at: Point,
    /// The count read so far, which a line break may interrupt.
    count: Option<i64>,
    /// A space followed the count on its line. Programs disagree on what that means.
    count_is_detached: bool,
    /// A letter that is either half of a high state or, alone, a marked live cell.
    prefix: Option<u32>,
}

impl Body {
    pub fn new(dialect: Dialect, corner: Point) -> Self {
        let canvas = Canvas::default();
        Self {
            dialect,
            canvas,
            left: corner.x,
            at: corner,
            count: None,
            count_is_detached: false,
            prefix: None,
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
        for (index, character) in text.char_indices() {
            self.take(character, lines.bytes_seen(), draft)
                .map_err(|cause| lines.error_at(&text[index..], cause))?;
            if character == '!' {
                return Ok(Some(&text[index + 1..]));
            }
        }
        self.count_is_detached &= !lines.ends_line();
        Ok(None)
    }

    pub fn finish(mut self, lines: &Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
        let at_end = |cause: &str| lines.error_at(&lines.piece()[lines.piece().len()..], cause);
        self.settle_prefix(lines.bytes_seen(), draft).map_err(|cause| at_end(&cause))?;
        if self.count.is_some() {
            return Err(at_end("the text ends after a count, so it seems to be cut short"));
        }
        Ok(self.canvas.finish())
    }

    #[inline]
    fn take(&mut self, character: char, text_bytes: u64, draft: &mut Draft) -> Result<(), String> {
        if self.prefix.is_some() && !character.is_ascii_uppercase() {
            self.settle_prefix(text_bytes, draft)?;
        }
        match (character, self.dialect) {
            ('0'..='9', _) => {
                self.count = Some(limits::with_digit(self.count.unwrap_or(0), character as u8)?)
            }
            ('b', Dialect::Rle) | ('.', _) => self.run(DEAD, text_bytes)?,
            ('o', Dialect::Rle) => self.run(LIVE, text_bytes)?,
            ('$', _) => self.at = Point::new(self.left, limits::moved(self.at.y, self.length()?)?),
            ('!', _) => self.count = None,
            ('A'..='X', _) => {
                let state =
                    self.prefix.take().unwrap_or(0) * STATE_LETTERS + (character as u32 - 'A' as u32 + 1);
                let state = draft
                    .states
                    .admit(state)
                    .map_err(|cause| format!("unexpected '{character}': {cause}"))?;
                self.run(state, text_bytes)?;
            }
            ('p'..='y', Dialect::Rle) => self.prefix = Some(character as u32 - 'p' as u32 + 1),
            ('a'..='j', Dialect::MCell) => self.prefix = Some(character as u32 - 'a' as u32 + 1),
            _ if is_blank(character) => self.count_is_detached = self.count.is_some(),
            _ => return Err(format!("unexpected {character:?} among the cells")),
        }
        Ok(())
    }

    fn settle_prefix(&mut self, text_bytes: u64, draft: &mut Draft) -> Result<(), String> {
        match (self.prefix.take(), self.dialect) {
            (None, _) => Ok(()),
            (Some(_), Dialect::MCell) => {
                Err("a state's prefix needs a letter from A to X after it".to_owned())
            }
            (Some(_), Dialect::Rle) => {
                draft.mark_lossy();
                self.run(LIVE, text_bytes)
            }
        }
    }

    #[inline]
    fn length(&mut self) -> Result<i64, String> {
        match self.count.take() {
            None => Ok(1),
            Some(0) => Err("a count cannot be 0".to_owned()),
            Some(_) if self.count_is_detached => Err("a space parts a count from its cell".to_owned()),
            Some(count) => Ok(count),
        }
    }

    #[inline]
    fn run(&mut self, state: State, text_bytes: u64) -> Result<(), String> {
        let length = self.length()?;
        let end = limits::moved(self.at.x, length)?;
        if state != DEAD {
            self.canvas.add_run(Run { start: self.at, length, state }, text_bytes)?;
        }
        self.at.x = end;
        Ok(())
    }
}
