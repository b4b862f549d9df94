//! Cells without their place, so that a pattern is known again after it has moved, across a seam too.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher as _;

use crate::life::{Blend, Edges, Pattern, Point, Rect, TILE, Tile, Topology};

/// A form of the cells that is equal for all that are a translation apart. Across walls or twisted edges, place is
/// part of the shape.
pub fn shape_of(cells: &Pattern, topology: Topology) -> Pattern {
    // A shifted seam moves cells along the other axis, so that one comes second.
    let [first, second] = match topology {
        Topology::Shifted { edges: Edges::LeftAndRight, .. } => [Axis::Across, Axis::Down],
        _ => [Axis::Down, Axis::Across],
    };
    normalised(first, cells, topology, |cells| normalised(second, &cells, topology, |cells| cells))
}

/// The shortest move from some cells to others of the same shape.
pub fn displacement(from: &Pattern, to: &Pattern, topology: Topology) -> [i64; 2] {
    let [from, to] = [from, to].map(cells_with_states);
    let wrapped = |place: Point| topology.cell_seen_at(place).unwrap_or(place);
    let Some(&(first, _)) = from.iter().next() else { return [0, 0] };
    if from == to {
        return [0, 0];
    }
    // The grid is centred on the origin, so the step that lies on it is the short way round.
    let mut steps: Vec<Point> = to.iter().map(|(cell, _)| wrapped(cell.offset(-first.x, -first.y))).collect();
    steps.sort_by_key(|step| (step.x.abs().max(step.y.abs()), step.x, step.y));
    let fits = |step: &Point| {
        from.iter().all(|&(cell, state)| to.contains(&(wrapped(cell.offset(step.x, step.y)), state)))
    };
    steps.into_iter().find(fits).map_or([0, 0], |step| [step.x, step.y])
}

fn cells_with_states(cells: &Pattern) -> HashSet<(Point, u8)> {
    let mut found = HashSet::new();
    cells.for_each_run(|run| found.extend(run.cells().map(|cell| (cell.start, cell.state))));
    found
}

#[derive(Clone, Copy)]
enum Axis {
    Across = 0,
    Down = 1,
}

/// Slides the cells along an axis to a place that does not depend on where they were, and applies `finish` there.
/// Round a joined grid several places may qualify, and the result with the least hash is taken.
fn normalised(
    axis: Axis,
    cells: &Pattern,
    topology: Topology,
    finish: impl Fn(Pattern) -> Pattern,
) -> Pattern {
    let side = i64::from(topology.sides()[axis as usize]);
    if side == 0 {
        let corner = cells.stats().bounds.map(Rect::corner).unwrap_or_default();
        return finish(axis.moved(cells, -axis.of(corner), 0));
    }
    if topology.is_walled() || topology.is_twisted() {
        return finish(cells.clone());
    }
    let mut shapes =
        starting_lines(axis, cells, side).map(|start| finish(unwrapped(axis, cells, start, topology)));
    let first = shapes.next().unwrap_or_default();
    // The starting_lines are evenly spaced, so after a symmetry they only repeat.
    let others = shapes.take_while(|shape| *shape != first);
    let distinct = others.chain([first.clone()]);
    distinct.min_by_key(|shape| rustc_hash::FxBuildHasher.hash_one(shape)).unwrap_or_default()
}

/// The rows or columns from which the sequence of populations and gaps, once round the grid, is least.
fn starting_lines(axis: Axis, cells: &Pattern, side: i64) -> impl Iterator<Item = i64> {
    let mut counts: BTreeMap<i64, u32> = BTreeMap::new();
    for (corner, tile) in cells.tiles() {
        for (line, count) in (axis.of(corner)..).zip(axis.counts(tile)).filter(|(_, count)| *count > 0) {
            *counts.entry(line).or_default() += count;
        }
    }
    let lines: Vec<i64> = counts.keys().copied().collect();
    let gaps =
        lines.iter().zip(lines.iter().cycle().skip(1)).map(|(line, next)| (next - line).rem_euclid(side));
    let counts_and_gaps: Vec<(u32, i64)> = counts.into_values().zip(gaps).collect();
    let compare = move |a: usize, b: usize| {
        counts_and_gaps[a..]
            .iter()
            .chain(&counts_and_gaps[..a])
            .cmp(counts_and_gaps[b..].iter().chain(&counts_and_gaps[..b]))
    };
    let best = (0..lines.len()).min_by(|&a, &b| compare(a, b)).unwrap_or_default();
    (best..lines.len()).filter(move |&index| compare(index, best).is_eq()).map(move |index| lines[index])
}

/// Slides the cells until the line `start` is the grid's first. What came before it goes round to the far end.
fn unwrapped(axis: Axis, cells: &Pattern, start: i64, topology: Topology) -> Pattern {
    let grid = topology.extent();
    let first = axis.of(grid.corner());
    let side = axis.of(Point::new(grid.width(), grid.height()));
    let mut moved = axis.moved(cells, first - start, 0);
    let before = moved.clone().clipped(axis.before(first));
    moved.blend(&before, Blend::Erase);
    let shift = -topology.seams()[1 - axis as usize].shift;
    if shift == 0 {
        moved.blend(&axis.moved(&before, side, 0), Blend::Add);
        return moved;
    }
    // A shifted seam also moves the cells sideways, where they may have to go round the grid in turn.
    let length = axis.of(Point::new(grid.height(), grid.width()));
    for laps in -1..=1 {
        moved.blend(&axis.moved(&before, side, shift + laps * length).clipped(grid), Blend::Add);
    }
    moved
}

impl Axis {
    fn of(self, point: Point) -> i64 {
        [point.x, point.y][self as usize]
    }

    fn moved(self, cells: &Pattern, along: i64, sideways: i64) -> Pattern {
        match self {
            Self::Across => cells.translated(along, sideways),
            Self::Down => cells.translated(sideways, along),
        }
    }

    /// The half of the plane that comes before a line.
    fn before(self, line: i64) -> Rect {
        match self {
            Self::Across => Rect { right: line, ..Rect::EVERYWHERE },
            Self::Down => Rect { bottom: line, ..Rect::EVERYWHERE },
        }
    }

    /// The population of each of a tile's columns or rows.
    fn counts(self, tile: &Tile) -> [u32; TILE as usize] {
        match self {
            Self::Across => std::array::from_fn(|x| tile.iter().map(|row| (row >> x & 1) as u32).sum()),
            Self::Down => tile.map(u64::count_ones),
        }
    }
}
