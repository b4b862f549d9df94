//! Notices that all the cells of a run have come back, which proves that it has settled under any rule on any grid.

use anyhow::Result;

use super::counted_run::CountedRun;
use crate::life::{Generation, Pattern, Rect};

/// Compares the present of a run with two copies of its past. One is recent, and finds a short period soon. The
/// other is kept until the run is twice as old, and so finds any period in the end. Both must be taken and compared
/// in even generations.
#[derive(Default)]
pub struct Recurrence {
    recent: Option<Anchor>,
    old: Option<Anchor>,
}

/// A copy of one past generation, with what is cheaper to compare than its cells.
struct Anchor {
    generation: Generation,
    /// The run's age then.
    age: u128,
    /// The populations up to then. Comparing them spares most readings of the cells.
    populations: Vec<u64>,
    cells: Pattern,
    bounds: Option<Rect>,
}

impl Recurrence {
    const POPULATIONS_COMPARED: usize = 16;

    /// Keeps the run's present `cells` to compare later generations with.
    pub fn remember(&mut self, run: &CountedRun, cells: Pattern) {
        let anchor = Anchor {
            generation: run.generation(),
            age: run.age(),
            populations: run.latest(Self::POPULATIONS_COMPARED).to_vec(),
            bounds: cells.stats().bounds,
            cells,
        };
        if self.old.as_ref().is_none_or(|old| anchor.age >= 2 * old.age) {
            self.old = Some(anchor);
            self.recent = None;
        } else {
            self.recent = Some(anchor);
        }
    }

    /// The generations since the cells were as they are now, or were so but for a move along an endless side.
    pub fn period(&self, run: &mut CountedRun) -> Result<Option<usize>> {
        for anchor in [&self.recent, &self.old].into_iter().flatten() {
            let period = (run.generation().0 - anchor.generation.0) as usize;
            let is_candidate = (1..run.populations.len()).contains(&period)
                && run.latest(anchor.populations.len()) == anchor.populations;
            if is_candidate && anchor.has_come_back(run)? {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }
}

impl Anchor {
    fn has_come_back(&self, run: &mut CountedRun) -> Result<bool> {
        let (Some(before), Some(now)) = (self.bounds, run.bounds()?) else {
            return Ok(self.cells.is_empty());
        };
        let [width, height] = run.rule().topology.sides();
        let dx = if width == 0 { now.left - before.left } else { 0 };
        let dy = if height == 0 { now.top - before.top } else { 0 };
        if before.translated(dx, dy) != now || !run.rule().transition.is_alike_after_shift([dx, dy]) {
            return Ok(false);
        }
        let cells = run.cells()?;
        Ok(if [dx, dy] == [0, 0] { cells == self.cells } else { cells == self.cells.translated(dx, dy) })
    }
}
