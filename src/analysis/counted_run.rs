//! A copy of the cells, run with the population of every generation noted.

use anyhow::Result;

use super::population_cycle::PopulationCycle;
use crate::engine::{self, Cancel, Engine};
use crate::life::{Blend, Edit, Generation, Pattern, Population, Rect, Rule};
use crate::sim::Snapshot;

/// The first generation from which a population is periodic, and the population then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifespan {
    pub generation: Generation,
    pub population: u64,
}

/// A pattern on a native engine of its own, with the populations of its latest generations.
///
/// The studies run it on with `advance`, and look for periods in `populations`. That list is never empty, and ends
/// with the present. On a very long run its older part is forgotten, so an index into it must be turned into a
/// generation by `generation_of`.
pub struct CountedRun {
    engine: Box<dyn Engine>,
    start: Snapshot,
    /// The generation of the first of `populations`. The last is that of the present.
    first: Generation,
    pub populations: Vec<u64>,
}

impl CountedRun {
    /// Beyond so many populations, the older half is forgotten. Periods of up to a third of this can be found.
    const MAX_KEPT_POPULATIONS: usize = 1 << 23;

    pub fn new(start: &Snapshot) -> Result<Self> {
        let mut engine = engine::native(start.rule.clone())?;
        engine.set_generation(start.generation);
        let cells = match start.soup {
            Some(soup) => Edit::Soup(soup),
            None => Edit::Cells(start.cells.expanded()?, Blend::Add),
        };
        engine.apply(&[cells])?;
        let populations = vec![engine.stats()?.population.0 as u64];
        Ok(Self { engine, start: start.clone(), first: start.generation, populations })
    }

    pub fn rule(&self) -> &Rule {
        &self.start.rule
    }

    /// The generations that it has been run.
    pub fn age(&self) -> u128 {
        self.generation().0 - self.start.generation.0
    }

    pub fn generation(&self) -> Generation {
        self.generation_of(self.populations.len() - 1)
    }

    pub fn generation_of(&self, index: usize) -> Generation {
        self.first.after(index as u128)
    }

    pub fn population(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        if self.populations.len() > Self::MAX_KEPT_POPULATIONS {
            self.first = self.generation_of(Self::MAX_KEPT_POPULATIONS / 2);
            self.populations.drain(..Self::MAX_KEPT_POPULATIONS / 2);
        }
        let count = &mut |population: Population| self.populations.push(population.0 as u64);
        let mut left = generations;
        // An engine that runs out of room stops short, and says why when it is asked again.
        while left > 0 {
            left -= self.engine.advance_counting(left, &Cancel::default(), count)?;
        }
        Ok(())
    }

    pub fn cells(&mut self) -> Result<Pattern> {
        Ok(self.engine.read(Rect::EVERYWHERE)?)
    }

    pub fn bounds(&mut self) -> Result<Option<Rect>> {
        Ok(self.engine.stats()?.bounds)
    }

    /// Up to so many populations, ending with that of the present.
    pub fn latest(&self, count: usize) -> &[u64] {
        &self.populations[self.populations.len().saturating_sub(count)..]
    }

    /// The populations to come, if they repeat those of the latest `period` generations.
    pub fn latest_cycle(&self, period: usize) -> PopulationCycle {
        let mut cycle = PopulationCycle::default();
        cycle.add(&self.latest(period + 1)[..period]);
        cycle
    }

    /// Finds where the population began to follow a cycle that it follows from the present on.
    pub fn lifespan(&self, cycle: &PopulationCycle) -> Result<Lifespan> {
        let present = self.generation();
        let latest_mismatch = |run: &Self| {
            let index = cycle.last_mismatch(&run.populations, (present.0 - run.generation().0) as usize)?;
            Some(run.generation_of(index))
        };
        let mut mismatch = latest_mismatch(self);
        if mismatch.is_none() && self.first > self.start.generation {
            // The proof took so long that the generations in question were forgotten.
            let mut again = Self::new(&self.start)?;
            while again.generation() < self.first {
                let left = self.first.0 - again.generation().0;
                again.advance(left.min(Self::MAX_KEPT_POPULATIONS as u128 / 2) as u64)?;
                mismatch = latest_mismatch(&again).or(mismatch);
            }
        }
        let generation = mismatch.map_or(self.start.generation, |mismatch| mismatch.after(1));
        Ok(Lifespan { generation, population: cycle.before((present.0 - generation.0) as usize) })
    }

    /// By how much each population exceeds that of `period` generations before, from the present back.
    pub fn gains(&self, period: usize) -> impl Iterator<Item = i64> + Clone {
        let back = self.populations.iter().rev();
        back.clone().zip(back.skip(period)).map(|(&now, &before)| now as i64 - before as i64)
    }

    /// For how many of the latest generations, up to `most`, the population was what it had been a period before.
    pub fn repeats(&self, period: usize, most: usize) -> usize {
        self.gains(period).take(most).take_while(|&gain| gain == 0).count()
    }

    /// For how many of the latest generations, up to `most`, the population gained over a period just what it had
    /// gained over the period before. A gain of nothing does not count.
    pub fn grows_steadily(&self, period: usize, most: usize) -> usize {
        let gains = self.gains(period);
        gains
            .clone()
            .zip(gains.skip(period))
            .take(most)
            .take_while(|&(now, before)| now == before && now > 0)
            .count()
    }
}
