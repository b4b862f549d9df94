//! How much is going on in an area, and where.

use std::collections::HashMap;

use anyhow::Result;

use crate::engine::{Backend, Cancel, Kind};
use crate::life::{Point, Rect, Rule, Topology};
use crate::picture::Blocks;
use crate::sim::{Snapshot, Universe};

/// Nearly all that a soup leaves has a period that divides this.
const GENERATIONS: u8 = 6;
/// The side of the squares in which changes are counted together.
const NEIGHBOURHOOD: i64 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// The cells that change, other than by blinking.
    pub cells: u64,
    /// The middle of those, in which a crowd counts for far more than a lone ship.
    pub centre: Option<Point>,
}

impl Activity {
    pub fn within(universe: &mut Universe, area: Rect) -> Result<Self> {
        let rule = universe.rule().clone();
        let start = if rule.topology.grid().is_some_and(|grid| area.encloses(grid)) {
            universe.snapshot()?
        } else {
            let cells =
                universe.read(area.grown(i64::from(GENERATIONS) * i64::from(rule.transition.range())))?;
            Snapshot::of_cells(Rule { topology: Topology::Unbounded, ..rule }, universe.generation(), cells)
        };
        let mut copy = Universe::new(&Backend { pinned: Some(Kind::Native), ..Backend::default() }, &start)?;
        let size = [area.width() as u32, area.height() as u32];
        let blocks = Blocks { level: 0, corner: [area.left, area.top], size };
        let before = copy.survey(blocks)?.into_host()?;
        copy.run(GENERATIONS.into(), &Cancel::default())?;
        let after = copy.survey(blocks)?.into_host()?;

        let mut counts: HashMap<[i64; 2], u64> = HashMap::new();
        for (place, _) in (0..).zip(before.iter().zip(&after)).filter(|(_, (before, after))| before != after)
        {
            *counts
                .entry([place % area.width(), place / area.width()].map(|at| at / NEIGHBOURHOOD))
                .or_default() += 1;
        }
        let weigh = |of: &dyn Fn(&[i64; 2]) -> f64| -> f64 {
            counts.iter().map(|(square, &count)| of(square) * (count as f64).powi(3)).sum()
        };
        let middle = |axis: usize| {
            (NEIGHBOURHOOD as f64 * weigh(&|square| square[axis] as f64 + 0.5) / weigh(&|_| 1.0)) as i64
        };
        Ok(Self {
            cells: counts.values().sum(),
            centre: (!counts.is_empty()).then(|| area.corner().offset(middle(0), middle(1))),
        })
    }
}
