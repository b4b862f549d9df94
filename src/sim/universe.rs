//! Cells, rule and generation, on whichever engine suits them.

use std::time::Duration;

use super::Snapshot;
use super::contest::Contest;
use super::runner::Runner;
use super::running::Trial;
use crate::engine::{Backend, Engine, Kind, Result};
use crate::formats::PatternFile;
use crate::frame::Coverage;
use crate::life::{Cells, Edit, Generation, Pattern, Rect, Rule, Stats, Topology};
use crate::picture::{Blocks, Viewport};
use crate::render::{Lens, Look, Subject};

/// The lens for a universe under this rule. `seconds` drives the spin.
pub fn lens_of(look: &Look, view: &Viewport, rule: Rule, seconds: f64) -> Lens {
    let Rect { left, top, right, bottom } = rule.topology.extent();
    let (start, end) = ([left, top], [right, bottom]);
    let subject = match rule.topology {
        Topology::Unbounded => Subject::Unbounded,
        Topology::Tube { .. } => Subject::Tube { start, end },
        _ => Subject::Grid { start, end },
    };
    Lens::new(look, view, subject, seconds).with_dying_cells(rule.transition.states() > 2)
}

pub struct Universe {
    pub backend: Backend,
    pub runner: Runner,
    pub rule: Rule,
    pub generation: Generation,
    /// Until the cells change.
    pub stats: Option<Stats>,
    /// The device had no room for these cells, so they do not go back to it.
    pub has_outgrown_device: bool,
    pub contest: Contest,
    pub trial: Option<Trial>,
}

impl Universe {
    pub fn new(backend: &Backend, snapshot: &Snapshot) -> Result<Self> {
        let kind = match snapshot.cells {
            Cells::Tree(_) if backend.may_race(snapshot.rule) => Kind::HashLife,
            _ => backend.choose(snapshot.rule, snapshot.expected_stats(), Kind::Native),
        };
        let (engine, has_outgrown_device) = match filled(backend, kind, snapshot) {
            Err(error) if error.is_lack_of_room() && kind != Kind::Native && backend.pinned.is_none() => {
                let engine = filled(backend, Kind::Native, snapshot);
                (
                    engine.map_err(|second| if kind == Kind::HashLife { error } else { second })?,
                    kind == Kind::OpenCl,
                )
            }
            engine => (engine?, false),
        };
        Ok(Self {
            backend: backend.clone(),
            runner: Runner::new(engine),
            rule: snapshot.rule,
            generation: snapshot.generation,
            stats: None,
            has_outgrown_device,
            contest: Contest::default(),
            trial: None,
        })
    }

    /// On failure the universe stays as it was.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        // The same grid is used again, as a second one might not fit beside it; and so is what HashLife knows.
        let is_reused = match self.engine().kind() {
            Kind::HashLife => snapshot.rule == self.rule && matches!(snapshot.cells, Cells::Tree(_)),
            _ => snapshot.rule.topology == self.rule.topology && self.rule.topology.grid().is_some(),
        };
        if !is_reused || !self.change_transition(snapshot.rule) {
            *self = Self::new(&self.backend, snapshot)?;
            return Ok(());
        }
        self.forget_speeds();
        self.change(|runner| snapshot.fill(&mut *runner.engine, Some(Edit::Clear(Rect::EVERYWHERE))))?;
        self.generation = snapshot.generation;
        Ok(())
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn engine(&self) -> &dyn Engine {
        &*self.runner.engine
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Keeps the cells on one engine from now on, or with `None` lets them move again.
    pub fn pin(&mut self, kind: Option<Kind>) -> Result<()> {
        if let Some(kind) = kind.filter(|&kind| kind != self.engine().kind()) {
            self.move_to(kind)?;
        }
        (self.backend.pinned, self.trial) = (kind, None);
        Ok(())
    }

    /// No later engine will be on the device. Returns the backend that is left.
    pub fn leave_device(&mut self) -> Backend {
        (self.backend, self.trial) = (self.backend.without_device(), None);
        self.backend.clone()
    }

    /// Keeps the kernel compiler out of a timing.
    pub fn wait_until_ready(&self) {
        while !self.engine().is_ready() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn stats(&mut self) -> Result<Stats> {
        let stats = self.stats.map_or_else(|| self.runner.engine.stats(), Ok)?;
        Ok(*self.stats.insert(stats))
    }

    /// Refuses more cells than memory should hold.
    pub fn read(&mut self, area: Rect) -> Result<Pattern> {
        match self.stats()?.bounds.and_then(|bounds| bounds.intersection(area)) {
            Some(area) => self.runner.engine.read(area),
            None => Ok(Pattern::default()),
        }
    }

    pub fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        self.runner.engine.survey(blocks)
    }

    pub fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(Snapshot::of_cells(self.rule, self.generation, self.cells()?))
    }

    pub fn document(&mut self, comments: Vec<String>) -> Result<PatternFile> {
        Ok(PatternFile { cells: self.cells()?, rule: self.rule, generation: self.generation, comments })
    }

    fn cells(&mut self) -> Result<Cells> {
        match self.runner.engine.tree() {
            Some(tree) => Ok(tree.into()),
            None => Ok(self.read(Rect::EVERYWHERE)?.into()),
        }
    }

    /// Cells outside a new grid, or in states that the new rule lacks, are left out.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule.topology != self.rule.topology || !self.change_transition(rule) {
            let cells = match rule.topology {
                Topology::Unbounded if self.rule.transition.states() == 2 => self.cells()?,
                topology => self.read(topology.extent())?.within_states(rule.transition.states()).into(),
            };
            *self = Self::new(&self.backend, &Snapshot::of_cells(rule, self.generation, cells))?;
        }
        Ok(())
    }

    /// Whether the engine runs the new rule, which is on the same grid.
    fn change_transition(&mut self, rule: Rule) -> bool {
        if rule != self.rule && self.runner.engine.set_transition(rule.transition) {
            self.rule = rule;
            self.forget_speeds();
        }
        rule == self.rule
    }

    pub fn apply(&mut self, edits: &[Edit]) -> Result<()> {
        self.forget_speeds();
        self.change(|runner| runner.engine.apply(edits))
    }

    fn forget_speeds(&mut self) {
        self.runner.start_afresh();
        (self.contest, self.trial) = Default::default();
    }

    /// Moves the cells between the native engine and the device, if the other now suits them better.
    pub fn review_engine(&mut self) -> Result<()> {
        let (stats, current) = (self.stats()?, self.engine().kind());
        let kind = self.backend.choose(self.rule, stats, current);
        if kind == current || current == Kind::HashLife || self.has_outgrown_device {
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
        self.runner = Runner::new(filled(&self.backend, kind, &snapshot)?);
        (self.contest, self.trial) = Default::default();
        Ok(())
    }

    /// Tries again on the native engine where another has no room.
    pub fn change<T>(&mut self, change: impl Fn(&mut Runner) -> Result<T>) -> Result<T> {
        let kind = self.engine().kind();
        self.stats = None;
        match change(&mut self.runner) {
            Err(error)
                if error.is_lack_of_room() && kind != Kind::Native && self.backend.pinned.is_none() =>
            {
                self.move_to(Kind::Native)
                    .map_err(|second| if kind == Kind::HashLife { error } else { second })?;
                self.has_outgrown_device |= kind == Kind::OpenCl;
                self.stats = None;
                change(&mut self.runner)
            }
            result => result,
        }
    }
}

pub fn filled(backend: &Backend, kind: Kind, snapshot: &Snapshot) -> Result<Box<dyn Engine>> {
    let mut engine = backend.engine(kind, snapshot.rule)?;
    snapshot.fill(&mut *engine, None)?;
    Ok(engine)
}
