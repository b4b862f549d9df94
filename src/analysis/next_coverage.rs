//! What a view will hold one generation on, at a cost that follows the view and not the universe.

use std::collections::HashMap;

use crate::engine::{Backend, Cancel, Kind, Result};
use crate::life::{Blend, Edit, Point, Rect, Rule, Run, RunWriter, Topology};
use crate::picture::Blocks;
use crate::sim::{Change, Pace, Snapshot, Universe};

pub fn next_coverage(universe: &mut Universe, blocks: Blocks) -> Result<Vec<u8>> {
    let Rule { transition, topology } = universe.rule().clone();
    let ((left, right), (top, bottom), extent) = (blocks.span(0), blocks.span(1), topology.extent());
    let area = Rect { left, top, right, bottom }.intersection(extent).unwrap_or(Rect::new(0, 0, 0, 0));
    let (range, mut beyond) = (i64::from(transition.range()), RunWriter::default());
    let mut cells = universe.read(area.grown(range))?;
    // What lies across an edge is laid out beside it.
    for strip in extent.outside().into_iter().filter_map(|outside| outside.intersection(area.grown(range))) {
        let seen: Vec<(Point, Point)> =
            strip.points().filter_map(|place| Some((place, topology.cell_seen_at(place)?))).collect();
        let mut states = HashMap::new();
        for part in seen.chunk_by(|a, b| (a.1.x - b.1.x).abs().max((a.1.y - b.1.y).abs()) <= 2 * range) {
            let Some(bounds) = part.iter().map(|&(_, cell)| Rect::spanning(cell, cell)).reduce(Rect::union)
            else {
                continue;
            };
            universe.read(bounds)?.for_each_run(|run| {
                states.extend((0..run.length).map(|dx| (run.start.offset(dx, 0), run.state)))
            });
        }
        for (start, cell) in seen {
            states.get(&cell).into_iter().for_each(|&state| beyond.push(Run { start, length: 1, state }));
        }
    }
    cells.blend(&beyond.finish(), Blend::Add);
    // Such rules mean something else off their grid.
    let start = if topology != Topology::Unbounded
        && (transition.stirs_empty_space() || transition.is_triangular())
    {
        universe.snapshot()?
    } else {
        Snapshot::of_cells(Rule { transition, topology: Topology::Unbounded }, universe.generation(), cells)
    };
    let mut copy = Universe::new(&Backend { pinned: Some(Kind::Native), ..Backend::default() }, &start)?;
    for change in [Change::Advance(1), Change::edit(area.outside().map(Edit::Clear))] {
        copy.apply(&change, Pace::Batch, &Cancel::default())?;
    }
    Ok(copy.survey(blocks)?.into_host()?)
}
