//! Cells, rule and generation, on whichever engine suits them.

use std::time::Duration;

use super::entrants::{Engines, cells_of, filled_somewhere};
use super::period::PeriodSearch;
use super::race::{Course, Race};
use super::stepper::Stepper;
use super::{Change, Pace, Snapshot};
use crate::cl::Compute;
use crate::engine::{Backend, Background, Cancel, Engine, Kind, Method, Preference, Result, clock};
use crate::frame::Coverage;
use crate::life::{Cells, Clip, Edit, Generation, Pattern, Rect, Rule, Stats, TILE, Topology};
use crate::picture::Blocks;

/// A GPU takes about this many seconds to wake.
const WORTH_WAKING: f64 = 0.4;
/// So many tiles are moved to another engine in an instant.
const FEW_TILES: f64 = 1e5;

pub struct Universe {
    backend: Backend,
    stepper: Stepper,
    rule: Rule,
    /// Until the cells change.
    stats: Option<Stats>,
    /// The cells left the device because it had no room for them.
    has_outgrown_device: bool,
    race: Race,
    search: Option<PeriodSearch>,
    waking: Option<Background<Compute>>,
}

fn first_method(backend: &Backend, snapshot: &Snapshot) -> Method {
    // The patterns of tables are mostly machines, and cell by cell they are slow on tiles.
    let is_regular = matches!(snapshot.cells, Cells::Tree(_))
        || snapshot.rule.transition.table().is_some() && snapshot.soup.is_none();
    backend.first_method(&snapshot.rule, snapshot.expected_stats(), is_regular)
}

impl Universe {
    pub fn new(backend: &Backend, snapshot: &Snapshot) -> Result<Self> {
        let method = first_method(backend, snapshot);
        let stepper = filled_somewhere(backend, method, snapshot)?;
        Ok(Self {
            backend: backend.clone(),
            has_outgrown_device: method.kind() == Kind::OpenCl && stepper.engine.kind() != Kind::OpenCl,
            stepper,
            rule: snapshot.rule.clone(),
            stats: None,
            race: Race::default(),
            search: PeriodSearch::new(snapshot.rule.topology),
            waking: None,
        })
    }

    /// After a failure the cells are undefined.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        // The same grid is used again, as a second one might not fit beside it; and so is what HashLife knows.
        let is_reused = match self.engine().method() {
            Method::HashLife | Method::StreamLife => {
                snapshot.rule == self.rule && matches!(snapshot.cells, Cells::Tree(_))
            }
            Method::Grid | Method::DeviceGrid => {
                snapshot.rule.topology == self.rule.topology && self.rule.topology.grid().is_some()
            }
            Method::Tiles | Method::DeviceTiles => false,
        };
        if !is_reused || !self.change_transition(&snapshot.rule) {
            *self = Self::new(&self.backend, snapshot)?;
            return Ok(());
        }
        self.forget_past();
        self.change(|stepper| snapshot.fill(&mut *stepper.engine, Some(Edit::Clear(Rect::EVERYWHERE))))?;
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
    pub fn pin(&mut self, kind: Option<Kind>) -> Result<()> {
        let backend = Backend { pinned: kind, ..self.backend.clone() };
        if kind.is_some_and(|kind| kind != self.engine().kind()) {
            let snapshot = self.snapshot()?;
            self.stepper = filled_somewhere(&backend, first_method(&backend, &snapshot), &snapshot)?;
        }
        self.set_backend(backend);
        Ok(())
    }

    /// For the engines to come. The one in use stays.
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
        Ok(Snapshot::of_cells(self.rule.clone(), self.generation(), cells_of(&mut *self.stepper.engine)?))
    }

    fn set_rule(&mut self, rule: Rule) -> Result<()> {
        let map = self.rule.transition.states_under(&rule.transition);
        if rule.topology != self.rule.topology || map.is_some() || !self.change_transition(&rule) {
            let cells = match rule.topology {
                Topology::Unbounded => cells_of(&mut *self.stepper.engine)?,
                topology => self.read(topology.extent())?.into(),
            };
            let cells = map.map_or(cells.clone(), |map| cells.mapped(&map));
            *self = Self::new(&self.backend, &Snapshot::of_cells(rule, self.generation(), cells))?;
        }
        Ok(())
    }

    /// Whether the engine runs the new rule, which is on the same grid.
    fn change_transition(&mut self, rule: &Rule) -> bool {
        if *rule != self.rule && self.stepper.engine.set_transition(rule.transition.clone()) {
            self.rule = rule.clone();
            self.forget_past();
        }
        *rule == self.rule
    }

    /// Carries out a change, and returns how many generations passed. Of an advance it does one slice, which may
    /// be none, unless the pace is `Batch`.
    pub fn apply(&mut self, change: &Change, pace: Pace, cancel: &Cancel) -> Result<u128> {
        let before = self.generation();
        match *change {
            Change::Advance(generations) if pace == Pace::Batch => self.run(generations, cancel)?,
            Change::Advance(generations) => {
                self.slice(Course { goal: before.after(generations), pace, cancel })?
            }
            Change::Edit(ref edits) => self.edit(edits)?,
            Change::Move { area, turn, corner } => {
                let clip = Clip::new(self.read(area)?, area);
                let clip = turn.map_or(clip.clone(), |turn| clip.turned(turn));
                self.edit(&[Edit::Clear(area), Edit::add(clip.cells_from(corner))])?;
            }
            Change::SetRule(ref rule) => self.set_rule(rule.clone())?,
            Change::Comments(_) => {}
        }
        Ok(self.generation().0 - before.0)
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

    /// By the method in use, and with no period skipped. Returns how many generations passed, which may be fewer.
    pub fn advance(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        self.change(|stepper| stepper.leap(generations, cancel))
    }

    /// Advances all the way unless cancelled, changing methods as the pattern changes.
    pub fn run(&mut self, generations: u128, cancel: &Cancel) -> Result<()> {
        let course = Course { goal: self.generation().after(generations), pace: Pace::Batch, cancel };
        let has_no_choice =
            self.search.is_none() && !self.backend.may_wake_device && self.methods().len() == 1;
        while self.generation() < course.goal && !cancel.is_set() {
            if has_no_choice {
                self.advance(course.goal.0 - self.generation().0, cancel)?;
            } else {
                self.slice(course)?;
            }
        }
        Ok(())
    }

    fn methods(&self) -> Vec<Method> {
        self.backend.methods(&self.rule)
    }

    /// A short spell of work towards the goal, in which another method may take over.
    fn slice(&mut self, course: Course) -> Result<()> {
        let Course { goal, pace, cancel } = course;
        let (mut wanted, search) =
            (goal.0 - self.generation().0, self.search.as_ref().filter(|_| pace != Pace::Watched));
        match search.map(|search| (search.period, search.until_sample(self.generation()))) {
            Some((Some(period), _)) if wanted >= period => {
                self.stepper.generation = self.generation().after(wanted - wanted % period);
                self.race = Race::default();
                return Ok(());
            }
            Some((None, until_sample)) => wanted = wanted.min(until_sample),
            _ => {}
        }
        self.wake_device(goal);
        let (methods, engines) = (self.methods(), Engines { backend: &self.backend, rule: &self.rule });
        if self.race.give_turns(&mut self.stepper, &methods, &engines, course) {
            self.has_outgrown_device &= self.engine().kind() != Kind::OpenCl;
            self.stats = None;
            return Ok(());
        }
        let (start, seconds) = (clock::now(), self.race.leg_seconds(pace));
        self.change(|stepper| stepper.leg(wanted, pace, seconds, cancel))?;
        self.race.add_work(clock::seconds_since(start));
        if pace == Pace::Watched { Ok(()) } else { self.search_for_period(clock::seconds_since(start)) }
    }

    fn search_for_period(&mut self, worked: f64) -> Result<()> {
        let (Some(search), Stepper { engine, generation, .. }) = (&mut self.search, &mut self.stepper) else {
            return Ok(());
        };
        search.add_work(worked);
        if search.is_due(*generation) {
            let (start, stats) = (clock::now(), *self.stats.insert(engine.stats()?));
            let fits = Cells::check_expansion(engine.most_tiles().min(stats.population.0 as f64)).is_ok();
            search.sample(*generation, stats, || fits.then(|| engine.read(Rect::EVERYWHERE)).transpose())?;
            search.add_sample(clock::seconds_since(start));
        }
        Ok(())
    }

    /// The run goes on meanwhile.
    fn wake_device(&mut self, goal: Generation) {
        if let Some(mut waking) = self.waking.take_if(|waking| waking.is_ready()) {
            self.backend.compute = waking.wait().ok().cloned();
        }
        let could_help = self.backend.highest_rate(Method::DeviceTiles, 0.0) > self.stepper.rate();
        let is_long =
            self.stepper.seconds() > WORTH_WAKING / 8.0 && self.stepper.forecast(goal) > WORTH_WAKING;
        if could_help && is_long && std::mem::take(&mut self.backend.may_wake_device) {
            self.waking
                .insert(Background::default())
                .start(|| Compute::new(Preference::Auto.devices(None)?[0]));
        }
    }

    /// As if it had been running for long enough to afford any trial.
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
            let soup = Snapshot::of_soup(self.rule.clone(), Some(soup)).expected_stats();
            let stats = self.stats()?.merged(soup);
            let method = self.backend.first_method(&self.rule, stats, false);
            if method != Method::Tiles {
                self.move_to(method)?;
            }
        }
        self.forget_past();
        self.change(|stepper| stepper.engine.apply(edits))
    }

    fn forget_past(&mut self) {
        self.stepper.start_afresh();
        self.end_trials();
        self.search = PeriodSearch::new(self.rule.topology);
    }

    fn end_trials(&mut self) {
        self.race = Race::default();
        self.stepper.engine.limit_memory(1.0);
    }

    fn move_to(&mut self, method: Method) -> Result<()> {
        let snapshot = self.snapshot()?;
        self.end_trials();
        self.stepper = filled_somewhere(&self.backend, method, &snapshot)?;
        Ok(())
    }

    /// Tries again by another method where this one has no room.
    fn change<T>(&mut self, change: impl Fn(&mut Stepper) -> Result<T>) -> Result<T> {
        let method = self.engine().method();
        self.stats = None;
        let error = match change(&mut self.stepper) {
            Err(error) if error.is_lack_of_room() => error,
            result => return result,
        };
        // A rival may have had part of HashLife's memory.
        let had_rival = method.learns() && self.race.has_trial();
        self.end_trials();
        if had_rival {
            return self.change(change);
        }
        let Some(other) = self.backend.fallback(method, &self.rule) else { return Err(error) };
        self.move_to(other).map_err(|_| error)?;
        self.has_outgrown_device |= method.kind() == Kind::OpenCl && other.kind() != Kind::OpenCl;
        self.stats = None;
        change(&mut self.stepper)
    }
}
