//! Every change in order, with checkpoints: any moment is a checkpoint plus a replay.

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use super::files::Source;
use super::{Opening, Snapshot};
use crate::life::{Edit, Generation, Rule};

#[derive(Clone, Debug)]
pub enum Change {
    Open(Opening),
    Advance(u128),
    Edit(Vec<Edit>),
    SetRule(Rule),
}

impl Change {
    pub fn generations(&self) -> u128 {
        if let Self::Advance(generations) = self { *generations } else { 0 }
    }

    fn memory(&self) -> usize {
        size_of::<Entry>()
            + match self {
                Self::Open(opening) => opening.snapshot.memory(),
                Self::Edit(edits) => edits.iter().map(Edit::memory).sum(),
                Self::Advance(_) | Self::SetRule(_) => 0,
            }
    }
}

/// After the entry with this index, or part of the way through it if it is an advance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    entry: usize,
    generations: u128,
}

struct Entry {
    change: Change,
    /// Undo takes this back together with the entry before it.
    is_joined: bool,
    /// The generation before an advance, and after any other change.
    generation: Generation,
    /// The serial number of the pattern's latest edit so far; 0 for none.
    last_edit: u64,
}

struct Checkpoint {
    snapshot: Snapshot,
    /// What it took to get here from the checkpoint before.
    effort: Duration,
}

pub struct History {
    /// The first is always an opening.
    entries: Vec<Entry>,
    /// The indices of the openings.
    openings: Vec<usize>,
    checkpoints: BTreeMap<Moment, Checkpoint>,
    now: Moment,
    edits_made: u64,
    entry_bytes: usize,
    budget: usize,
}

impl History {
    pub const BUDGET: usize = 512 << 20;

    pub fn new(opening: Opening, budget: usize) -> Self {
        let (generation, change) = (opening.snapshot.generation, Change::Open(opening));
        Self {
            entry_bytes: change.memory(),
            entries: vec![Entry { change, is_joined: false, generation, last_edit: 0 }],
            edits_made: 0,
            openings: vec![0],
            checkpoints: BTreeMap::new(),
            now: Moment::default(),
            budget,
        }
    }

    /// History is of use only if a few checkpoints fit.
    pub fn has_room_for(&self, snapshot_bytes: f64) -> bool {
        snapshot_bytes <= self.budget as f64 / 4.0
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn generation_at(&self, moment: Moment) -> Generation {
        self.entries[moment.entry].generation.after(moment.generations)
    }

    /// Tells one state of editing from another.
    pub fn last_edit(&self) -> u64 {
        self.entries[self.now.entry].last_edit
    }

    /// Where the present pattern came from.
    pub fn source(&mut self) -> &mut Source {
        let first = self.chapter(self.now).start;
        match &mut self.entries[first].change {
            Change::Open(opening) => &mut opening.source,
            _ => unreachable!("`openings` lists openings"),
        }
    }

    /// Adds a change that has just been made. What had been undone is forgotten.
    pub fn record(&mut self, change: Change, is_joined: bool) {
        self.forget_future();
        let generation = self.generation_at(self.now);
        match (&mut self.entries[self.now.entry].change, change) {
            (Change::Advance(so_far), Change::Advance(more))
                if is_joined && so_far.checked_add(more).is_some() =>
            {
                *so_far += more
            }
            (_, change) => {
                let generation = if let Change::Open(opening) = &change {
                    self.openings.push(self.entries.len());
                    opening.snapshot.generation
                } else {
                    generation
                };
                self.entry_bytes += change.memory();
                let last_edit = match change {
                    Change::Open(_) => 0,
                    Change::Edit(_) => {
                        self.edits_made += 1;
                        self.edits_made
                    }
                    Change::Advance(_) | Change::SetRule(_) => self.last_edit(),
                };
                self.entries.push(Entry { change, is_joined, generation, last_edit });
            }
        }
        self.now = self.end_of(self.entries.len() - 1);
        self.keep_to_budget();
    }

    pub fn add_checkpoint(&mut self, snapshot: Snapshot, effort: Duration) {
        self.checkpoints.insert(self.now, Checkpoint { snapshot, effort });
        while self.memory() > self.budget && self.thin_checkpoints() {}
    }

    /// Where undo leads from `moment`.
    pub fn before(&self, moment: Moment) -> Option<Moment> {
        let first = self.entries[..=moment.entry].iter().rposition(|entry| !entry.is_joined)?;
        Some(self.end_of(first.checked_sub(1)?))
    }

    /// Where redo leads from `moment`.
    pub fn after(&self, moment: Moment) -> Option<Moment> {
        let next = moment.entry + usize::from(moment == self.end_of(moment.entry));
        let joined = self.entries.get(next + 1..)?.iter().take_while(|entry| entry.is_joined).count();
        Some(self.end_of(next + joined))
    }

    /// The generations that the pattern open at `moment` has been through.
    pub fn generations(&self, moment: Moment) -> RangeInclusive<Generation> {
        let chapter = self.chapter(moment);
        self.entries[chapter.start].generation..=self.generation_at(self.end_of(chapter.end - 1))
    }

    /// That generation of the pattern open at `moment`, with all edits that were made in it.
    pub fn find(&self, moment: Moment, generation: Generation) -> Option<Moment> {
        if !self.generations(moment).contains(&generation) {
            return None;
        }
        let chapter = self.chapter(moment);
        let has_begun =
            |entry: &Entry| entry.generation.after(entry.change.generations().min(1)) <= generation;
        let entry = chapter.start + self.entries[chapter].partition_point(has_begun) - 1;
        Some(Moment { entry, generations: generation.0 - self.entries[entry].generation.0 })
    }

    /// The snapshot from which to replay to `goal`, unless the present is a better start.
    pub fn start_for(&self, goal: Moment) -> Option<(Moment, &Snapshot)> {
        Some(self.checkpoint_before(goal)).filter(|(start, _)| !(*start..=goal).contains(&self.now))
    }

    pub fn checkpoint_before(&self, goal: Moment) -> (Moment, &Snapshot) {
        self.latest_checkpoint(goal, |_| true)
    }

    /// The opening serves where no checkpoint up to `goal` does.
    fn latest_checkpoint(&self, goal: Moment, serves: impl Fn(Moment) -> bool) -> (Moment, &Snapshot) {
        let opened = self.end_of(self.chapter(goal).start);
        match (
            self.checkpoints.range(opened..=goal).rfind(|(moment, _)| serves(**moment)),
            &self.entries[opened.entry].change,
        ) {
            (Some((&moment, checkpoint)), _) => (moment, &checkpoint.snapshot),
            (None, Change::Open(opening)) => (opened, &opening.snapshot),
            _ => unreachable!("`openings` lists openings"),
        }
    }

    /// A snapshot from at least so many generations ago, if the pattern is that old, and all changes since.
    pub fn replay_of_last(&self, generations: u128) -> (Snapshot, VecDeque<Change>) {
        let is_early =
            |moment: Moment| self.generation_at(moment).after(generations) <= self.generation_at(self.now);
        let (start, snapshot) = self.latest_checkpoint(self.now, is_early);
        let change = |entry: usize| match &self.entries[entry].change {
            Change::Advance(_) => {
                let done = if entry == start.entry { start.generations } else { 0 };
                Some(Change::Advance(self.now.min(self.end_of(entry)).generations - done))
            }
            change => (entry > start.entry).then(|| change.clone()),
        };
        (snapshot.clone(), (start.entry..=self.now.entry).filter_map(change).collect())
    }

    /// The next change on the way to `goal`, which lies ahead.
    pub fn next_towards(&self, goal: Moment) -> Change {
        let next = self.continuation();
        match &self.entries[next.entry].change {
            Change::Advance(_) => {
                Change::Advance(goal.min(self.end_of(next.entry)).generations - next.generations)
            }
            change => change.clone(),
        }
    }

    /// Notes that the change from `next_towards` was made, with so many generations.
    pub fn replayed(&mut self, generations: u128) {
        let next = self.continuation();
        self.now = Moment { generations: next.generations + generations, ..next };
    }

    pub fn jumped_to(&mut self, moment: Moment) {
        self.now = moment;
    }

    fn continuation(&self) -> Moment {
        if self.now == self.end_of(self.now.entry) {
            Moment { entry: self.now.entry + 1, generations: 0 }
        } else {
            self.now
        }
    }

    fn end_of(&self, entry: usize) -> Moment {
        Moment { entry, generations: self.entries[entry].change.generations() }
    }

    /// The entries from one opening up to the next.
    fn chapter(&self, moment: Moment) -> Range<usize> {
        let next = self.openings.partition_point(|&opening| opening <= moment.entry);
        self.openings[next - 1]..self.openings.get(next).copied().unwrap_or(self.entries.len())
    }

    fn forget_future(&mut self) {
        let now = self.now;
        self.entry_bytes -=
            self.entries.drain(now.entry + 1..).map(|entry| entry.change.memory()).sum::<usize>();
        if let Change::Advance(generations) = &mut self.entries[now.entry].change {
            *generations = now.generations;
        }
        self.openings.retain(|&opening| opening <= now.entry);
        self.checkpoints.retain(|&moment, _| moment <= now);
    }

    pub fn memory(&self) -> usize {
        self.entry_bytes
            + self.checkpoints.values().map(|checkpoint| checkpoint.snapshot.memory()).sum::<usize>()
    }

    /// Thinning the checkpoints only makes going back slower. Entries are dropped, oldest first, once
    /// they take half of the budget by themselves.
    fn keep_to_budget(&mut self) {
        while self.entry_bytes > self.budget / 2 && self.forget_oldest() {}
        while self.memory() > self.budget && self.thin_checkpoints() {}
    }

    /// Removes the checkpoint that leaves the shortest gap.
    fn thin_checkpoints(&mut self) -> bool {
        let pairs = self.checkpoints.iter().zip(self.checkpoints.iter().skip(1));
        let closest = pairs.map(|((&moment, a), (&next, b))| (a.effort + b.effort, moment, next)).min();
        let Some((effort, moment, next)) = closest else { return self.checkpoints.pop_first().is_some() };
        self.checkpoints.remove(&moment);
        self.checkpoints.entry(next).and_modify(|checkpoint| checkpoint.effort = effort);
        true
    }

    /// Starts history at the second opening, or failing that at a checkpoint between two entries.
    fn forget_oldest(&mut self) -> bool {
        let first = match self.openings.get(1) {
            Some(&opening) if opening <= self.now.entry => opening,
            _ => {
                let is_whole = |moment: &Moment| {
                    moment.entry > 0 && moment.entry < self.now.entry && *moment == self.end_of(moment.entry)
                };
                let Some(moment) = self.checkpoints.keys().copied().find(is_whole) else { return false };
                let (snapshot, source) = (self.checkpoints[&moment].snapshot.clone(), self.source().clone());
                let (generation, change) = (snapshot.generation, Change::Open(Opening { snapshot, source }));
                let last_edit = self.entries[moment.entry].last_edit;
                self.entries[moment.entry] = Entry { change, is_joined: false, generation, last_edit };
                self.openings[0] = moment.entry;
                moment.entry
            }
        };
        self.entries.drain(..first);
        self.entry_bytes = self.entries.iter().map(|entry| entry.change.memory()).sum();
        self.openings = self.openings.iter().filter_map(|opening| opening.checked_sub(first)).collect();
        let shifted = |moment: Moment| Moment { entry: moment.entry - first, ..moment };
        let kept =
            std::mem::take(&mut self.checkpoints).into_iter().filter(|(moment, _)| moment.entry > first);
        self.checkpoints = kept.map(|(moment, checkpoint)| (shifted(moment), checkpoint)).collect();
        self.now = shifted(self.now);
        true
    }
}
