//! Where an object's cells are in every generation.

use super::behaviour::Behaviour;
use super::cycle::{Cycle, TwoStateRule};
use super::shape::CellList;
use super::track::FloatRect;
use crate::life::{Motion, Point, Rect, SmallPattern};

/// An object in one orientation, from an even generation on. Times are counted from that generation.
pub struct Orbit {
    cycle: Cycle,
    /// A box that holds all cells as it moves with the object, at time 0.
    span: FloatRect,
}

impl Orbit {
    /// The orbits of cells that come back after this period, under each symmetry of the rule.
    pub fn all_of(cells: &SmallPattern, period: usize, rule: &TwoStateRule) -> Vec<Self> {
        let cells = CellList(cells.points().map(|cell| (cell.y as i32, cell.x as i32)).collect());
        let orbit = |symmetry: u8| {
            let cycle = Cycle::of(cells.oriented(symmetry), rule, period)?;
            let span = Behaviour::of_cycle(&cycle, Vec::new())?.track.span;
            Some(Self { cycle, span })
        };
        (0..8).filter(|&symmetry| rule.has_symmetry(symmetry)).filter_map(orbit).collect()
    }

    pub fn motion(&self) -> Motion {
        self.cycle.motion()
    }

    pub fn period(&self) -> usize {
        self.cycle.phases.len()
    }

    /// The cells at some time, apart from the moves of whole periods.
    pub fn cells(&self, time: usize) -> impl Iterator<Item = Point> + Clone {
        self.cycle.phases[time % self.period()].0.iter().map(|&(y, x)| Point::new(x.into(), y.into()))
    }

    /// The corner of the box around the cells at some time.
    pub fn corner(&self, time: usize) -> Point {
        let Motion { dx, dy, .. } = self.motion();
        let periods = (time / self.period()) as i64;
        self.cycle.phases[time % self.period()].bounds().corner().offset(periods * dx, periods * dy)
    }

    /// A box that holds all cells from this time on, as it moves with the object.
    pub fn span(&self, time: usize) -> Rect {
        // Edges are whole multiples of a period's inverse, so this only undoes the rounding of floats.
        const ROUNDING: f64 = 1e-6;
        let span = self.span.translated(self.motion().velocity().map(|speed| speed * time as f64));
        let FloatRect { start, end } = span.grown(-ROUNDING);
        let [left, top] = start.map(|edge| edge.floor() as i64);
        let [right, bottom] = end.map(|edge| edge.ceil() as i64);
        Rect { left, top, right, bottom }
    }
}
