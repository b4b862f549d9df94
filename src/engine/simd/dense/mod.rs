//! A torus or a walled plane, as two sets of bit planes that swap roles.

mod circuits;
mod colours;
mod pass;

use rayon::prelude::*;

use self::circuits::StripCircuits;
use self::colours::ColouredLife;
use self::pass::{BAND_ROWS, BandJob, DEPTH, GridLayout, StripRule};
use super::InstructionSet;
use super::room::check_room;
use super::row_sum_rule::{Life, OutcomeTable};
use super::tally::{by_rows, finish_row, tally_weighted, weights};
use super::tile_parts::tile_row;
use crate::engine::{Cancel, Counter, Engine, Method, Result, area_of, compile, in_passes, tiles_covering};
use crate::frame::Coverage;
use crate::life::{
    Blend, Coloured, Edit, Generation, Pattern, Point, Population, Rect, Rule, Stats, TILE, Tile, Topology,
    Transition, bit_span,
};
use crate::picture::Blocks;

/// The fewest words that are worth a thread. Less work is done before another thread would have woken.
const MIN_WORDS_PER_THREAD: usize = 4096;

/// The engine that computes every cell of a torus or a walled plane on the processor.
///
/// A pass reads `cells`, writes `spare` some generations later, and swaps the two. Threads take bands of rows. The
/// padding of each row must stay empty, since passes and counts read it as cells.
pub struct Dense {
    grid: Rect,
    layout: GridLayout,
    transition: Transition,
    rule: GridRule,
    instructions: InstructionSet,
    is_odd: bool,
    /// The rows of the grid as `layout` has them. The planes are those of a `StateTile`.
    cells: Vec<u64>,
    spare: Vec<u64>,
}

/// The fastest form that the rule has.
enum GridRule {
    Life,
    LifeLike(Box<OutcomeTable>),
    Immigration,
    QuadLife,
    Circuits(Box<StripCircuits>),
}

impl GridRule {
    fn new(transition: &Transition, instructions: InstructionSet) -> Option<Self> {
        match transition.life_like() {
            Some(rule) => Some(OutcomeTable::unless_life(rule).map_or(Self::Life, Self::LifeLike)),
            None if transition.coloured() == Some(Coloured::IMMIGRATION) => Some(Self::Immigration),
            None if transition.coloured() == Some(Coloured::QUADLIFE) => Some(Self::QuadLife),
            None => Some(Self::Circuits(StripCircuits::new(transition, instructions)?.into())),
        }
    }
}

impl Dense {
    pub fn runs(rule: &Rule) -> bool {
        matches!(rule.topology, Topology::Torus { .. } | Topology::Walled { .. })
            && compile::is_circuit(&rule.transition)
    }

    /// An empty grid, for a rule that `runs` accepts.
    pub fn new(Rule { transition, topology }: Rule, instructions: InstructionSet) -> Result<Self> {
        let grid = topology.extent();
        let planes = 1 + transition.age_bits();
        let layout = GridLayout {
            width: grid.width() as usize,
            height: grid.height() as usize,
            planes,
            walled: topology.is_walled(),
        };
        check_room(16.0 * layout.pitch() as f64 * layout.height as f64)?;
        let cells = vec![0; layout.pitch() * layout.height];
        let spare = vec![0; layout.pitch() * layout.height];
        let rule = GridRule::new(&transition, instructions).expect("a grid is made only for circuits");
        Ok(Self { grid, layout, transition, rule, instructions, is_odd: false, cells, spare })
    }

    /// The part of `area` on the grid, and the words of a row that hold it.
    fn words_in(&self, area: Rect) -> Option<(Rect, std::ops::Range<usize>)> {
        let area = area.intersection(self.grid)?;
        let word = |x: i64| 1 + (x - self.grid.left) as usize / 64;
        Some((area, word(area.left)..word(area.right - 1) + 1))
    }

    /// The column of the first cell in a word of a row.
    fn column_of(&self, word: usize) -> i64 {
        self.grid.left + 64 * (word as i64 - 1)
    }

    fn row(&self, y: i64, plane: usize) -> &[u64] {
        let row_words = self.layout.row_words();
        &self.cells[(y - self.grid.top) as usize * self.layout.pitch() + plane * row_words..][..row_words]
    }

    /// Edits the cells in `area`, a word at a time. `change` is given a plane, the first of 64 cells, their bits in
    /// that plane, and which of them were filled. It returns their new bits.
    fn modify(&mut self, area: Rect, change: impl Fn(usize, Point, u64, u64) -> u64 + Sync) {
        let Some((area, words)) = self.words_in(area) else { return };
        let left = self.column_of(words.start);
        let layout = self.layout;
        let row_words = layout.row_words();
        let pitch = layout.pitch();
        self.cells[(area.top - self.grid.top) as usize * pitch..][..area.height() as usize * pitch]
            .par_chunks_mut(pitch)
            .with_min_len(MIN_WORDS_PER_THREAD.div_ceil(words.len()))
            .enumerate()
            .for_each(|(down, row)| {
                for (x, index) in (left..).step_by(64).zip(words.clone()) {
                    let at = Point::new(x, area.top + down as i64);
                    let filled = row[index];
                    for plane in 0..layout.planes {
                        let word = &mut row[plane * row_words + index];
                        let flipped = *word ^ change(plane, at, *word, filled);
                        *word ^= flipped & bit_span(area.left - x, area.right - x);
                    }
                }
            });
    }

    fn read_plane(&self, area: Rect, plane: usize) -> Pattern {
        let mut pattern = Pattern::default();
        let Some((area, words)) = self.words_in(area) else { return pattern };
        // Starting on the pattern's own tile rows saves splitting each tile in two.
        for top in (area.top & !(TILE - 1)..area.bottom).step_by(TILE as usize) {
            for word in words.clone() {
                let left: i64 = self.column_of(word);
                let mut tile: Tile = [0; _];
                for y in top.max(area.top)..area.bottom.min(top + TILE) {
                    tile[(y - top) as usize] =
                        self.row(y, plane)[word] & bit_span(area.left - left, area.right - left);
                }
                pattern.blend_tile(Point::new(left, top), &tile, Blend::Add);
            }
        }
        pattern
    }

    /// Advances in passes, and appends the population of each generation to `populations`, if there are any.
    fn run(
        &mut self,
        generations: u64,
        cancel: &Cancel,
        mut populations: Option<&mut Vec<u64>>,
    ) -> Result<u64> {
        // Inside the pool, handing out a pass does not put this thread to sleep.
        rayon::scope(|_| {
            in_passes(generations, cancel, |left| {
                let depth = left.min(DEPTH as u64) as usize;
                let is_counting = populations.is_some();
                let mut target = std::mem::take(&mut self.spare);
                let counts = match &self.rule {
                    GridRule::Life => self.pass(&Life, depth, is_counting, &mut target),
                    GridRule::LifeLike(table) => self.pass(&**table, depth, is_counting, &mut target),
                    GridRule::Immigration => self.pass(&ColouredLife::<1>, depth, is_counting, &mut target),
                    GridRule::QuadLife => self.pass(&ColouredLife::<2>, depth, is_counting, &mut target),
                    GridRule::Circuits(circuits) => self.pass(&**circuits, depth, is_counting, &mut target),
                };
                self.spare = std::mem::replace(&mut self.cells, target);
                self.is_odd ^= depth % 2 == 1;
                if let Some(populations) = &mut populations {
                    populations.extend(&counts[..depth]);
                }
                Ok(depth as u64)
            })
        })
    }

    /// Writes the cells of so many generations later into `target`. Returns their populations if it `is_counting`.
    fn pass(
        &self,
        rule: &impl StripRule,
        generations: usize,
        is_counting: bool,
        target: &mut [u64],
    ) -> [u64; DEPTH] {
        let Self { layout, instructions, is_odd, cells: ref source, .. } = *self;
        let threads = rayon::current_num_threads()
            .min(source.len() / MIN_WORDS_PER_THREAD)
            .min(layout.height / (4 * DEPTH))
            .max(1);
        let bands = layout.height.div_ceil(BAND_ROWS).next_multiple_of(threads);
        let rows = layout.height.div_ceil(bands).next_multiple_of(2);
        let step = |(band, target): (usize, &mut [u64])| {
            let mut counts = [0; DEPTH];
            let populations = is_counting.then_some(&mut counts);
            let top = band * rows;
            instructions.run(BandJob { layout, rule, generations, is_odd, source, top, target, populations });
            counts
        };
        let sum = |first: [u64; DEPTH], second: [u64; DEPTH]| std::array::from_fn(|n| first[n] + second[n]);
        let band_words = rows * layout.pitch();
        if threads == 1 {
            target.chunks_mut(band_words).enumerate().map(step).fold([0; DEPTH], sum)
        } else {
            target.par_chunks_mut(band_words).with_max_len(1).enumerate().map(step).reduce(|| [0; DEPTH], sum)
        }
    }
}

vectorised! {
    /// The population and box of one row, whose first word starts at column `left`.
    fn row_stats(left: i64, y: i64, words: &[u64]) -> Stats {
        let ends = words.iter().position(|&word| word != 0).zip(words.iter().rposition(|&word| word != 0));
        let Some((first, last)) = ends else { return Stats::default() };
        let word = |index: usize| Stats::of_rows(left + 64 * index as i64, y, &words[index..=index]);
        let mut stats = word(first).merged(word(last));
        stats.population.0 = words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>().into();
        stats
    }
}

vectorised! {
    /// Fills the coverage of one row of blocks.
    fn survey_row(dense: &Dense, blocks: &Blocks, row: usize, counts: &mut [u64], coverage: &mut [u8]) {
        let top = (blocks.corner[1] + row as i64) << blocks.level;
        let strip = Rect { top, bottom: top + (1 << blocks.level), ..area_of(*blocks) };
        let Some((area, words)) = dense.words_in(strip) else { return };
        let fading = dense.transition.fading(blocks.level);
        for (plane, weight) in weights(fading).enumerate().take(dense.layout.planes) {
            for y in area.top..area.bottom {
                let cells = &dense.row(y, plane)[words.clone()];
                for (x, &cells) in (dense.column_of(words.start)..).step_by(64).zip(cells) {
                    tally_weighted(counts, blocks, x, cells, weight);
                }
            }
        }
        finish_row(counts, blocks.level, fading.full, coverage);
    }
}

impl Engine for Dense {
    fn method(&self) -> Method {
        Method::Grid
    }

    fn stride(&self) -> u64 {
        DEPTH as u64
    }

    fn set_transition(&mut self, transition: Transition) -> bool {
        let Some(rule) = GridRule::new(&transition, self.instructions) else { return false };
        if transition.states() != self.transition.states() {
            return false;
        }
        self.rule = rule;
        self.transition = transition;
        true
    }

    fn set_generation(&mut self, generation: Generation) {
        self.is_odd = generation.0 % 2 == 1;
    }

    fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        self.run(generations, cancel, None)
    }

    fn advance_counting(&mut self, generations: u64, cancel: &Cancel, count: Counter<'_>) -> Result<u64> {
        let mut populations = Vec::new();
        let passed = self.run(generations, cancel, Some(&mut populations))?;
        for population in populations {
            count(Population(population.into()));
        }
        Ok(passed)
    }

    fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        for edit in edits {
            match edit {
                Edit::Clear(area) => self.modify(*area, |_, _, _, _| 0),
                Edit::Soup(soup) => {
                    self.modify(
                        soup.area,
                        |plane, at, _, _| if plane == 0 { soup.bits(at.x, at.y) } else { 0 },
                    );
                }
                Edit::Cells(cells, blend) => {
                    for (corner, _) in cells.tiles() {
                        let area = Rect::new(corner.x, corner.y, TILE, TILE);
                        let tile = cells.state_tile(corner);
                        self.modify(area, |plane, at, old, filled| {
                            let new_plane = if plane == 0 { &tile.filled } else { tile.age(plane - 1) };
                            let covered = tile_row(&tile.filled, corner, at);
                            let new = tile_row(new_plane, corner, at);
                            old & !covered | new & blend.apply(filled, covered)
                        });
                    }
                }
            }
        }
        Ok(())
    }

    fn read(&mut self, area: Rect) -> Result<Pattern> {
        let ages = (1..self.layout.planes).map(|plane| self.read_plane(area, plane)).collect();
        Ok(Pattern::with_ages(self.read_plane(area, 0), ages))
    }

    fn most_tiles(&self) -> f64 {
        tiles_covering(self.grid) * self.layout.planes as f64
    }

    fn stats(&mut self) -> Result<Stats> {
        let row_words = self.layout.row_words();
        let rows = self
            .cells
            .par_chunks(self.layout.pitch())
            .with_min_len(MIN_WORDS_PER_THREAD.div_ceil(row_words))
            .enumerate();
        Ok(rows
            .map(|(down, row)| row_stats(self.column_of(0), self.grid.top + down as i64, &row[..row_words]))
            .reduce(Stats::default, Stats::merged))
    }

    fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        by_rows(blocks, |row, counts, coverage| survey_row(self, &blocks, row, counts, coverage))
    }
}
