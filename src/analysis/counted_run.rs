//! A copy of the cells, run with the population of every generation noted.

use anyhow::Result;

use crate::engine::{self, Engine};
use crate::life::{Blend, Edit, Generation, Pattern, Rect, Rule};
use crate::sim::Snapshot;

pub struct CountedRun {
    engine: Box<dyn Engine>,
    pub rule: Rule,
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
        Ok(Self { engine, rule: start.rule.clone(), first: start.generation, populations })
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
