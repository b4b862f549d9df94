//! Advancing a universe, and the trials by which it changes engines on the way.

use std::time::{Duration, Instant};

use super::contest::{Contest, is_clearly_faster};
use super::runner::{Pace, Runner};
use super::universe::{Universe, filled};
use crate::engine::{Cancel, Kind, Result};
use crate::life::{Generation, Topology};

/// To move a tile from one engine to another.
const SECONDS_A_TILE: f64 = 1.5e-6;
/// A window does not stand still for longer than this for the sake of a trial.
const LONGEST_LIVE_COPY: f64 = 0.25;
const BETWEEN_REVIEWS: Duration = Duration::from_millis(100);

/// Another engine, running a copy of the cells.
pub struct Trial {
    challenger: Runner,
    generation: Generation,
    /// In seconds of the challenger's work.
    length: f64,
    spent: f64,
}

impl Universe {
    /// On the engine in use. Returns how many generations passed, which may be fewer.
    pub fn advance(&mut self, generations: u128, cancel: &Cancel) -> Result<u128> {
        let passed = self.change(|runner| runner.engine.leap(generations, cancel))?;
        self.generation = self.generation.after(passed);
        Ok(passed)
    }

    /// Advances all the way unless cancelled, changing engines as the pattern changes.
    pub fn run(&mut self, generations: u128, cancel: &Cancel) -> Result<()> {
        let has_device = self.backend.compute.is_some() && self.backend.pinned.is_none();
        let may_use_device = has_device && self.rule.topology == Topology::Unbounded;
        let (mut left, mut reviewed) = (generations, Instant::now());
        while left > 0 && !cancel.is_set() {
            let may_move = may_use_device || self.backend.may_race(self.rule);
            left -=
                if may_move { self.slice(left, Pace::Batch, cancel)? } else { self.advance(left, cancel)? };
            if may_use_device && left > 0 && reviewed.elapsed() > BETWEEN_REVIEWS {
                self.review_engine()?;
                reviewed = Instant::now();
            }
        }
        Ok(())
    }

    /// A short spell of work towards `wanted` more generations. Returns how many passed, which may be none.
    pub fn slice(&mut self, wanted: u128, pace: Pace, cancel: &Cancel) -> Result<u128> {
        let start = Instant::now();
        if let Some(trial) = self.trial.take().or_else(|| self.new_trial(wanted, pace)) {
            let lead = self.race(trial, wanted, pace, cancel);
            if lead > 0 {
                return Ok(lead);
            }
            self.contest.on_trials += start.elapsed().as_secs_f64();
        }
        let start = Instant::now();
        let passed = self.change(|runner| runner.leg(wanted, pace, pace.leg_seconds(), cancel))?;
        self.contest.worked += start.elapsed().as_secs_f64();
        self.generation = self.generation.after(passed);
        Ok(passed)
    }

    /// A challenger that cannot be set up has simply lost.
    fn new_trial(&mut self, wanted: u128, pace: Pace) -> Option<Trial> {
        if !self.backend.may_race(self.rule) {
            return None;
        }
        let (rate, to_come) =
            (self.runner.rates()[1], if pace == Pace::Watched { 0.0 } else { wanted as f64 });
        // Counting HashLife's tiles takes time too.
        self.contest.next_trial(rate, to_come, 0.0)?;
        let start = Instant::now();
        let copying = SECONDS_A_TILE * self.runner.engine.expanded_tiles();
        let is_bearable = pace == Pace::Batch || copying <= LONGEST_LIVE_COPY;
        let Some(length) = self.contest.next_trial(rate, to_come, copying).filter(|_| is_bearable) else {
            self.contest.on_trials += start.elapsed().as_secs_f64();
            return None;
        };
        let challenger = self.challenger().inspect_err(|_| {
            self.contest.on_trials += start.elapsed().as_secs_f64();
            self.contest.lost(length, 0.0);
        });
        Some(Trial { challenger: challenger.ok()?, generation: self.generation, length, spent: 0.0 })
    }

    fn challenger(&mut self) -> Result<Runner> {
        let snapshot = self.snapshot()?;
        let kind = match self.engine().kind() {
            Kind::HashLife if self.has_outgrown_device => Kind::Native,
            Kind::HashLife => self.backend.choose(self.rule, snapshot.cells.stats(), Kind::Native),
            Kind::Native | Kind::OpenCl => Kind::HashLife,
        };
        Ok(Runner::new(filled(&self.backend, kind, &snapshot)?))
    }

    /// Gives the challenger its turn. If it is ahead and clearly faster it takes over, and this returns its lead.
    fn race(&mut self, mut trial: Trial, wanted: u128, pace: Pace, cancel: &Cancel) -> u128 {
        let goal = self.generation.after(wanted);
        let (start, spent) = (Instant::now(), trial.spent);
        let turn = if pace == Pace::Batch { trial.length } else { pace.leg_seconds() };
        let mut is_over = trial.generation > goal;
        while !is_over
            && trial.generation < goal
            && trial.challenger.engine.is_ready()
            && trial.spent - spent < turn
        {
            let seconds = (trial.length - trial.spent).max(trial.length / 8.0).min(pace.leg_seconds());
            let Ok(passed) = trial.challenger.leg(goal.0 - trial.generation.0, pace, seconds, cancel) else {
                self.contest.lost(trial.length, 0.0);
                return 0;
            };
            trial.generation = trial.generation.after(passed);
            trial.spent = spent + start.elapsed().as_secs_f64();
            let is_faster = is_clearly_faster(&trial.challenger, &self.runner);
            if is_faster && trial.generation > self.generation {
                let (lead, kind) = (trial.generation.0 - self.generation.0, trial.challenger.engine.kind());
                log::debug!("{} takes over at generation {}", kind.name(), trial.generation.0);
                self.contest = Contest::after_defeat_of(&self.runner);
                (self.runner, self.generation, self.stats) = (trial.challenger, trial.generation, None);
                return lead;
            }
            // One that is faster may stay on until it has caught up.
            is_over = (trial.spent >= trial.length && !is_faster) || cancel.is_set();
        }
        if is_over {
            self.contest.lost(trial.length, trial.challenger.rates()[0]);
        } else {
            self.trial = Some(trial);
        }
        0
    }
}
