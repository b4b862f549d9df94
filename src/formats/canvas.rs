//! Collects the cells of a file, and refuses those that would cost far more than the file's size.

use std::num::IntErrorKind;

use super::lines::quoted;
use crate::life::{LIVE, Pattern, Point, Rect, Run, RunWriter, TILE, Tile, grouped};

const FREE_MEMORY: u64 = 1_000_000_000;
const MEMORY_PER_BYTE: u64 = 2;
/// Long runs take time even where they share their tiles. This many fill a 32,768-square.
const FREE_CELLS: u64 = 1_100_000_000;
const CELLS_PER_BYTE: u64 = 64;
/// A tile and its entry in a pattern.
pub const TILE_MEMORY: u64 = size_of::<Tile>() as u64 + 48;

pub const WITHIN_REACH: Rect = Rect::WITHIN_REACH;

pub fn beyond_reach() -> String {
    format!(
        "counts and coordinates must stay within the limit of {} cells from the origin",
        grouped(Rect::REACH)
    )
}

pub fn coordinate(text: &str) -> Result<i64, String> {
    match text.parse::<i64>() {
        Ok(number) if (-Rect::REACH..=Rect::REACH).contains(&number) => Ok(number),
        Err(error) if !matches!(error.kind(), IntErrorKind::PosOverflow | IntErrorKind::NegOverflow) => {
            Err(format!("expected a whole number, found {}", quoted(text)))
        }
        _ => Err(beyond_reach()),
    }
}

/// A repeat count with one more digit. A count may span everything within reach.
pub fn with_digit(count: i64, digit: u8) -> Result<i64, String> {
    let count = count.saturating_mul(10).saturating_add((digit - b'0').into());
    if count > WITHIN_REACH.width() { Err(beyond_reach()) } else { Ok(count) }
}

/// A coordinate moved on by a count. It may rest just past the last cell within reach.
pub fn moved(coordinate: i64, count: i64) -> Result<i64, String> {
    Some(coordinate + count).filter(|&moved| moved <= WITHIN_REACH.right).ok_or_else(beyond_reach)
}

pub fn check_memory(memory: u64, text_bytes: u64) -> Result<(), String> {
    if memory > FREE_MEMORY + MEMORY_PER_BYTE * text_bytes {
        return Err(
            "the pattern needs more memory than the limit of 1 GB plus twice the size of its text".into()
        );
    }
    Ok(())
}

#[derive(Default)]
pub struct Canvas {
    writer: RunWriter,
    cells: u64,
}

impl Canvas {
    /// Adds a run of live cells, given the size of the text so far.
    #[inline]
    pub fn add(&mut self, start: Point, length: i64, text_bytes: u64) -> Result<(), String> {
        self.add_run(Run { start, length, state: LIVE }, text_bytes)
    }

    #[inline]
    pub fn add_run(&mut self, run: Run, text_bytes: u64) -> Result<(), String> {
        let Run { start, length, state } = run;
        let planes = 1 + u64::from((state - LIVE).count_ones());
        if !WITHIN_REACH.contains(start) || start.x + length > WITHIN_REACH.right {
            return Err(beyond_reach());
        }
        check_memory(
            self.writer.memory() as u64
                + ((length / TILE) as u64 * planes).saturating_mul(TILE_MEMORY).min(u64::MAX / 2),
            text_bytes,
        )?;
        self.cells += length as u64;
        if self.cells > FREE_CELLS + CELLS_PER_BYTE * text_bytes {
            return Err(format!(
                "the pattern has more live cells than the limit of {} plus {CELLS_PER_BYTE} for each byte of text",
                grouped(FREE_CELLS)
            ));
        }
        self.writer.push(run);
        Ok(())
    }

    pub fn finish(self) -> Pattern {
        self.writer.finish()
    }
}
