//! Why cells will be born or die, for teaching.

use std::collections::{HashMap, HashSet};

use crate::engine::Result;
use crate::life::{DEAD, LIVE, Point, Rect, Rule, State, TILE, Transition};
use crate::sim::CellReader;

/// What will become of one cell in the next generation, and the count of live neighbours that bears on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forecast {
    pub cell: Point,
    pub neighbours: u32,
    pub is_live: bool,
    /// The cell is neither live nor empty, but fades under a Generations rule.
    pub is_fading: bool,
    pub will_live: bool,
}

impl Forecast {
    /// A forecast for every cell in `area` that lives or has a live neighbour. There are none for a rule without a truth
    /// table, such as one of longer range.
    pub fn within(universe: &mut dyn CellReader, area: Rect) -> Result<Vec<Self>> {
        let Rule { transition, topology } = universe.rule().clone();
        let marks = transition.marks();
        let Ok(Transition::Near(near)) = transition.with_marks(None) else { return Ok(Vec::new()) };
        let Some(area) = area.intersection(topology.extent()) else { return Ok(Vec::new()) };
        let table = near.stored_tables()[(universe.generation().0 % 2) as usize];

        // Neighbours across an edge lie far off, so the cells are read by the tiles that hold them.
        let seen = area.grown(1).points().filter_map(|place| topology.cell_seen_at(place));
        let tile_corners: HashSet<Point> =
            seen.map(|cell| Point::new(cell.x & -TILE, cell.y & -TILE)).collect();
        let mut states: HashMap<Point, State> = HashMap::new();
        for corner in tile_corners {
            let mut tile = universe.read(Rect::new(corner.x, corner.y, TILE, TILE))?;
            if transition.coloured().is_some() {
                tile = tile.in_state(LIVE);
            }
            tile.for_each_run(|run| states.extend(run.cells().map(|cell| (cell.start, cell.state))));
        }
        let state_at =
            |place| topology.cell_seen_at(place).and_then(|cell| states.get(&cell).copied()).unwrap_or(DEAD);
        let forecast = |cell: Point| {
            let state = state_at(cell);
            let around = || Rect::spanning(cell, cell).grown(1).points();
            let counts = |place: Point| {
                marks.map_or(state_at(place) == LIVE, |marks| marks.counts(state, state_at(place)))
            };
            let arrangement = around().fold(0, |bits, place| bits << 1 | u16::from(counts(place)));
            let neighbours = near.neighbourhood().count(arrangement);
            let Some(marks) = marks else {
                let is_fading = state > LIVE;
                return Self {
                    cell,
                    neighbours,
                    is_live: state == LIVE,
                    is_fading,
                    will_live: table.at(arrangement) && !is_fading,
                };
            };
            let is_neighbour =
                |&(index, _): &(usize, Point)| near.neighbourhood().cells() >> (8 - index) & 1 == 1;
            let touched = around()
                .enumerate()
                .filter(is_neighbour)
                .fold(0, |states, (_, place)| states | 1 << state_at(place));
            let will_live = marks.is_live(marks.next(state, table.at(arrangement), touched));
            Self { cell, neighbours, is_live: marks.is_live(state), is_fading: false, will_live }
        };
        let forecasts = area.points().map(forecast);
        Ok(forecasts
            .filter(|forecast| forecast.is_live || forecast.is_fading || forecast.neighbours > 0)
            .collect())
    }

    /// Says what becomes of the cell, and why, under the rule that the forecast was made for.
    pub fn reason(&self, transition: &Transition) -> String {
        if self.is_fading {
            return "This cell is fading. It cannot be born until it is empty.".to_owned();
        }
        let count = match self.neighbours {
            0 => "no live neighbours".to_owned(),
            1 => "1 live neighbour".to_owned(),
            count => format!("{count} live neighbours"),
        };
        let fate = match (self.is_live, self.will_live) {
            (true, true) => "lives on",
            (true, false) => "dies",
            (false, true) => "is born",
            (false, false) => "stays empty",
        };
        format!("This cell {fate}: it has {count}{}.", self.verdict_on_count(transition))
    }

    /// What is wrong with the count, or that the count is not all. It is empty if there is nothing to add.
    fn verdict_on_count(&self, transition: &Transition) -> &'static str {
        // A rule with B0 is stored with its colours reversed, so its own counts do not apply to what is on screen.
        let base = transition.with_marks(None).ok().filter(|base| !base.alternates());
        let Some(near) =
            base.as_ref().and_then(Transition::near).filter(|near| near.outcome(false, 0) == Some(false))
        else {
            return "";
        };
        if near.outcome(self.is_live, self.neighbours).is_none() {
            return ", and their places decide";
        }
        if near.outcome(self.is_live, self.neighbours) != Some(self.will_live) {
            return ", but a wall or a marked cell decides";
        }
        let may_live = |count: u32| near.outcome(self.is_live, count) != Some(false);
        let lives_with_fewer = (0..self.neighbours).any(may_live);
        let lives_with_more = (self.neighbours + 1..=near.neighbourhood().size()).any(may_live);
        match (self.will_live, lives_with_fewer, lives_with_more) {
            (false, false, true) => ", which is too few",
            (false, true, false) => ", which is too many",
            _ => "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reason_is_true_of_the_rule() {
        for (rule, is_live, neighbours, will_live, reason) in [
            ("B3/S23", true, 1, false, "dies: it has 1 live neighbour, which is too few."),
            ("B3/S23", true, 4, false, "dies: it has 4 live neighbours, which is too many."),
            ("B3/S23", true, 2, true, "lives on: it has 2 live neighbours."),
            ("B3/S23", false, 3, true, "is born: it has 3 live neighbours."),
            ("B36/S23", false, 4, false, "stays empty: it has 4 live neighbours."),
            ("B2/S", true, 0, false, "dies: it has no live neighbours."),
            ("B3/S2-i34q", true, 2, false, "dies: it has 2 live neighbours, and their places decide."),
        ] {
            let forecast =
                Forecast { cell: Point::default(), neighbours, is_live, is_fading: false, will_live };
            assert_eq!(forecast.reason(&rule.parse().unwrap()), format!("This cell {reason}"));
        }
    }
}
