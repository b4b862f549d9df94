//! Plaintext (.cells): a picture in dots and letters, which other programs read with no rule or position.

use std::io::{self, Write};

use anyhow::ensure;

use super::canvas::Canvas;
use super::draft::Draft;
use super::encoding::{is_blank, trim};
use super::limits;
use super::limits::{check_memory, would_not_reopen};
use super::lines::{Lines, ReadError};
use super::plaintext_notes::{self, NoteReader};
use super::{PatternFile, comments};
use crate::life::{Pattern, Point, Rect, Run, grouped};

const LIVE_MARKS: [char; 6] = ['O', '*', 'o', 'X', 'x', '@'];
const LABELS: [(char, &str); 2] = [('N', "Name:"), ('O', "Author:")];
/// Blank rows and columns up to this many are written out, which keeps the position.
const WIDEST_MARGIN: i64 = 100;
/// A 16,384-square takes about a quarter of this.
const MOST_CHARACTERS: u128 = 1_000_000_000;

pub fn is_row(line: &str) -> bool {
    line.chars().all(|c| c == '.' || LIVE_MARKS.contains(&c) || is_blank(c))
}

/// Whether the line is a command of dbLife, such as `5k10h@` or `3k2h@!`, whose letters move a cursor as in vi.
pub fn is_dblife_command(line: &str) -> bool {
    let Some(moves) = line.strip_suffix('!').unwrap_or(line).strip_suffix('@') else { return false };
    let is_move = |character: char| "hjklyubn".contains(character);
    let has_only_moves = moves.chars().all(|character| character.is_ascii_digit() || is_move(character));
    // With no letter and no `!`, the `@` is a live cell.
    has_only_moves && (moves.ends_with(is_move) || line == "@!")
}

/// Rows of cells, one to a line.
#[derive(Default)]
pub struct Picture {
    canvas: Canvas,
    left: i64,
    at: Point,
    count: Option<i64>,
    has_dots: bool,
    has_spaces: bool,
}

impl Picture {
    pub fn move_to(&mut self, corner: Point) {
        (self.left, self.at) = (corner.x, corner);
    }

    pub fn add(&mut self, cell: Point, lines: &Lines<'_>) -> Result<(), ReadError> {
        self.canvas.add(cell, 1, lines.bytes_seen()).map_err(|cause| lines.error(cause))
    }

    /// Reads `text`, a part of the current line.
    pub fn feed(&mut self, text: &str, lines: &Lines<'_>) -> Result<(), ReadError> {
        let text = if lines.ends_line() { text.trim_end_matches(is_blank) } else { text };
        for (index, character) in text.char_indices() {
            self.take(character, lines.bytes_seen())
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
        self.canvas.finish()
    }

    fn take(&mut self, character: char, text_bytes: u64) -> Result<(), String> {
        if character.is_ascii_digit() {
            self.count = Some(limits::with_digit(self.count.unwrap_or(0), character as u8)?);
            return Ok(());
        }
        let length = self.count.take().unwrap_or(1);
        match character {
            _ if length == 0 => return Err("a count cannot be 0; a live cell is the letter O".to_owned()),
            '.' => self.has_dots = true,
            _ if LIVE_MARKS.contains(&character) => self.canvas.add(self.at, length, text_bytes)?,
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

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let mut picture = Picture::default();
    let mut notes = NoteReader::default();
    let mut started = false;
    while lines.advance()? {
        started |= !trim(lines.piece()).is_empty();
        if lines.starts_with('!') {
            let line = lines.whole()?;
            if plaintext_notes::is_note(line) {
                let note = notes.read(line, lines.number(), draft);
                if let Some(corner) = note.map_err(|cause| lines.error(cause))? {
                    picture.move_to(corner);
                }
            } else {
                draft.comment(lines, as_comment(&line[1..]))?;
            }
        } else if lines.starts_with('#') {
            let line = lines.whole()?;
            if line.chars().all(|c| c == '#' || c == '.') && line.contains('.') {
                return Err(lines.error("'#' starts a comment; write live cells as 'O' or '*'"));
            }
            match line.strip_prefix("#r ") {
                Some(rule) => draft.name_rule(rule).map_err(|cause| lines.error_at(rule, cause))?,
                None => draft.comment(lines, line)?,
            }
            draft.mark_lossy();
        } else if is_dblife_command(trim(lines.piece())) {
            // Golly does not follow the command, and counts its line as an empty row.
            picture.feed("", lines)?;
            draft.mark_lossy();
        } else if started {
            picture.feed(lines.piece(), lines)?;
        }
    }
    Ok(picture.finish(draft))
}

pub fn read_hashes(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let (mut picture, mut started) = (Picture::default(), false);
    while lines.advance()? {
        started |= !trim(lines.piece()).is_empty();
        if lines.starts_with('!') {
            draft.comment(lines, as_comment(&lines.whole()?[1..]))?;
        } else if started {
            picture.feed(&lines.piece().replace('#', "O"), lines)?;
        }
    }
    Ok(picture.finish(draft))
}

fn as_comment(text: &str) -> String {
    let text = text.strip_prefix(' ').unwrap_or(text);
    let labelled = LABELS.iter().find_map(|&(letter, label)| Some((letter, trim(text.strip_prefix(label)?))));
    let (letter, text) = labelled.unwrap_or(('C', text));
    comments::marked(letter, text)
}

pub fn write(pattern: &PatternFile, out: &mut dyn Write) -> anyhow::Result<Vec<String>> {
    let bounds = pattern.cells.stats().bounds.unwrap_or(Rect::new(0, 0, 0, 0));
    let keeps_position = Rect::new(0, 0, WIDEST_MARGIN + 1, WIDEST_MARGIN + 1).contains(bounds.corner());
    let corner = if keeps_position { Point::default() } else { bounds.corner() };
    let (width, height) = (bounds.right - corner.x, bounds.bottom - corner.y);
    ensure!(
        (width as u128 + 1) * height as u128 <= MOST_CHARACTERS,
        "a .cells file spells out every cell, and {} by {} passes the limit of {} characters; save as .rle or .mc",
        grouped(width),
        grouped(height),
        grouped(MOST_CHARACTERS)
    );
    let cells = pattern.cells.expanded()?;
    ensure!(cells.ages().is_empty(), "a .cells file holds only live and dead cells; save as .rle or .mc");
    check_memory(cells.memory() as u64, 0)
        .map_err(|cause| anyhow::anyhow!(would_not_reopen(&cause, "save it as .mc")))?;
    for line in comments::writable(&pattern.comments) {
        let (letter, text) = comments::split(&line);
        match LABELS.iter().find(|&&(labelled, _)| labelled == letter) {
            Some((_, label)) => writeln!(out, "!{label} {text}")?,
            None => writeln!(out, "{}", format!("! {text}").trim_end())?,
        }
    }
    let warnings = plaintext_notes::write(pattern, corner, out)?;
    write_rows(&cells, corner, out)?;
    Ok(warnings)
}

fn write_rows(cells: &Pattern, corner: Point, out: &mut dyn Write) -> io::Result<()> {
    let mut at = corner;
    let mut write_run = |Run { start, length, .. }| {
        while at.y < start.y {
            // A dot keeps an empty row visible, and safe from tools that drop blank lines.
            out.write_all(if at.x == corner.x { b".\n" } else { b"\n" })?;
            at = Point::new(corner.x, at.y + 1);
        }
        repeat(b'.', start.x - at.x, out)?;
        at = start.offset(length, 0);
        repeat(b'O', length, out)
    };
    let mut outcome = Ok(());
    cells.for_each_run(|run| {
        if outcome.is_ok() {
            outcome = write_run(run);
        }
    });
    outcome?;
    out.write_all(if cells.is_empty() { b".\n" } else { b"\n" })
}

fn repeat(mark: u8, count: i64, out: &mut dyn Write) -> io::Result<()> {
    let marks = [mark; 64];
    (0..count)
        .step_by(marks.len())
        .try_for_each(|done| out.write_all(&marks[..(count - done).min(64) as usize]))
}
