//! The scene's state, and the one way by which its cells change.

use std::time::Instant;

use anyhow::Result;

use super::autosave::Autosaver;
use super::history::{Change, History};
use super::identify::Search;
use super::motion::Activity;
use super::pace::Meter;
use super::pictures::Job;
use super::questions::Waiting;
use super::record::Record;
use super::status::Count;
use super::{Event, Notice, Opening, Pace, Speed, Universe};
use crate::engine::Backend;
use crate::life::Rect;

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
    /// With it, the scene also asks before unsaved edits are left.
    pub(super) autosaver: Option<Autosaver>,
    pub(super) waiting: Option<Waiting>,
    pub(super) activity: Activity,
    pub(super) speed: Speed,
    pub(super) meter: Meter,
    /// The engine has no time to spare.
    pub(super) is_behind: bool,
    /// Rises whenever the cells may have changed.
    pub(super) revision: u64,
    pub(super) count: Count,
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
            autosaver: None,
            waiting: None,
            speed: Speed::default(),
            meter: Meter::new(Instant::now()),
            is_behind: false,
            revision: 0,
            count: Count::default(),
        })
    }

    pub fn universe(&mut self) -> &mut Universe {
        &mut self.record.universe
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn report(&mut self, error: &anyhow::Error) {
        if !self.leave_failed_device(error) {
            self.events.push(Event::Notice(Notice::Error(format!("{error:#}"))));
        }
    }

    pub(super) fn warn(&mut self, warnings: Vec<String>) {
        self.events.extend(warnings.into_iter().map(|warning| Event::Notice(Notice::Warning(warning))));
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

    /// The grid, or everywhere.
    pub(super) fn extent(&self) -> Rect {
        let reach = Rect::centred(2 * Rect::REACH, 2 * Rect::REACH);
        self.record.universe.rule().topology.extent().intersection(reach).unwrap_or(reach)
    }
}
