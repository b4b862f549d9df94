//! Cells, rule and generation, on whichever engine suits them.

use std::time::{Duration, Instant};

use super::race::EngineRace;
use super::stepper::Stepper;
use super::{Change, Pace, Snapshot};
use crate::engine::{Backend, Cancel, Engine, Kind, Result};
use crate::frame::Coverage;
use crate::life::{Cells, Clip, Edit, Generation, Pattern, Rect, Rule, Stats, TILE, Topology};
use crate::picture::Blocks;

const BETWEEN_REVIEWS: Duration = Duration::from_millis(100);

pub struct Universe {
    backend: Backend,
    stepper: Stepper,
    rule: Rule,
    generation: Generation,
    /// Until the cells change.
    stats: Option<Stats>,
    /// The device had no room for these cells, so they do not go back to it.
    has_outgrown_device: bool,
    race: EngineRace,
}

impl Universe {
    pub fn new(backend: &Backend, snapshot: &Snapshot) -> Result<Self> {
        let kind = match snapshot.cells {
            Cells::Tree(_) if backend.may_race(&snapshot.rule) => Kind::HashLife,
            // The patterns of tables are mostly machines, and cell by cell they are slow on tiles.
            _ if snapshot.rule.transition.table().is_some()
                && snapshot.soup.is_none()
                && backend.may_race(&snapshot.rule) =>
            {
                Kind::HashLife
            }
            _ => backend.choose(&snapshot.rule, snapshot.expected_stats(), Kind::Native),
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
            stepper: Stepper::new(engine),
            rule: snapshot.rule.clone(),
            generation: snapshot.generation,
            stats: None,
            has_outgrown_device,
            race: EngineRace::default(),
        })
    }

    /// After a failure the cells are undefined.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        // The same grid is used again, as a second one might not fit beside it; and so is what HashLife knows.
        let is_reused = match self.engine().kind() {
            Kind::HashLife => snapshot.rule == self.rule && matches!(snapshot.cells, Cells::Tree(_)),
            _ => snapshot.rule.topology == self.rule.topology && self.rule.topology.grid().is_some(),
        };
        if !is_reused || !self.change_transition(&snapshot.rule) {
            *self = Self::new(&self.backend, snapshot)?;
            return Ok(());
        }
        self.forget_speeds();
        self.change(|stepper| snapshot.fill(&mut *stepper.engine, Some(Edit::Clear(Rect::EVERYWHERE))))?;
        self.generation = snapshot.generation;
        Ok(())
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn engine(&self) -> &dyn Engine {
        &*self.stepper.engine
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Keeps the cells on one engine from now on, or with `None` lets them move again.
    pub fn pin(&mut self, kind: Option<Kind>) -> Result<()> {
        if let Some(kind) = kind.filter(|&kind| kind != self.engine().kind()) {
            self.move_to(kind)?;
        }
        self.backend.pinned = kind;
        self.race.end_trial();
        Ok(())
    }

    /// For the engines to come. The one in use stays.
    pub fn set_backend(&mut self, backend: Backend) {
        self.backend = backend;
        self.race.end_trial();
    }

    /// Whether the cells are off the device only because it had no room for them.
    pub fn has_outgrown_device(&self) -> bool {
        self.has_outgrown_device
    }

    /// Lets the cells go back to the device, since room has been made there.
    pub fn retry_device(&mut self) {
        self.has_outgrown_device = false;
    }

    /// Keeps the kernel compiler out of a timing.
    pub fn wait_until_ready(&self) {
        while !self.engine().is_ready() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn stats(&mut self) -> Result<Stats> {
        let stats = self.stats.map_or_else(|| self.stepper.engine.stats(), Ok)?;
        Ok(*self.stats.insert(stats))
    }

    /// Refuses more cells than memory should hold.
    pub fn read(&mut self, area: Rect) -> Result<Pattern> {
        match self.stats()?.bounds.and_then(|bounds| bounds.intersection(area)) {
            Some(area) => self.stepper.engine.read(area),
            None => Ok(Pattern::default()),
        }
    }

    pub fn survey(&mut self, blocks: Blocks) -> Result<Coverage<'_>> {
        self.stepper.engine.survey(blocks)
    }

    pub fn snapshot(&mut self) -> Result<Snapshot> {
        Ok(Snapshot::of_cells(self.rule.clone(), self.generation, self.cells()?))
    }

    fn cells(&mut self) -> Result<Cells> {
        match self.stepper.engine.tree() {
            Some(tree) => Ok(tree.into()),
            None => Ok(self.read(Rect::EVERYWHERE)?.into()),
        }
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let map = self.rule.transition.states_under(&rule.transition);
        if rule.topology != self.rule.topology || map.is_some() || !self.change_transition(&rule) {
            let cells = match rule.topology {
                Topology::Unbounded => self.cells()?,
                topology => self.read(topology.extent())?.into(),
            };
            let cells = map.map_or(cells.clone(), |map| cells.mapped(&map));
            *self = Self::new(&self.backend, &Snapshot::of_cells(rule, self.generation, cells))?;
        }
        Ok(())
    }

    /// Whether the engine runs the new rule, which is on the same grid.
    fn change_transition(&mut self, rule: &Rule) -> bool {
        if *rule != self.rule && self.stepper.engine.set_transition(rule.transition.clone()) {
            self.rule = rule.clone();
            self.forget_speeds();
        }
        *rule == self.rule
    }

    /// Carries out a change, and returns how many generations passed. Of an advance it does one slice, which may
    /// be none, unless the pace is `Batch`.
    pub fn apply(&mut self, change: &Change, pace: Pace, cancel: &Cancel) -> Result<u128> {
        let before = self.generation;
        match *change {
            Change::Advance(generations) if pace == Pace::Batch => self.run(generations, cancel)?,
            Change::Advance(generations) => self.slice(generations, pace, cancel)?,
            Change::Edit(ref edits) => self.edit(edits)?,
            Change::Move { area, turn, corner } => {
                let clip = Clip::new(self.read(area)?, area);
                let clip = turn.map_or(clip.clone(), |turn| clip.turned(turn));
                self.edit(&[Edit::Clear(area), Edit::add(clip.cells_from(corner))])?;
            }
            Change::SetRule(ref rule) => self.set_rule(rule.clone())?,
        }
        Ok(self.generation.0 - before.0)
    }

    /// At most the memory that `inverse` takes. It is infinite where there is no inverse.
    pub fn inverse_bytes(&mut self, change: &Change) -> Result<f64> {
        let Stats { population, bounds } = self.stats()?;
        let tiles = match change.footprint() {
            Some(areas) => {
                let live = areas.iter().filter_map(|area| area.intersection(bounds?));
                live.map(|area| area.grown(TILE).area() / (TILE * TILE) as f64)
                    .sum::<f64>()
                    .min(population.0 as f64)
            }
            None if let Change::SetRule(rule) = change
                && self.keeps_cells_under(rule) =>
            {
                0.0
            }
            None => f64::INFINITY,
        };
        Ok(tiles * Pattern::BYTES_A_TILE as f64)
    }

    /// What would take back a change that is yet to be made, if `inverse_bytes` is finite.
    pub fn inverse(&mut self, change: &Change) -> Result<Change> {
        let Some(areas) = change.footprint() else { return Ok(Change::SetRule(self.rule.clone())) };
        let mut edits: Vec<Edit> = areas.iter().copied().map(Edit::Clear).collect();
        for area in areas {
            edits.push(Edit::add(self.read(area)?));
        }
        Ok(Change::edit(edits))
    }

    fn keeps_cells_under(&self, rule: &Rule) -> bool {
        rule.topology == self.rule.topology && self.rule.transition.states_under(&rule.transition).is_none()
    }

    /// On the engine in use. Returns how many generations passed, which may be fewer.
    pub fn advance(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let passed = self.change(|stepper| stepper.engine.leap(generations, cancel))?;
        self.generation = self.generation.after(passed);
        Ok(passed)
    }

    /// Advances all the way unless cancelled, changing engines as the pattern changes.
    pub fn run(&mut self, generations: u128, cancel: &Cancel) -> Result<()> {
        let has_device = self.backend.compute.is_some() && self.backend.pinned.is_none();
        let may_use_device = has_device && self.rule.topology == Topology::Unbounded;
        let goal = self.generation.after(generations);
        let mut reviewed = Instant::now();
        while self.generation < goal && !cancel.is_set() {
            let left = goal.0 - self.generation.0;
            if may_use_device || self.backend.may_race(&self.rule) {
                self.slice(left, Pace::Batch, cancel)?;
            } else {
                self.advance(left, cancel)?;
            }
            if may_use_device && self.generation < goal && reviewed.elapsed() > BETWEEN_REVIEWS {
                self.review_engine()?;
                reviewed = Instant::now();
            }
        }
        Ok(())
    }

    /// A short spell of work towards `wanted` more generations, in which another engine may take over.
    fn slice(&mut self, wanted: u128, pace: Pace, cancel: &Cancel) -> Result<()> {
        if self.backend.may_race(&self.rule)
            && let Some(length) = self.race.trial_due(&mut self.stepper, wanted, pace)
        {
            let start = Instant::now();
            let challenger = self.challenger();
            self.race.start_trial(challenger, self.generation, length, start);
        }
        if let Some((winner, generation)) =
            self.race.give_turn(&self.stepper, self.generation, wanted, pace, cancel)
        {
            log::debug!("{} takes over at generation {}", winner.engine.kind().name(), generation.0);
            self.stepper = winner;
            self.generation = generation;
            self.stats = None;
            return Ok(());
        }
        let start = Instant::now();
        let passed = self.change(|stepper| stepper.leg(wanted, pace, pace.leg_seconds(), cancel))?;
        self.race.add_work(start.elapsed().as_secs_f64());
        self.generation = self.generation.after(passed);
        Ok(())
    }

    /// As if it had been running for long enough to afford any trial.
    #[cfg(test)]
    pub(super) fn afford_trials(&mut self) {
        self.race.add_work(1e9);
    }

    fn challenger(&mut self) -> Result<Stepper> {
        let snapshot = self.snapshot()?;
        let kind = match self.engine().kind() {
            Kind::HashLife if self.has_outgrown_device => Kind::Native,
            Kind::HashLife => self.backend.choose(&self.rule, snapshot.cells.stats(), Kind::Native),
            Kind::Native | Kind::OpenCl => Kind::HashLife,
        };
        Ok(Stepper::new(filled(&self.backend, kind, &snapshot)?))
    }

    fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.forget_speeds();
        self.change(|stepper| stepper.engine.apply(edits))
    }

    fn forget_speeds(&mut self) {
        self.stepper.start_afresh();
        self.race = EngineRace::default();
    }

    /// Moves the cells between the native engine and the device, if the other now suits them better.
    pub fn review_engine(&mut self) -> Result<()> {
        let (stats, current) = (self.stats()?, self.engine().kind());
        let kind = self.backend.choose(&self.rule, stats, current);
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
        self.stepper = Stepper::new(filled(&self.backend, kind, &snapshot)?);
        self.race = EngineRace::default();
        Ok(())
    }

    /// Tries again on the native engine where another has no room.
    fn change<T>(&mut self, change: impl Fn(&mut Stepper) -> Result<T>) -> Result<T> {
        let kind = self.engine().kind();
        self.stats = None;
        match change(&mut self.stepper) {
            Err(error)
                if error.is_lack_of_room() && kind != Kind::Native && self.backend.pinned.is_none() =>
            {
                self.move_to(Kind::Native)
                    .map_err(|second| if kind == Kind::HashLife { error } else { second })?;
                self.has_outgrown_device |= kind == Kind::OpenCl;
                self.stats = None;
                change(&mut self.stepper)
            }
            result => result,
        }
    }
}

fn filled(backend: &Backend, kind: Kind, snapshot: &Snapshot) -> Result<Box<dyn Engine>> {
    let mut engine = backend.engine(kind, snapshot.rule.clone())?;
    snapshot.fill(&mut *engine, None)?;
    Ok(engine)
}
