//! A history, and a universe that is kept at its present moment.

use std::time::{Duration, Instant};

use super::checkpoints::{Checkpoint, Checkpoints};
use super::history::{Mark, Moment};
use super::{Change, History, Pace, Replay, Snapshot, Universe};
use crate::engine::{Backend, Cancel, EngineKind, Error, Result};
use crate::life::{Generation, Pattern, Stats};
use crate::task::Throttle;

/// Going back costs up to this much replay, while checkpoints are cheap and the budget lasts.
const SHORTEST_GAP: Duration = Duration::from_millis(100);
/// Work between checkpoints lasts this many times as long as taking one.
const CHECKPOINT_THROTTLE: Throttle = Throttle::one_part_in(25).at_most_every(SHORTEST_GAP);
/// A guess at how fast the cells are copied, until a first checkpoint has been timed.
const GUESSED_COPY_BYTES_PER_SECOND: f64 = 4e8;

/// How much memory and waiting a timeline's past may cost.
#[derive(Clone, Copy, Debug)]
pub struct HistoryLimits {
    /// The memory for changes and checkpoints together. Changes may take half of it, and one checkpoint a quarter.
    pub bytes: usize,
    /// A replay that no checkpoint can shorten is a `Risk` if it takes longer than this.
    pub patience: Duration,
}

impl Default for HistoryLimits {
    fn default() -> Self {
        Self { bytes: 512 << 20, patience: Duration::from_secs(10) }
    }
}

/// Why something was not done without the user's consent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Risk {
    #[error("history is full, so this edit can be made only by forgetting the earlier ones")]
    FullHistory,
    #[error("this edit replaces too many cells to keep, so undoing it would replay about {} s of running", .0.as_secs())]
    SlowUndo(Duration),
    #[error("this universe is too large for checkpoints, so going back replays about {} s of running", .0.as_secs())]
    SlowReplay(Duration),
}

/// The cells as they were last counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Count {
    pub stats: Stats,
    pub generation: Generation,
}

/// A timeline as plain data. It shares the cells, so it is cheap.
#[derive(Clone, Debug)]
pub struct TimelineCopy {
    pub history: History,
    /// The checkpoints that shorten the way to its present. They can be dropped at any time.
    pub checkpoints: Vec<Checkpoint>,
}

impl From<History> for TimelineCopy {
    fn from(history: History) -> Self {
        Self { history, checkpoints: Vec::new() }
    }
}

/// A `History`, with a `Universe` that follows it and the checkpoints that shorten the way back.
///
/// The history is the truth, and the universe can always be made again from a checkpoint and a replay. That one
/// mechanism serves undo, a hidden tab that gave up its engine, a restored tab and a failed device. A timeline with
/// no universe is asleep.
///
/// The history's `now` is the moment that is wanted, and `reached` is the one that the universe holds. While they
/// differ the timeline is seeking: `seek` goes one short step of the way, and `present` goes all of it. The cells
/// change only by `apply`, which records the change, or else a replay would give other cells. Checkpoints past a
/// moment must be forgotten whenever the history is rewritten from there.
pub struct Timeline {
    history: History,
    checkpoints: Checkpoints,
    limits: HistoryLimits,
    backend: Backend,
    /// `None` while the timeline is asleep.
    universe: Option<Universe>,
    /// The moment that the universe is at.
    reached: Moment,
    /// The work that it takes to get from the start to `reached`.
    effort: Duration,
    /// How long the last checkpoint took.
    checkpoint_cost: Option<Duration>,
    count: Count,
    /// Rises whenever the cells may have changed.
    revision: u64,
    /// Stops an advance that is done all at once.
    cancel: Cancel,
    /// Whether each edit keeps what it replaces, so that it can be taken back with no replay.
    pub(super) keeps_inverses: bool,
}

impl Timeline {
    /// Makes a timeline that is asleep.
    pub fn new(TimelineCopy { history, checkpoints }: TimelineCopy) -> Self {
        Self {
            history,
            checkpoints: to_checkpoints(checkpoints),
            limits: HistoryLimits::default(),
            backend: Backend::default(),
            universe: None,
            reached: Moment::default(),
            effort: Duration::ZERO,
            checkpoint_cost: None,
            count: Count::default(),
            revision: 0,
            cancel: Cancel::default(),
            keeps_inverses: false,
        }
    }

    /// Copies the history, with the checkpoints that lead most quickly to the present and to `lead_in` generations
    /// before it.
    pub fn copy(&self, lead_in: u128) -> TimelineCopy {
        let now = self.history.now();
        let mut checkpoints = Vec::from_iter(self.checkpoint_with_lead_in(now, lead_in).cloned());
        checkpoints.extend(self.checkpoints.up_to(now).next().cloned());
        checkpoints.dedup_by_key(|checkpoint| checkpoint.moment);
        TimelineCopy { history: self.history.clone(), checkpoints }
    }

    /// Becomes what it was when the copy was made, and keeps its own backend.
    pub(super) fn restore(&mut self, copy: TimelineCopy) {
        self.begin_again(copy.history, to_checkpoints(copy.checkpoints));
    }

    /// Takes over a history that has nothing to do with its own.
    pub(super) fn restart_as(&mut self, copy: TimelineCopy) {
        self.begin_again(copy.history.renumbered_after(&self.history), to_checkpoints(copy.checkpoints));
    }

    /// A sleeping copy, which wakes at the present moment with no replay if the cells could be copied.
    pub(super) fn fork(&mut self) -> Self {
        let mut fork = Self {
            checkpoints: self.checkpoints.clone(),
            limits: self.limits,
            backend: self.backend.clone(),
            reached: self.reached,
            count: self.count,
            ..Self::new(self.history.clone().into())
        };
        if self.checkpoint_before(self.reached).moment != self.reached
            && let Some(Ok(cells)) = self.universe.as_mut().map(Universe::snapshot)
        {
            fork.checkpoints.add(Checkpoint { moment: self.reached, cells, effort: self.effort });
        }
        fork
    }

    /// Takes over the history of a fork, and keeps its own backend.
    pub(super) fn adopt(&mut self, fork: Self) {
        self.count = fork.count;
        self.begin_again(fork.history, fork.checkpoints);
    }

    /// Forgets its history, and starts from other cells.
    pub(super) fn restart_from(&mut self, cells: Snapshot) {
        self.begin_again(self.history.successor(cells), Checkpoints::default());
    }

    fn begin_again(&mut self, history: History, checkpoints: Checkpoints) {
        self.history.return_to(history);
        self.checkpoints = checkpoints;
        self.revision += 1;
        let checkpoint = self.checkpoint_before(self.history.now());
        if let Some(universe) = &mut self.universe {
            let restored = universe.restore(&checkpoint.cells);
            if restored.is_err() {
                // The next `wake` makes a new universe from the same checkpoint.
                self.universe = None;
            }
        }
        self.arrive_at(&checkpoint);
    }

    pub(super) fn set_cancel(&mut self, cancel: Cancel) {
        self.cancel = cancel;
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The history, for moving its marks. The universe follows when `seek` is called.
    pub(super) fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    pub fn mark_saved(&mut self, moment: Moment) {
        self.history.mark_saved(moment);
    }

    /// Notes that the start is in no file.
    pub fn mark_unsaved(&mut self) {
        self.history.mark_unsaved();
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The mark of the moment that the universe is at, or of the present one while it is asleep.
    pub fn mark(&self) -> Mark {
        self.history.mark(if self.universe.is_some() { self.reached } else { self.history.now() })
    }

    pub fn last_count(&self) -> Count {
        self.count
    }

    pub fn backend(&self) -> &Backend {
        &self.backend
    }

    pub fn set_limits(&mut self, limits: HistoryLimits) {
        self.limits = limits;
    }

    /// Cells that the new backend cannot keep where they are come back by a replay.
    pub fn set_backend(&mut self, backend: Backend) {
        match self.universe().map(|universe| universe.engine().kind()) {
            // What a failed device holds cannot be trusted, so it is not read.
            Some(EngineKind::OpenCl) if backend.compute.is_none() => self.universe = None,
            Some(EngineKind::HashLife) if backend.megabytes != self.backend.megabytes => {
                self.sleep(f64::INFINITY)
            }
            _ => {}
        }
        if let Some(universe) = &mut self.universe {
            universe.set_backend(backend.clone());
        }
        self.backend = backend;
    }

    /// Keeps the cells on one engine from now on, or with `None` lets them move again.
    pub fn pin(&mut self, kind: Option<EngineKind>) -> Result<()> {
        self.present()?.pin(kind)?;
        self.backend.pinned = kind;
        Ok(())
    }

    /// The universe as far as it has got. During a seek, that is some moment on the way.
    pub fn universe(&self) -> Option<&Universe> {
        self.universe.as_ref()
    }

    /// The universe, for reading and drawing. Changes go through `apply`.
    pub fn universe_mut(&mut self) -> Option<&mut Universe> {
        self.universe.as_mut()
    }

    /// The universe at the present moment, however long it takes to get there.
    pub fn present(&mut self) -> Result<&mut Universe> {
        while self.is_seeking() {
            self.seek()?;
        }
        self.wake()
    }

    /// Makes the universe if there is none, at the last checkpoint before the present.
    pub fn wake(&mut self) -> Result<&mut Universe> {
        let universe = match self.universe.take() {
            Some(universe) => universe,
            None => {
                let checkpoint = self.checkpoint_before(self.history.now());
                let universe = Universe::new(&self.backend, &checkpoint.cells)?;
                self.arrive_at(&checkpoint);
                universe
            }
        };
        Ok(self.universe.insert(universe))
    }

    /// Gives up the engine. The cells are kept as a checkpoint if they take at most so many bytes.
    pub fn sleep(&mut self, max_bytes: f64) {
        if self.snapshot_bytes() <= max_bytes
            && let Err(error) = self.checkpoint()
        {
            log::info!("the cells will be replayed: {error}");
        }
        self.universe = None;
    }

    pub fn is_seeking(&self) -> bool {
        self.universe.is_none() || self.reached != self.history.now()
    }

    /// Makes the moment that the universe has reached the present one.
    pub(super) fn stop_seeking(&mut self) {
        // Past the present, the seek has not begun, and what lies between may have been undone.
        if self.universe.is_some() && self.reached < self.history.now() {
            self.history.move_to(self.reached);
        }
    }

    /// Goes one short step of the way to the present moment.
    pub(super) fn seek(&mut self) -> Result<()> {
        if self.universe.is_none() {
            self.wake()?;
            return Ok(());
        }
        let goal = self.history.now();
        let checkpoint = self.checkpoint_before(goal);
        if let Some(inverse) = self.inverse_towards(goal).cloned() {
            self.perform(&inverse, Pace::Skipping)?;
            self.reached = self.history.end_of(self.reached.entry - 1);
        } else if !(checkpoint.moment..=goal).contains(&self.reached) {
            let restored = self.wake()?.restore(&checkpoint.cells);
            // The old cells may be what leaves no room for the new.
            if restored.is_err() {
                self.universe = None;
                self.wake()?;
                return Ok(());
            }
            self.arrive_at(&checkpoint);
        } else {
            let next = self.history.changes(self.reached, goal).next();
            let Some((change, _)) = next else { return Ok(()) };
            // A damaged project may hold an advance of no generations, for which `perform` never reports progress.
            if matches!(change, Change::Advance(0)) {
                self.reached = self.history.moved_on(self.reached, 0);
                return Ok(());
            }
            self.checkpoint_if_due()?;
            if let Some(passed) = self.perform(&change, Pace::Skipping)? {
                self.reached = self.history.moved_on(self.reached, passed);
            }
        }
        Ok(())
    }

    /// Makes a change at the present moment and records it. Of an advance it does one slice, and returns how
    /// many generations passed, or `None` if none has yet. A change that fails leaves no trace.
    pub(super) fn apply(&mut self, change: Change, pace: Pace, is_joined: bool) -> Result<Option<u128>> {
        self.present()?;
        let mut inverse = None;
        if pace != Pace::Batch {
            self.checkpoint_if_due()?;
            inverse = self.inverse_if_needed(&change)?;
        }
        let Some(passed) = self.perform(&change, pace)? else { return Ok(None) };
        self.checkpoints.forget_after(self.reached);
        let made = if passed > 0 { Change::Advance(passed) } else { change };
        self.history.record(made, is_joined);
        self.reached = self.history.now();
        if let Some(inverse) = inverse {
            self.checkpoints.add_inverse(self.reached.entry, inverse);
            self.thin_checkpoints(self.limits.bytes);
        }
        Ok(Some(passed))
    }

    /// Goes back to an earlier state of this history, as if nothing had happened since.
    pub(super) fn roll_back(&mut self, earlier: History) -> Result<()> {
        self.history.move_to(earlier.now());
        let outcome = self.present().map(drop);
        if outcome.is_err() {
            self.universe = None;
        }
        self.checkpoints.forget_after(earlier.now());
        self.history.return_to(earlier);
        outcome
    }

    /// Makes the present cells the start, to make room for more changes.
    pub(super) fn restart_history(&mut self) -> Result<()> {
        let cells = self.present()?.snapshot()?;
        self.history = self.history.restarted(cells);
        self.checkpoints = Checkpoints::default();
        self.reached = Moment::default();
        self.effort = Duration::ZERO;
        Ok(())
    }

    /// What speaks against an edit, if anything.
    pub(super) fn risk_of_edit(&mut self, change: &Change) -> Result<Option<Risk>> {
        if self.history.memory() + change.memory() > self.limits.bytes / 2 {
            return Ok(Some(Risk::FullHistory));
        }
        self.present()?;
        let replay = self.effort_since_checkpoint();
        let is_slow = replay > self.limits.patience
            && self.is_too_large_for_checkpoints()?
            && self.wake()?.inverse_bytes(change)? > self.max_copy_bytes();
        Ok(is_slow.then_some(Risk::SlowUndo(replay)))
    }

    /// What speaks against going to a moment, if anything.
    pub(super) fn risk_of_seeking(&self, goal: Moment) -> Option<Risk> {
        let start = self.checkpoint_before(self.reached).cells.generation;
        let generations_to = |moment| self.history.generation_at(moment).0.saturating_sub(start.0);
        let wanted = generations_to(goal);
        let done = generations_to(self.reached);
        let share_to_replay = wanted.min(done) as f64 / done.max(1) as f64;
        let replay = self.effort_since_checkpoint().mul_f64(share_to_replay);
        let is_slow = goal < self.reached
            && replay > self.limits.patience
            && self.snapshot_bytes() > self.max_copy_bytes()
            && self.inverse_towards(goal).is_none();
        is_slow.then_some(Risk::SlowReplay(replay))
    }

    /// The way to `goal` from at least so many generations before it, if the pattern is that old.
    pub fn replay_to(&self, goal: Moment, generations: u128) -> Replay {
        let from = self
            .checkpoint_with_lead_in(goal, generations)
            .cloned()
            .unwrap_or_else(|| self.first_checkpoint());
        Replay::new(from.cells, self.history.changes(from.moment, goal).map(|(change, _)| change))
    }

    pub(super) fn count(&mut self) -> Result<()> {
        let Some(universe) = &mut self.universe else { return Ok(()) };
        self.count = Count { stats: universe.stats()?, generation: universe.generation() };
        Ok(())
    }

    /// The bytes that the changes and the checkpoints take.
    pub fn memory(&self) -> usize {
        self.history.memory() + self.checkpoints.memory()
    }

    /// Thins the checkpoints until `memory` is at most so much. A sleeping timeline keeps its last cells.
    pub fn thin_checkpoints(&mut self, max_bytes: usize) {
        let spared = self.universe.is_none().then_some(self.reached);
        self.checkpoints.thin(max_bytes.saturating_sub(self.history.memory()), spared);
    }

    /// About what a copy of the cells takes. No pattern has more tiles than cells.
    pub fn snapshot_bytes(&self) -> f64 {
        let tiles = self.universe().map_or(0.0, |universe| universe.engine().most_tiles());
        tiles.min(self.count.stats.population.0 as f64) * Pattern::BYTES_PER_TILE as f64
    }

    /// Takes a checkpoint now, whatever it costs.
    pub fn checkpoint(&mut self) -> Result<()> {
        if self.checkpoint_before(self.reached).moment != self.reached
            && let Some(universe) = &mut self.universe
        {
            let cells = universe.snapshot()?;
            self.checkpoints.add(Checkpoint { moment: self.reached, cells, effort: self.effort });
        }
        Ok(())
    }

    /// Takes a checkpoint if enough work has been done since the last, and the cells are not too many to copy.
    pub fn checkpoint_if_due(&mut self) -> Result<()> {
        let guess =
            || Duration::from_secs_f64(self.snapshot_bytes().min(1e12) / GUESSED_COPY_BYTES_PER_SECOND);
        let gap = CHECKPOINT_THROTTLE.period(self.checkpoint_cost.unwrap_or_else(guess));
        // The last count spares a large universe a new one in every slice.
        if self.effort_since_checkpoint() < gap || self.snapshot_bytes() > self.max_copy_bytes() {
            return Ok(());
        }
        let start = Instant::now();
        if !self.is_too_large_for_checkpoints()? {
            self.checkpoint()?;
            self.thin_checkpoints(self.limits.bytes);
            self.checkpoint_cost = Some(start.elapsed());
            log::trace!("took a checkpoint in {:?}", start.elapsed());
        }
        Ok(())
    }

    fn is_too_large_for_checkpoints(&mut self) -> Result<bool> {
        let largest = self.max_copy_bytes();
        let universe = self.wake()?;
        if universe.engine().most_tiles() * Pattern::BYTES_PER_TILE as f64 <= largest {
            return Ok(false);
        }
        self.count = Count { stats: universe.stats()?, generation: universe.generation() };
        Ok(self.snapshot_bytes() > largest)
    }

    /// The change that would take this one back, if it is wanted and not too large. Without checkpoints, undo relies
    /// on it.
    fn inverse_if_needed(&mut self, change: &Change) -> Result<Option<Change>> {
        if matches!(change, Change::Advance(_)) {
            return Ok(None);
        }
        let is_needed = self.keeps_inverses || self.is_too_large_for_checkpoints()?;
        if !is_needed {
            return Ok(None);
        }
        let largest = self.max_copy_bytes();
        let universe = self.wake()?;
        let fits = universe.inverse_bytes(change)? <= largest;
        if fits { Ok(Some(universe.inverse(change)?)) } else { Ok(None) }
    }

    fn inverse_towards(&self, goal: Moment) -> Option<&Change> {
        let inverse = self.checkpoints.inverse_towards(self.reached.entry, goal.entry);
        inverse.filter(|_| goal == self.history.end_of(goal.entry))
    }

    /// Makes a change on the universe alone. Returns the generations that passed, or `None` for an advance that made
    /// none.
    fn perform(&mut self, change: &Change, pace: Pace) -> Result<Option<u128>> {
        let start = Instant::now();
        let cancel = if pace == Pace::Batch { self.cancel.clone() } else { Cancel::default() };
        let outcome = self.wake()?.apply(change, pace, &cancel);
        // Engines refuse a change whole, but a device can fail halfway through one.
        if matches!(outcome, Err(Error::Device(_))) {
            self.universe = None;
        }
        let passed = outcome?;
        self.effort += start.elapsed();
        self.revision += 1;
        let has_happened = passed > 0 || !matches!(change, Change::Advance(_));
        Ok(has_happened.then_some(passed))
    }

    fn arrive_at(&mut self, checkpoint: &Checkpoint) {
        if self.reached != checkpoint.moment {
            self.revision += 1;
        }
        self.reached = checkpoint.moment;
        self.effort = checkpoint.effort;
    }

    fn checkpoint_before(&self, moment: Moment) -> Checkpoint {
        self.checkpoints.up_to(moment).next().cloned().unwrap_or_else(|| self.first_checkpoint())
    }

    /// The last checkpoint that is at least so many generations before `goal`.
    fn checkpoint_with_lead_in(&self, goal: Moment, generations: u128) -> Option<&Checkpoint> {
        let latest = self.history.generation_at(goal).0.checked_sub(generations)?;
        self.checkpoints.up_to(goal).find(|checkpoint| checkpoint.cells.generation.0 <= latest)
    }

    fn first_checkpoint(&self) -> Checkpoint {
        let cells: Snapshot = self.history.start().clone();
        Checkpoint { moment: Moment::default(), cells, effort: Duration::ZERO }
    }

    fn effort_since_checkpoint(&self) -> Duration {
        let last = self.checkpoints.up_to(self.reached).next();
        self.effort.saturating_sub(last.map_or(Duration::ZERO, |checkpoint| checkpoint.effort))
    }

    /// The most that one checkpoint or one inverse may take.
    fn max_copy_bytes(&self) -> f64 {
        self.limits.bytes as f64 / 4.0
    }
}

fn to_checkpoints(copies: Vec<Checkpoint>) -> Checkpoints {
    let mut checkpoints = Checkpoints::default();
    for checkpoint in copies {
        checkpoints.add(checkpoint);
    }
    checkpoints
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::Rule;

    #[test]
    fn a_seek_passes_an_advance_of_no_generations() {
        let mut history = History::new(Snapshot::of_soup(Rule::default(), None));
        history.record(Change::Advance(0), false);
        let mut timeline = Timeline::new(history.into());
        timeline.wake().unwrap();
        assert!(timeline.is_seeking());
        timeline.seek().unwrap();
        assert!(!timeline.is_seeking());
    }
}
