//! Why cells will be born or die, for teaching.

use std::collections::{HashMap, HashSet};

use crate::engine::Result;
use crate::life::{LIVE, Point, Rect, Rule, State, TILE};
use crate::sim::CellReader;

/// What will become of one cell in the next generation, and the count of live neighbours that bears on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub cell: Point,
    pub neighbours: u32,
    pub is_live: bool,
    pub will_live: bool,
}

impl Forecast {
    /// A forecast for every cell in `area` that lives or has a live neighbour. There are none for a rule without a truth
    /// table, such as one of longer range.
    pub fn within(universe: &mut dyn CellReader, area: Rect) -> Result<Vec<Self>> {
        let Rule { transition, topology } = universe.rule().clone();
        let Some(near) = transition.near() else { return Ok(Vec::new()) };
        let Some(area) = area.intersection(topology.extent()) else { return Ok(Vec::new()) };
        let table = near.stored_tables()[(universe.generation().0 % 2) as usize];

        // Neighbours across an edge lie far off, so the cells are read by the tiles that hold them.
        let seen = area.grown(1).points().filter_map(|place| topology.cell_seen_at(place));
        let tile_corners: HashSet<Point> =
            seen.map(|cell| Point::new(cell.x & -TILE, cell.y & -TILE)).collect();
        let mut states: HashMap<Point, State> = HashMap::new();
        for corner in tile_corners {
            let tile = universe.read(Rect::new(corner.x, corner.y, TILE, TILE))?;
            tile.for_each_run(|run| states.extend(run.cells().map(|cell| (cell.start, cell.state))));
        }
        let is_live = |place| topology.cell_seen_at(place).and_then(|cell| states.get(&cell)) == Some(&LIVE);
        let forecast = |cell: Point| {
            let around = Rect::spanning(cell, cell).grown(1).points();
            let arrangement = around.fold(0, |bits, place| bits << 1 | u16::from(is_live(place)));
            let is_dying = states.get(&cell).is_some_and(|&state| state != LIVE);
            let neighbours = near.neighbourhood().count(arrangement);
            Self { cell, neighbours, is_live: is_live(cell), will_live: table.at(arrangement) && !is_dying }
        };
        let forecasts = area.points().map(forecast);
        Ok(forecasts.filter(|forecast| forecast.is_live || forecast.neighbours > 0).collect())
    }
}
