//! The limits on the runs of cells in one file, which grow with the size of its text.

use super::limits::{TILE_MEMORY, check_memory};
use crate::life::{LIVE, State, TILE, grouped};

/// The live cells that a file of any size may have, which is enough to fill a 32,768-square. They are limited
/// because long runs take time even where they share their tiles.
const FREE_CELLS: u64 = 1_100_000_000;
/// The further live cells that each byte of text allows.
const CELLS_PER_BYTE: u64 = 64;

/// What the runs of a text have cost so far.
///
/// A reader charges each run to it before storing the run. The RLE writer keeps one too, so as to write nothing
/// that a reader would refuse.
#[derive(Default)]
pub struct RunBudget {
    live_cells: u64,
}

impl RunBudget {
    /// Counts live cells without a check, which the next `spend` makes.
    #[inline]
    pub fn add_cells(&mut self, count: i64) {
        self.live_cells += count as u64;
    }

    /// Charges one run of live cells. `memory` is the bytes that the runs before it take.
    #[inline]
    pub fn spend(&mut self, length: i64, state: State, memory: usize, text_bytes: u64) -> Result<(), String> {
        // A cell has a bit in the plane of live cells, and one for each bit that is set in its age.
        let planes = 1 + u64::from((state - LIVE).count_ones());
        let added_tiles = (length / TILE) as u64 * planes;
        let added_memory = added_tiles.saturating_mul(TILE_MEMORY).min(u64::MAX / 2);
        check_memory(memory as u64 + added_memory, text_bytes)?;
        self.add_cells(length);
        if self.live_cells > FREE_CELLS + CELLS_PER_BYTE * text_bytes {
            return Err(format!(
                "the pattern has more live cells than the limit of {} plus {CELLS_PER_BYTE} for each byte of text",
                grouped(FREE_CELLS)
            ));
        }
        Ok(())
    }
}
