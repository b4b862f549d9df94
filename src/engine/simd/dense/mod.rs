//! A torus or a walled plane, as two bit grids that swap roles.

mod pass;

use multiversion::multiversion;
use rayon::prelude::*;

use self::pass::{BAND_ROWS, Band, DEPTH, Layout};
use super::tally::{by_rows, settle, tally};
use super::tile_parts::tile_row;
use super::transition::{Life, OutcomeTable, Transition};
use super::{InstructionSet, check_room};
use crate::engine::{Cancel, Engine, Kind, Result, area_of, in_passes, tiles_covering};
use crate::frame::Coverage;
use crate::life::{Blend, Edit, LifeLike, Pattern, Point, Rect, Stats, TILE, Tile, bit_span};
use crate::picture::Blocks;

/// Less work than this many words is done before another thread would have woken.
const WORDS_FOR_A_THREAD: usize = 4096;

pub struct Dense {
    grid: Rect,
    layout: Layout,
    table: Option<Box<OutcomeTable>>,
    instructions: InstructionSet,
    cells: Vec<u64>,
    spare: Vec<u64>,
}

impl Dense {
    pub fn new(rule: LifeLike, walled: bool, grid: Rect, instructions: InstructionSet) -> Result<Self> {
        let layout = Layout { width: grid.width() as usize, height: grid.height() as usize, walled };
        check_room(16.0 * layout.row_words() as f64 * layout.height as f64)?;
        let empty = || vec![0; layout.row_words() * layout.height];
        Ok(Self {
            grid,
            layout,
            table: OutcomeTable::unless_life(rule),
            instructions,
            cells: empty(),
            spare: empty(),
        })
    }

    /// The words that hold the part of `area` on the grid.
    fn words_in(&self, area: Rect) -> Option<(Rect, std::ops::Range<usize>)> {
        let area = area.intersection(self.grid)?;
        let word = |x: i64| 1 + (x - self.grid.left) as usize / 64;
        Some((area, word(area.left)..word(area.right - 1) + 1))
    }

    fn column_of(&self, word: usize) -> i64 {
        self.grid.left + 64 * (word as i64 - 1)
    }

    fn row(&self, y: i64) -> &[u64] {
        let row_words = self.layout.row_words();
        &self.cells[(y - self.grid.top) as usize * row_words..][..row_words]
    }

    /// `change` maps the 64 cells from a point on to their new values.
    fn modify(&mut self, area: Rect, change: impl Fn(Point, u64) -> u64 + Sync) {
        let Some((area, words)) = self.words_in(area) else { return };
        let (left, row_words) = (self.column_of(words.start), self.layout.row_words());
        self.cells[(area.top - self.grid.top) as usize * row_words..][..area.height() as usize * row_words]
            .par_chunks_mut(row_words)
            .with_min_len(WORDS_FOR_A_THREAD.div_ceil(words.len()))
            .enumerate()
            .for_each(|(down, row)| {
                for (x, word) in (left..).step_by(64).zip(&mut row[words.clone()]) {
                    let changed = change(Point::new(x, area.top + down as i64), *word);
                    *word ^= (*word ^ changed) & bit_span(area.left - x, area.right - x);
                }
            });
    }
}

fn pass(
    layout: Layout,
    instructions: InstructionSet,
    transition: &impl Transition,
    generations: usize,
    source: &[u64],
    target: &mut [u64],
) {
    let row_words = layout.row_words();
    let threads = rayon::current_num_threads()
        .min(source.len() / WORDS_FOR_A_THREAD)
        .min(layout.height / (4 * DEPTH))
        .max(1);
    let rows = layout
        .height
        .div_ceil(layout.height.div_ceil(BAND_ROWS).next_multiple_of(threads))
        .next_multiple_of(2);
    let step = |(band, target): (usize, &mut [u64])| {
        instructions.run(Band { layout, transition, generations, source, top: band * rows, target });
    };
    if threads == 1 {
        target.chunks_mut(rows * row_words).enumerate().for_each(step);
    } else {
        target.par_chunks_mut(rows * row_words).with_max_len(1).enumerate().for_each(step);
    }
}

#[multiversion(targets("x86_64+avx2+popcnt+lzcnt+bmi1+bmi2"))]
fn row_stats(left: i64, y: i64, words: &[u64]) -> Stats {
    let ends = words.iter().position(|&word| word != 0).zip(words.iter().rposition(|&word| word != 0));
    let Some((first, last)) = ends else { return Stats::default() };
    let word = |index: usize| Stats::of_rows(left + 64 * index as i64, y, &words[index..=index]);
    let mut stats = word(first).merged(word(last));
    stats.population.0 = words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>().into();
    stats
}

#[multiversion(targets("x86_64+avx2+popcnt+lzcnt+bmi1+bmi2"))]
fn survey_row(dense: &Dense, blocks: &Blocks, row: usize, counts: &mut [u64], coverage: &mut [u8]) {
    let top = (blocks.corner[1] + row as i64) << blocks.level;
    let strip = Rect { top, bottom: top + (1 << blocks.level), ..area_of(*blocks) };
    let Some((area, words)) = dense.words_in(strip) else { return };
    for y in area.top..area.bottom {
        for (x, &cells) in (dense.column_of(words.start)..).step_by(64).zip(&dense.row(y)[words.clone()]) {
            tally(counts, blocks, x, cells);
        }
    }
    settle(counts, blocks.level, coverage);
}

impl Engine for Dense {
    fn kind(&self) -> Kind {
        Kind::Native
    }

    fn stride(&self) -> u64 {
        DEPTH as u64
    }

    fn set_transition(&mut self, transition: crate::life::Transition) -> bool {
        transition.life_like().map(|rule| self.table = OutcomeTable::unless_life(rule)).is_some()
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        // Inside the pool, handing out a pass does not put this thread to sleep.
        rayon::scope(|_| {
            in_passes(generations, cancel, |left| {
                let depth = left.min(DEPTH as u64) as usize;
                match &self.table {
                    Some(table) => {
                        pass(self.layout, self.instructions, &**table, depth, &self.cells, &mut self.spare)
                    }
                    None => pass(self.layout, self.instructions, &Life, depth, &self.cells, &mut self.spare),
                }
                std::mem::swap(&mut self.cells, &mut self.spare);
                Ok(depth as u64)
            })
        })
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        for edit in edits {
            match edit {
                Edit::Clear(area) => self.modify(*area, |_, _| 0),
                Edit::Soup(soup) => self.modify(soup.area, |at, _| soup.bits(at.x, at.y)),
                Edit::Cells(cells, blend) => {
                    for (corner, tile) in cells.tiles() {
                        let area = Rect::new(corner.x, corner.y, TILE, TILE);
                        self.modify(area, |at, old| blend.apply(old, tile_row(tile, corner, at)));
                    }
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let mut pattern = Pattern::default();
        let Some((area, words)) = self.words_in(area) else { return Ok(pattern) };
        // Starting on the pattern's own tile rows saves splitting each tile in two.
        for top in (area.top & !(TILE - 1)..area.bottom).step_by(TILE as usize) {
            for word in words.clone() {
                let (left, mut tile): (i64, Tile) = (self.column_of(word), [0; _]);
                for y in top.max(area.top)..area.bottom.min(top + TILE) {
                    tile[(y - top) as usize] =
                        self.row(y)[word] & bit_span(area.left - left, area.right - left);
                }
                pattern.blend_tile(Point::new(left, top), &tile, Blend::Add);
            }
        }
        Ok(pattern)
    }

    fn most_tiles(&self) -> f64 {
        tiles_covering(self.grid)
    }

    fn stats(&mut self) -> Result<Stats> {
        let row_words = self.layout.row_words();
        let rows =
            self.cells.par_chunks(row_words).with_min_len(WORDS_FOR_A_THREAD.div_ceil(row_words)).enumerate();
        Ok(rows
            .map(|(down, row)| row_stats(self.column_of(0), self.grid.top + down as i64, row))
            .reduce(Stats::default, Stats::merged))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        by_rows(blocks, |row, counts, coverage| survey_row(self, &blocks, row, counts, coverage))
    }
}
