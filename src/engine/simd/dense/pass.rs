//! Several generations of a bounded grid for one pass over its memory.
//!
//! A strip one vector wide is copied, with a halo, into a buffer that stays in the first-level cache.
//! Each generation there spoils one more cell at every edge, and what is left is copied out.

use crate::engine::simd::lanes::{BitVector, CacheLine, VectorJob};
use crate::engine::simd::memory::prefetch_for_later;
use crate::engine::simd::row_sum_rule::{RowSum, RowSumRule, add};
use crate::life::bit_span;

/// The halo's width, and so the most generations in a pass. It is a whole number of bytes.
pub const DEPTH: usize = 16;
/// The columns of a strip that are kept: one vector, less the halo on both sides.
const STRIP_CELLS: usize = 512 - 2 * DEPTH;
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
pub type Strip = [CacheLine; BAND_ROWS + 2 * DEPTH + 8];

/// The way in which a strip's planes are converted.
#[derive(Clone, Copy)]
pub enum Recoding {
    /// From the stored planes to those that are stepped.
    Encode,
    Decode,
}

/// A rule, as it is applied to the planes of a strip.
pub trait StripRule: Sync {
    /// The most planes that the rule needs, whether stored or coded.
    fn planes(&self) -> usize {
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
            Some(inside) => step::<V, T, true>(&mut planes[0][..rows], self, inside),
            None => step::<V, T, false>(&mut planes[0][..rows], self, V::zeroed()),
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
}

impl<R: StripRule> VectorJob for BandJob<'_, R> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let Self { layout, rule, generations, is_odd, source, top, target } = self;
        let row_words = layout.row_words();
        let pitch = layout.pitch();
        let mut space = Vec::new();
        let planes: &mut [Strip] = &mut vec![[CacheLine::default(); _]; rule.planes()];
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
            }

            rule.recode::<V>(planes, kept_rows, Recoding::Decode, &mut space);
            for (plane, lines) in planes.iter_mut().enumerate().take(layout.planes) {
                let start = 8 * (plane * row_words + 1) + strip * STRIP_CELLS / 8;
                for (row, line) in target.chunks_exact_mut(pitch).zip(lines) {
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
#[inline(always)]
fn step<V: BitVector, T: RowSumRule, const MASKED: bool>(lines: &mut [CacheLine], rule: &T, inside: V) {
    let pairs = lines.as_chunks_mut::<2>().0;
    let mut upper_cells = V::load(&pairs[0][1]);
    let mut above = row_sum(V::load(&pairs[0][0]));
    let mut upper = row_sum(upper_cells);
    for index in 1..pairs.len() {
        let lower_cells = V::load(&pairs[index][0]);
        let below_cells = V::load(&pairs[index][1]);
        let lower = row_sum(lower_cells);
        let below = row_sum(below_cells);
        let first = rule.next(upper, lower, above, upper_cells);
        let second = rule.next(upper, lower, below, lower_cells);
        pairs[index - 1] = if MASKED {
            [(first & inside).line(), (second & inside).line()]
        } else {
            [first.line(), second.line()]
        };
        above = lower;
        upper = below;
        upper_cells = below_cells;
    }
}

#[inline(always)]
fn row_sum<V: BitVector>(cells: V) -> RowSum<V> {
    let [left, right] = cells.neighbours();
    add(left, right, cells)
}
