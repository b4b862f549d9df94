//! The scene: carries out commands, and keeps a run or a journey going in short slices.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};

use super::history::{Change, History, Moment};
use super::identify::Search;
use super::keeper::Keeper;
use super::pace::{Clock, Meter, Slicer};
use super::pictures::Job;
use super::record::Record;
use super::{Command, Event, Notice, Opening, Pace, Speed, Status, Timeline, Universe};
use crate::engine::Backend;
use crate::life::{Census, Generation, Rect, grouped};

/// While the engine has no time to spare, counting cells gets one part in this many of it.
const WORK_A_CENSUS: u32 = 200;
const POLL: Duration = Duration::from_millis(10);

enum Activity {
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

/// What one undo takes back, while more may still be added to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gesture {
    Run,
    Stroke,
}

pub struct Scene {
    pub(super) record: Record,
    pub(super) events: Vec<Event>,
    pub(super) gesture: Option<Gesture>,
    pub(super) search: Option<Search>,
    pub(super) export: Option<Job>,
    pub(super) keeper: Option<Keeper>,
    activity: Activity,
    speed: Speed,
    meter: Meter,
    is_behind: bool,
    /// Rises whenever the cells may have changed.
    revision: u64,
    counted: (Census, Generation),
    next_count: Instant,
}

impl Scene {
    pub fn new(backend: &Backend, opening: Opening) -> Result<Self> {
        Self::with_budget(backend, opening, History::BUDGET)
    }

    pub(super) fn with_budget(backend: &Backend, opening: Opening, budget: usize) -> Result<Self> {
        Ok(Self {
            record: Record::new(backend, opening, budget)?,
            events: Vec::new(),
            gesture: None,
            search: None,
            export: None,
            activity: Activity::Resting,
            keeper: None,
            speed: Speed::default(),
            meter: Meter::new(Instant::now()),
            is_behind: false,
            revision: 0,
            counted: Default::default(),
            next_count: Instant::now(),
        })
    }

    pub fn universe(&mut self) -> &mut Universe {
        &mut self.record.universe
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The engine has no time to spare.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// The cells are those of some moment on the way, which nobody asked to see.
    pub fn is_travelling(&self) -> bool {
        matches!(self.activity, Activity::Travelling(_))
    }

    pub(super) fn is_hurrying(&self) -> bool {
        matches!(self.activity, Activity::Hurrying { .. })
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// A command that fails changes nothing, and leaves an error among the events.
    pub fn execute(&mut self, command: Command) {
        let again = self.universe().backend().compute.is_some().then(|| command.clone());
        match (self.try_execute(command), again) {
            (Err(error), Some(again)) if self.leave_failed_device(&error) => self.execute(again),
            (Err(error), _) => self.report(&error),
            (Ok(()), _) => {}
        }
    }

    pub fn report(&mut self, error: &anyhow::Error) {
        if !self.leave_failed_device(error) {
            self.events.push(Event::Notice(Notice::Error(format!("{error:#}"))));
        }
    }

    fn try_execute(&mut self, command: Command) -> Result<()> {
        let (history, goal) = (&self.record.history, self.goal());
        match command {
            Command::RunOrPause | Command::Step
                if matches!(self.activity, Activity::Running(_) | Activity::Hurrying { .. }) =>
            {
                self.rest()
            }
            Command::RunOrPause => {
                self.arrive()?;
                self.meter = Meter::new(Instant::now());
                self.activity = Activity::Running(Clock::new(self.speed, Instant::now()));
            }
            Command::Pause => {
                self.rest();
                self.search = None;
            }
            Command::Step => {
                self.arrive()?;
                self.rest();
                self.change(Change::Advance(1), None)?;
            }
            Command::SetSpeed(speed) => {
                self.speed = speed;
                if let Activity::Running(clock) = &mut self.activity {
                    *clock = Clock::new(speed, Instant::now());
                }
            }
            Command::Undo => self.travel_to(history.before(goal))?,
            Command::Redo => self.travel_to(history.after(goal))?,
            Command::StepBack => {
                let earlier = history.generation_at(goal).0.checked_sub(1);
                self.travel_to(earlier.and_then(|earlier| history.find(goal, Generation(earlier))))?;
            }
            // This needs no checkpoint, so it works with history off.
            Command::Reset => self.set_out(history.find(goal, *history.generations(goal).start())),
            Command::GoTo(generation) => self.go_to(generation)?,
            // A long journey must not hold up the exit.
            Command::Quit if self.is_travelling() => {
                self.rest();
                self.edit(command)?;
            }
            other => {
                self.arrive()?;
                self.edit(other)?;
            }
        }
        Ok(())
    }

    /// Makes a change, as part of `gesture` if that is under way.
    pub(super) fn change(&mut self, change: Change, gesture: Option<Gesture>) -> Result<u128> {
        // A run goes on under a stroke without ending it.
        let is_joined =
            gesture.is_some() && (self.gesture == gesture || self.gesture == Some(Gesture::Stroke));
        let pace = if self.is_hurrying() { Pace::Journey } else { Pace::Watched };
        self.revision += 1;
        let Some(passed) = self.record.make(change, pace, is_joined)? else { return Ok(0) };
        if !is_joined {
            self.gesture = gesture;
        }
        Ok(passed)
    }

    pub(super) fn rest(&mut self) {
        (self.activity, self.is_behind) = (Activity::Resting, false);
        self.gesture = self.gesture.filter(|&gesture| gesture == Gesture::Stroke);
    }

    /// The moment that the scene is at, or on its way to.
    fn goal(&self) -> Moment {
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

    fn go_to(&mut self, generation: Generation) -> Result<()> {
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
    fn arrive(&mut self) -> Result<()> {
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

    pub fn status(&mut self) -> Status {
        if let Err(error) = self.count() {
            self.rest();
            self.report(&error);
        }
        let (goal, has_history) = (self.goal(), self.record.has_history());
        let (source, has_unsaved_edits) = (self.record.history.source().clone(), self.has_unsaved_edits());
        let Record { universe, history, .. } = &self.record;
        let share = |from: Generation, to: Generation| {
            (
                to,
                universe.generation().0.saturating_sub(from.0) as f32
                    / to.0.saturating_sub(from.0).max(1) as f32,
            )
        };
        let is_running = matches!(self.activity, Activity::Running(_));
        Status {
            generation: universe.generation(),
            census: self.counted.0,
            counted_at: self.counted.1,
            rule: universe.rule(),
            engine: universe.engine().kind(),
            is_pinned: universe.backend().pinned.is_some(),
            has_device: universe.backend().compute.is_some(),
            is_running,
            is_compiling: !universe.engine().is_ready(),
            is_identifying: self.search.is_some(),
            generations_a_second: if is_running { self.meter.rate() } else { 0.0 },
            journey: match self.activity {
                Activity::Hurrying { from, to } => Some(share(from, to)),
                Activity::Travelling(goal) => {
                    Some(share(*history.generations(goal).start(), history.generation_at(goal)))
                }
                Activity::Resting | Activity::Running(_) => None,
            },
            timeline: has_history.then(|| Timeline {
                generations: history.generations(goal),
                can_undo: history.before(goal).is_some(),
                can_redo: history.after(goal).is_some(),
            }),
            export: self.export.as_ref().map(Job::progress),
            has_unsaved_edits,
            title: source.title(),
            file: source.path,
            comments: source.comments,
        }
    }

    fn count(&mut self) -> Result<()> {
        let start = Instant::now();
        if self.is_behind && start < self.next_count {
            return Ok(());
        }
        let universe = &mut self.record.universe;
        self.counted = (universe.census()?, universe.generation());
        self.record.population = self.counted.0.population;
        self.next_count = start + WORK_A_CENSUS * start.elapsed();
        Ok(universe.review_engine()?)
    }

    /// The grid, or everywhere.
    pub(super) fn extent(&self) -> Rect {
        let reach = Rect::centred(2 * Rect::REACH, 2 * Rect::REACH);
        self.record.universe.rule().topology.extent().intersection(reach).unwrap_or(reach)
    }
}
