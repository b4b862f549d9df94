//! Counts live cells into the blocks of a view.

use crate::life::bit_span;
use crate::picture::Blocks;

/// Adds 64 cells, the first of them in column `x`, to the counts of one row of blocks.
#[inline(always)]
pub fn tally(counts: &mut [u64], blocks: &Blocks, x: i64, cells: u64) {
    let (left, right) = blocks.span(0);
    let mut cells = cells & bit_span(left - x, right - x);
    while cells != 0 {
        let block = (x + i64::from(cells.trailing_zeros())) >> blocks.level;
        let inside = cells & bit_span(0, ((block + 1) << blocks.level) - x);
        counts[(block - blocks.corner[0]) as usize] += u64::from(inside.count_ones());
        cells ^= inside;
    }
}

/// Turns the counts into coverage, and leaves them zero for the next row.
#[inline(always)]
pub fn settle(counts: &mut [u64], level: u32, coverage: &mut [u8]) {
    for (count, value) in counts.iter_mut().zip(coverage) {
        *value = Blocks::coverage(level, std::mem::take(count));
    }
}
