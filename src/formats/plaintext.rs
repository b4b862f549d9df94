//! Plaintext (.cells): a picture in dots and letters, which other programs read with no rule or position.

use std::io::{self, Write};

use anyhow::ensure;

use super::draft::Draft;
use super::encoding::{is_blank, trim};
use super::limits::{check_memory, would_not_reopen};
use super::lines::{Lines, ReadError};
use super::plaintext_notes::{self, NoteReader};
use super::row_reader::{LIVE_MARKS, RowReader};
use super::{PatternFile, comments};
use crate::life::{Pattern, Point, Rect, Run, grouped};

/// The comments that .cells spells with a word, each with the letter that marks it in RLE.
const LABELS: [(char, &str); 2] = [('N', "Name:"), ('O', "Author:")];
/// Blank rows and columns up to this many are written out, which keeps the position.
const WIDEST_MARGIN: i64 = 100;
/// The largest picture that is written. A 16,384-square takes about a quarter of this.
const MAX_CHARACTERS: u128 = 1_000_000_000;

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

pub fn read(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let mut rows = RowReader::default();
    let mut notes = NoteReader::default();
    let mut started = false;
    while lines.advance()? {
        started |= !trim(lines.piece()).is_empty();
        if lines.starts_with('!') {
            let line = lines.whole()?;
            if plaintext_notes::is_note(line) {
                let note = notes.read(line, lines.number(), draft);
                if let Some(corner) = note.map_err(|cause| lines.error(cause))? {
                    rows.move_to(corner);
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
            rows.feed("", lines)?;
            draft.mark_lossy();
        } else if started {
            rows.feed(lines.piece(), lines)?;
        }
    }
    Ok(rows.finish(draft))
}

/// Reads a picture whose live cells are `#`, so that only `!` can start a comment.
pub fn read_hashes(lines: &mut Lines<'_>, draft: &mut Draft) -> Result<Pattern, ReadError> {
    let mut rows = RowReader::default();
    let mut started = false;
    while lines.advance()? {
        started |= !trim(lines.piece()).is_empty();
        if lines.starts_with('!') {
            draft.comment(lines, as_comment(&lines.whole()?[1..]))?;
        } else if started {
            rows.feed(&lines.piece().replace('#', "O"), lines)?;
        }
    }
    Ok(rows.finish(draft))
}

/// Turns the text after a `!` into a comment as RLE spells it.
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
    let width = bounds.right - corner.x;
    let height = bounds.bottom - corner.y;
    ensure!(
        (width as u128 + 1) * height as u128 <= MAX_CHARACTERS,
        "a .cells file spells out every cell, and {} by {} passes the limit of {} characters; save as .rle or .mc",
        grouped(width),
        grouped(height),
        grouped(MAX_CHARACTERS)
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
        write_repeated(b'.', start.x - at.x, out)?;
        at = start.offset(length, 0);
        write_repeated(b'O', length, out)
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

fn write_repeated(mark: u8, count: i64, out: &mut dyn Write) -> io::Result<()> {
    let marks = [mark; 64];
    for done in (0..count).step_by(marks.len()) {
        let length = (count - done).min(64) as usize;
        out.write_all(&marks[..length])?;
    }
    Ok(())
}
