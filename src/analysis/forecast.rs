//! Why cells will be born or die, for teaching.

use std::collections::{HashMap, HashSet};

use crate::engine::Result;
use crate::life::{LIVE, Point, Rect, Rule, State, TILE};
use crate::sim::Universe;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub cell: Point,
    pub neighbours: u32,
    pub is_live: bool,
    pub will_live: bool,
}

impl Forecast {
    /// For every cell in `area` that lives or has a live neighbour. A longer range than 1 has none.
    pub fn within(universe: &mut Universe, area: Rect) -> Result<Vec<Self>> {
        let Rule { transition, topology } = universe.rule().clone();
        let Some((near, area)) = transition.near().zip(area.intersection(topology.extent())) else {
            return Ok(Vec::new());
        };
        let table = near.stored_tables()[(universe.generation().0 % 2) as usize];
        let seen = area.grown(1).points().filter_map(|place| topology.cell_seen_at(place));
        let mut states: HashMap<Point, State> = HashMap::new();
        for (x, y) in seen.map(|cell| (cell.x & -TILE, cell.y & -TILE)).collect::<HashSet<_>>() {
            universe.read(Rect::new(x, y, TILE, TILE))?.for_each_run(|run| {
                states.extend((0..run.length).map(|dx| (run.start.offset(dx, 0), run.state)));
            });
        }
        let is_live = |place| topology.cell_seen_at(place).and_then(|cell| states.get(&cell)) == Some(&LIVE);
        let forecast = |cell: Point| {
            let around = Rect::spanning(cell, cell).grown(1).points();
            let arrangement = around.fold(0, |bits, place| bits << 1 | u16::from(is_live(place)));
            let is_dying = states.get(&cell).is_some_and(|&state| state != LIVE);
            let neighbours = near.neighbourhood().count(arrangement);
            Self { cell, neighbours, is_live: is_live(cell), will_live: table.at(arrangement) && !is_dying }
        };
        Ok(area
            .points()
            .map(forecast)
            .filter(|forecast| forecast.is_live || forecast.neighbours > 0)
            .collect())
    }
}
