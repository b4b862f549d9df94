//! Moving through time: keeps a run or a journey going in short slices.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::history::{Change, History, Moment};
use super::identify::Search;
use super::pace::{Clock, Meter};
use super::stage::Gesture;
use super::{Event, Scene, Speed};
use crate::life::{Generation, grouped};
use crate::sim::Slicer;

const POLL: Duration = Duration::from_millis(10);

pub enum Activity {
    Resting,
    Running(Clock),
    /// New generations, flat out, up to a goal.
    Hurrying {
        from: Generation,
        to: Generation,
    },
    /// To a moment in history.
    Travelling(Moment),
}

impl Scene {
    pub(super) fn run_or_pause(&mut self) {
        if !self.stop_run() {
            self.meter = Meter::new(Instant::now());
            self.activity = Activity::Running(Clock::new(self.speed, Instant::now()));
        }
    }

    pub(super) fn step(&mut self) -> Result<()> {
        if !self.stop_run() {
            self.rest();
            self.change(Change::Advance(1), None)?;
        }
        Ok(())
    }

    /// Returns whether new generations were being made.
    fn stop_run(&mut self) -> bool {
        let was_running = matches!(self.activity, Activity::Running(_) | Activity::Hurrying { .. });
        if was_running {
            self.rest();
        }
        was_running
    }

    pub(super) fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        if let Activity::Running(clock) = &mut self.activity {
            *clock = Clock::new(speed, Instant::now());
        }
    }

    pub(super) fn undo(&mut self) -> Result<()> {
        self.travel_to(self.record.history.before(self.goal()))
    }

    pub(super) fn redo(&mut self) -> Result<()> {
        self.travel_to(self.record.history.after(self.goal()))
    }

    pub(super) fn step_back(&mut self) -> Result<()> {
        let (history, goal) = (&self.record.history, self.goal());
        let earlier = history.generation_at(goal).0.checked_sub(1);
        self.travel_to(earlier.and_then(|earlier| history.find(goal, Generation(earlier))))
    }

    /// This needs no checkpoint, so it works with history off.
    pub(super) fn reset(&mut self) {
        let (history, goal) = (&self.record.history, self.goal());
        self.set_out(history.find(goal, *history.generations(goal).start()));
    }

    /// The cells are those of some moment on the way, which nobody asked to see.
    pub fn is_travelling(&self) -> bool {
        matches!(self.activity, Activity::Travelling(_))
    }

    pub(super) fn is_hurrying(&self) -> bool {
        matches!(self.activity, Activity::Hurrying { .. })
    }

    pub(super) fn rest(&mut self) {
        (self.activity, self.is_behind) = (Activity::Resting, false);
        self.gesture = self.gesture.filter(|&gesture| gesture == Gesture::Stroke);
    }

    /// The moment that the scene is at, or on its way to.
    pub(super) fn goal(&self) -> Moment {
        if let Activity::Travelling(goal) = self.activity { goal } else { self.record.history.now() }
    }

    fn travel_to(&mut self, goal: Option<Moment>) -> Result<()> {
        if !self.record.has_history() {
            bail!(
                "history is off: this universe is too large for its {} MB. Reset still works",
                History::BUDGET >> 20
            );
        }
        self.set_out(goal);
        Ok(())
    }

    pub(super) fn set_out(&mut self, goal: Option<Moment>) {
        let goal = goal.unwrap_or(self.goal());
        self.rest();
        (self.activity, self.gesture) = (Activity::Travelling(goal), None);
    }

    pub(super) fn go_to(&mut self, generation: Generation) -> Result<()> {
        let history = &self.record.history;
        let (known, from) = (history.find(self.goal(), generation), history.generation_at(self.goal()));
        if generation < from || (known.is_some() && self.record.has_history()) {
            let first = grouped(history.generations(self.goal()).start().0);
            return self.travel_to(Some(
                known.with_context(|| format!("this pattern's history starts at generation {first}"))?,
            ));
        }
        self.arrive()?;
        self.rest();
        self.activity = Activity::Hurrying { from, to: generation };
        Ok(())
    }

    /// Finishes a journey through history, so that what follows acts on the cells that were asked for.
    pub(super) fn arrive(&mut self) -> Result<()> {
        while self.is_travelling() {
            self.slice().inspect_err(|_| self.rest())?;
        }
        Ok(())
    }

    /// Does at most one slice of work, and says when there will be more.
    pub fn tick(&mut self) -> Option<Instant> {
        match self.search.as_mut().and_then(Search::outcome) {
            Some(Ok(identity)) => self.events.push(Event::Identified(identity)),
            Some(Err(error)) => self.report(&error),
            None => {}
        }
        self.search.take_if(|search| search.is_over());
        self.poll_export();
        let is_ready = self.record.universe.engine().is_ready();
        if is_ready && let Err(error) = self.slice() {
            self.rest();
            self.report(&error.context("the run has stopped"));
        }
        let is_waiting = !is_ready || self.search.is_some() || self.export.is_some();
        let poll = is_waiting.then(|| Instant::now() + POLL).into_iter().chain(self.autosave()).min();
        match &self.activity {
            _ if !is_ready => poll,
            Activity::Resting => poll,
            Activity::Running(clock) => Some(clock.next_due()),
            Activity::Hurrying { .. } | Activity::Travelling(_) => Some(Instant::now()),
        }
    }

    fn slice(&mut self) -> Result<()> {
        let (start, stride) = (Instant::now(), self.record.universe.engine().stride());
        match &self.activity {
            Activity::Resting => {}
            Activity::Travelling(goal) if *goal == self.record.history.now() => self.rest(),
            Activity::Travelling(goal) => {
                self.revision += 1;
                self.record.travel(*goal)?;
            }
            Activity::Hurrying { to, .. } if *to == self.record.universe.generation() => self.rest(),
            Activity::Hurrying { to, .. } => {
                self.is_behind = true;
                self.run(to.0 - self.record.universe.generation().0)?;
            }
            Activity::Running(clock) if start < clock.next_due() => {}
            Activity::Running(clock) => {
                let due = clock.due(start);
                // Whole passes let the native engine's settled tiles sleep.
                let wanted = if due >= 2 * stride { due - due % stride } else { due };
                let passed = self.run(wanted.min(Slicer::MOST_GENERATIONS).into())? as u64;
                let now = Instant::now();
                self.is_behind = passed < wanted;
                self.meter.add(passed, now);
                if let Activity::Running(clock) = &mut self.activity {
                    clock.pay(passed, now);
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, generations: u128) -> Result<u128> {
        if generations == 0 { Ok(0) } else { self.change(Change::Advance(generations), Some(Gesture::Run)) }
    }
}
