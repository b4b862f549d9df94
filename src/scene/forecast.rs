//! Why cells will be born or die, for teaching.

use std::collections::HashMap;

use super::Universe;
use crate::engine::Result;
use crate::life::{Point, Rect, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub cell: Point,
    pub neighbours: u32,
    pub is_live: bool,
    pub will_live: bool,
}

impl Forecast {
    /// Below this many pixels a cell, a digit cannot be read.
    pub const LEAST_ZOOM: f64 = 12.0;

    /// For every cell in `area` that lives or has a live neighbour.
    pub fn within(universe: &mut Universe, area: Rect) -> Result<Vec<Self>> {
        let rule = universe.rule();
        let Some(life_like) = rule.plain() else { return Ok(Vec::new()) };
        let Some(area) = area.intersection(rule.topology.grid().unwrap_or(Rect::EVERYWHERE)) else {
            return Ok(Vec::new());
        };
        let images = |side: u32| [-1, 0, 1].map(|turns| turns * i64::from(side));
        let shifts: Vec<(i64, i64)> = match rule.topology {
            Topology::Torus { width, height } => {
                images(width).into_iter().flat_map(|dx| images(height).map(|dy| (dx, dy))).collect()
            }
            _ => vec![(0, 0)],
        };
        let mut cells: HashMap<Point, (bool, u32)> = HashMap::new();
        for (dx, dy) in shifts {
            for live in universe.read(area.grown(1).translated(dx, dy))?.points() {
                for around in 0..9 {
                    let (is_live, neighbours) =
                        cells.entry(live.offset(around % 3 - 1 - dx, around / 3 - 1 - dy)).or_default();
                    if around == 4 { *is_live = true } else { *neighbours += 1 }
                }
            }
        }
        let forecast = |(cell, (is_live, neighbours))| Self {
            cell,
            neighbours,
            is_live,
            will_live: life_like.next(is_live, neighbours),
        };
        Ok(cells.into_iter().filter(|(cell, _)| area.contains(*cell)).map(forecast).collect())
    }
}
