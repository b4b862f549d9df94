//! A sparse set of cells, whose size follows its content and not its extent.

use std::collections::BTreeMap;

use super::{Blend, Census, DEAD, LIVE, Point, Rect, State};

/// The side of a tile.
pub const TILE: i64 = 64;
/// Rows from the top; the lowest bit is the leftmost cell.
pub type Tile = [u64; TILE as usize];

/// Bits `from..to` of a word; both ends may lie outside it.
#[inline]
pub fn bit_span(from: i64, to: i64) -> u64 {
    let below = |bit: i64| if bit >= 64 { u64::MAX } else { (1 << bit.max(0)) - 1 };
    below(to) & !below(from)
}

/// Equal cells side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: Point,
    pub length: i64,
    pub state: State,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// By tile row, then tile column. No tile is empty.
    tiles: BTreeMap<(i64, i64), Box<Tile>>,
}

impl Pattern {
    /// With its entry in the map.
    pub const BYTES_A_TILE: usize = size_of::<Tile>() + 48;

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn memory(&self) -> usize {
        self.tiles.len() * Self::BYTES_A_TILE
    }

    pub fn census(&self) -> Census {
        self.tiles()
            .map(|(at, tile)| Census::of_rows(at.x, at.y, tile))
            .fold(Census::default(), Census::merged)
    }

    /// Each tile with its top-left cell, in reading order.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (Point, &Tile)> {
        self.tiles.iter().map(|(&(row, column), tile)| (Point::new(column * TILE, row * TILE), &**tile))
    }

    /// Blends in a tile's worth of cells whose top-left corner may be anywhere.
    pub fn blend_tile(&mut self, at: Point, cells: &Tile, blend: Blend) {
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
    }

    pub fn translated(&self, dx: i64, dy: i64) -> Self {
        let mut moved = Self::default();
        for (at, tile) in self.tiles() {
            moved.blend_tile(at.offset(dx, dy), tile, Blend::Add);
        }
        moved
    }

    pub fn clipped(mut self, area: Rect) -> Self {
        self.tiles.retain(|&(row, column), tile| {
            let columns = bit_span(area.left - column * TILE, area.right - column * TILE);
            for (y, cells) in (row * TILE..).zip(tile.iter_mut()) {
                *cells &= if (area.top..area.bottom).contains(&y) { columns } else { 0 };
            }
            tile.iter().any(|&cells| cells != 0)
        });
        self
    }

    /// Visits the longest runs of live cells in reading order.
    pub fn for_each_run(&self, mut visit: impl FnMut(Run)) {
        let tiles: Vec<(Point, &Tile)> = self.tiles().collect();
        let mut open: Option<Run> = None;
        for band in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            for row in 0..TILE {
                for (at, tile) in band {
                    let mut bits = tile[row as usize];
                    while bits != 0 {
                        let skipped = bits.trailing_zeros();
                        let (start, length) =
                            (at.offset(skipped.into(), row), (bits >> skipped).trailing_ones().into());
                        bits &= bits.wrapping_add(1 << skipped);
                        match &mut open {
                            Some(run) if run.start.offset(run.length, 0) == start => run.length += length,
                            _ => open.replace(Run { start, length, state: LIVE }).map_or((), &mut visit),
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

impl FromIterator<Point> for Pattern {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut writer = RunWriter::default();
        for start in points {
            writer.push(Run { start, length: 1, state: LIVE });
        }
        writer.finish()
    }
}

/// Builds a pattern from runs in any order, fastest in reading order.
#[derive(Default)]
pub struct RunWriter {
    pattern: Pattern,
    /// The word being filled, so that short runs share one tile lookup.
    word_at: Point,
    word: u64,
}

impl RunWriter {
    #[inline]
    pub fn push(&mut self, run: Run) {
        if run.state == DEAD {
            return;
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

    pub fn memory(&self) -> usize {
        self.pattern.memory()
    }

    pub fn finish(mut self) -> Pattern {
        self.flush();
        self.pattern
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
    fn a_run_across_tiles_comes_back_whole() {
        let run = Run { start: Point::new(-70, -1), length: 262, state: LIVE };
        let mut writer = RunWriter::default();
        writer.push(run);
        let (pattern, mut runs) = (writer.finish(), Vec::new());
        pattern.for_each_run(|run| runs.push(run));
        assert_eq!(runs, [run]);
        assert_eq!(pattern.census().bounds, Some(Rect::new(-70, -1, 262, 1)));
    }
}
