//! RLE as Golly writes it.

use std::io::Write;

use anyhow::anyhow;

use super::spelling::{SpeltRow, Tags, ends_item, spell_item};
use crate::formats::limits::would_not_reopen;
use crate::formats::run_budget::RunBudget;
use crate::formats::{PatternFile, comments};
use crate::life::{LIVE, Pattern, PatternRow, PatternRows, Point, Rect, Rule, Topology};
use crate::memory::share_of_budget;
use crate::task::in_order;

/// One thread spells rows that cross so many tiles in all. That is about a megabyte of a soup's text.
const TILES_PER_BATCH: usize = 1 << 14;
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

fn write_cells(cells: &Pattern, area: Rect, rule: &Rule, out: &mut dyn Write) -> anyhow::Result<()> {
    writeln!(out, "x = {}, y = {}, rule = {rule}", area.width(), area.height())?;
    let mut lines = LineWriter { out, line_length: 0, bytes_written: 0 };
    let mut budget = RunBudget::default();
    let mut planes: Vec<_> =
        cells.ages().iter().chain([cells]).map(|plane| plane.tiles().peekable()).collect();
    let mut memory = 0;
    let mut y = area.top;
    let mut write_row = |row: SpeltRow| {
        // A reader that has come to this row holds every tile that starts on it or above.
        for tiles in &mut planes {
            while let Some(_tile) = tiles.next_if(|(corner, _)| corner.y <= row.y) {
                memory += Pattern::BYTES_PER_TILE;
            }
        }
        let refusal = |cause: String| anyhow!(would_not_reopen(&cause, "save it as .mc"));
        for (length, state) in row.long_runs {
            budget.spend(length, state, memory, lines.bytes_written).map_err(refusal)?;
        }
        if row.y > y {
            let mut item = [0; 24];
            let length = spell_item(row.y - y, b"$", &mut item);
            lines.write(&item[..length])?;
        }
        y = row.y;
        lines.write(&row.text)?;
        // A short run brings a reader more of the budget than it takes.
        budget.add_cells(row.short_run_cells);
        budget.spend(0, LIVE, memory, lines.bytes_written).map_err(refusal)
    };

    let tags = Tags::of(rule);
    let rows = PatternRows::of(cells);
    let mut rows = rows.iter().peekable();
    let batches = std::iter::from_fn(|| {
        let mut batch = vec![rows.next()?];
        let mut tiles = batch[0].filled_tiles();
        while let Some(row) = rows.next_if(|_| tiles < TILES_PER_BATCH) {
            tiles += row.filled_tiles();
            batch.push(row);
        }
        // The last batch is spelt on this thread, so a small pattern starts no other.
        let share = if rows.peek().is_some() { share_of_budget(256 * tiles) } else { 1.0 };
        Some(Ok((batch, share)))
    });
    let spell = |batch: Vec<PatternRow<'_>>| -> Vec<SpeltRow> {
        batch.iter().map(|row| SpeltRow::new(row, area.left, &tags)).collect()
    };
    in_order(batches, spell, |batch| batch.into_iter().try_for_each(&mut write_row))?;
    lines.write(b"!")?;
    writeln!(out)?;
    // The rule's file follows the cells, so that the pattern opens wherever it goes.
    let rule_file = rule.transition.table().and_then(|table| table.text.as_deref());
    Ok(out.write_all(rule_file.unwrap_or_default().as_bytes())?)
}

/// Writes items, and wraps lines between them, never inside one.
struct LineWriter<'a> {
    out: &'a mut dyn Write,
    line_length: usize,
    bytes_written: u64,
}

impl LineWriter<'_> {
    fn write(&mut self, mut items: &[u8]) -> std::io::Result<()> {
        self.bytes_written += items.len() as u64;
        while self.line_length + items.len() > LINE_WIDTH {
            let room = &items[..LINE_WIDTH - self.line_length];
            let fitting = room.iter().rposition(|&byte| ends_item(byte)).map_or(0, |last| last + 1);
            self.out.write_all(&items[..fitting])?;
            self.out.write_all(b"\n")?;
            items = &items[fitting..];
            self.line_length = 0;
            self.bytes_written += 1;
        }
        self.line_length += items.len();
        self.out.write_all(items)
    }
}
