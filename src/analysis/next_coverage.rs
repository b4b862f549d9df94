//! What a view will hold one generation on, at a cost that follows the view and not the universe.

use std::collections::HashMap;

use crate::engine::{Backend, Cancel, EngineKind, Result};
use crate::life::{Blend, Edit, Pattern, Point, Rect, Rule, Run, RunWriter, Topology};
use crate::picture::Blocks;
use crate::sim::{CellReader, Change, Pace, Snapshot, Universe};

/// The coverage of `blocks` in the next generation. It steps a copy, so the universe stays as it is.
pub fn next_coverage(universe: &mut dyn CellReader, blocks: Blocks) -> Result<Vec<u8>> {
    let Rule { transition, topology } = universe.rule().clone();
    let (left, right) = blocks.span(0);
    let (top, bottom) = blocks.span(1);
    let area =
        Rect { left, top, right, bottom }.intersection(topology.extent()).unwrap_or(Rect::new(0, 0, 0, 0));
    let range = i64::from(transition.range());
    let mut cells = universe.read(area.grown(range))?;
    cells.blend(&cells_across_edges(universe, area.grown(range), range)?, Blend::Add);

    // These rules mean something else off their grid, so the whole grid is stepped.
    let needs_grid = transition.stirs_empty_space() || transition.is_triangular();
    let start = if topology != Topology::Unbounded && needs_grid {
        universe.snapshot()?
    } else {
        Snapshot::of_cells(Rule { transition, topology: Topology::Unbounded }, universe.generation(), cells)
    };
    let mut copy =
        Universe::new(&Backend { pinned: Some(EngineKind::Native), ..Backend::default() }, &start)?;
    for change in [Change::Advance(1), Change::edit(area.outside().map(Edit::Clear))] {
        copy.apply(&change, Pace::Batch, &Cancel::default())?;
    }
    Ok(copy.survey(blocks)?.into_host()?)
}

/// The cells that are seen in the parts of `area` that lie off the grid, laid out at the places where they are seen.
fn cells_across_edges(universe: &mut dyn CellReader, area: Rect, range: i64) -> Result<Pattern> {
    let topology = universe.rule().topology;
    let mut writer = RunWriter::default();
    for strip in topology.extent().outside().into_iter().filter_map(|outside| outside.intersection(area)) {
        let places_and_cells: Vec<(Point, Point)> =
            strip.points().filter_map(|place| Some((place, topology.cell_seen_at(place)?))).collect();
        // Cells that lie close together are read at once.
        let mut states = HashMap::new();
        for part in places_and_cells.chunk_by(|&(_, a), &(_, b)| a.distance(b) <= 2 * range) {
            let bounds = part.iter().map(|&(_, cell)| Rect::spanning(cell, cell)).reduce(Rect::union);
            if let Some(bounds) = bounds {
                let cells = universe.read(bounds)?;
                cells.for_each_run(|run| states.extend(run.cells().map(|cell| (cell.start, cell.state))));
            }
        }
        for (place, cell) in places_and_cells {
            if let Some(&state) = states.get(&cell) {
                writer.push(Run { start: place, length: 1, state });
            }
        }
    }
    Ok(writer.finish())
}
