//! A sparse set of cells, whose size follows its content and not its extent.

use std::collections::BTreeMap;

use super::{Blend, DEAD, LIVE, Point, Rect, State, StateMap, StateTile, Stats, TILE, Tile, bit_span};

/// Equal cells side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub start: Point,
    pub length: i64,
    pub state: State,
}

impl Run {
    pub fn area(self) -> Rect {
        Rect::new(self.start.x, self.start.y, self.length, 1)
    }

    /// Each of its cells, as a run of its own.
    pub fn cells(self) -> impl Iterator<Item = Self> {
        (0..self.length).map(move |dx| Self { start: self.start.offset(dx, 0), length: 1, ..self })
    }

    pub fn translated(self, dx: i64, dy: i64) -> Self {
        Self { start: self.start.offset(dx, dy), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The cells of every state but the dead one, by tile row and then tile column. No tile is empty.
    tiles: BTreeMap<(i64, i64), Box<Tile>>,
    /// A two-state pattern for each bit of a cell's age, which is its state less one. The last is not empty.
    ages: Vec<Pattern>,
}

impl Pattern {
    /// With its entry in the map.
    pub const BYTES_A_TILE: usize = size_of::<Tile>() + 48;

    /// Every cell in `ages` must be among the two-state `cells`.
    pub fn with_ages(cells: Self, ages: Vec<Self>) -> Self {
        let mut pattern = Self { ages, ..cells };
        pattern.trim_ages();
        pattern
    }

    /// From the lowest bit up. Empty where no state is above 1.
    pub fn ages(&self) -> &[Self] {
        &self.ages
    }

    fn trim_ages(&mut self) {
        while self.ages.pop_if(|bit| bit.is_empty()).is_some() {}
    }

    /// Moves cells of every state, given a move that looks only at `tiles`.
    pub fn rearranged(&self, moved: impl Fn(&Self) -> Self) -> Self {
        Self::with_ages(moved(self), self.ages.iter().map(moved).collect())
    }

    /// Without the cells that a rule of so many states does not have.
    pub fn within_states(self, states: u16) -> Self {
        if 1 << self.ages.len() < states {
            return self;
        }
        self.mapped(&std::array::from_fn(|state| if state < states.into() { state as State } else { DEAD }))
    }

    pub fn mapped(&self, map: &StateMap) -> Self {
        let mut mapped = Self::default();
        self.tiles().for_each(|(at, _)| mapped.add_tile(at, &self.state_tile(at).mapped(map)));
        mapped
    }

    /// With this top-left cell.
    pub fn state_tile(&self, at: Point) -> StateTile {
        StateTile { filled: *self.tile(at), ages: self.ages.iter().map(|bit| *bit.tile(at)).collect() }
    }

    /// Puts it where there are no cells yet. Its top-left corner may be anywhere.
    pub fn add_tile(&mut self, at: Point, tile: &StateTile) {
        let mut ages = std::mem::take(&mut self.ages);
        self.blend_tile(at, &tile.filled, Blend::Add);
        ages.resize_with(ages.len().max(tile.ages.len()), Self::default);
        ages.iter_mut().zip(&tile.ages).for_each(|(bit, cells)| bit.blend_tile(at, cells, Blend::Add));
        self.ages = ages;
        self.trim_ages();
    }

    /// The same cells, all in one state other than the dead one.
    pub fn in_state(&self, state: State) -> Self {
        let cells = Self { tiles: self.tiles.clone(), ages: Vec::new() };
        let bit = |bit: u32| if (state - LIVE) >> bit & 1 == 1 { cells.clone() } else { Self::default() };
        let ages = (0..State::BITS).map(bit).collect();
        Self::with_ages(cells, ages)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn memory(&self) -> usize {
        self.tiles.len() * Self::BYTES_A_TILE + self.ages.iter().map(Self::memory).sum::<usize>()
    }

    pub fn stats(&self) -> Stats {
        self.tiles().map(|(at, tile)| Stats::of_rows(at.x, at.y, tile)).fold(Stats::default(), Stats::merged)
    }

    /// Each tile with its top-left cell, in reading order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (Point, &Tile)> {
        self.tiles.iter().map(|(&(row, column), tile)| (Point::new(column * TILE, row * TILE), &**tile))
    }

    /// Blends in a tile's worth of live cells whose top-left corner may be anywhere.
    pub fn blend_tile(&mut self, at: Point, cells: &Tile, blend: Blend) {
        self.ages.iter_mut().for_each(|bit| bit.blend_tile(at, cells, Blend::Erase));
        self.trim_ages();
        let (right, down) = ((at.x & 63) as u32, (at.y & 63) as usize);
        for (below, beside) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (rows, first) =
                if below == 0 { (&cells[..64 - down], down) } else { (&cells[64 - down..], 0) };
            let part = |row: &u64| if beside == 0 { row << right } else { row.unbounded_shr(64 - right) };
            if rows.iter().all(|row| part(row) == 0) {
                continue;
            }
            let key = ((at.y >> 6) + below, (at.x >> 6) + beside);
            let tile = self.tiles.entry(key).or_insert_with(|| Box::new([0; _]));
            for (old, row) in tile[first..].iter_mut().zip(rows) {
                *old = blend.apply(*old, part(row));
            }
            if tile.iter().all(|&row| row == 0) {
                self.tiles.remove(&key);
            }
        }
    }

    pub fn blend(&mut self, other: &Self, blend: Blend) {
        for (at, tile) in other.tiles() {
            self.blend_tile(at, tile, blend);
        }
        self.ages.resize_with(self.ages.len().max(other.ages.len()), Self::default);
        for (ours, theirs) in self.ages.iter_mut().zip(&other.ages) {
            for (at, tile) in theirs.tiles() {
                let kept = tile_at(&self.tiles, at);
                ours.blend_tile(at, &std::array::from_fn(|row| tile[row] & kept[row]), Blend::Add);
            }
        }
        self.trim_ages();
    }

    pub fn translated(&self, dx: i64, dy: i64) -> Self {
        self.rearranged(|plane| {
            let mut moved = Self::default();
            for (at, tile) in plane.tiles() {
                moved.blend_tile(at.offset(dx, dy), tile, Blend::Add);
            }
            moved
        })
    }

    /// The tile with this top-left cell.
    pub fn tile(&self, at: Point) -> &Tile {
        tile_at(&self.tiles, at)
    }

    pub fn clipped(mut self, area: Rect) -> Self {
        self.tiles.retain(|&(row, column), tile| {
            let columns = bit_span(area.left - column * TILE, area.right - column * TILE);
            for (y, cells) in (row * TILE..).zip(tile.iter_mut()) {
                *cells &= if (area.top..area.bottom).contains(&y) { columns } else { 0 };
            }
            tile.iter().any(|&cells| cells != 0)
        });
        let ages = std::mem::take(&mut self.ages).into_iter().map(|bit| bit.clipped(area)).collect();
        Self::with_ages(self, ages)
    }

    /// Visits the longest runs of cells that are not dead, in reading order.
    pub fn for_each_run(&self, mut visit: impl FnMut(Run)) {
        let ages_at = |at: Point| self.ages.iter().map(|bit| bit.tile(at)).collect::<Vec<_>>();
        let tiles: Vec<_> = self.tiles().map(|(at, tile)| (at, tile, ages_at(at))).collect();
        let mut open: Option<Run> = None;
        for band in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            for row in 0..TILE as usize {
                for (at, tile, ages) in band {
                    let mut bits = tile[row];
                    while bits != 0 {
                        let (skipped, mut alike, mut state) = (bits.trailing_zeros(), bits, LIVE);
                        for (place, bit) in ages.iter().enumerate() {
                            let is_set = bit[row] >> skipped & 1 == 1;
                            alike &= if is_set { bit[row] } else { !bit[row] };
                            state += State::from(is_set) << place;
                        }
                        let start = at.offset(skipped.into(), row as i64);
                        let length = (alike >> skipped).trailing_ones().into();
                        bits ^= alike & !alike.wrapping_add(1 << skipped);
                        match &mut open {
                            Some(run) if run.start.offset(run.length, 0) == start && run.state == state => {
                                run.length += length;
                            }
                            _ => open.replace(Run { start, length, state }).map_or((), &mut visit),
                        }
                    }
                }
            }
        }
        open.into_iter().for_each(visit);
    }

    pub fn points(&self) -> Vec<Point> {
        let mut points = Vec::new();
        self.for_each_run(|run| points.extend((0..run.length).map(|dx| run.start.offset(dx, 0))));
        points
    }
}

fn tile_at(tiles: &BTreeMap<(i64, i64), Box<Tile>>, at: Point) -> &Tile {
    tiles.get(&(at.y >> 6, at.x >> 6)).map_or(&[0; _], |tile| tile)
}

impl FromIterator<Point> for Pattern {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        points.into_iter().map(|start| Run { start, length: 1, state: LIVE }).collect()
    }
}

impl FromIterator<Run> for Pattern {
    fn from_iter<I: IntoIterator<Item = Run>>(runs: I) -> Self {
        let mut writer = RunWriter::default();
        for run in runs {
            writer.push(run);
        }
        writer.finish()
    }
}

/// Builds a pattern from runs in any order, fastest in reading order. Only equal states may overlap.
#[derive(Default)]
pub struct RunWriter {
    pattern: Pattern,
    /// The word being filled, so that short runs share one tile lookup.
    word_at: Point,
    word: u64,
    ages: Vec<RunWriter>,
}

impl RunWriter {
    #[inline]
    pub fn push(&mut self, run: Run) {
        if run.state == DEAD {
            return;
        } else if run.state != LIVE {
            self.push_age(run);
        }
        let end = run.start.x + run.length;
        let mut at = Point::new(run.start.x & !63, run.start.y);
        while at.x < end {
            if at != self.word_at {
                self.flush();
                self.word_at = at;
            }
            self.word |= bit_span(run.start.x - at.x, end - at.x);
            at.x += TILE;
        }
    }

    fn push_age(&mut self, run: Run) {
        let age = run.state - LIVE;
        self.ages.resize_with(self.ages.len().max(age.ilog2() as usize + 1), Self::default);
        for (place, bit) in self.ages.iter_mut().enumerate() {
            bit.push(Run { state: age >> place & 1, ..run });
        }
    }

    #[inline]
    pub fn memory(&self) -> usize {
        self.pattern.memory() + self.ages.iter().map(Self::memory).sum::<usize>()
    }

    pub fn finish(mut self) -> Pattern {
        self.flush();
        Pattern::with_ages(self.pattern, self.ages.into_iter().map(Self::finish).collect())
    }

    fn flush(&mut self) {
        if self.word != 0 {
            let Point { x, y } = self.word_at;
            let tile = self.pattern.tiles.entry((y >> 6, x >> 6)).or_insert_with(|| Box::new([0; _]));
            tile[(y & 63) as usize] |= std::mem::take(&mut self.word);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::DEAD;

    #[test]
    fn moving_and_clipping_match_the_same_done_to_points() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut coordinate = || random.i64(-130..130);
        for _ in 0..50 {
            let pattern: Pattern = (0..400).map(|_| Point::new(coordinate(), coordinate())).collect();
            let (dx, dy, area) = (coordinate(), coordinate(), Rect::new(coordinate(), coordinate(), 100, 70));
            let moved = pattern.points().into_iter().map(|point| point.offset(dx, dy));
            let wanted: Pattern = moved.filter(|&point| area.contains(point)).collect();
            assert_eq!(pattern.translated(dx, dy).clipped(area), wanted);
        }
    }

    #[test]
    fn states_come_back_from_runs_and_blends() {
        let run = |x, length, state| Run { start: Point::new(x, 3), length, state };
        let pattern = |runs: &[Run]| {
            let mut writer = RunWriter::default();
            runs.iter().for_each(|&run| writer.push(run));
            writer.finish()
        };
        let (runs, mut found) = ([run(-3, 70, 255), run(67, 2, 1), run(69, 1, 2), run(71, 5, 2)], Vec::new());
        pattern(&runs).for_each_run(|run| found.push(run));
        assert_eq!(found, runs);
        assert_eq!(pattern(&runs).within_states(3), pattern(&runs[1..]));
        for (blend, wanted) in [
            (Blend::Add, [run(0, 1, 5), run(1, 2, 3)]),
            (Blend::Erase, [run(0, 1, 5), run(1, 2, DEAD)]),
            (Blend::Toggle, [run(0, 1, 5), run(2, 1, 3)]),
        ] {
            let mut cells = pattern(&[run(0, 2, 5)]);
            cells.blend(&pattern(&[run(1, 2, 1)]).in_state(3), blend);
            assert_eq!(cells, pattern(&wanted), "{blend:?}");
        }
    }

    #[test]
    fn a_run_across_tiles_comes_back_whole() {
        let run = Run { start: Point::new(-70, -1), length: 262, state: LIVE };
        let mut writer = RunWriter::default();
        writer.push(run);
        let (pattern, mut runs) = (writer.finish(), Vec::new());
        pattern.for_each_run(|run| runs.push(run));
        assert_eq!(runs, [run]);
        assert_eq!(pattern.stats().bounds, Some(Rect::new(-70, -1, 262, 1)));
    }
}
