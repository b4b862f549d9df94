//! A copy of the cells, run with the population of every generation noted.

use anyhow::Result;

use super::population_cycle::PopulationCycle;
use crate::engine::{self, Engine};
use crate::life::{Blend, Edit, Generation, Pattern, Rect, Rule};
use crate::sim::Snapshot;

/// The first generation from which a population is periodic, and the population then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifespan {
    pub generation: Generation,
    pub population: u64,
}

pub struct CountedRun {
    engine: Box<dyn Engine>,
    start: Snapshot,
    /// The generation of the first of `populations`. The last is that of the present.
    first: Generation,
    pub populations: Vec<u64>,
}

impl CountedRun {
    /// Periods of up to a third of this can be found.
    const MOST_KEPT: usize = 1 << 23;

    pub fn new(start: &Snapshot) -> Result<Self> {
        let mut engine = engine::native(start.rule.clone())?;
        engine.set_generation(start.generation);
        let cells = || start.cells.expanded().map(|cells| Edit::Cells(cells, Blend::Add));
        engine.apply(&[start.soup.map_or_else(cells, |soup| Ok(Edit::Soup(soup)))?])?;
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

    pub fn generation_of(&self, place: usize) -> Generation {
        self.first.after(place as u128)
    }

    pub fn population(&self) -> u64 {
        self.populations[self.populations.len() - 1]
    }

    pub fn advance(&mut self, generations: u64) -> Result<()> {
        if self.populations.len() > Self::MOST_KEPT {
            self.first = self.generation_of(Self::MOST_KEPT / 2);
            self.populations.drain(..Self::MOST_KEPT / 2);
        }
        Ok(self.engine.advance_counting(generations, &mut self.populations)?)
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
        let latest_stray = |run: &Self| {
            let strays = |place: &usize| {
                run.populations[*place] != cycle.before((present.0 - run.generation_of(*place).0) as usize)
            };
            (0..run.populations.len()).rfind(strays).map(|place| run.generation_of(place))
        };
        let mut stray = latest_stray(self);
        if stray.is_none() && self.first > self.start.generation {
            // The proof took so long that the generations in question were forgotten.
            let mut again = Self::new(&self.start)?;
            while again.generation() < self.first {
                let left = self.first.0 - again.generation().0;
                again.advance(left.min(Self::MOST_KEPT as u128 / 2) as u64)?;
                stray = latest_stray(&again).or(stray);
            }
        }
        let generation = stray.map_or(self.start.generation, |stray| stray.after(1));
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

    /// The same for the gain over a period, which is what repeats under steady growth.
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
