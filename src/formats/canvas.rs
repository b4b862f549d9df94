//! Collects the cells of a file, and refuses those that would cost far more than the file's size.

use super::limits::{TILE_MEMORY, beyond_reach, check_memory};
use crate::life::{LIVE, Pattern, Point, Rect, Run, RunWriter, TILE, grouped};

/// Long runs take time even where they share their tiles. This many fill a 32,768-square.
const FREE_CELLS: u64 = 1_100_000_000;
const CELLS_PER_BYTE: u64 = 64;

#[derive(Default)]
pub struct Canvas {
    writer: RunWriter,
    allowance: Allowance,
}

/// What the runs of a text have cost so far. A writer keeps one too, so as to write nothing that a reader refuses.
#[derive(Default)]
pub struct Allowance {
    cells: u64,
}

impl Allowance {
    /// `memory` is that of the runs before this one.
    #[inline]
    pub fn spend(
        &mut self,
        Run { length, state, .. }: Run,
        memory: usize,
        text_bytes: u64,
    ) -> Result<(), String> {
        let planes = 1 + u64::from((state - LIVE).count_ones());
        let added = ((length / TILE) as u64 * planes).saturating_mul(TILE_MEMORY).min(u64::MAX / 2);
        check_memory(memory as u64 + added, text_bytes)?;
        self.cells += length as u64;
        if self.cells > FREE_CELLS + CELLS_PER_BYTE * text_bytes {
            return Err(format!(
                "the pattern has more live cells than the limit of {} plus {CELLS_PER_BYTE} for each byte of text",
                grouped(FREE_CELLS)
            ));
        }
        Ok(())
    }
}

impl Canvas {
    /// Adds a run of live cells, given the size of the text so far.
    #[inline]
    pub fn add(&mut self, start: Point, length: i64, text_bytes: u64) -> Result<(), String> {
        self.add_run(Run { start, length, state: LIVE }, text_bytes)
    }

    #[inline]
    pub fn add_run(&mut self, run: Run, text_bytes: u64) -> Result<(), String> {
        if !Rect::WITHIN_REACH.contains(run.start) || run.start.x + run.length > Rect::WITHIN_REACH.right {
            return Err(beyond_reach());
        }
        self.allowance.spend(run, self.writer.memory(), text_bytes)?;
        self.writer.push(run);
        Ok(())
    }

    pub fn finish(self) -> Pattern {
        self.writer.finish()
    }
}
