//! Moves a timeline along in short slices, and groups its changes into what one undo takes back.

use std::time::Instant;

use anyhow::{Context as _, Result};

use super::history::Moment;
use super::slicer::Slicer;
use super::speed::Clock;
use super::{Change, History, Meter, Pace, Risk, Speed, Timeline};
use crate::life::{Generation, grouped};
use crate::task::POLL;

/// While the engine has no time to spare, counting cells gets one part in this many of it.
const WORK_A_COUNT: u32 = 200;

enum Activity {
    Resting,
    Running(Clock),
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
}

/// How far the cells are on their way to a generation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub goal: Generation,
    pub share: f32,
}

pub struct Simulation {
    timeline: Timeline,
    activity: Activity,
    gesture: Option<Gesture>,
    speed: Speed,
    meter: Meter,
    /// The engine has no time to spare.
    is_behind: bool,
    next_count: Option<Instant>,
    /// The last slice failed, and trying again unasked would fail the same way.
    has_failed: bool,
    accepts_risk: bool,
    /// The stroke under way was taken back, so the rest of it counts for nothing.
    ignores_stroke: bool,
    /// Histories whose later drawings a change has replaced.
    replaced: Vec<History>,
}

impl Simulation {
    pub fn new(history: History) -> Self {
        Self {
            timeline: Timeline::new(history),
            activity: Activity::Resting,
            gesture: None,
            speed: Speed::default(),
            meter: Meter::new(Instant::now()),
            is_behind: false,
            next_count: None,
            has_failed: false,
            accepts_risk: false,
            ignores_stroke: false,
            replaced: Vec::new(),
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
        matches!(self.activity, Activity::Running(_))
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn generations_a_second(&self) -> f64 {
        if self.is_running() { self.meter.rate() } else { 0.0 }
    }

    /// While the cells are on their way to a generation.
    pub fn progress(&self) -> Option<Progress> {
        let history = self.history();
        let (from, goal) = match self.activity {
            Activity::Advancing { from, to } => (from, to),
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

    /// The histories that were cut short since the last call, each at the first drawing that it lost.
    pub fn take_replaced(&mut self) -> Vec<History> {
        std::mem::take(&mut self.replaced)
    }

    pub fn set_speed(&mut self, speed: Speed) {
        if std::mem::replace(&mut self.speed, speed) != speed && self.is_running() {
            self.activity = Activity::Running(Clock::new(speed, Instant::now()));
        }
    }

    pub fn run(&mut self) {
        self.rest();
        self.meter = Meter::new(Instant::now());
        self.activity = Activity::Running(Clock::new(self.speed, Instant::now()));
    }

    /// For a simulation that was not ticked for a while: it does not make up for that time.
    pub fn resume(&mut self) {
        if self.is_running() {
            self.run();
        }
    }

    /// Also stops on the way to another generation.
    pub fn pause(&mut self) {
        self.rest();
        self.timeline.stop_seeking();
    }

    pub fn run_or_pause(&mut self) {
        if matches!(self.activity, Activity::Resting) { self.run() } else { self.rest() }
    }

    /// Pauses if new generations are being made, and otherwise makes one.
    pub fn step(&mut self) -> Result<()> {
        let was_resting = matches!(self.activity, Activity::Resting);
        self.rest();
        if was_resting {
            self.apply(Change::Advance(1), Pace::Watched, self.is_in_stroke())?;
        }
        Ok(())
    }

    /// Makes all of so many generations before it returns, for a caller with no window to keep live.
    pub fn advance(&mut self, generations: u128) -> Result<()> {
        self.gesture = None;
        self.apply(Change::Advance(generations), Pace::Batch, false).map(drop)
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

    /// Goes to the first generation, as it was drawn.
    pub fn reset(&mut self) -> Result<()> {
        self.go_to(self.history().start().generation)
    }

    /// Along the timeline, with the edits on it, and past its end if need be.
    pub fn go_to(&mut self, generation: Generation) -> Result<()> {
        let (first, last) = self.history().generations().into_inner();
        let moment = self.history().find(generation.min(last));
        self.seek(Some(moment.with_context(|| {
            format!("this pattern's history starts at generation {}", grouped(first.0))
        })?))?;
        if generation > last {
            self.activity = Activity::Advancing { from: last, to: generation };
        }
        Ok(())
    }

    /// As `go_to`, for keeping up with another simulation: all of its new generations are one run to undo.
    pub fn follow(&mut self, generation: Generation) {
        let (first, last) = self.history().generations().into_inner();
        let (goal, present) = (generation.max(first), self.history().generation());
        self.activity =
            if goal > last { Activity::Advancing { from: last, to: goal } } else { Activity::Resting };
        if goal.min(last) != present
            && let Some(moment) = self.history().find(goal.min(last))
        {
            self.gesture = None;
            self.timeline.history_mut().move_to(moment);
        }
    }

    /// An edit that one undo takes back.
    pub fn edit(&mut self, change: Change) -> Result<()> {
        self.check_risk_of(&change)?;
        self.apply(change, Pace::Watched, false)?;
        self.gesture = None;
        Ok(())
    }

    /// Part of a stroke. One undo takes back all parts up to `end_stroke`, and the generations between them.
    pub fn paint(&mut self, change: Change) -> Result<()> {
        if self.ignores_stroke {
            return Ok(());
        }
        self.check_risk_of(&change)?;
        let before = (!self.is_in_stroke()).then(|| self.history().clone());
        self.apply(change, Pace::Watched, before.is_none())?;
        if let Some(before) = before {
            self.gesture = Some(Gesture::Stroke(Box::new(before)));
        }
        Ok(())
    }

    pub fn end_stroke(&mut self) {
        self.ignores_stroke = false;
        self.gesture.take_if(|gesture| matches!(gesture, Gesture::Stroke(_)));
    }

    /// Takes back the stroke under way, as if it had never begun.
    pub fn cancel_stroke(&mut self) -> Result<()> {
        self.ignores_stroke = true;
        match self.gesture.take_if(|gesture| matches!(gesture, Gesture::Stroke(_))) {
            Some(Gesture::Stroke(before)) => Ok(self.timeline.roll_back(*before)?),
            _ => Ok(()),
        }
    }

    /// Counts the cells, unless that would take time from an engine that has none to spare.
    pub fn count(&mut self) -> Result<()> {
        let start = Instant::now();
        if !self.has_failed && (!self.is_behind || Some(start) >= self.next_count) {
            self.timeline.count()?;
            self.next_count = Some(start + WORK_A_COUNT * start.elapsed());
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
            self.make_generations(start)?;
        }
        Ok(match &self.activity {
            _ if self.timeline.is_seeking() => Some(start),
            Activity::Resting => None,
            Activity::Running(clock) => Some(clock.next_due()),
            Activity::Advancing { .. } => Some(start),
        })
    }

    fn make_generations(&mut self, start: Instant) -> Result<()> {
        match &self.activity {
            Activity::Resting => {}
            &Activity::Advancing { to, .. } => {
                self.run_slice(to.0.saturating_sub(self.history().generation().0), Pace::Skipping)?;
                self.is_behind = self.history().generation() < to;
                if !self.is_behind {
                    self.activity = Activity::Resting;
                }
            }
            Activity::Running(clock) if start < clock.next_due() => {}
            Activity::Running(clock) => {
                let due = clock.due(start);
                let stride = self.timeline.wake()?.engine().stride();
                // Whole passes let the native engine's settled tiles sleep.
                let wanted = if due >= 2 * stride { due - due % stride } else { due };
                let passed =
                    self.run_slice(wanted.min(Slicer::MOST_GENERATIONS).into(), Pace::Watched)? as u64;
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

    fn run_slice(&mut self, generations: u128, pace: Pace) -> Result<u128> {
        if generations == 0 {
            return Ok(0);
        }
        // A run goes on under a stroke without ending it.
        let passed = self.apply(Change::Advance(generations), pace, self.gesture.is_some())?;
        if passed > 0 {
            self.gesture.get_or_insert(Gesture::Run);
        }
        Ok(passed)
    }

    fn apply(&mut self, change: Change, pace: Pace, is_joined: bool) -> Result<u128> {
        let before = self.history().has_later_drawing().then(|| self.history().clone());
        let Some(passed) = self.timeline.apply(change, pace, is_joined)? else { return Ok(0) };
        self.has_failed = false;
        before.into_iter().for_each(|history| self.keep_replaced(history));
        Ok(passed)
    }

    fn keep_replaced(&mut self, mut history: History) {
        history.move_to(history.drawing_after(history.now()).unwrap_or(history.now()));
        self.replaced.push(history);
    }

    fn check_risk_of(&mut self, change: &Change) -> Result<()> {
        match self.timeline.risk_of_edit(change)? {
            Some(risk) if !self.accepts_risk => return Err(risk.into()),
            Some(Risk::FullHistory) => {
                self.timeline.restart_history()?;
                self.gesture = None;
            }
            _ => {}
        }
        Ok(())
    }

    fn seek(&mut self, goal: Option<Moment>) -> Result<()> {
        self.prepare_to_seek(goal)?;
        goal.into_iter().for_each(|goal| self.timeline.history_mut().move_to(goal));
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
        self.activity = Activity::Resting;
        self.is_behind = false;
        self.has_failed = false;
        self.gesture.take_if(|gesture| matches!(gesture, Gesture::Run));
    }

    fn is_in_stroke(&self) -> bool {
        matches!(self.gesture, Some(Gesture::Stroke(_)))
    }
}
