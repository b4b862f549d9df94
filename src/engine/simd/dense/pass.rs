//! Several generations of a bounded grid for one pass over its memory.
//!
//! A strip one vector wide is copied, with a halo, into a buffer that stays in the first-level cache.
//! Each generation there spoils one more cell at every edge, and what is left is copied out.

use std::ops::Range;

use crate::engine::simd::lanes::{BitVector, CacheLine, Lanes, VectorJob};
use crate::engine::simd::prefetch::prefetch_for_later;
use crate::engine::simd::row_sum_rule::{RowSum, RowSumRule, add};
use crate::life::bit_span;

/// The halo's width, and so the most generations in a pass. It is a whole number of bytes.
pub const DEPTH: usize = 16;
/// The columns of a strip that are kept: one vector, less the halo on both sides.
const STRIP_CELLS: usize = 512 - 2 * DEPTH;
const KEPT_COLUMNS: CacheLine = {
    let mut lanes = [u64::MAX; 8];
    lanes[0] <<= DEPTH;
    lanes[7] >>= DEPTH;
    CacheLine(lanes)
};
/// The most rows that are stepped together, so that a strip stays in the first-level cache.
pub const BAND_ROWS: usize = 320;

/// How a dense grid lies in memory.
///
/// A row is an empty word, the cells from the lowest bit up, and empty words to the end of its last strip. The same
/// row of the next plane follows it.
#[derive(Clone, Copy)]
pub struct GridLayout {
    pub width: usize,
    pub height: usize,
    pub planes: usize,
    pub walled: bool,
}

impl GridLayout {
    pub fn row_words(&self) -> usize {
        1 + (self.width.next_multiple_of(STRIP_CELLS) + DEPTH).div_ceil(64)
    }

    /// The words from one row of a plane to its next.
    pub fn pitch(&self) -> usize {
        self.planes * self.row_words()
    }
}

/// One plane of a strip. A circuit may read and write a few lines past the end.
pub type Strip = Box<[CacheLine; STRIP_LINES]>;
const STRIP_LINES: usize = BAND_ROWS + 2 * DEPTH + 8;

/// The way in which a strip's planes are converted.
#[derive(Clone, Copy)]
pub enum Recoding {
    /// From the stored planes to those that are stepped.
    Encode,
    Decode,
}

/// A rule, as it is applied to the planes of a strip.
pub trait StripRule: Sync {
    /// The most planes that the rule needs, whether stored, coded or spare.
    fn planes<V: BitVector>(&self) -> usize {
        V::PARTS.min(2)
    }

    /// The planes that are stepped. A cell is dead where all of them are clear.
    fn coded_planes(&self) -> usize {
        1
    }

    /// Converts so many rows in place. A rule that steps its stored planes has nothing to do.
    #[inline(always)]
    fn recode<V: BitVector>(&self, _: &mut [Strip], _rows: usize, _: Recoding, _space: &mut Vec<CacheLine>) {}

    /// One generation in place. The result is two rows shorter, and starts one row further down.
    /// Between walls, it is kept to the columns `inside`.
    fn step<V: BitVector>(
        &self,
        planes: &mut [Strip],
        rows: usize,
        is_odd: bool,
        inside: Option<V>,
        space: &mut Vec<CacheLine>,
    );
}

impl<T: RowSumRule> StripRule for T {
    #[inline(always)]
    fn step<V: BitVector>(
        &self,
        planes: &mut [Strip],
        rows: usize,
        _: bool,
        inside: Option<V>,
        _: &mut Vec<CacheLine>,
    ) {
        match inside {
            Some(inside) => step::<V, T, true>(planes, rows, self, inside),
            None => step::<V, T, false>(planes, rows, self, V::zeroed()),
        }
    }
}

/// The job of stepping one band of rows through a pass. `source` is the whole grid, and `target` only the band,
/// which starts at row `top`.
pub struct BandJob<'a, R> {
    pub layout: GridLayout,
    pub rule: &'a R,
    pub generations: usize,
    pub is_odd: bool,
    pub source: &'a [u64],
    pub top: usize,
    pub target: &'a mut [u64],
    /// If they are wanted, the band's population after each generation is added to these.
    pub populations: Option<&'a mut [u64; DEPTH]>,
}

impl<R: StripRule> VectorJob for BandJob<'_, R> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let Self { layout, rule, generations, is_odd, source, top, target, mut populations } = self;
        let row_words = layout.row_words();
        let pitch = layout.pitch();
        let mut space = Vec::new();
        let planes: &mut [Strip] =
            &mut (0..rule.planes::<V>()).map(|_| bytemuck::zeroed_box()).collect::<Vec<_>>();
        let kept_rows = (target.len() / pitch).next_multiple_of(2);
        let rows = kept_rows + 2 * generations;
        let first_row = top as i64 - generations as i64;

        for strip in 0..layout.width.div_ceil(STRIP_CELLS) {
            let left = (strip * STRIP_CELLS) as i64 - DEPTH as i64;
            let span = |lane: usize| {
                bit_span(-left - 64 * lane as i64, layout.width as i64 - left - 64 * lane as i64)
            };
            let inside = CacheLine(std::array::from_fn(span));
            let at_edge = inside != CacheLine([u64::MAX; 8]);
            for (plane, lines) in planes.iter_mut().enumerate().take(layout.planes) {
                gather(layout, &source[plane * row_words..], left, first_row, &mut lines[..rows]);
            }
            rule.recode::<V>(planes, rows, Recoding::Encode, &mut space);

            let share = (layout.planes * rows).div_ceil(generations);
            for generation in 0..generations {
                // A strip takes one cache line from each row, which no hardware prefetcher foresees. So each
                // generation asks for its share of the next strip, and of this one's target.
                for row in generation * share..(generation + 1) * share {
                    let word = row * row_words + (strip + 1) * STRIP_CELLS / 64;
                    let ahead = source.get((word + top * pitch + 8).wrapping_sub(generations * pitch));
                    for word in ahead.into_iter().chain(target.get(word)) {
                        prefetch_for_later(word);
                    }
                }
                let walls = if layout.walled && at_edge { Some(V::load(&inside)) } else { None };
                rule.step(planes, rows - 2 * generation, is_odd ^ (generation % 2 == 1), walls, &mut space);
                if layout.walled {
                    for wall in [-1, layout.height as i64] {
                        // A wall above the strip wraps around to a row past its end.
                        let row = (wall - first_row - generation as i64 - 1) as usize;
                        for lines in planes.iter_mut() {
                            if let Some(line) = lines.get_mut(row) {
                                *line = CacheLine::default();
                            }
                        }
                    }
                }
                if let Some(populations) = &mut populations {
                    let own_rows = generations - 1 - generation;
                    let own_rows = own_rows..own_rows + target.len() / pitch;
                    let own_columns = V::load(&inside) & V::load(&KEPT_COLUMNS);
                    populations[generation] +=
                        population(&planes[..rule.coded_planes()], own_rows, own_columns);
                }
            }

            rule.recode::<V>(planes, kept_rows, Recoding::Decode, &mut space);
            for (plane, lines) in planes.iter_mut().enumerate().take(layout.planes) {
                let start = 8 * (plane * row_words + 1) + strip * STRIP_CELLS / 8;
                for (row, line) in target.chunks_exact_mut(pitch).zip(lines.iter_mut()) {
                    if at_edge {
                        *line = (V::load(line) & V::load(&inside)).line();
                    }
                    bytemuck::cast_slice_mut::<_, u8>(row)[start..][..STRIP_CELLS / 8]
                        .copy_from_slice(&bytemuck::bytes_of(line)[DEPTH / 8..][..STRIP_CELLS / 8]);
                }
            }
        }
    }
}

/// Counts the cells that are not dead in some rows and columns of a strip.
#[inline(always)]
fn population<V: BitVector>(planes: &[Strip], rows: Range<usize>, columns: V) -> u64 {
    let mut counts = V::zeroed();
    for row in rows {
        let mut cells = V::zeroed();
        for lines in planes {
            cells = cells | V::load(&lines[row]);
        }
        counts = counts.plus_difference((cells & columns).bit_counts(), V::zeroed());
    }
    counts.line().0.iter().sum()
}

/// Fills `lines` with the 512 cells from column `left` on, wrapped around a torus.
#[inline(always)]
fn gather(layout: GridLayout, source: &[u64], left: i64, first_row: i64, lines: &mut [CacheLine]) {
    const { assert!(cfg!(target_endian = "little")) };
    let row_words = layout.row_words();
    let pitch = layout.pitch();
    let start = (8 + left / 8) as usize;
    let seam = (layout.width as i64 - left) as usize;
    let mut wrapped = first_row.rem_euclid(layout.height as i64) as usize;
    for (y, line) in (first_row..).zip(lines) {
        let row = &source[wrapped * pitch..][..row_words];
        *line = bytemuck::pod_read_unaligned(&bytemuck::cast_slice(row)[start..][..64]);
        if layout.walled {
            if y != wrapped as i64 {
                *line = CacheLine::default();
            }
        } else {
            if left < 0 {
                line.0[0] |= halo(&row[1..], layout.width, left);
            }
            if seam < 512 {
                let cells = u128::from(halo(&row[1..], layout.width, 0)) << (seam % 64);
                for (lane, part) in line.0[seam / 64..].iter_mut().zip([cells as u64, (cells >> 64) as u64]) {
                    *lane |= part;
                }
            }
        }
        wrapped = if wrapped + 1 == layout.height { 0 } else { wrapped + 1 };
    }
}

/// The `DEPTH` cells of a torus from column `from`, which is `-DEPTH` or 0.
#[inline(always)]
fn halo(cells: &[u64], width: usize, from: i64) -> u64 {
    if width < DEPTH {
        return (0..DEPTH as i64)
            .fold(0, |bits, x| bits | (cells[0] >> (from + x).rem_euclid(width as i64) & 1) << x);
    }
    let x = if from < 0 { width - DEPTH } else { 0 };
    let pair = u128::from(cells[x / 64]) | u128::from(cells[(x + DEPTH - 1) / 64]) << 64;
    (pair >> (x % 64)) as u64 & bit_span(0, DEPTH as i64)
}

/// One generation of a Life-like rule, two rows at a time. If `MASKED`, only the columns `inside` are kept.
///
/// Where a vector takes several registers, the strip is swept once for each. Each sweep still needs the old cells
/// beside it, so the new ones go to a spare plane, which then takes the place of the first.
#[inline(always)]
fn step<V: BitVector, T: RowSumRule, const MASKED: bool>(
    planes: &mut [Strip],
    rows: usize,
    rule: &T,
    inside: V,
) {
    let [cells, spare @ ..] = planes else { return };
    assert!(rows < STRIP_LINES);
    for part in 0..V::PARTS {
        let column = part * V::Register::LANES;
        let (_, mut above) = cells_and_sum::<V>(cells, 0, part);
        let (mut upper_cells, mut upper) = cells_and_sum::<V>(cells, 1, part);
        for pair in 0..(rows / 2).saturating_sub(1) {
            let (lower_cells, lower) = cells_and_sum::<V>(cells, 2 * pair + 2, part);
            let (below_cells, below) = cells_and_sum::<V>(cells, 2 * pair + 3, part);
            let mut first = rule.next(upper, lower, above, upper_cells);
            let mut second = rule.next(upper, lower, below, lower_cells);
            if MASKED {
                first = first & inside.part(part);
                second = second & inside.part(part);
            }
            let target = if V::PARTS == 1 { &mut *cells } else { &mut spare[0] };
            first.write(&mut target[2 * pair].0[column..]);
            second.write(&mut target[2 * pair + 1].0[column..]);
            above = lower;
            upper = below;
            upper_cells = below_cells;
        }
    }
    if V::PARTS > 1 {
        planes.swap(0, 1);
    }
}

#[inline(always)]
fn cells_and_sum<V: BitVector>(strip: &Strip, row: usize, part: usize) -> (V::Register, RowSum<V::Register>) {
    let [west, cells, east] = read_part::<V>(strip, row, part);
    (cells, add(west, east, cells))
}

/// One register of a row of a strip, between the left and the right neighbours of its cells.
#[inline(always)]
pub fn read_part<V: BitVector>(strip: &Strip, row: usize, part: usize) -> [V::Register; 3] {
    if V::PARTS == 1 || row == 0 {
        let cells = V::load(&strip[row]);
        let [west, east] = cells.neighbours();
        return [west.part(part), cells.part(part), east.part(part)];
    }
    // Loading the words to each side is cheaper than moving lanes between registers.
    let words: &[u64] = bytemuck::cast_slice(&strip[..]);
    let words = &words[8 * row + part * V::Register::LANES - 1..][..V::Register::LANES + 2];
    let before = V::Register::read(words);
    let cells = V::Register::read(&words[1..]);
    let after = V::Register::read(&words[2..]);
    [cells.shl(1) | before.shr(63), cells, cells.shr(1) | after.shl(63)]
}
