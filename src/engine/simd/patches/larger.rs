//! Counts large neighbourhoods with a table of running sums, in which any rectangle takes four look-ups.

use bytemuck::{cast_slice, cast_slice_mut};

use super::layout::Layout;
use crate::engine::simd::lanes::Line;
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

/// An entry of the table counts the window's live cells in the rows above it, up to and including its column.
pub struct Counter {
    window_rows: usize,
    /// The bytes of a window's row that the table spans, and the rows.
    first_byte: usize,
    bytes: usize,
    rows: usize,
    /// The entries to add and to subtract for the patch's top-left cell.
    terms: Vec<[usize; 2]>,
    /// Each span of totals at which a dead and a live cell live next, as its least and its length.
    spans: [Vec<[u32; 2]>; 2],
}

impl Counter {
    pub fn new(rule: Larger, layout: Layout) -> Self {
        let (range, side, left) =
            (rule.range() as usize, layout.side() as usize, CELLS * layout.margin_columns());
        let first_byte = (left - range - 1) / 8;
        let bytes = (left + side + range).div_ceil(8) - first_byte;
        let reaches: Vec<usize> =
            (0..=2 * range).map(|row| rule.reach(row.abs_diff(range) as u32) as usize).collect();
        let (mut terms, mut top) = (Vec::new(), 0);
        for rectangle in reaches.chunk_by(|a, b| a == b) {
            let (before, last) =
                (left - 8 * first_byte - rectangle[0] - 1, left - 8 * first_byte + rectangle[0]);
            let (above, below) = (8 * bytes * top, 8 * bytes * (top + rectangle.len()));
            terms.extend([[below + last, below + before], [above + before, above + last]]);
            top += rectangle.len();
        }
        let spans = [false, true]
            .map(|live| rule.totals(live).map(|[least, most]| [least, most - least + 1]).collect());
        Self { window_rows: layout.window_rows(), first_byte, bytes, rows: side + 2 * range, terms, spans }
    }

    #[inline(always)]
    pub fn sum(&self, window: &[u64], table: &mut Vec<Line>) {
        const { assert!(cfg!(target_endian = "little")) };
        table.resize((self.bytes * (self.rows + 1)).div_ceil(2), Line::default());
        let (window, table): (&[u8], &mut [[u32; 8]]) = (cast_slice(window), cast_slice_mut(table));
        let (mut above, mut rest) = table.split_at_mut(self.bytes);
        above.fill([0; 8]);
        for y in 0..self.rows {
            let (row, later) = rest.split_at_mut(self.bytes);
            let mut before = 0;
            for (byte, (sums, above)) in (self.first_byte..).zip(row.iter_mut().zip(&*above)) {
                let (counts, above) = (
                    RUNNING_COUNTS[usize::from(window[8 * (byte / 8 * self.window_rows + y) + byte % 8])],
                    *above,
                );
                for bit in 0..8 {
                    sums[bit] = above[bit] + counts[bit] + before;
                }
                before += counts[7];
            }
            (above, rest) = (row, later);
        }
    }

    /// The cells that live next, in the tile at `corner` of the patch.
    #[inline(always)]
    pub fn next(&self, table: &[Line], corner: Point, live: &Tile) -> Tile {
        let (table, mut next): (&[u32], Tile) = (cast_slice(table), [0; _]);
        for (y, (next, live)) in (corner.y as usize..).zip(next.iter_mut().zip(live)) {
            let (table, mut totals) = (&table[8 * self.bytes * y + corner.x as usize..], [0u32; CELLS]);
            for &[added, subtracted] in &self.terms {
                let (added, subtracted) = (&table[added..][..CELLS], &table[subtracted..][..CELLS]);
                for x in 0..CELLS {
                    totals[x] = totals[x].wrapping_add(added[x]).wrapping_sub(subtracted[x]);
                }
            }
            *next = within(&totals, &self.spans[0]) & !live | within(&totals, &self.spans[1]) & live;
        }
        next
    }
}

#[inline(always)]
fn within(totals: &[u32; CELLS], spans: &[[u32; 2]]) -> u64 {
    let mut bits = 0;
    for &[least, length] in spans {
        for (half, totals) in totals.as_chunks::<32>().0.iter().enumerate() {
            let mut found = 0u32;
            for (x, total) in totals.iter().enumerate() {
                found |= u32::from(total.wrapping_sub(least) < length) << x;
            }
            bits |= u64::from(found) << (32 * half);
        }
    }
    bits
}
