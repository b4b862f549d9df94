//! Counts large neighbourhoods with a table of running sums, in which any rectangle takes four look-ups.

use bytemuck::{cast, cast_slice, pod_read_unaligned};

use super::layout::PatchLayout;
use crate::engine::compile::CountingRule;
use crate::engine::simd::lanes::{BitVector, CacheLine};
use crate::life::{Point, TILE, Tile, Totals};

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

/// For each byte, how many bits are set. It repeats the last of `RUNNING_COUNTS`, so that the running total need
/// not be taken out of a vector.
static BIT_COUNTS: [u8; 256] = {
    let mut counts = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        counts[byte] = byte.count_ones() as u8;
        byte += 1;
    }
    counts
};

/// Finds the cells of a patch that their totals favour, under a rule that adds up a weighted neighbourhood.
///
/// `sum` makes a table for each seen plane, whose entries count the window's cells in the rows above them, up to
/// and including their column. `favoured` then gets each cell's total from the entries at which the weights change.
pub struct NeighbourCounter {
    window_rows: usize,
    first_row: usize,
    /// The first pair of bytes in a window's row that a table covers. It spans so many `pairs` and `rows`.
    first_pair: usize,
    pairs: usize,
    rows: usize,
    planes: usize,
    /// The terms of a total: one set for all cells or, on triangles, one for each parity.
    sums: Vec<TermsByBit>,
    empty_total: u32,
    totals: [Totals; 2],
}

/// The table entries that make the total of the patch's top-left cell. For each bit of their factors, from the
/// highest, it lists pairs of an entry to add and an entry to subtract.
type TermsByBit = Vec<Vec<[usize; 2]>>;

/// Sorts table entries by the bits of their factors. Where one side of a pair is missing, entry 0 stands in. The
/// factors add up to nothing, so those stand-ins cancel each other.
fn terms_by_bit(terms: &[(usize, i32)]) -> TermsByBit {
    let bits =
        u32::BITS - terms.iter().fold(0, |all, (_, factor)| all | factor.unsigned_abs()).leading_zeros();
    let pairs = |bit: u32| {
        let with_bit = terms.iter().filter(|(_, factor)| factor.unsigned_abs() >> bit & 1 == 1);
        let (added, subtracted): (Vec<_>, Vec<_>) = with_bit.partition(|(_, factor)| *factor > 0);
        let entry = |terms: &[(usize, i32)], index: usize| terms.get(index).map_or(0, |term| term.0);
        (0..added.len().max(subtracted.len()))
            .map(|index| [entry(&added, index), entry(&subtracted, index)])
            .collect()
    };
    (0..bits).rev().map(pairs).collect()
}

impl NeighbourCounter {
    pub fn new(counting: &CountingRule, layout: PatchLayout) -> Self {
        let range = layout.range as usize;
        let side = layout.side() as usize;
        let left = CELLS * layout.margin_columns();
        let first_pair = (left - range - 1) / 16;
        let pairs = (left + side + range).div_ceil(16) - first_pair;
        let rows = side + 2 * range;
        let shape = counting.rule.shape();
        let reach = range as i32;
        let sum = |flip: i32| {
            let weight = |x: i32, y: i32| shape.weight(x, flip * y);
            let mut terms = Vec::new();
            for (row, y) in (-reach..=reach + 1).enumerate() {
                for (column, x) in (left - 16 * first_pair - range - 1..).zip(-reach - 1..=reach) {
                    let corner = weight(x, y - 1) - weight(x + 1, y - 1) - weight(x, y) + weight(x + 1, y);
                    if corner == 0 {
                        continue;
                    }
                    for (plane, factor) in counting.factors.iter().enumerate() {
                        terms.push((16 * pairs * (plane * (rows + 1) + row) + column, corner * factor));
                    }
                }
            }
            terms_by_bit(&terms)
        };
        let flips: &[i32] = if shape.is_triangular() { &[1, -1] } else { &[1] };
        Self {
            window_rows: layout.window_rows(),
            first_row: layout.margin_rows() - range,
            first_pair,
            pairs,
            rows,
            planes: layout.seen_planes,
            sums: flips.iter().map(|&flip| sum(flip)).collect(),
            empty_total: shape.empty_total().cast_unsigned(),
            totals: counting.totals.clone(),
        }
    }

    /// Fills `tables` with the running sums of each seen plane's window.
    #[inline(always)]
    pub fn sum<V: BitVector>(&self, windows: &[u64], tables: &mut Vec<CacheLine>) {
        let lines = self.pairs * (self.rows + 1);
        tables.resize(self.planes * lines, CacheLine::default());
        for (window, table) in windows.chunks(windows.len() / self.planes).zip(tables.chunks_mut(lines)) {
            self.sum_plane::<V>(window, table);
        }
    }

    #[inline(always)]
    fn sum_plane<V: BitVector>(&self, window: &[u64], table: &mut [CacheLine]) {
        const { assert!(cfg!(target_endian = "little")) };
        let window: &[[u8; 2]] = cast_slice(window);
        table[..self.pairs].fill(CacheLine::default());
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
                *entries = sums.line();
                *before = middle + u32::from(BIT_COUNTS[second]);
            }
        }
    }

    /// The cells that their totals favour, in the tile at `corner` of the patch.
    #[inline(always)]
    pub fn favoured<V: BitVector>(
        &self,
        tables: &[CacheLine],
        corner: Point,
        live: &Tile,
        is_odd: bool,
    ) -> Tile {
        let tables: &[u32] = cast_slice(tables);
        let mut next: Tile = [0; _];
        let Totals([birth, survival]) = &self.totals[usize::from(is_odd)];
        for (y, (next, live)) in (corner.y as usize..).zip(next.iter_mut().zip(live)) {
            for (parity, sum) in self.sums.iter().enumerate() {
                let totals = self.row_totals::<V>(&tables[16 * self.pairs * y + corner.x as usize..], sum);
                let cells =
                    if self.sums.len() == 1 { u64::MAX } else { (u64::MAX / 3) << ((y + parity) % 2) };
                *next |= cells & (within(totals, birth) & !live | within(totals, survival) & live);
            }
        }
        next
    }

    /// The totals of 64 cells in a row, by Horner's rule: doubled before the terms of each lower bit are added.
    #[inline(always)]
    fn row_totals<V: BitVector>(&self, tables: &[u32], sum: &TermsByBit) -> [V; CELLS / 16] {
        let mut totals = [V::zeroed(); CELLS / 16];
        for terms in sum {
            for total in &mut totals {
                *total = total.plus_difference(*total, V::zeroed());
            }
            for &[added, subtracted] in terms {
                let added = &tables[added..][..CELLS];
                let subtracted = &tables[subtracted..][..CELLS];
                for (part, total) in totals.iter_mut().enumerate() {
                    *total = total.plus_difference(load(added, part), load(subtracted, part));
                }
            }
        }
        for total in &mut totals {
            *total = total.plus_difference(cast([self.empty_total; 16]), V::zeroed());
        }
        totals
    }
}

#[inline(always)]
fn load<V: BitVector>(entries: &[u32], part: usize) -> V {
    pod_read_unaligned(cast_slice(&entries[16 * part..][..16]))
}

/// A bit for each of 64 totals that lies in one of the spans.
#[inline(always)]
fn within<V: BitVector>(totals: [V; CELLS / 16], spans: &[[u32; 2]]) -> u64 {
    let mut bits = 0;
    for &[least, most] in spans {
        for (part, total) in totals.iter().enumerate() {
            bits |= u64::from(total.counts_within(least, most)) << (16 * part);
        }
    }
    bits
}
