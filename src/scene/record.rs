//! A universe and its history, kept in step.

use std::time::{Duration, Instant};

use super::history::{Change, History, Moment};
use super::{Opening, Pace, Universe};
use crate::engine::{Backend, Cancel, Result};
use crate::life::{Pattern, Population};

/// Going back costs up to this much replay, while checkpoints are cheap and the budget lasts.
const SHORTEST_GAP: Duration = Duration::from_millis(100);
/// Work between checkpoints lasts this many times as long as taking one.
const WORK_A_CHECKPOINT: u32 = 25;
/// A guess at a first checkpoint's speed.
const BYTES_A_SECOND: f64 = 4e8;

pub struct Record {
    pub universe: Universe,
    pub history: History,
    /// As last counted. No pattern has more tiles than cells.
    pub population: Population,
    effort: Duration,
    checkpoint_cost: Option<Duration>,
}

impl Record {
    pub fn new(backend: &Backend, opening: Opening, budget: usize) -> Result<Self> {
        let mut universe = Universe::new(backend, &opening.snapshot)?;
        let population = universe.stats()?.population;
        Ok(Self {
            universe,
            history: History::new(opening, budget),
            population,
            effort: Duration::ZERO,
            checkpoint_cost: None,
        })
    }

    pub fn has_history(&self) -> bool {
        self.history.has_room_for(self.snapshot_bytes())
    }

    /// Makes a change and records it. Of an advance it does one slice: `None` if that did not get anywhere yet,
    /// and otherwise how many generations passed.
    pub fn make(&mut self, change: Change, pace: Pace, is_joined: bool) -> Result<Option<u128>> {
        let Some(passed) = self.perform(&change, pace)? else { return Ok(None) };
        self.history.record(if passed > 0 { Change::Advance(passed) } else { change }, is_joined);
        self.checkpoint_if_due()?;
        Ok(Some(passed))
    }

    /// One step of the way to `goal`.
    pub fn travel(&mut self, goal: Moment) -> Result<()> {
        if let Some((moment, snapshot)) = self.history.start_for(goal) {
            self.universe.restore(snapshot)?;
            self.history.jumped_to(moment);
            self.effort = Duration::ZERO;
            return Ok(());
        }
        let Some(passed) = self.perform(&self.history.next_towards(goal), Pace::Journey)? else {
            return Ok(());
        };
        self.history.replayed(passed);
        self.checkpoint_if_due()
    }

    fn perform(&mut self, change: &Change, pace: Pace) -> Result<Option<u128>> {
        let (start, mut passed) = (Instant::now(), Some(0));
        match change {
            Change::Open(opening) => {
                self.universe.restore(&opening.snapshot)?;
                self.population = self.universe.stats()?.population;
                (self.effort, self.checkpoint_cost) = (Duration::ZERO, None);
                return Ok(passed);
            }
            Change::Advance(generations) => {
                passed = Some(self.universe.slice(*generations, pace, &Cancel::default())?)
                    .filter(|&passed| passed > 0);
            }
            Change::Edit(edits) => self.universe.apply(edits)?,
            Change::SetRule(rule) => self.universe.set_rule(*rule)?,
        }
        self.effort += start.elapsed();
        Ok(passed)
    }

    fn snapshot_bytes(&self) -> f64 {
        self.universe.engine().most_tiles().min(self.population.0 as f64) * Pattern::BYTES_A_TILE as f64
    }

    fn checkpoint_if_due(&mut self) -> Result<()> {
        let guess = || Duration::from_secs_f64(self.snapshot_bytes().min(1e12) / BYTES_A_SECOND);
        if self.effort < SHORTEST_GAP.max(WORK_A_CHECKPOINT * self.checkpoint_cost.unwrap_or_else(guess)) {
            return Ok(());
        }
        self.checkpoint()
    }

    pub fn checkpoint(&mut self) -> Result<()> {
        if !self.has_history() {
            return Ok(());
        }
        let start = Instant::now();
        self.population = self.universe.stats()?.population;
        if self.has_history() {
            self.history.add_checkpoint(self.universe.snapshot()?, std::mem::take(&mut self.effort));
            self.checkpoint_cost = Some(start.elapsed());
            log::trace!("took a checkpoint in {:?}", start.elapsed());
        }
        Ok(())
    }
}
