//! A stretch of history that can be played on a universe of its own, as an export does.

use std::collections::VecDeque;

use super::{Change, Pace, Snapshot, Universe};
use crate::engine::{Backend, Cancel, Result};
use crate::life::Rule;

/// Cells to start from, and the changes to make to them in order.
///
/// It owns all that it needs, so it can go to another thread while the pattern is edited further. A `Player`
/// carries it out.
#[derive(Clone)]
pub struct Replay {
    start: Snapshot,
    changes: VecDeque<Change>,
    sequel: Sequel,
}

/// What a history holds after the end of a replay. A film that starts there makes these edits as it comes to them.
#[derive(Clone, Default)]
pub struct Sequel {
    changes: VecDeque<Change>,
}

impl Sequel {
    /// Takes the changes of the next so many generations, with the edits of the last. Past its end, the cells just run.
    pub fn take(&mut self, mut generations: u128) -> Vec<Change> {
        let mut changes = Vec::new();
        while let Some(change) = self.changes.pop_front_if(|change| change.generations() <= generations) {
            generations -= change.generations();
            changes.push(change);
        }
        if let Some(Change::Advance(left)) = self.changes.front_mut() {
            *left -= generations;
        }
        if generations > 0 {
            changes.push(Change::Advance(generations));
        }
        changes
    }
}

impl Replay {
    pub fn new(start: Snapshot, changes: impl IntoIterator<Item = Change>) -> Self {
        Self { start, changes: changes.into_iter().collect(), sequel: Sequel::default() }
    }

    /// This replay, with the changes that come after its end. A `Player` does not make those.
    pub fn with_sequel(self, changes: impl IntoIterator<Item = Change>) -> Self {
        Self { sequel: Sequel { changes: changes.into_iter().collect() }, ..self }
    }

    /// Whether the sequel has an edit in its first so many generations.
    pub fn is_edited_within(&self, generations: u128) -> bool {
        self.sequel.clone().take(generations).iter().any(|change| !matches!(change, Change::Advance(_)))
    }

    pub fn take_sequel(&mut self) -> Sequel {
        std::mem::take(&mut self.sequel)
    }

    pub fn start(&self) -> &Snapshot {
        &self.start
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter()
    }

    /// This replay, followed by so many generations more, with the edits that its sequel has in those.
    pub fn then_run(mut self, generations: u128) -> Self {
        for change in self.sequel.take(generations) {
            self.push(change);
        }
        self
    }

    /// Adds a change at the end. Advances are joined, so that a long film keeps no entry for each frame.
    pub fn push(&mut self, change: Change) {
        match (self.changes.back_mut(), change) {
            (Some(Change::Advance(so_far)), Change::Advance(more)) => *so_far = so_far.saturating_add(more),
            (_, change) => self.changes.push_back(change),
        }
    }

    pub fn generations(&self) -> u128 {
        self.changes.iter().map(Change::generations).fold(0, u128::saturating_add)
    }

    /// Plays the whole replay, and returns the cells at its end.
    pub fn outcome(self, backend: &Backend) -> Result<Snapshot> {
        let generations = self.generations();
        let mut player = Player::new(self, backend)?;
        player.play(generations, &Cancel::default())?;
        player.universe.snapshot()
    }
}

/// A replay under way: a universe of its own, and the changes that are still to be made to it.
///
/// It only moves forward. To look ahead without losing the place, play a `fork`.
pub struct Player {
    universe: Universe,
    changes: VecDeque<Change>,
}

impl Player {
    pub fn new(replay: Replay, backend: &Backend) -> Result<Self> {
        let universe = Universe::new(backend, &replay.start)?;
        Ok(Self { universe, changes: replay.changes })
    }

    pub fn universe(&mut self) -> &mut Universe {
        &mut self.universe
    }

    /// The rule at the end of the replay.
    pub fn last_rule(&self) -> &Rule {
        let last_set = self.changes.iter().rev().find_map(|change| match change {
            Change::SetRule(rule) => Some(rule),
            _ => None,
        });
        last_set.unwrap_or(self.universe.rule())
    }

    /// What is still to be played.
    pub fn rest(&mut self) -> Result<Replay> {
        Ok(Replay::new(self.universe.snapshot()?, self.changes.clone()))
    }

    /// A second player at the same place.
    pub fn fork(&mut self) -> Result<Self> {
        Self::new(self.rest()?, self.universe.backend())
    }

    /// A second player, so many generations further on.
    pub fn fork_ahead(&mut self, generations: u128, cancel: &Cancel) -> Result<Self> {
        let mut fork = self.fork()?;
        fork.play(generations, cancel)?;
        Ok(fork)
    }

    /// Plays so many generations, and makes the edits of the generation that it ends in. Past the replay's end, the
    /// cells just run.
    pub fn play(&mut self, generations: u128, cancel: &Cancel) -> Result<()> {
        self.advance(generations, cancel)?;
        self.make_edits()?;
        Ok(())
    }

    /// As `play`, but stops before the edits of the generation that it ends in.
    pub fn advance(&mut self, mut generations: u128, cancel: &Cancel) -> Result<()> {
        while let Some(change) =
            self.changes.pop_front_if(|change| generations > 0 && change.generations() <= generations)
        {
            generations -= change.generations();
            self.universe.apply(&change, Pace::Batch, cancel)?;
        }
        if let Some(Change::Advance(left)) = self.changes.front_mut() {
            *left -= generations;
        }
        self.universe.run(generations, cancel)
    }

    /// Makes the edits of the present generation. Returns whether there were any.
    pub fn make_edits(&mut self) -> Result<bool> {
        let mut has_edited = false;
        while let Some(change) = self.changes.pop_front_if(|change| change.generations() == 0) {
            has_edited |= !matches!(change, Change::Advance(_));
            self.universe.apply(&change, Pace::Batch, &Cancel::default())?;
        }
        Ok(has_edited)
    }
}
