//! Counts live cells into the blocks of a view.

use rayon::prelude::*;

use crate::engine::{Result, blank_coverage};
use crate::frame::{Coverage, Values};
use crate::life::{Fading, bit_span};
use crate::picture::Blocks;

/// Shares the rows of blocks among the threads. `survey_row` gets a row's number, a count for
/// each of its blocks, and its coverage to fill.
pub fn by_rows(
    blocks: Blocks,
    survey_row: impl Fn(usize, &mut [u64], &mut [u8]) + Sync,
) -> Result<Coverage<'static>> {
    let mut values = blank_coverage(blocks)?;
    let width = blocks.size[0] as usize;
    values
        .par_chunks_mut(width)
        .enumerate()
        .for_each_init(|| vec![0; width], |counts, (row, coverage)| survey_row(row, counts, coverage));
    Ok(Coverage { blocks, values: Values::Host(values) })
}

/// Adds 64 cells, the first of them in column `x`, to the counts of one row of blocks.
#[inline(always)]
pub fn tally(counts: &mut [u64], blocks: &Blocks, x: i64, cells: u64) {
    tally_weighted(counts, blocks, x, cells, 1);
}

/// As `tally`, with a weight that may have wrapped around below zero.
#[inline(always)]
pub fn tally_weighted(counts: &mut [u64], blocks: &Blocks, x: i64, cells: u64, weight: u64) {
    let (left, right) = blocks.span(0);
    let mut cells = cells & bit_span(left - x, right - x);
    while cells != 0 {
        let block = (x + i64::from(cells.trailing_zeros())) >> blocks.level;
        let inside = cells & bit_span(0, ((block + 1) << blocks.level) - x);
        let count = &mut counts[(block - blocks.corner[0]) as usize];
        *count = count.wrapping_add(weight.wrapping_mul(inside.count_ones().into()));
        cells ^= inside;
    }
}

/// What a set bit in each plane of a `StateTile` adds to a block's count, for `tally_weighted`. Ages take away from it.
pub fn weights(fading: Fading) -> impl Iterator<Item = u64> + Clone {
    [u64::from(fading.full)].into_iter().chain(fading.ages.map(|lost| u64::from(lost).wrapping_neg()))
}

/// Turns the counts into coverage, and leaves them zero for the next row.
#[inline(always)]
pub fn finish_row(counts: &mut [u64], level: u32, full: u32, coverage: &mut [u8]) {
    for (count, value) in counts.iter_mut().zip(coverage) {
        let count = std::mem::take(count);
        *value = if full == 1 {
            Blocks::coverage(level, count)
        } else {
            Blocks::fading_coverage(level, count, full.into())
        };
    }
}
