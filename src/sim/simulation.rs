//! Moves a timeline along in short slices, and groups its changes into what one undo takes back.

use std::ops::RangeInclusive;
use std::time::Instant;

use anyhow::{Context as _, Result};

use super::history::Moment;
use super::slicer::Slicer;
use super::speed::RunClock;
use super::{Change, History, Meter, Pace, Risk, Snapshot, Speed, Timeline, TimelineCopy};
use crate::engine::Cancel;
use crate::life::{Generation, Population, grouped};
use crate::task::{POLL, Throttle};

/// The share of the time that counting cells may take while the engine has none to spare.
const COUNT_THROTTLE: Throttle = Throttle::one_part_in(200);

/// Whether new generations are being made, and at what pace.
enum RunState {
    Resting,
    Running {
        clock: RunClock,
        /// The end of the step under way, where steps are longer than a generation.
        step_end: Option<Generation>,
    },
    /// New generations, flat out, up to a goal.
    Advancing {
        from: Generation,
        to: Generation,
    },
}

/// What one undo takes back, while more may still be added to it.
enum Gesture {
    Run,
    /// With the history as it was before, in case the stroke is refused.
    Stroke(Box<History>),
    /// A piece that may still be placed anew, with the history as it was before.
    Piece(Box<History>),
}

/// Whether all changes are one batch, as those of a script are, and how far that has got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Batch {
    Off,
    AwaitsFirstChange,
    /// Further changes are joined to the first.
    Begun,
}

/// The start of something new in a history, which takes the place of whatever came after that moment.
pub struct HistoryBranch {
    /// The depth of the history before its first change, and after that.
    pub from_depth: usize,
    pub to_depth: usize,
    /// The timeline as it was, if what came after held a drawing.
    pub replaced: Option<TimelineCopy>,
}

/// How far the cells are on their way to a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub goal: Generation,
    pub share: f32,
}

/// A `Timeline` in motion: it runs, pauses, steps, seeks and takes edits.
///
/// It owns the timeline, the speed, and the gesture under way, which decides what one undo takes back. Calls such as
/// `run`, `go_to` and `undo` only set a goal. The owner then calls `tick`, which does one short slice of the work and
/// says when to call again, so the window stays live. An edit is made at once, after any seek has been finished.
///
/// A change made in the past replaces what came after it. Each such change is noted as a `HistoryBranch`, with the
/// old timeline if that held a drawing, and the document must collect those with `take_branches` to keep them for
/// undo. An edit or a seek that carries a `Risk` fails with it, unless `accept_risk` is on or a batch is under way.
///
/// While it has a film, it moves as a player of that film does: see `set_film`.
pub struct Simulation {
    timeline: Timeline,
    run_state: RunState,
    gesture: Option<Gesture>,
    speed: Speed,
    /// The generations in a step.
    step_size: u128,
    /// How many long steps may be taken at once when more than one is due.
    steps_at_once: u64,
    meter: Meter,
    /// The engine has no time to spare.
    is_behind: bool,
    /// When the cells may be counted again while the engine has no time to spare.
    next_count: Option<Instant>,
    /// The last slice failed, and trying again unasked would fail the same way.
    has_failed: bool,
    accepts_risk: bool,
    /// The stroke under way was taken back, so the rest of it counts for nothing.
    ignores_stroke: bool,
    /// The branches that the document has not taken yet, oldest first.
    branches: Vec<HistoryBranch>,
    batch: Batch,
    /// The first and the last generation of the film that is being worked on.
    film: Option<RangeInclusive<Generation>>,
    /// A run that reaches this generation pauses there.
    stop: Option<Generation>,
}

impl Simulation {
    pub fn new(timeline: TimelineCopy) -> Self {
        Self {
            timeline: Timeline::new(timeline),
            run_state: RunState::Resting,
            gesture: None,
            speed: Speed::default(),
            step_size: 1,
            steps_at_once: 1,
            meter: Meter::new(Instant::now()),
            is_behind: false,
            next_count: None,
            has_failed: false,
            accepts_risk: false,
            ignores_stroke: false,
            branches: Vec::new(),
            batch: Batch::Off,
            film: None,
            stop: None,
        }
    }

    /// A paused copy.
    pub fn fork(&mut self) -> Self {
        Self { timeline: self.timeline.fork(), ..Self::new(History::new(Snapshot::default()).into()) }
    }

    /// Becomes what a fork of it has become.
    pub fn adopt(&mut self, fork: Self) {
        self.stop_all();
        self.timeline.adopt(fork.timeline);
    }

    /// Becomes what it was when the copy was made.
    pub fn restore(&mut self, copy: TimelineCopy) {
        self.stop_all();
        self.timeline.restore(copy);
    }

    /// Takes over the history of other cells.
    pub fn restart_as(&mut self, copy: TimelineCopy) {
        self.stop_all();
        self.timeline.restart_as(copy);
    }

    fn stop_all(&mut self) {
        self.rest();
        self.gesture = None;
    }

    /// From now on each change is made at once, whatever the risk, and one undo takes back all of them.
    pub fn begin_batch(&mut self, cancel: Cancel) {
        self.batch = Batch::AwaitsFirstChange;
        self.timeline.set_cancel(cancel);
    }

    /// Forgets its history, and starts from other cells. No undo takes back the rest of a batch.
    pub fn restart_from(&mut self, cells: Snapshot) {
        self.note_batch_begun();
        self.timeline.restart_from(cells);
    }

    fn note_batch_begun(&mut self) {
        if self.batch != Batch::Off {
            self.batch = Batch::Begun;
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    pub fn history(&self) -> &History {
        self.timeline.history()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.run_state, RunState::Running { .. })
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn generations_per_second(&self) -> f64 {
        if self.is_running() { self.meter.rate() } else { 0.0 }
    }

    /// How far the cells have got, while they are on their way to a generation.
    pub fn progress(&self) -> Option<Progress> {
        let history = self.history();
        let (from, goal) = match self.run_state {
            RunState::Advancing { from, to } => (from, to),
            _ if self.timeline.is_seeking() && !self.has_failed => {
                (history.start().generation, history.generation())
            }
            _ => return None,
        };
        let reached = self.timeline.universe().map_or(from, |universe| universe.generation());
        let share = reached.0.saturating_sub(from.0) as f32 / (goal.0 - from.0).max(1) as f32;
        Some(Progress { goal, share: share.min(1.0) })
    }

    /// While this is on, what would fail with a `Risk` is done.
    pub fn accept_risk(&mut self, accepts: bool) {
        self.accepts_risk = accepts;
    }

    /// Hands over the branches that were made since the last call.
    pub fn take_branches(&mut self) -> Vec<HistoryBranch> {
        std::mem::take(&mut self.branches)
    }

    /// Sets the steps a second, and the generations in a step. A run goes on at the new pace.
    pub fn set_speed(&mut self, speed: Speed, step_size: u128) {
        let is_same_step = self.step_size == step_size;
        if is_same_step && self.speed == speed {
            return;
        }
        self.step_size = step_size;
        self.speed = speed;
        if let RunState::Running { clock, step_end } = &mut self.run_state {
            *clock = RunClock::new(speed, Instant::now());
            if !is_same_step {
                *step_end = None;
            }
            self.steps_at_once = 1;
        }
    }

    /// With a film, a run stops at its end and starts again from there, `reset` goes to its start, and runs and steps
    /// pass through later edits in place of replacing them. A batch knows no film.
    pub fn set_film(&mut self, generations: Option<RangeInclusive<Generation>>) {
        self.film = generations.filter(|_| self.batch == Batch::Off);
    }

    /// Has every run that reaches this generation pause there.
    pub fn stop_at(&mut self, generation: Option<Generation>) {
        self.stop = generation.filter(|_| self.batch == Batch::Off);
    }

    /// The generations that a run has left to the end of the film or else to its stop, unless it has reached that.
    fn rest_of_run(&self) -> Option<u128> {
        let end = self.film.as_ref().map(|film| *film.end()).or(self.stop)?;
        end.0.checked_sub(self.history().generation().0).filter(|&left| left > 0 && self.is_running())
    }

    fn has_film_edits_ahead(&self) -> bool {
        self.film.is_some() && self.history().has_later_edits()
    }

    /// How far a slow run of single generations is on its way to the next.
    pub fn phase(&self, now: Instant) -> Option<f64> {
        match &self.run_state {
            RunState::Running { clock, .. } if self.step_size == 1 => clock.phase(now),
            _ => None,
        }
    }

    /// Whether the cells are part of the way through a long step, and so not meant to be seen.
    pub fn is_within_step(&self) -> bool {
        matches!(self.run_state, RunState::Running { step_end: Some(_), .. })
    }

    pub fn run(&mut self) {
        self.rest();
        self.meter = Meter::new(Instant::now());
        self.run_state =
            RunState::Running { clock: RunClock::new(self.speed, Instant::now()), step_end: None };
    }

    /// For a simulation that was not ticked for a while: it does not make up for that time.
    pub fn resume(&mut self) {
        if self.is_running() {
            self.run();
        }
    }

    /// Stops a run, and also a seek, which then stays at the moment that it has reached.
    pub fn pause(&mut self) {
        self.rest();
        self.timeline.stop_seeking();
    }

    /// Starts or stops a run. A long step that is under way is finished first.
    pub fn run_or_pause(&mut self) {
        match self.run_state {
            RunState::Resting => {
                if let Some(film) = &self.film
                    && *film.end() == self.history().generation()
                {
                    self.follow(*film.start());
                }
                self.run();
            }
            RunState::Running { step_end: Some(to), .. } => {
                self.run_state = RunState::Advancing { from: self.history().generation(), to }
            }
            _ => self.rest(),
        }
    }

    /// Pauses if new generations are being made, and otherwise makes one.
    pub fn step(&mut self) -> Result<()> {
        let was_resting = matches!(self.run_state, RunState::Resting);
        self.rest();
        if was_resting && self.has_film_edits_ahead() {
            self.go_to(self.history().generation().after(1))?;
        } else if was_resting {
            self.apply(Change::Advance(1), Pace::Watched, self.is_in_stroke())?;
        }
        Ok(())
    }

    /// Makes all of so many generations before it returns, for a caller with no window to keep live.
    pub fn advance(&mut self, generations: u128) -> Result<()> {
        // Counting after each of a million generations must not leave a million entries.
        let is_joined = matches!(self.gesture, Some(Gesture::Run));
        self.apply(Change::Advance(generations), Pace::Batch, is_joined)?;
        self.gesture = Some(Gesture::Run);
        Ok(())
    }

    /// As `advance`, and returns the population of each new generation.
    pub fn advance_counting(&mut self, generations: u128) -> Result<Vec<Population>> {
        let universe = self.timeline.present()?;
        universe.count_every_generation();
        // Those of any other run or replay since the last call are dropped.
        universe.take_populations();
        self.advance(generations)?;
        Ok(self.timeline.present()?.take_populations())
    }

    pub fn undo(&mut self) -> Result<()> {
        self.prepare_to_seek(self.history().before_gesture())?;
        self.timeline.history_mut().undo();
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        self.seek(self.history().after_gesture())
    }

    pub fn step_back(&mut self) -> Result<()> {
        let earlier = self.history().generation().0.checked_sub(1);
        self.seek(earlier.and_then(|earlier| self.history().find(Generation(earlier))))
    }

    /// Goes to the first generation, as it was drawn. From past the start of a film, it goes only as far as that.
    pub fn reset(&mut self) -> Result<()> {
        let first = self.history().start().generation;
        let film_start = self.film.as_ref().map(|film| *film.start());
        let passed_start = film_start.filter(|&start| start < self.history().generation());
        self.go_to(passed_start.unwrap_or(first).max(first))
    }

    /// Sets out for a generation along the timeline, with the edits on it, and past its end if need be.
    pub fn go_to(&mut self, generation: Generation) -> Result<()> {
        let (first, last) = self.history().generations().into_inner();
        let moment = self
            .history()
            .find(generation.min(last))
            .with_context(|| format!("this pattern's history starts at generation {}", grouped(first.0)))?;
        // One undo takes back all the generations that a drag along a film's ruler has made.
        let extends_run =
            self.film.is_some() && matches!(self.gesture, Some(Gesture::Run)) && generation >= last;
        self.seek(Some(moment))?;
        if extends_run {
            self.gesture = Some(Gesture::Run);
        }
        if generation > last {
            self.run_state = RunState::Advancing { from: last, to: generation };
        }
        Ok(())
    }

    /// As `go_to`, for keeping up with another simulation: all of its new generations are one run to undo.
    pub fn follow(&mut self, generation: Generation) {
        let (first, last) = self.history().generations().into_inner();
        let goal = generation.max(first);
        let present = self.history().generation();
        self.run_state =
            if goal > last { RunState::Advancing { from: last, to: goal } } else { RunState::Resting };
        if goal.min(last) != present
            && let Some(moment) = self.history().find(goal.min(last))
        {
            self.gesture = None;
            self.timeline.history_mut().move_to(moment);
        }
    }

    /// Makes an edit that one undo takes back.
    pub fn edit(&mut self, change: Change) -> Result<()> {
        self.check_risk_of(&change)?;
        self.apply(change, Pace::Watched, false)?;
        self.gesture = None;
        Ok(())
    }

    /// Adds to the last edit, so that the same undo takes both back.
    pub fn edit_further(&mut self, change: Change) -> Result<()> {
        self.apply(change, Pace::Watched, true)?;
        Ok(())
    }

    /// Makes part of a stroke. One undo takes back all parts up to `end_stroke`, and the generations between them.
    pub fn paint(&mut self, change: Change) -> Result<()> {
        if self.ignores_stroke {
            return Ok(());
        }
        self.check_risk_of(&change)?;
        let is_joined = self.is_in_stroke();
        let before = if is_joined { None } else { Some(self.history().clone()) };
        self.apply(change, Pace::Watched, is_joined)?;
        if let Some(before) = before {
            self.gesture = Some(Gesture::Stroke(Box::new(before)));
        }
        Ok(())
    }

    pub fn end_stroke(&mut self) {
        self.ignores_stroke = false;
        if self.is_in_stroke() {
            self.gesture = None;
        }
    }

    /// Takes back the stroke under way, as if it had never begun.
    pub fn cancel_stroke(&mut self) -> Result<()> {
        self.ignores_stroke = true;
        match self.gesture.take() {
            Some(Gesture::Stroke(before)) => self.timeline.roll_back(*before)?,
            other => self.gesture = other,
        }
        Ok(())
    }

    /// Comes before the edits that place a piece. Returns what `end_piece` needs.
    pub fn begin_piece(&mut self) -> History {
        self.rest();
        self.timeline.keeps_inverses = true;
        self.history().clone()
    }

    /// Comes after the edits that place a piece. `before` is what `begin_piece` gave, if the piece was placed.
    pub fn end_piece(&mut self, before: Option<History>) {
        self.timeline.keeps_inverses = false;
        // A history that was full has started anew to make room, and cannot be rolled back past that.
        let before = before.filter(|before| before.has_start_of(self.history()));
        self.gesture = before.map(|before| Gesture::Piece(Box::new(before)));
    }

    /// Whether nothing has happened since a piece was placed.
    pub fn is_placing(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Piece(_)))
    }

    /// Takes back the piece, as if it had never been placed.
    pub fn take_back_piece(&mut self) -> Result<()> {
        if let Some(Gesture::Piece(before)) = self.gesture.take() {
            self.timeline.roll_back(*before)?;
        }
        Ok(())
    }

    /// Makes the present cells the start, and so gives back the memory of all that came before.
    pub fn restart_history(&mut self) -> Result<()> {
        self.gesture = None;
        self.timeline.restart_history()?;
        self.note_branch(0, None);
        Ok(())
    }

    /// Counts the cells, unless that would take time from an engine that has none to spare.
    pub fn count(&mut self) -> Result<()> {
        let start = Instant::now();
        let is_due = !self.is_behind || self.next_count.is_none_or(|due| start >= due);
        if is_due && !self.has_failed {
            self.timeline.count()?;
            self.next_count = Some(start + COUNT_THROTTLE.period(start.elapsed()));
        }
        Ok(())
    }

    /// Stays where it is after a slice that failed, until it is asked to move again.
    pub fn give_up(&mut self) {
        self.pause();
        self.has_failed = true;
    }

    /// Does at most one slice of work, and says when there will be more.
    pub fn tick(&mut self) -> Result<Option<Instant>> {
        let start = Instant::now();
        if self.has_failed {
            return Ok(None);
        }
        if !self.timeline.wake()?.engine().is_ready() {
            return Ok(Some(start + POLL));
        }
        if self.timeline.is_seeking() {
            while self.timeline.is_seeking() && start.elapsed().as_secs_f64() < Slicer::SLICE / 2.0 {
                self.timeline.seek()?;
            }
        } else {
            let had_end_ahead = self.rest_of_run().is_some();
            self.make_generations(start)?;
            if had_end_ahead && self.rest_of_run().is_none() {
                self.rest();
            }
        }
        Ok(match &self.run_state {
            _ if self.timeline.is_seeking() => Some(start),
            RunState::Resting => None,
            RunState::Running { clock, step_end: None } => Some(clock.next_due()),
            RunState::Running { .. } | RunState::Advancing { .. } => Some(start),
        })
    }

    fn make_generations(&mut self, start: Instant) -> Result<()> {
        match &self.run_state {
            RunState::Resting => {}
            &RunState::Advancing { to, .. } => {
                self.run_slice(to.0.saturating_sub(self.history().generation().0), Pace::Skipping)?;
                self.is_behind = self.history().generation() < to;
                if !self.is_behind {
                    self.run_state = RunState::Resting;
                }
            }
            RunState::Running { clock, step_end: None } if start < clock.next_due() => {}
            RunState::Running { .. } if self.step_size > 1 => self.make_steps(start)?,
            RunState::Running { clock, .. } => {
                let due = clock.due(start);
                let stride = self.timeline.wake()?.engine().stride();
                // Whole passes let the native engine's settled tiles sleep.
                let wanted = if due >= 2 * stride { due - due % stride } else { due };
                let passed =
                    self.run_slice(wanted.min(Slicer::MOST_GENERATIONS).into(), Pace::Watched)? as u64;
                let now = Instant::now();
                self.is_behind = passed < wanted;
                self.meter.add(passed, now);
                if let RunState::Running { clock, .. } = &mut self.run_state {
                    clock.pay(passed, now);
                }
            }
        }
        Ok(())
    }

    /// Does one slice of a run whose steps are longer than a generation.
    fn make_steps(&mut self, start: Instant) -> Result<()> {
        let now = self.history().generation();
        let RunState::Running { clock, step_end } = &mut self.run_state else { return Ok(()) };
        let is_first_slice = step_end.is_none();
        let steps = clock.due(start).clamp(1, self.steps_at_once);
        let goal = match *step_end {
            Some(goal) => goal,
            None => {
                let steps_left = Generation::LATEST_START.0.saturating_sub(now.0) / self.step_size;
                anyhow::ensure!(steps_left > 0, "another step would pass generation 10^38");
                clock.pay(steps, start);
                let goal = now.after(steps_left.min(steps.into()) * self.step_size);
                *step_end = Some(goal);
                goal
            }
        };
        let passed = self.run_slice(goal.0.saturating_sub(now.0), Pace::Skipping)?;
        self.meter.add(passed.try_into().unwrap_or(u64::MAX), Instant::now());
        let has_arrived = now.after(passed) >= goal;
        self.is_behind = !has_arrived || self.speed == Speed::FLAT_OUT;
        if has_arrived && let RunState::Running { step_end, .. } = &mut self.run_state {
            *step_end = None;
            // More steps are taken at once for as long as they fit into one slice.
            self.steps_at_once =
                if is_first_slice { (2 * steps).min(Slicer::MOST_GENERATIONS) } else { steps.div_ceil(2) };
        }
        Ok(())
    }

    /// Makes as many of these generations as fit into one slice, and returns how many that was.
    fn run_slice(&mut self, generations: u128, pace: Pace) -> Result<u128> {
        if generations == 0 {
            return Ok(0);
        }
        let generations = generations.min(self.rest_of_run().unwrap_or(u128::MAX));
        if self.has_film_edits_ahead() {
            return Ok(self.move_along_history(generations));
        }
        // A run goes on under a stroke without ending it.
        let is_joined = matches!(self.gesture, Some(Gesture::Run | Gesture::Stroke(_)));
        let passed = self.apply(Change::Advance(generations), pace, is_joined)?;
        if passed > 0 && self.gesture.is_none() {
            self.gesture = Some(Gesture::Run);
        }
        Ok(passed)
    }

    /// Sets out along the history by up to so many generations, and returns how many that is.
    fn move_along_history(&mut self, generations: u128) -> u128 {
        let present = self.history().generation();
        let goal = present.after(generations).min(*self.history().generations().end());
        if let Some(moment) = self.history().find(goal) {
            self.timeline.history_mut().move_to(moment);
        }
        goal.0 - present.0
    }

    /// Makes and records a change, and notes the branch that it may start. Returns the generations that passed.
    fn apply(&mut self, change: Change, pace: Pace, is_joined: bool) -> Result<u128> {
        let (pace, is_joined) = match self.batch {
            Batch::Off => (pace, is_joined),
            Batch::AwaitsFirstChange => (Pace::Batch, false),
            Batch::Begun => (Pace::Batch, true),
        };
        let from_depth = self.history().depth();
        let is_branch = !is_joined || self.history().after_gesture().is_some();
        let replaces_drawing = self.batch == Batch::Off && self.history().has_later_drawing();
        let replaced = replaces_drawing.then(|| self.timeline.copy(0));
        let is_in_past =
            self.history().now() < self.history().tip() && !matches!(change, Change::Comments(_));
        let comments = if is_in_past { self.history().comments().cloned() } else { None };
        let Some(passed) = self.timeline.apply(change, pace, is_joined)? else { return Ok(0) };
        // The comments outlast the later generations that the change has replaced.
        if let Some(comments) = comments
            && Some(&comments) != self.history().comments()
        {
            self.timeline.apply(Change::Comments(comments), pace, true)?;
        }
        self.has_failed = false;
        self.note_batch_begun();
        if self.is_placing() {
            self.gesture = None;
        }
        if is_branch {
            self.note_branch(from_depth, replaced);
        }
        Ok(passed)
    }

    fn note_branch(&mut self, from_depth: usize, replaced: Option<TimelineCopy>) {
        match self.branches.last_mut() {
            // Of branches that replace nothing only the earliest matters, and a command never takes them.
            Some(last) if last.replaced.is_none() && replaced.is_none() => {
                last.from_depth = last.from_depth.min(from_depth);
            }
            _ => self.branches.push(HistoryBranch { from_depth, to_depth: self.history().depth(), replaced }),
        }
    }

    fn check_risk_of(&mut self, change: &Change) -> Result<()> {
        if self.batch != Batch::Off {
            return Ok(());
        }
        match self.timeline.risk_of_edit(change)? {
            Some(risk) if !self.accepts_risk => return Err(risk.into()),
            Some(Risk::FullHistory) => self.restart_history()?,
            _ => {}
        }
        Ok(())
    }

    fn seek(&mut self, goal: Option<Moment>) -> Result<()> {
        self.prepare_to_seek(goal)?;
        if let Some(goal) = goal {
            self.timeline.history_mut().move_to(goal);
        }
        Ok(())
    }

    fn prepare_to_seek(&mut self, goal: Option<Moment>) -> Result<()> {
        if !self.accepts_risk
            && let Some(risk) = goal.and_then(|goal| self.timeline.risk_of_seeking(goal))
        {
            return Err(risk.into());
        }
        self.rest();
        self.gesture = None;
        Ok(())
    }

    fn rest(&mut self) {
        self.run_state = RunState::Resting;
        self.is_behind = false;
        self.has_failed = false;
        if matches!(self.gesture, Some(Gesture::Run)) {
            self.gesture = None;
        }
    }

    pub fn is_in_stroke(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Stroke(_)))
    }
}
