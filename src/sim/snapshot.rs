//! All that is needed to make a universe.

use crate::engine::{Engine, Result};
use crate::life::{Blend, Cells, Edit, Generation, Population, Rule, Soup, Stats};

/// A rule, a generation and cells, held apart from any engine.
///
/// The cells are shared, so a copy is cheap. This is how a pattern goes from one engine to another, and to the
/// threads that study or export it.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub rule: Rule,
    pub generation: Generation,
    pub cells: Cells,
    /// A soup that takes the place of `cells`. It stays a recipe until an engine fills it in, however large it is.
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

    /// The population and bounds, which are exact for a pattern and an estimate for a soup.
    pub fn expected_stats(&self) -> Stats {
        let Some(soup) = self.soup else { return self.cells.stats() };
        let population = soup.area.area() * f64::from(soup.chance) / f64::from(Soup::CERTAIN);
        Stats { population: Population(population as u128), bounds: Some(soup.area) }
    }

    /// Puts the generation and the cells on an engine. The engine must be empty, or `first` must be an edit that
    /// empties it, which goes into the same batch. A tree replaces all cells by itself, so `first` is then skipped.
    pub(super) fn fill(&self, engine: &mut dyn Engine, first: Option<Edit>) -> Result<()> {
        engine.set_generation(self.generation);
        let cells = match (&self.cells, self.soup) {
            (_, Some(soup)) => Edit::Soup(soup),
            (Cells::Tiles(pattern), None) => Edit::Cells(pattern.clone(), Blend::Add),
            (Cells::Tree(tree), None) => return engine.replace_with_tree(tree),
        };
        match first {
            Some(first) => engine.apply(&[first, cells]),
            None => engine.apply(&[cells]),
        }
    }
}
