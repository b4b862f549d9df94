//! Cells, rule and generation, on whichever engine suits them.

use std::time::{Duration, Instant};

use crate::engine::{Backend, Cancel, Engine, Kind, Result};
use crate::filter::Subject;
use crate::formats::Document;
use crate::frame::Coverage;
use crate::life::{Census, Edit, Generation, Pattern, Population, Rect, Rule, Soup};
use crate::picture::Blocks;

/// All that is needed to make a universe. A soup stays a recipe, however large.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub rule: Rule,
    pub generation: Generation,
    pub cells: Option<Edit>,
}

impl Snapshot {
    pub fn of_soup(rule: Rule, soup: Option<Soup>) -> Self {
        Self { rule, generation: Generation::default(), cells: soup.map(Edit::Soup) }
    }

    pub fn of_cells(rule: Rule, generation: Generation, cells: Pattern) -> Self {
        Self { rule, generation, cells: Some(Edit::add(cells)) }
    }

    pub fn memory(&self) -> usize {
        self.cells.as_ref().map_or(0, Edit::memory)
    }

    /// Exact for a pattern, and what is likely for a soup.
    pub fn expected_census(&self) -> Census {
        match &self.cells {
            Some(Edit::Cells(cells, _)) => cells.census(),
            Some(Edit::Soup(soup)) => {
                let population = soup.area.area() * f64::from(soup.chance) / f64::from(Soup::CERTAIN);
                Census { population: Population(population as u128), bounds: Some(soup.area) }
            }
            Some(Edit::Clear(_)) | None => Census::default(),
        }
    }
}

/// What a lens needs to know of a universe's shape.
pub fn subject_of(rule: Rule) -> Subject {
    rule.topology.grid().map_or(Subject::Unbounded, |grid| Subject::Grid {
        start: [grid.left, grid.top],
        end: [grid.right, grid.bottom],
    })
}

pub struct Universe {
    backend: Backend,
    engine: Box<dyn Engine>,
    rule: Rule,
    generation: Generation,
    /// Until the cells change.
    census: Option<Census>,
    /// The device had no room for these cells, so they do not go back to it.
    has_outgrown_device: bool,
}

impl Universe {
    pub fn new(backend: &Backend, snapshot: &Snapshot) -> Result<Self> {
        let kind = backend.choose(snapshot.rule, snapshot.expected_census(), Kind::Native);
        let (engine, has_outgrown_device) = match filled(backend, kind, snapshot) {
            Err(error) if error.is_lack_of_room() && kind == Kind::OpenCl && !backend.pinned => {
                (filled(backend, Kind::Native, snapshot)?, true)
            }
            engine => (engine?, false),
        };
        let Snapshot { rule, generation, .. } = *snapshot;
        Ok(Self { backend: backend.clone(), engine, rule, generation, census: None, has_outgrown_device })
    }

    /// On failure the universe stays as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.rule.topology != self.rule.topology || self.rule.topology.grid().is_none() {
            *self = Self::new(&self.backend, snapshot)?;
            return Ok(());
        }
        // The same grid is used again: a second one might not fit beside it.
        self.apply(
            &[Edit::Clear(Rect::EVERYWHERE)].into_iter().chain(snapshot.cells.clone()).collect::<Vec<_>>(),
        )?;
        self.generation = snapshot.generation;
        self.set_rule(snapshot.rule)
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub fn engine(&self) -> &dyn Engine {
        &*self.engine
    }

    /// Keeps the kernel compiler out of a timing.
    pub fn wait_until_ready(&self) {
        while !self.engine.is_ready() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn census(&mut self) -> Result<Census> {
        let census = self.census.map_or_else(|| self.engine.census(), Ok)?;
        Ok(*self.census.insert(census))
    }

    pub fn read(&mut self, area: Rect) -> Result<Pattern> {
        match self.census()?.bounds.and_then(|bounds| bounds.intersection(area)) {
            Some(area) => self.engine.read(area),
            None => Ok(Pattern::default()),
        }
    }

    pub fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        self.engine.survey(blocks)
    }

    pub fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(Snapshot::of_cells(self.rule, self.generation, self.read(Rect::EVERYWHERE)?))
    }

    pub fn document(&mut self, comments: Vec<String>) -> Result<Document> {
        Ok(Document {
            cells: self.read(Rect::EVERYWHERE)?,
            rule: self.rule,
            generation: self.generation,
            comments,
        })
    }

    /// Cells outside a new grid are left out.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule.topology == self.rule.topology
            && (rule == self.rule || self.engine.set_transition(rule.transition))
        {
            self.rule = rule;
        } else {
            let cells = self.read(rule.topology.extent())?;
            *self = Self::new(&self.backend, &Snapshot::of_cells(rule, self.generation, cells))?;
        }
        Ok(())
    }

    pub fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        self.change(|engine| engine.apply(edits))
    }

    /// Returns how many generations passed, which may be fewer.
    pub fn advance(&mut self, generations: u64, cancel: &Cancel) -> Result<u64> {
        let passed = self.change(|engine| engine.advance(generations, cancel))?;
        self.generation = self.generation.after(passed);
        Ok(passed)
    }

    /// Advances all the way unless cancelled, changing engines as the pattern changes.
    pub fn run(&mut self, generations: u64, cancel: &Cancel) -> Result<()> {
        const BETWEEN_REVIEWS: Duration = Duration::from_millis(100);
        let may_move =
            self.backend.compute.is_some() && !self.backend.pinned && self.rule.topology.grid().is_none();
        let (mut left, mut leg) = (generations, if may_move { 256 } else { u64::MAX });
        while left > 0 && !cancel.is_set() {
            let start = Instant::now();
            left -= self.advance(left.min(leg), cancel)?;
            if start.elapsed() < BETWEEN_REVIEWS {
                leg = leg.saturating_mul(2);
            } else if left > 0 {
                self.review_engine()?;
            }
        }
        Ok(())
    }

    /// Moves the cells to the other engine if that now suits them better.
    pub fn review_engine(&mut self) -> Result<()> {
        let census = self.census()?;
        let kind = self.backend.choose(self.rule, census, self.engine.kind());
        if kind == self.engine.kind() || self.has_outgrown_device {
            return Ok(());
        }
        match self.move_to(kind) {
            Err(error) if error.is_lack_of_room() => self.has_outgrown_device = true,
            moved => moved?,
        }
        Ok(())
    }

    fn move_to(&mut self, kind: Kind) -> Result<()> {
        let snapshot = self.snapshot()?;
        self.engine = filled(&self.backend, kind, &snapshot)?;
        Ok(())
    }

    /// Tries again on the native engine where the device has no room.
    fn change<T>(&mut self, change: impl Fn(&mut dyn Engine) -> Result<T>) -> Result<T> {
        self.census = None;
        match change(&mut *self.engine) {
            Err(error)
                if error.is_lack_of_room() && self.engine.kind() == Kind::OpenCl && !self.backend.pinned =>
            {
                self.move_to(Kind::Native)?;
                (self.census, self.has_outgrown_device) = (None, true);
                change(&mut *self.engine)
            }
            result => result,
        }
    }
}

fn filled(backend: &Backend, kind: Kind, snapshot: &Snapshot) -> Result<Box<dyn Engine>> {
    let mut engine = backend.engine(kind, snapshot.rule)?;
    engine.apply(snapshot.cells.as_slice())?;
    Ok(engine)
}
