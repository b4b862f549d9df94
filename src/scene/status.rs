//! What the scene tells the window about itself.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::Scene;
use super::motion::Activity;
use super::pictures::Job;
use super::record::Record;
use crate::engine::Kind;
use crate::life::{Generation, Rule, Stats};

/// While the engine has no time to spare, counting cells gets one part in this many of it.
const WORK_A_CENSUS: u32 = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    pub generation: Generation,
    /// While a large universe runs flat out, this lags a little: it is as of `counted_at`.
    pub stats: Stats,
    pub counted_at: Generation,
    pub rule: Rule,
    pub engine: Kind,
    pub is_pinned: bool,
    pub has_device: bool,
    pub is_running: bool,
    pub is_compiling: bool,
    pub is_identifying: bool,
    pub generations_a_second: f64,
    /// A journey under way: its goal, and the share of it that is done.
    pub journey: Option<(Generation, f32)>,
    /// `None` when the universe is too large for history.
    pub timeline: Option<Timeline>,
    /// The share that is done of an export under way.
    pub export: Option<f32>,
    pub has_unsaved_edits: bool,
    pub title: String,
    pub file: Option<PathBuf>,
    pub comments: Arc<[String]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    pub generations: RangeInclusive<Generation>,
    pub can_undo: bool,
    pub can_redo: bool,
}

/// The latest stats.
#[derive(Default)]
pub struct Count {
    stats: Stats,
    generation: Generation,
    next: Option<Instant>,
}

impl Scene {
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
            stats: self.count.stats,
            counted_at: self.count.generation,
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
        if self.is_behind && Some(start) < self.count.next {
            return Ok(());
        }
        let universe = &mut self.record.universe;
        let stats = universe.stats()?;
        self.count = Count {
            stats,
            generation: universe.generation(),
            next: Some(start + WORK_A_CENSUS * start.elapsed()),
        };
        self.record.population = stats.population;
        Ok(universe.review_engine()?)
    }
}
