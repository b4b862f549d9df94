//! Counts large neighbourhoods with a table of running sums, in which any rectangle takes four look-ups.

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::layout::Layout;
use crate::engine::simd::lanes::{Lanes, Line};
use crate::life::{Larger, Point, TILE, Tile};

const CELLS: usize = TILE as usize;

/// For each byte, how many bits are set up to and including each bit.
static RUNNING_COUNTS: [[u32; 8]; 256] = {
    let mut counts = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 8 * 256 {
        counts[entry / 8][entry % 8] = ((entry / 8) & ((2 << (entry % 8)) - 1)).count_ones();
        entry += 1;
    }
    counts
};

/// Looked up apart from those, so that the running total need not be taken out of a vector.
static BIT_COUNTS: [u8; 256] = {
    let (mut counts, mut byte) = ([0; 256], 0);
    while byte < 256 {
        counts[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    counts
};

/// An entry of the table counts the window's live cells in the rows above it, up to and including its column.
pub struct Counter {
    window_rows: usize,
    first_row: usize,
    /// The pairs of bytes of a window's row that the table spans, and the rows.
    first_pair: usize,
    pairs: usize,
    rows: usize,
    /// The entries to add and to subtract for the patch's top-left cell.
    terms: Vec<[usize; 2]>,
    /// The least and greatest of each span of totals at which a dead and a live cell live next.
    spans: [Vec<[u32; 2]>; 2],
}

impl Counter {
    pub fn new(rule: Larger, layout: Layout) -> Self {
        let (range, side, left) =
            (rule.range() as usize, layout.side() as usize, CELLS * layout.margin_columns());
        let first_pair = (left - range - 1) / 16;
        let pairs = (left + side + range).div_ceil(16) - first_pair;
        let reaches: Vec<usize> =
            (0..=2 * range).map(|row| rule.reach(row.abs_diff(range) as u32) as usize).collect();
        let (mut terms, mut top) = (Vec::new(), 0);
        for rectangle in reaches.chunk_by(|a, b| a == b) {
            let (before, last) =
                (left - 16 * first_pair - rectangle[0] - 1, left - 16 * first_pair + rectangle[0]);
            let (above, below) = (16 * pairs * top, 16 * pairs * (top + rectangle.len()));
            terms.extend([[below + last, below + before], [above + before, above + last]]);
            top += rectangle.len();
        }
        let spans = [false, true].map(|live| rule.totals(live).collect());
        Self {
            window_rows: layout.window_rows(),
            first_row: layout.margin_rows() - range,
            first_pair,
            pairs,
            rows: side + 2 * range,
            terms,
            spans,
        }
    }

    #[inline(always)]
    pub fn sum<V: Lanes>(&self, window: &[u64], table: &mut Vec<Line>) {
        const { assert!(cfg!(target_endian = "little")) };
        table.resize(self.pairs * (self.rows + 1), Line::default());
        let window: &[[u8; 2]] = cast_slice(window);
        table[..self.pairs].fill(Line::default());
        let mut before = vec![0u32; self.rows];
        for (column, pair) in (self.first_pair..).take(self.pairs).enumerate() {
            let rows = window[4 * (pair / 4 * self.window_rows + self.first_row)..].as_chunks::<4>().0;
            let below = table[self.pairs + column..].iter_mut().step_by(self.pairs);
            let mut sums = V::zeroed();
            for ((entries, row), before) in below.zip(rows).zip(&mut before) {
                let [first, second] = row[pair % 4].map(usize::from);
                let middle = *before + u32::from(BIT_COUNTS[first]);
                let counts: V = cast([RUNNING_COUNTS[first], RUNNING_COUNTS[second]]);
                sums = sums
                    .plus_difference(counts, cast([[before.wrapping_neg(); 8], [middle.wrapping_neg(); 8]]));
                (*entries, *before) = (sums.line(), middle + u32::from(BIT_COUNTS[second]));
            }
        }
    }

    /// The cells that live next, in the tile at `corner` of the patch.
    #[inline(always)]
    pub fn next<V: Lanes>(&self, table: &[Line], corner: Point, live: &Tile) -> Tile {
        let (table, mut next): (&[u32], Tile) = (cast_slice(table), [0; _]);
        for (y, (next, live)) in (corner.y as usize..).zip(next.iter_mut().zip(live)) {
            let (table, mut totals) =
                (&table[16 * self.pairs * y + corner.x as usize..], [V::zeroed(); CELLS / 16]);
            for &[added, subtracted] in &self.terms {
                let (added, subtracted) = (&table[added..][..CELLS], &table[subtracted..][..CELLS]);
                for (part, total) in totals.iter_mut().enumerate() {
                    *total = total.plus_difference(load(added, part), load(subtracted, part));
                }
            }
            *next = within(totals, &self.spans[0]) & !live | within(totals, &self.spans[1]) & live;
        }
        next
    }
}

#[inline(always)]
fn load<V: Lanes>(entries: &[u32], part: usize) -> V {
    pod_read_unaligned(cast_slice(&entries[16 * part..][..16]))
}

#[inline(always)]
fn within<V: Lanes>(totals: [V; CELLS / 16], spans: &[[u32; 2]]) -> u64 {
    let mut bits = 0;
    for &[least, most] in spans {
        for (part, total) in totals.iter().enumerate() {
            bits |= u64::from(total.counts_within(least, most)) << (16 * part);
        }
    }
    bits
}
