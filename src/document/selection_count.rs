//! The population of a selection, when it was last counted.

use anyhow::Result;

use crate::life::{Population, Selection, TILE};
use crate::sim::Simulation;
use crate::task::Version;

/// Remembers the last count, so that the same selection of the same cells is counted once.
#[derive(Default)]
pub struct SelectionCount {
    last: Option<CountedSelection>,
}

struct CountedSelection {
    version: Version,
    selection: Selection,
    population: Population,
}

impl SelectionCount {
    pub fn population_of(&self, selection: &Selection) -> Option<Population> {
        let last = self.last.as_ref()?;
        (last.selection == *selection).then_some(last.population)
    }

    /// Counts the selected cells, unless that would hold the window up.
    pub fn renew(
        &mut self,
        version: Version,
        selection: &Selection,
        simulation: &mut Simulation,
    ) -> Result<()> {
        if self.last.as_ref().is_some_and(|last| last.version == version && last.selection == *selection) {
            return Ok(());
        }
        let max_tiles = if simulation.is_running() { 256.0 } else { 16_384.0 };
        let timeline = simulation.timeline_mut();
        let all = timeline.last_count().stats;
        let part = all.bounds.and_then(|bounds| bounds.intersection(selection.area));
        let tiles = part
            .map_or(0.0, |part| part.grown(TILE).area() / (TILE * TILE) as f64)
            .min(all.population.0 as f64);
        let population = match timeline.universe_mut() {
            _ if part == all.bounds && selection.mask().is_none() => Some(all.population),
            Some(universe) if tiles <= max_tiles => {
                Some(super::reshape::read(universe, selection)?.stats().population)
            }
            _ => None,
        };
        self.last = population.map(|population| CountedSelection {
            version,
            selection: selection.clone(),
            population,
        });
        Ok(())
    }
}
