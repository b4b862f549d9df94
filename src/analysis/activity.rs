//! How much is going on in an area, and where.

use std::collections::HashMap;

use anyhow::Result;

use crate::engine::{Backend, Cancel, EngineKind};
use crate::life::{Point, Rect, Rule, Topology};
use crate::picture::Blocks;
use crate::sim::{CellReader, Snapshot, Universe};

/// The generations between the two looks at the cells. Nearly all that a soup leaves has a period that divides this.
const GENERATIONS: u8 = 6;
/// The side of the squares in which changes are counted together.
const SQUARE_SIDE: i64 = 24;

/// The cells of an area that differ a few generations later. Still lifes and the commonest oscillators do not count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// How many there are.
    pub cells: u64,
    /// Their middle, in which a crowd counts for far more than a lone ship. `None` if there are none.
    pub centre: Option<Point>,
}

impl Activity {
    /// Measures an area on a copy of its cells, so the universe stays as it is.
    pub fn within(universe: &mut dyn CellReader, area: Rect) -> Result<Self> {
        let rule = universe.rule().clone();
        let start = if rule.topology.grid().is_some_and(|grid| area.encloses(grid)) {
            universe.snapshot()?
        } else {
            let reach = i64::from(GENERATIONS) * i64::from(rule.transition.range());
            let cells = universe.read(area.grown(reach))?;
            Snapshot::of_cells(Rule { topology: Topology::Unbounded, ..rule }, universe.generation(), cells)
        };
        let mut copy =
            Universe::new(&Backend { pinned: Some(EngineKind::Native), ..Backend::default() }, &start)?;
        let size = [area.width() as u32, area.height() as u32];
        let blocks = Blocks { level: 0, corner: [area.left, area.top], size };
        let before = copy.survey(blocks)?.into_host()?;
        copy.run(GENERATIONS.into(), &Cancel::default())?;
        let after = copy.survey(blocks)?.into_host()?;

        let mut counts: HashMap<[i64; 2], u64> = HashMap::new();
        for (index, (before, after)) in (0..).zip(before.iter().zip(&after)) {
            if before != after {
                let square = [index % area.width() / SQUARE_SIDE, index / area.width() / SQUARE_SIDE];
                *counts.entry(square).or_default() += 1;
            }
        }
        let centre = weighted_middle(&counts).map(|[x, y]| area.corner().offset(x, y));
        Ok(Self { cells: counts.values().sum(), centre })
    }
}

/// The mean of the squares' middles, in cells. Each weighs the cube of its count, so that the busiest prevail.
fn weighted_middle(counts: &HashMap<[i64; 2], u64>) -> Option<[i64; 2]> {
    if counts.is_empty() {
        return None;
    }
    let mut sums = [0.0; 2];
    let mut total_weight = 0.0;
    for (square, &count) in counts {
        let weight = (count as f64).powi(3);
        sums[0] += (square[0] as f64 + 0.5) * weight;
        sums[1] += (square[1] as f64 + 0.5) * weight;
        total_weight += weight;
    }
    Some(sums.map(|sum| (SQUARE_SIDE as f64 * sum / total_weight) as i64))
}
