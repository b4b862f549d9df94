//! RLE as Golly writes it.

use std::io::{self, Write};

use super::body::STATE_LETTERS;
use crate::formats::limits::would_not_reopen;
use crate::formats::run_budget::RunBudget;
use crate::formats::{PatternFile, comments};
use crate::life::{DEAD, Pattern, Point, Rect, Rule, Run, State, Topology};

const LINE_WIDTH: usize = 70;
/// The cells that Golly can read from RLE, where it counts in 32 bits.
const GOLLY_REACH: Rect = Rect::centred(2_000_000_001, 2_000_000_001);

pub fn write(pattern: &PatternFile, out: &mut dyn Write) -> anyhow::Result<Vec<String>> {
    let cells = pattern.cells.expanded()?;
    let area = pattern.cells.stats().bounds.unwrap_or(Rect::new(0, 0, 0, 0));
    let generation = pattern.generation.0;
    if area.corner() != Point::default() || generation != 0 || pattern.rule.topology != Topology::Unbounded {
        write!(out, "#CXRLE Pos={},{}", area.left, area.top)?;
        if generation != 0 {
            write!(out, " Gen={generation}")?;
        }
        writeln!(out)?;
    }
    for line in comments::writable(&pattern.comments) {
        writeln!(out, "{line}")?;
    }
    write_cells(&cells, area, &pattern.rule, out)?;
    let warning = "Golly reads RLE only within a billion cells of the origin; save as .mc to open it there";
    Ok(if GOLLY_REACH.encloses(area) { Vec::new() } else { vec![warning.to_owned()] })
}

/// The cells in `area`, with its margins and without a position.
pub fn clipboard_text(cells: &Pattern, area: Rect, rule: &Rule) -> String {
    let mut text = Vec::new();
    write_cells(&cells.clone().clipped(area), area, rule, &mut text)
        .expect("the clipboard's limit is far below a file's");
    String::from_utf8_lossy(&text).into_owned()
}

fn write_cells(cells: &Pattern, area: Rect, rule: &Rule, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "x = {}, y = {}, rule = {rule}", area.width(), area.height())?;
    let mut items = ItemWriter { out, outcome: Ok(()), line: Vec::new(), bytes_written: 0 };
    let mut budget = RunBudget::default();
    let mut planes: Vec<_> =
        cells.ages().iter().chain([cells]).map(|plane| plane.tiles().peekable()).collect();
    let mut memory = 0;
    let mut at = area.corner();
    let has_letters = rule.transition.states() > 2;
    cells.for_each_run(|run| {
        let Run { start, length, state } = run;
        if items.outcome.is_err() {
            return;
        }
        if start.y > at.y || memory == 0 {
            // A reader that has come to this row holds every tile that starts on it or above.
            for tiles in &mut planes {
                while let Some(_tile) = tiles.next_if(|(corner, _)| corner.y <= start.y) {
                    memory += Pattern::BYTES_PER_TILE;
                }
            }
        }
        if let Err(cause) = budget.spend(run, memory, items.bytes_written) {
            items.outcome = Err(io::Error::other(would_not_reopen(&cause, "save it as .mc")));
        }
        if start.y > at.y {
            items.push(start.y - at.y, b'$');
            at.x = area.left;
        }
        if start.x > at.x {
            items.push_cells(start.x - at.x, DEAD, has_letters);
        }
        items.push_cells(length, state, has_letters);
        at = start.offset(length, 0);
    });
    items.push(1, b'!');
    items.end_line();
    items.outcome?;
    // The rule's file follows the cells, so that the pattern opens wherever it goes.
    let rule_file = rule.transition.table().and_then(|table| table.text.as_deref());
    out.write_all(rule_file.unwrap_or_default().as_bytes())
}

/// Writes items, each a count and a tag such as `12o`, and wraps lines between them, never inside one.
struct ItemWriter<'a> {
    out: &'a mut dyn Write,
    /// The first failure, since a visit of the runs cannot stop early.
    outcome: io::Result<()>,
    line: Vec<u8>,
    bytes_written: u64,
}

impl ItemWriter<'_> {
    #[inline]
    fn push_cells(&mut self, count: i64, state: State, has_letters: bool) {
        let letters = STATE_LETTERS as u8;
        match state.checked_sub(1).map(|index| (index / letters, b'A' + index % letters)) {
            None => self.push(count, if has_letters { b'.' } else { b'b' }),
            Some((0, letter)) => self.push(count, if has_letters { letter } else { b'o' }),
            Some((high, letter)) => {
                let digits = if count == 1 { String::new() } else { count.to_string() };
                self.append(&[digits.as_bytes(), &[b'p' + high - 1, letter]].concat());
            }
        }
    }

    #[inline]
    fn push(&mut self, count: i64, tag: u8) {
        match count {
            1 => self.append(&[tag]),
            2..=9 => self.append(&[b'0' + count as u8, tag]),
            _ => self.append(format!("{count}{}", char::from(tag)).as_bytes()),
        }
    }

    #[inline]
    fn append(&mut self, item: &[u8]) {
        if self.line.len() + item.len() > LINE_WIDTH {
            self.end_line();
        }
        self.line.extend_from_slice(item);
    }

    fn end_line(&mut self) {
        self.line.push(b'\n');
        if self.outcome.is_ok() {
            self.outcome = self.out.write_all(&self.line);
        }
        self.bytes_written += self.line.len() as u64;
        self.line.clear();
    }
}
