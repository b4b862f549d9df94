//! Text a line at a time in bounded memory, and errors that say where they are.

use std::fmt::Display;
use std::io::{self, Read as _};

use super::encoding::{self, ByteSource};

/// A line that is longer than this comes in pieces.
const MAX_PIECE_BYTES: usize = 1 << 20;
const MAX_QUOTE_CHARACTERS: usize = 40;

/// Why a text was refused, and where. Lines and columns count from 1.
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
    let shown: String = text.chars().take(MAX_QUOTE_CHARACTERS).collect();
    format!("'{}{}'", shown.escape_debug(), if shown.len() < text.len() { "…" } else { "" })
}

/// A cursor over the lines of a text, which holds only a few megabytes of it at a time.
///
/// `advance` moves to the next piece, which is a whole line unless the line is very long. Readers that can take cells
/// in any portions use `piece`, and others use `whole`, which refuses a long line. `error_at` finds its column from
/// the address of a slice, so it must be given a slice of the current piece and not a copy.
pub struct Lines<'a> {
    source: ByteSource<'a>,
    source_ended: bool,
    buffer: Vec<u8>,
    /// How many bytes of the buffer have been handed out.
    used: usize,
    bytes_seen: u64,
    /// The current piece, decoded and without its line ending.
    text: String,
    /// The number of the current line, or 0 before the first.
    number: usize,
    /// The characters of this line in earlier pieces.
    earlier_columns: usize,
    /// Whether another piece of the current line follows.
    line_continues: bool,
}

impl<'a> Lines<'a> {
    pub fn new(source: ByteSource<'a>) -> Result<Self, ReadError> {
        let mut lines = Self {
            source: encoding::by_byte_order_mark(source),
            source_ended: false,
            buffer: Vec::new(),
            used: 0,
            bytes_seen: 0,
            text: String::new(),
            number: 0,
            earlier_columns: 0,
            line_continues: false,
        };
        lines.refill()?;
        Ok(lines)
    }

    /// The next megabyte or so, with every line ended by `\n`.
    pub fn preview(&self) -> String {
        let ahead = &self.buffer[self.used..];
        let mut text = String::new();
        let mut rest = &ahead[..ahead.len().min(MAX_PIECE_BYTES)];
        while !rest.is_empty() {
            let (length, ending) = first_line(rest);
            text.extend([&encoding::decode(&rest[..length]), "\n"]);
            rest = &rest[length + ending..];
        }
        text
    }

    /// Moves to the next line or piece of one. At the end, stays on the last and returns false.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        if !self.source_ended && self.buffer.len() - self.used < MAX_PIECE_BYTES + 2 {
            self.refill()?;
        }
        let rest = &self.buffer[self.used..];
        if rest.is_empty() {
            return Ok(false);
        }
        if self.line_continues {
            self.earlier_columns += self.text.chars().count();
        } else {
            self.number += 1;
            self.earlier_columns = 0;
        }
        let (mut length, mut ending) = first_line(&rest[..rest.len().min(MAX_PIECE_BYTES + 2)]);
        self.line_continues = length > MAX_PIECE_BYTES;
        if self.line_continues {
            // The piece must not end inside a character of UTF-8.
            let starts_character = |&index: &usize| rest[index] & 0xc0 != 0x80;
            length =
                (MAX_PIECE_BYTES - 3..MAX_PIECE_BYTES).rfind(starts_character).unwrap_or(MAX_PIECE_BYTES - 4);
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
        if self.line_continues {
            return Err(self.error("the line is longer than the limit of 1 MB"));
        }
        Ok(encoding::trim(&self.text))
    }

    pub fn starts_line(&self) -> bool {
        self.earlier_columns == 0
    }

    pub fn ends_line(&self) -> bool {
        !self.line_continues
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
        self.buffer.drain(..self.used);
        self.used = 0;
        let wanted = 2 * MAX_PIECE_BYTES as u64;
        let outcome = self.source.by_ref().take(wanted).read_to_end(&mut self.buffer);
        let count = outcome.map_err(|error| self.error_ahead(&error))? as u64;
        self.bytes_seen += count;
        self.source_ended = count < wanted;
        Ok(())
    }

    /// An error for a failure of the source. That happens at the end of the buffer, which is past the current line.
    fn error_ahead(&self, error: &io::Error) -> ReadError {
        let mut line_count = 0;
        let mut last_length = 0;
        for line in self.buffer.split(|&byte| byte == b'\n') {
            line_count += 1;
            last_length = line.len();
        }
        ReadError {
            line: self.number + line_count - usize::from(self.line_continues),
            column: last_length + 1,
            cause: error.to_string(),
        }
    }
}

/// The lengths of the first line and of the LF, CRLF or CR that ends it.
fn first_line(bytes: &[u8]) -> (usize, usize) {
    match memchr::memchr2(b'\n', b'\r', bytes) {
        Some(length) => (length, if bytes[length..].starts_with(b"\r\n") { 2 } else { 1 }),
        None => (bytes.len(), 0),
    }
}
