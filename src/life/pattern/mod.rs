//! A sparse set of cells, whose size follows its content and not its extent.

mod row;
mod run_writer;

use std::collections::BTreeMap;

use super::{Blend, DEAD, LIVE, Point, Rect, Run, State, StateMap, StateTile, Stats, TILE, Tile, bit_span};
pub use row::{PatternRow, PatternRows};
pub use run_writer::RunWriter;

/// Cells with their states, anywhere on the plane, as a map of 64 by 64 tiles.
///
/// This is the form in which cells pass between files, edits and engines. Build one with a `RunWriter` or by
/// collecting runs or points, and read it with `for_each_run` or `tiles`.
///
/// States are kept as bit planes. `tiles` marks the cells that are not dead, and `ages` holds a plane for each bit
/// of a cell's *age*, which is its state less one. A two-state pattern therefore has no further planes. No tile is
/// empty, nor is the last plane, so patterns with the same cells are equal and hash alike.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The cells that are not dead, by tile row and then tile column.
    tiles: BTreeMap<(i64, i64), Box<Tile>>,
    /// A two-state pattern for each bit of the age, from the lowest. Each lies within `tiles`.
    ages: Vec<Pattern>,
}

impl Pattern {
    /// The memory of one tile, with its entry in the map.
    pub const BYTES_PER_TILE: usize = size_of::<Tile>() + 48;

    /// Gives states to two-state `cells`. Every cell in `ages` must be among them.
    pub fn with_ages(cells: Self, ages: Vec<Self>) -> Self {
        let mut pattern = Self { ages, ..cells };
        pattern.trim_ages();
        pattern
    }

    /// The planes of the age, from the lowest bit up. There are none where no state is above 1.
    pub fn ages(&self) -> &[Self] {
        &self.ages
    }

    fn trim_ages(&mut self) {
        while self.ages.last().is_some_and(Self::is_empty) {
            self.ages.pop();
        }
    }

    /// Moves cells with their states. `moved` is called for each plane, and must look only at its `tiles`.
    pub fn rearranged(&self, moved: impl Fn(&Self) -> Self) -> Self {
        Self::with_ages(moved(self), self.ages.iter().map(moved).collect())
    }

    /// Drops the cells whose states a rule of so many states does not have.
    pub fn within_states(self, states: u16) -> Self {
        if 1 << self.ages.len() < states {
            return self;
        }
        self.mapped(&std::array::from_fn(|state| if state < states.into() { state as State } else { DEAD }))
    }

    /// The cells whose states are wanted.
    pub fn with_states(&self, is_wanted: impl Fn(State) -> bool) -> Self {
        self.mapped(&std::array::from_fn(
            |state| if is_wanted(state as State) { state as State } else { DEAD },
        ))
    }

    /// The same places, with each state replaced by its entry in `map`.
    pub fn mapped(&self, map: &StateMap) -> Self {
        let mut mapped = Self::default();
        for (at, _) in self.tiles() {
            mapped.add_tile(at, &self.state_tile(at).mapped(map));
        }
        mapped
    }

    /// Every plane of the tile that holds the cell `at`.
    pub fn state_tile(&self, at: Point) -> StateTile {
        StateTile { filled: *self.tile(at), ages: self.ages.iter().map(|bit| *bit.tile(at)).collect() }
    }

    /// Adds a tile where there are no cells yet. Its top-left corner, `at`, may be anywhere.
    pub fn add_tile(&mut self, at: Point, tile: &StateTile) {
        // With the ages set aside, `blend_tile` spends no time on erasing those that cannot be there.
        let mut ages = std::mem::take(&mut self.ages);
        self.blend_tile(at, &tile.filled, Blend::Add);
        ages.resize_with(ages.len().max(tile.ages.len()), Self::default);
        for (plane, cells) in ages.iter_mut().zip(&tile.ages) {
            plane.blend_tile(at, cells, Blend::Add);
        }
        self.ages = ages;
        self.trim_ages();
    }

    /// The same cells, all in one state other than the dead one.
    pub fn in_state(&self, state: State) -> Self {
        let cells = Self { tiles: self.tiles.clone(), ages: Vec::new() };
        let age = state - LIVE;
        let plane = |bit: u32| if age >> bit & 1 == 1 { cells.clone() } else { Self::default() };
        let ages = (0..State::BITS).map(plane).collect();
        Self::with_ages(cells, ages)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn memory(&self) -> usize {
        self.tiles.len() * Self::BYTES_PER_TILE + self.ages.iter().map(Self::memory).sum::<usize>()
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
        for plane in &mut self.ages {
            plane.blend_tile(at, cells, Blend::Erase);
        }
        self.trim_ages();
        // The cells straddle up to four of the pattern's own tiles.
        let right = (at.x & 63) as u32;
        let down = (at.y & 63) as usize;
        for (below, beside) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let rows = if below == 0 { &cells[..64 - down] } else { &cells[64 - down..] };
            let first_row = if below == 0 { down } else { 0 };
            let part = |row: &u64| if beside == 0 { row << right } else { row.unbounded_shr(64 - right) };
            if rows.iter().all(|row| part(row) == 0) {
                continue;
            }
            let key = ((at.y >> 6) + below, (at.x >> 6) + beside);
            let tile = self.tiles.entry(key).or_insert_with(|| Box::new([0; _]));
            for (old, row) in tile[first_row..].iter_mut().zip(rows) {
                *old = blend.apply(*old, part(row));
            }
            if tile.iter().all(|&row| row == 0) {
                self.tiles.remove(&key);
            }
        }
    }

    /// Lays `other` over this pattern. Where a cell of it is added, that cell keeps its state.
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

    /// The cells that are not dead, in the tile that holds the cell `at`.
    pub fn tile(&self, at: Point) -> &Tile {
        tile_at(&self.tiles, at)
    }

    /// Drops the cells outside `area`.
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

    /// The cells that are not dead, in reading order.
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
            let dx = coordinate();
            let dy = coordinate();
            let area = Rect::new(coordinate(), coordinate(), 100, 70);
            let moved = pattern.points().into_iter().map(|point| point.offset(dx, dy));
            let wanted: Pattern = moved.filter(|&point| area.contains(point)).collect();
            assert_eq!(pattern.translated(dx, dy).clipped(area), wanted);
        }
    }

    #[test]
    fn states_come_back_from_runs_and_blends() {
        let run = |x, length, state| Run { start: Point::new(x, 3), length, state };
        let pattern = |runs: &[Run]| runs.iter().copied().collect::<Pattern>();
        let runs = [run(-3, 70, 255), run(67, 2, 1), run(69, 1, 2), run(71, 5, 2)];
        let mut found = Vec::new();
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
        let pattern = writer.finish();
        let mut runs = Vec::new();
        pattern.for_each_run(|run| runs.push(run));
        assert_eq!(runs, [run]);
        assert_eq!(pattern.stats().bounds, Some(Rect::new(-70, -1, 262, 1)));
    }
}
