//! Cells without their place, so that a pattern is known again after it has moved, across a seam too.

use std::collections::{BTreeMap, HashSet};
use std::hash::BuildHasher as _;

use crate::life::{Blend, Edges, Pattern, Point, Rect, TILE, Tile, Topology};

/// Equal for cells that are a translation apart. Across walls or twisted edges, place is part of the shape.
pub fn shape_of(cells: &Pattern, topology: Topology) -> Pattern {
    // A shifted seam moves cells along the other axis, so that one comes second.
    let [first, second] = match topology {
        Topology::Shifted { edges: Edges::LeftAndRight, .. } => [Axis::Across, Axis::Down],
        _ => [Axis::Down, Axis::Across],
    };
    least(first, cells, topology, |cells| least(second, &cells, topology, |cells| cells))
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
    cells.for_each_run(|run| found.extend((0..run.length).map(|dx| (run.start.offset(dx, 0), run.state))));
    found
}

#[derive(Clone, Copy)]
enum Axis {
    Across = 0,
    Down = 1,
}

/// Slides the cells along an axis to a place that does not depend on where they were, and finishes them there.
fn least(axis: Axis, cells: &Pattern, topology: Topology, finish: impl Fn(Pattern) -> Pattern) -> Pattern {
    let side = i64::from(topology.sides()[axis as usize]);
    if side == 0 {
        let corner = cells.stats().bounds.map(Rect::corner).unwrap_or_default();
        return finish(axis.moved(cells, -axis.of(corner), 0));
    }
    if topology.is_walled() || topology.is_twisted() {
        return finish(cells.clone());
    }
    let mut shapes = starts(axis, cells, side).map(|start| finish(unwrapped(axis, cells, start, topology)));
    let first = shapes.next().unwrap_or_default();
    // The starts are evenly spaced, so after a symmetry they only repeat.
    let others = shapes.take_while(|shape| *shape != first);
    others
        .chain([first.clone()])
        .min_by_key(|shape| rustc_hash::FxBuildHasher.hash_one(shape))
        .unwrap_or_default()
}

/// The lines from which the sequence of populations and gaps, once round the grid, is least.
fn starts(axis: Axis, cells: &Pattern, side: i64) -> impl Iterator<Item = i64> {
    let mut counts: BTreeMap<i64, u32> = BTreeMap::new();
    for (corner, tile) in cells.tiles() {
        for (line, count) in (axis.of(corner)..).zip(axis.counts(tile)).filter(|(_, count)| *count > 0) {
            *counts.entry(line).or_default() += count;
        }
    }
    let lines: Vec<i64> = counts.keys().copied().collect();
    let gaps =
        lines.iter().zip(lines.iter().cycle().skip(1)).map(|(line, next)| (next - line).rem_euclid(side));
    let marks: Vec<(u32, i64)> = counts.into_values().zip(gaps).collect();
    let compare = move |a: usize, b: usize| {
        marks[a..].iter().chain(&marks[..a]).cmp(marks[b..].iter().chain(&marks[..b]))
    };
    let best = (0..lines.len()).min_by(|&a, &b| compare(a, b)).unwrap_or_default();
    (best..lines.len()).filter(move |&index| compare(index, best).is_eq()).map(move |index| lines[index])
}

/// With the line `start` on the grid's first, and what came before it at the far end.
fn unwrapped(axis: Axis, cells: &Pattern, start: i64, topology: Topology) -> Pattern {
    let grid = topology.extent();
    let (first, side) = (axis.of(grid.corner()), axis.of(Point::new(grid.width(), grid.height())));
    let mut moved = axis.moved(cells, first - start, 0);
    let before = moved.clone().clipped(axis.before(first));
    moved.blend(&before, Blend::Erase);
    let shift = -topology.seams()[1 - axis as usize].shift;
    if shift == 0 {
        moved.blend(&axis.moved(&before, side, 0), Blend::Add);
        return moved;
    }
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
