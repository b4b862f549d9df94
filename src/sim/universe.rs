//! Cells, rule and generation, on whichever engine suits them.

use std::time::Duration;

use super::backend_engines::{BackendEngines, cells_of, new_stepper_or_fallback};
use super::period::PeriodSearch;
use super::policy::{GPU_WAKE_SECONDS, first_method, method_for};
use super::race::{Race, RunRequest};
use super::stepper::Stepper;
use super::{Change, Pace, Snapshot};
use crate::cl::Compute;
use crate::device_check;
use crate::engine::{Backend, Background, Cancel, Engine, EngineKind, EnginePreference, Method, Result};
use crate::frame::Coverage;
use crate::life::{Cells, Clip, Edit, Generation, Pattern, Population, Rect, Rule, Stats, TILE, Topology};
use crate::picture::Blocks;
use crate::task::clock;

/// So many tiles are moved to another engine in an instant.
const FEW_TILES: f64 = 1e5;

/// The present cells, with their rule and generation, on whichever engine suits them.
///
/// `apply` carries out any `Change`; `stats`, `read` and `survey` look at the cells. The first engine is a guess from
/// the snapshot. During a run a `Race` may move the cells to a faster one, and an engine that runs out of room
/// hands them to the backend's fallback. Neither changes a cell. On a bounded grid, a run that nobody watches also
/// looks for a period, and skips whole multiples of it.
///
/// Timings, trials and the period all describe the present pattern, so every edit and every new rule must forget them.
/// A universe keeps no history; that is the job of a `Timeline`.
pub struct Universe {
    backend: Backend,
    stepper: Stepper,
    rule: Rule,
    /// The engine's last answer, kept until the cells change.
    stats: Option<Stats>,
    /// The cells left the device because it had no room for them.
    has_outgrown_device: bool,
    race: Race,
    /// `None` where a side of the universe is endless, and while every generation is counted.
    period_search: Option<PeriodSearch>,
    /// A device that is being opened in the background.
    waking: Option<Background<Compute>>,
    /// While every generation is counted, the populations that have yet to be taken.
    populations: Option<Vec<Population>>,
}

impl Universe {
    pub fn new(backend: &Backend, snapshot: &Snapshot) -> Result<Self> {
        let method = first_method(backend, snapshot);
        let stepper = new_stepper_or_fallback(backend, method, snapshot)?;
        Ok(Self {
            backend: backend.clone(),
            has_outgrown_device: method.kind() == EngineKind::OpenCl
                && stepper.engine.kind() != EngineKind::OpenCl,
            stepper,
            rule: snapshot.rule.clone(),
            stats: None,
            race: Race::default(),
            period_search: PeriodSearch::new(snapshot.rule.topology),
            waking: None,
            populations: None,
        })
    }

    /// Replaces the cells, the rule and the generation. After a failure the cells are undefined.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        // The same grid is used again, as a second one might not fit beside it; and so is what HashLife knows.
        let can_reuse = match self.engine().method() {
            Method::HashLife | Method::StreamLife => {
                snapshot.rule == self.rule && matches!(snapshot.cells, Cells::Tree(_))
            }
            Method::Grid | Method::DeviceGrid => {
                snapshot.rule.topology == self.rule.topology && self.rule.topology.grid().is_some()
            }
            Method::Tiles | Method::DeviceTiles => false,
        };
        if can_reuse {
            self.try_change_transition(&snapshot.rule);
        }
        if !can_reuse || self.rule != snapshot.rule {
            *self = Self::new(&self.backend, snapshot)?;
            return Ok(());
        }
        self.forget_past();
        self.change_cells(|stepper| {
            snapshot.fill(&mut *stepper.engine, Some(Edit::Clear(Rect::EVERYWHERE)))
        })?;
        self.stepper.generation = snapshot.generation;
        Ok(())
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn generation(&self) -> Generation {
        self.stepper.generation
    }

    pub fn engine(&self) -> &dyn Engine {
        &*self.stepper.engine
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    /// Keeps the cells on one engine from now on, or with `None` lets them move again.
    pub fn pin(&mut self, kind: Option<EngineKind>) -> Result<()> {
        let backend = Backend { pinned: kind, ..self.backend.clone() };
        if kind.is_some_and(|kind| kind != self.engine().kind()) {
            let snapshot = self.snapshot()?;
            self.stepper = new_stepper_or_fallback(&backend, first_method(&backend, &snapshot), &snapshot)?;
        }
        self.set_backend(backend);
        Ok(())
    }

    /// Sets the backend from which later engines come. The engine in use stays.
    pub fn set_backend(&mut self, backend: Backend) {
        self.backend = backend;
        self.end_trials();
    }

    /// Whether the cells are off the device only because it had no room for them.
    pub fn has_outgrown_device(&self) -> bool {
        self.has_outgrown_device
    }

    /// Lets the cells go back to the device, since room has been made there.
    pub fn retry_device(&mut self) {
        self.has_outgrown_device = false;
        self.end_trials();
    }

    /// Waits for the engine's kernels to compile, so that the compiler stays out of a timing.
    pub fn wait_until_ready(&self) {
        while !self.engine().is_ready() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    pub fn stats(&mut self) -> Result<Stats> {
        if let Some(stats) = self.stats {
            return Ok(stats);
        }
        let stats = self.stepper.engine.stats()?;
        self.stats = Some(stats);
        Ok(stats)
    }

    /// From now on, notes the population of every generation that is run, for `take_populations`. No period is then
    /// skipped, and the methods race with the cost of counting.
    pub fn count_every_generation(&mut self) {
        if self.populations.is_none() {
            self.populations = Some(Vec::new());
            self.forget_past();
        }
    }

    /// The populations of the generations that have been run since the last call.
    pub fn take_populations(&mut self) -> Vec<Population> {
        self.populations.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Takes over the stepper's populations of the generations after `earlier`. One that has just won a race has older
    /// ones too.
    fn gather_populations(&mut self, earlier: Generation) {
        let passed = (self.generation().0 - earlier.0) as usize;
        if let (Some(all), Some(latest)) = (&mut self.populations, &mut self.stepper.populations) {
            all.extend_from_slice(&latest[latest.len() - passed..]);
            latest.clear();
        }
    }

    /// The cells in an area. It fails if they are more than memory should hold.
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
        let cells = cells_of(&mut *self.stepper.engine)?;
        Ok(Snapshot::of_cells(self.rule.clone(), self.generation(), cells))
    }

    /// Changes the rule on the same engine if it can, and otherwise moves the cells that survive to a new one.
    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let state_map = self.rule.transition.states_under(&rule.transition);
        if rule.topology == self.rule.topology && state_map.is_none() {
            self.try_change_transition(&rule);
            if self.rule == rule {
                return Ok(());
            }
        }
        let mut cells = match rule.topology {
            Topology::Unbounded => cells_of(&mut *self.stepper.engine)?,
            topology => self.read(topology.extent())?.into(),
        };
        if let Some(state_map) = state_map {
            cells = cells.mapped(&state_map);
        }
        *self = Self::new(&self.backend, &Snapshot::of_cells(rule, self.generation(), cells))?;
        Ok(())
    }

    /// Asks the engine to run a rule that is on the same grid. If it refuses, `self.rule` stays as it was.
    fn try_change_transition(&mut self, rule: &Rule) {
        if *rule == self.rule {
            return;
        }
        let is_accepted = self.stepper.engine.set_transition(rule.transition.clone());
        if is_accepted {
            self.rule = rule.clone();
            self.forget_past();
        }
    }

    /// Carries out a change, and returns how many generations passed. Of an advance it does one slice, which may
    /// be none, unless the pace is `Batch`.
    pub fn apply(&mut self, change: &Change, pace: Pace, cancel: &Cancel) -> Result<u128> {
        let before = self.generation();
        match *change {
            Change::Advance(generations) if pace == Pace::Batch => self.run(generations, cancel)?,
            Change::Advance(generations) => {
                self.slice(RunRequest { goal: before.after(generations), pace, cancel })?
            }
            Change::Edit(ref edits) => self.edit(edits)?,
            Change::Move { area, turn, corner } => {
                let mut clip = Clip::new(self.read(area)?, area);
                if let Some(turn) = turn {
                    clip = clip.turned(turn);
                }
                self.edit(&[Edit::Clear(area), Edit::add(clip.cells_from(corner))])?;
            }
            Change::SetRule(ref rule) => self.set_rule(rule.clone())?,
            Change::Comments(_) => {}
        }
        Ok(self.generation().0 - before.0)
    }

    /// An upper bound on the memory that `inverse` would take. It is infinite where there is no inverse.
    pub fn inverse_bytes(&mut self, change: &Change) -> Result<f64> {
        let Stats { population, bounds } = self.stats()?;
        let tiles = match change.footprint() {
            Some(areas) => {
                let occupied = areas.iter().filter_map(|area| area.intersection(bounds?));
                let tiles: f64 = occupied.map(|area| area.grown(TILE).area() / (TILE * TILE) as f64).sum();
                tiles.min(population.0 as f64)
            }
            None if let Change::SetRule(rule) = change
                && self.keeps_cells_under(rule) =>
            {
                0.0
            }
            None => f64::INFINITY,
        };
        Ok(tiles * Pattern::BYTES_PER_TILE as f64)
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

    /// Advances by the method in use, with no trials and no period skipped. Returns how many generations passed, which
    /// may be fewer than were asked for.
    pub fn advance(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        self.change_cells(|stepper| stepper.advance_far(generations, cancel))
    }

    /// Advances all the way unless cancelled, changing methods as the pattern changes.
    pub fn run(&mut self, generations: u128, cancel: &Cancel) -> Result<()> {
        let request = RunRequest { goal: self.generation().after(generations), pace: Pace::Batch, cancel };
        let has_no_choice =
            self.period_search.is_none() && !self.backend.may_wake_device && self.methods().len() == 1;
        while self.generation() < request.goal && !cancel.is_set() {
            if has_no_choice {
                self.advance(request.goal.0 - self.generation().0, cancel)?;
            } else {
                self.slice(request)?;
            }
        }
        Ok(())
    }

    fn methods(&self) -> Vec<Method> {
        self.backend.methods(&self.rule)
    }

    /// Does a short spell of work towards the goal: it skips whole periods, changes method, or steps for one leg.
    fn slice(&mut self, request: RunRequest) -> Result<()> {
        let RunRequest { goal, pace, cancel } = request;
        let mut wanted = goal.0 - self.generation().0;
        if pace != Pace::Watched
            && let Some(search) = &self.period_search
        {
            match search.period {
                Some(period) if wanted >= period => {
                    self.stepper.generation = self.generation().after(wanted - wanted % period);
                    self.race = Race::default();
                    return Ok(());
                }
                Some(_) => {}
                None => wanted = wanted.min(search.until_sample(self.generation())),
            }
        }

        self.wake_device(goal);
        let methods = self.methods();
        let engines = BackendEngines { backend: &self.backend, rule: &self.rule };
        let before = self.generation();
        let has_switched = self.race.give_turns(&mut self.stepper, &methods, &engines, request);
        if has_switched {
            self.gather_populations(before);
            if self.engine().kind() == EngineKind::OpenCl {
                self.has_outgrown_device = false;
            }
            self.stats = None;
            return Ok(());
        }

        let start = clock::now();
        let leg_seconds = self.race.leg_seconds(pace);
        self.change_cells(|stepper| stepper.leg(wanted, pace, leg_seconds, cancel))?;
        self.race.add_work(clock::seconds_since(start));
        if pace != Pace::Watched {
            self.search_for_period(clock::seconds_since(start))?;
        }
        Ok(())
    }

    /// Takes a sample if one is due, after a leg of `worked_seconds`.
    fn search_for_period(&mut self, worked_seconds: f64) -> Result<()> {
        let Some(search) = &mut self.period_search else { return Ok(()) };
        let generation = self.stepper.generation;
        search.add_work(worked_seconds);
        if !search.is_due(generation) {
            return Ok(());
        }
        let start = clock::now();
        let engine = &mut self.stepper.engine;
        let stats = engine.stats()?;
        self.stats = Some(stats);
        let max_tiles = engine.most_tiles().min(stats.population.0 as f64);
        let can_copy = Cells::check_expansion(max_tiles).is_ok();
        let read = || if can_copy { engine.read(Rect::EVERYWHERE).map(Some) } else { Ok(None) };
        search.sample(generation, stats, read)?;
        search.add_sample(clock::seconds_since(start));
        Ok(())
    }

    /// Opens a device in the background once a run has turned out to be long, and adopts it when it is ready.
    fn wake_device(&mut self, goal: Generation) {
        if let Some(waking) = &mut self.waking
            && waking.is_ready()
        {
            self.backend.compute = waking.wait().ok().cloned();
            self.waking = None;
        }
        let could_help = self.backend.highest_rate(Method::DeviceTiles, 0.0) > self.stepper.rate();
        let is_long = self.stepper.seconds() > GPU_WAKE_SECONDS / 8.0
            && self.stepper.forecast_seconds(goal) > GPU_WAKE_SECONDS;
        if could_help && is_long && self.backend.may_wake_device {
            self.backend.may_wake_device = false;
            let mut waking = Background::default();
            waking.start(|| device_check::open_best(EnginePreference::Auto, None));
            self.waking = Some(waking);
        }
    }

    /// Pretends that the run has gone on for long enough to afford any trial.
    #[cfg(test)]
    pub(super) fn afford_trials(&mut self) {
        self.race.afford_trials();
    }

    fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        // A new soup says more about the right method than the cells that it replaces.
        if let Some(&Edit::Soup(soup)) = edits.last()
            && self.engine().method() == Method::Tiles
            && self.engine().most_tiles() < FEW_TILES
        {
            let soup_stats = Snapshot::of_soup(self.rule.clone(), Some(soup)).expected_stats();
            let stats = self.stats()?.merged(soup_stats);
            let method = method_for(&self.backend, &self.rule, stats, false);
            if method != Method::Tiles {
                self.move_to(method)?;
            }
        }
        self.forget_past();
        self.change_cells(|stepper| stepper.engine.apply(edits))
    }

    /// Drops the timings, the trials and the period, when the cells or the rule are about to change or just have.
    fn forget_past(&mut self) {
        self.stepper.start_afresh();
        self.end_trials();
        self.period_search = PeriodSearch::new(self.rule.topology).filter(|_| self.populations.is_none());
    }

    /// Drops the copies that are on trial, and gives their memory back to the engine in use.
    fn end_trials(&mut self) {
        self.race = Race::default();
        self.stepper.engine.limit_memory(1.0);
    }

    fn move_to(&mut self, method: Method) -> Result<()> {
        let snapshot = self.snapshot()?;
        self.end_trials();
        self.stepper = new_stepper_or_fallback(&self.backend, method, &snapshot)?;
        Ok(())
    }

    /// Runs `change` on the engine. If that has no room, it tries again with more memory or on another method.
    fn change_cells<T>(&mut self, change: impl Fn(&mut Stepper) -> Result<T>) -> Result<T> {
        let method = self.engine().method();
        let error = match self.change_stepper(&change) {
            Err(error) if error.is_lack_of_room() => error,
            result => return result,
        };
        // A method on trial may have had part of HashLife's memory.
        let had_trial = method.learns() && self.race.has_trial();
        self.end_trials();
        if had_trial {
            return self.change_cells(change);
        }
        let Some(other) = self.backend.fallback(method, &self.rule) else { return Err(error) };
        self.move_to(other).map_err(|_| error)?;
        if method.kind() == EngineKind::OpenCl && other.kind() != EngineKind::OpenCl {
            self.has_outgrown_device = true;
        }
        self.change_stepper(change)
    }

    fn change_stepper<T>(&mut self, change: impl Fn(&mut Stepper) -> Result<T>) -> Result<T> {
        let before = self.generation();
        self.stats = None;
        self.stepper.populations = self.populations.is_some().then(Vec::new);
        let outcome = change(&mut self.stepper);
        self.gather_populations(before);
        outcome
    }
}
