//! A universe of an export's own, which goes through what the scene's did.

use std::collections::VecDeque;

use anyhow::{Result, ensure};

use crate::engine::{Backend, Cancel};
use crate::scene::history::Change;
use crate::scene::{Snapshot, Universe};

/// The way to a picture's first generation. Ages and trails need the steps before it.
pub struct Script {
    pub(in crate::scene) start: Snapshot,
    pub(in crate::scene) changes: VecDeque<Change>,
}

impl Script {
    pub fn running(start: Snapshot, generations: u128) -> Self {
        Self { start, changes: [Change::Advance(generations)].into() }
    }

    pub(super) fn generations(&self) -> u128 {
        self.changes.iter().map(Change::generations).fold(0, u128::saturating_add)
    }
}

pub(super) struct Player<'a> {
    pub universe: Universe,
    changes: VecDeque<Change>,
    backend: &'a Backend,
    cancel: &'a Cancel,
}

impl<'a> Player<'a> {
    pub fn new(Script { start, changes }: Script, backend: &'a Backend, cancel: &'a Cancel) -> Result<Self> {
        Ok(Self { universe: Universe::new(backend, &start)?, changes, backend, cancel })
    }

    /// A second player at the same place.
    pub fn fork(&mut self) -> Result<Self> {
        Self::new(
            Script { start: self.universe.snapshot()?, changes: self.changes.clone() },
            self.backend,
            self.cancel,
        )
    }

    /// Also makes the edits of the generation that it ends in. Past the script's end, the cells just run.
    pub fn play(&mut self, mut generations: u128) -> Result<()> {
        while let Some(change) = self.changes.pop_front() {
            match change {
                Change::Advance(scripted) if scripted > generations => {
                    self.changes.push_front(Change::Advance(scripted - generations));
                    break;
                }
                Change::Advance(scripted) => {
                    self.universe.run(scripted, self.cancel)?;
                    generations -= scripted;
                }
                Change::Edit(edits) => self.universe.apply(&edits)?,
                Change::SetRule(rule) => self.universe.set_rule(rule)?,
                Change::Open(opening) => self.universe.restore(&opening.snapshot)?,
            }
        }
        self.universe.run(generations, self.cancel)?;
        ensure!(!self.cancel.is_set(), "the export was cancelled");
        Ok(())
    }
}
