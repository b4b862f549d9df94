//! Text a line at a time in bounded memory, and errors that say where they are.

use std::fmt::Display;
use std::io::{self, Read as _};

use super::encoding::{self, Source};

/// A longer line comes in pieces.
const LONGEST_PIECE: usize = 1 << 20;
const LONGEST_QUOTE: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ReadError {
    line: usize,
    column: usize,
    cause: String,
}

impl ReadError {
    pub(super) fn at_start(cause: impl Display) -> Self {
        Self { line: 1, column: 1, cause: cause.to_string() }
    }

    pub(super) fn with_cause(&self, cause: String) -> Self {
        Self { cause, ..*self }
    }
}

/// Input as a message can show it: short, and without control characters.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(LONGEST_QUOTE).collect();
    format!("'{}{}'", shown.escape_debug(), if shown.len() < text.len() { "…" } else { "" })
}

pub struct Lines<'a> {
    source: Source<'a>,
    source_ended: bool,
    buffer: Vec<u8>,
    /// How much of the buffer has been handed out.
    used: usize,
    bytes_seen: u64,
    text: String,
    number: usize,
    /// The characters of this line in earlier pieces.
    earlier_columns: usize,
    goes_on: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: Source<'a>) -> Result<Self, ReadError> {
        let mut lines = Self {
            source: encoding::by_byte_order_mark(source),
            source_ended: false,
            buffer: Vec::new(),
            used: 0,
            bytes_seen: 0,
            text: String::new(),
            number: 0,
            earlier_columns: 0,
            goes_on: false,
        };
        lines.refill()?;
        Ok(lines)
    }

    /// The next megabyte or so, with every line ended by `\n`.
    pub fn preview(&self) -> String {
        let ahead = &self.buffer[self.used..];
        let mut text = String::new();
        let mut rest = &ahead[..ahead.len().min(LONGEST_PIECE)];
        while !rest.is_empty() {
            let (length, ending) = first_line(rest);
            text.extend([&encoding::decode(&rest[..length]), "\n"]);
            rest = &rest[length + ending..];
        }
        text
    }

    /// Moves to the next line or piece of one. At the end, stays on the last and returns false.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        if !self.source_ended && self.buffer.len() - self.used < LONGEST_PIECE + 2 {
            self.refill()?;
        }
        let rest = &self.buffer[self.used..];
        if rest.is_empty() {
            return Ok(false);
        }
        if self.goes_on {
            self.earlier_columns += self.text.chars().count();
        } else {
            (self.number, self.earlier_columns) = (self.number + 1, 0);
        }
        let (mut length, mut ending) = first_line(&rest[..rest.len().min(LONGEST_PIECE + 2)]);
        self.goes_on = length > LONGEST_PIECE;
        if self.goes_on {
            let starts_character = |&index: &usize| rest[index] & 0xc0 != 0x80;
            length = (LONGEST_PIECE - 3..LONGEST_PIECE).rfind(starts_character).unwrap_or(LONGEST_PIECE - 4);
            ending = 0;
        }
        self.text.clear();
        if length > 0 {
            self.text.push_str(&encoding::decode(&rest[..length]));
        }
        self.used += length + ending;
        Ok(true)
    }

    pub fn piece(&self) -> &str {
        &self.text
    }

    /// The line without the space around it, for lines that make sense only as a whole.
    pub fn whole(&self) -> Result<&str, ReadError> {
        if self.goes_on {
            return Err(self.error("the line is longer than the limit of 1 MB"));
        }
        Ok(encoding::trim(&self.text))
    }

    pub fn starts_line(&self) -> bool {
        self.earlier_columns == 0
    }

    pub fn ends_line(&self) -> bool {
        !self.goes_on
    }

    pub fn starts_with(&self, marker: char) -> bool {
        self.starts_line() && self.text.trim_start_matches(encoding::is_blank).starts_with(marker)
    }

    pub fn number(&self) -> usize {
        self.number
    }

    /// The size of the text so far, read-ahead included.
    pub fn bytes_seen(&self) -> u64 {
        self.bytes_seen
    }

    /// An error about the line as a whole.
    pub fn error(&self, cause: impl Display) -> ReadError {
        self.error_at(encoding::trim(&self.text), cause)
    }

    /// An error that points at `part`, a slice of the current piece.
    pub fn error_at(&self, part: &str, cause: impl Display) -> ReadError {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let column = self.earlier_columns + self.text.get(..offset).unwrap_or_default().chars().count() + 1;
        ReadError { line: self.number.max(1), column, cause: cause.to_string() }
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        let wanted = 2 * LONGEST_PIECE as u64;
        let outcome = self.source.by_ref().take(wanted).read_to_end(&mut self.buffer);
        let count = outcome.map_err(|error| self.error_ahead(&error))? as u64;
        self.bytes_seen += count;
        self.source_ended = count < wanted;
        Ok(())
    }

    /// The source fails at the end of the buffer, which is past the current line.
    fn error_ahead(&self, error: &io::Error) -> ReadError {
        let ahead = self.buffer.split(|&byte| byte == b'\n');
        let (count, last) = ahead.fold((0, 0), |(count, _), line| (count + 1, line.len()));
        ReadError {
            line: self.number + count - usize::from(self.goes_on),
            column: last + 1,
            cause: error.to_string(),
        }
    }
}

/// The lengths of the first line and of the LF, CRLF or CR that ends it.
fn first_line(bytes: &[u8]) -> (usize, usize) {
    match bytes.iter().position(|&byte| byte == b'\n' || byte == b'\r') {
        Some(length) => (length, if bytes[length..].starts_with(b"\r\n") { 2 } else { 1 }),
        None => (bytes.len(), 0),
    }
}
