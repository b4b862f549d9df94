//! All that is needed to make a universe.

use crate::engine::{Engine, Result};
use crate::life::{Cells, Edit, Generation, Population, Rule, Soup, Stats};

#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub rule: Rule,
    pub generation: Generation,
    pub cells: Cells,
    /// In place of the cells. It stays a recipe, however large.
    pub soup: Option<Soup>,
}

impl Snapshot {
    pub fn of_soup(rule: Rule, soup: Option<Soup>) -> Self {
        Self { rule, soup, ..Self::default() }
    }

    pub fn of_cells(rule: Rule, generation: Generation, cells: impl Into<Cells>) -> Self {
        Self { rule, generation, cells: cells.into(), soup: None }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + self.cells.memory()
    }

    /// Exact for a pattern, and what is likely for a soup.
    pub fn expected_stats(&self) -> Stats {
        let Some(soup) = self.soup else { return self.cells.stats() };
        let population = soup.area.area() * f64::from(soup.chance) / f64::from(Soup::CERTAIN);
        Stats { population: Population(population as u128), bounds: Some(soup.area) }
    }

    /// Makes `first`, and then puts the cells on an engine that it has left empty, in one batch.
    pub(super) fn fill(&self, engine: &mut dyn Engine, first: Option<Edit>) -> Result<()> {
        engine.set_generation(self.generation);
        let cells = match (&self.cells, self.soup) {
            (_, Some(soup)) => Edit::Soup(soup),
            (Cells::Tiles(pattern), None) => Edit::Cells(pattern.clone(), crate::life::Blend::Add),
            (Cells::Tree(tree), None) => return engine.replace_with_tree(tree),
        };
        engine.apply(&first.into_iter().chain([cells]).collect::<Vec<_>>())
    }
}
