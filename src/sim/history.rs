//! The cells that a pattern started from, and every change since, in order.
//!
//! Two marks lie on that list. `now` is the moment on screen. `tip` is the end of what still stands: undo
//! moves it back, but stepping back does not, so later edits stay part of the pattern.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Change, Snapshot};
use crate::life::{Generation, Rule};

/// A point in a history: after the entry with this index, or part of the way through it if it is an advance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    pub(super) entry: usize,
    generations: u128,
}

impl Moment {
    /// The index of its entry, and how many generations of that have passed.
    pub fn place(self) -> (usize, u128) {
        (self.entry, self.generations)
    }
}

/// Identifies a moment by all that led to it. A `Moment` is only a position, which may come to hold other cells after
/// an undo and a new edit. Equal marks of one history always stand for equal cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub generation: Generation,
    /// The revision as this generation began, before any edit was made in it.
    arrival: u64,
    /// The revision at the moment itself.
    revision: u64,
}

impl Mark {
    /// Whether the two differ at most in the edits of their generation.
    pub fn is_beside(&self, other: &Self) -> bool {
        (self.generation, self.arrival) == (other.generation, other.arrival)
    }

    /// Whether one generation lies between the two, and nothing else.
    pub fn follows(&self, other: &Self) -> bool {
        self.generation == other.generation.after(1) && [self.arrival, self.revision] == [other.revision; 2]
    }
}

#[derive(Clone, Debug)]
struct HistoryEntry {
    change: Change,
    /// Whether undo takes this entry back together with the one before it.
    is_joined: bool,
    /// The generation before the change.
    generation: Generation,
    /// The serial number of the latest change so far that is not an advance, or 0.
    revision: u64,
    /// The index of the latest drawing so far, or 0.
    latest_drawing: usize,
    /// How many undos lead from here to the start.
    depth: usize,
}

/// The start of a pattern and the list of its changes, from which the cells of any moment can be made again.
///
/// It holds no present cells: a `Timeline` moves `now` and keeps a universe in step. `record` adds a change at `now`
/// and drops whatever came after. A gesture is an entry with those that are joined to it, and undo and redo move by
/// whole gestures.
///
/// `now` is never past `tip`. Entries past `tip` have been undone, and are kept only for redo. Each change other than
/// an advance gets a new revision, and no revision is given twice, so that comparing revisions tells whether there is
/// anything to save.
#[derive(Clone, Debug)]
pub struct History {
    start: Snapshot,
    /// The first entry changes nothing, so that the start is a moment like any other.
    entries: Vec<HistoryEntry>,
    now: Moment,
    tip: Moment,
    /// The highest revision that has been given out.
    last_revision: u64,
    /// The revision that is on disk, or that was opened.
    saved: Option<u64>,
    /// The memory of all the changes in `entries`.
    bytes: usize,
}

impl History {
    pub fn new(start: Snapshot) -> Self {
        let generation = start.generation;
        let first = HistoryEntry {
            change: Change::Advance(0),
            is_joined: false,
            generation,
            revision: 0,
            latest_drawing: 0,
            depth: 0,
        };
        Self {
            start,
            entries: vec![first],
            now: Moment::default(),
            tip: Moment::default(),
            last_revision: 0,
            saved: Some(0),
            bytes: 0,
        }
    }

    /// Starts anew from `cells`, under a revision that this one never had.
    pub(super) fn successor(&self, cells: Snapshot) -> Self {
        let revision = self.last_revision + 1;
        let mut history = Self { last_revision: revision, saved: Some(revision), ..Self::new(cells) };
        history.entries[0].revision = revision;
        history
    }

    /// The same history under revisions that `earlier` never had, so that it can take that one's place.
    pub(super) fn renumbered_after(mut self, earlier: &Self) -> Self {
        let offset = earlier.last_revision + 1;
        for entry in &mut self.entries {
            entry.revision += offset;
        }
        self.last_revision += offset;
        self.saved = self.saved.map(|saved| saved + offset);
        self
    }

    /// Whether two copies of one history still have the same start, because neither has started anew.
    pub fn has_start_of(&self, other: &Self) -> bool {
        self.entries[0].revision == other.entries[0].revision
    }

    /// Starts anew from `cells`, and stays as saved or unsaved as this one is.
    pub(super) fn restarted(&self, cells: Snapshot) -> Self {
        let mut history = self.successor(cells);
        if let Some(comments) = self.comments() {
            history.record(Change::Comments(comments.clone()), true);
        }
        history.saved = if self.is_unsaved() { None } else { Some(history.revision()) };
        history
    }

    pub fn start(&self) -> &Snapshot {
        &self.start
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn tip(&self) -> Moment {
        self.tip
    }

    pub fn generation_at(&self, moment: Moment) -> Generation {
        self.entries[moment.entry].generation.after(moment.generations)
    }

    pub fn generation(&self) -> Generation {
        self.generation_at(self.now)
    }

    pub fn mark(&self, moment: Moment) -> Mark {
        let entries = &self.entries[..=moment.entry];
        let arrival = entries
            .iter()
            .rfind(|entry| matches!(entry.change, Change::Advance(_)))
            .map_or(0, |entry| entry.revision);
        Mark {
            generation: self.generation_at(moment),
            arrival,
            revision: self.entries[moment.entry].revision,
        }
    }

    /// Whether `now` was reached by way of a moment that had this mark.
    pub fn has_passed(&self, moment: Moment, mark: Mark) -> bool {
        moment <= self.now && moment <= self.end_of(moment.entry) && self.mark(moment) == mark
    }

    /// How many undos lead to the start.
    pub fn depth(&self) -> usize {
        self.entries[self.now.entry].depth
    }

    /// How many undos would lead to the start from the last change that still stands.
    pub fn tip_depth(&self) -> usize {
        self.entries[self.tip.entry].depth
    }

    /// The moment whose `place` this is, if it has one that still stands.
    pub fn moment_at(&self, (entry, generations): (usize, u128)) -> Option<Moment> {
        let moment = Moment { entry, generations };
        (moment <= self.tip && moment <= self.end_of(entry)).then_some(moment)
    }

    /// Becomes an earlier copy of itself, but keeps `last_revision`, so that no revision is given twice.
    pub(super) fn return_to(&mut self, earlier: Self) {
        *self = Self { last_revision: self.last_revision.max(earlier.last_revision), ..earlier };
    }

    /// The generations from the start to the tip.
    pub fn generations(&self) -> RangeInclusive<Generation> {
        self.start.generation..=self.generation_at(self.tip)
    }

    pub fn rule(&self) -> Rule {
        self.rule_at(self.now)
    }

    pub fn rule_at(&self, moment: Moment) -> Rule {
        let latest = self.entries[..=moment.entry].iter().rev().find_map(|entry| match &entry.change {
            Change::SetRule(rule) => Some(rule),
            _ => None,
        });
        latest.unwrap_or(&self.start.rule).clone()
    }

    /// The latest comments that still stand, if they were ever edited. They belong to the pattern as a whole, so
    /// it does not matter where `now` is.
    pub fn comments(&self) -> Option<&Arc<Vec<String>>> {
        self.entries[..=self.tip.entry].iter().rev().find_map(|entry| match &entry.change {
            Change::Comments(comments) => Some(comments),
            _ => None,
        })
    }

    /// The bytes that the changes take. The start is not counted, since it is the pattern itself.
    pub fn memory(&self) -> usize {
        self.bytes
    }

    /// How many changes it holds.
    pub fn length(&self) -> usize {
        self.entries.len() - 1
    }

    /// The revision at the tip. It tells one set of edits from another, wherever `now` stands.
    pub fn revision(&self) -> u64 {
        self.entries[self.tip.entry].revision
    }

    pub fn is_unsaved(&self) -> bool {
        !self.is_saved_at(self.tip)
    }

    pub fn is_saved_at(&self, moment: Moment) -> bool {
        self.saved == Some(self.entries[moment.entry].revision)
    }

    /// Notes that the cells of this moment are on disk.
    pub fn mark_saved(&mut self, moment: Moment) {
        self.saved = Some(self.entries[moment.entry].revision);
    }

    /// Notes that the start is in no file.
    pub fn mark_unsaved(&mut self) {
        self.saved = None;
    }

    /// Whether it holds cells that only their author could make again.
    pub fn has_drawing(&self) -> bool {
        self.entries[self.tip.entry].latest_drawing > 0 || self.saved.is_none()
    }

    /// Whether a change made now would replace a drawing that still stands.
    pub fn has_later_drawing(&self) -> bool {
        self.entries[self.tip.entry].latest_drawing > self.now.entry
    }

    /// Whether the cells of `now` lack edits that still stand.
    pub fn has_later_edits(&self) -> bool {
        self.entries[self.now.entry].revision != self.revision()
    }

    /// The generation of the latest edit that still stands, or that of the start.
    pub fn last_edit_generation(&self) -> Generation {
        let revision = self.revision();
        self.entries
            .iter()
            .find(|entry| entry.revision == revision)
            .map_or(self.start.generation, |entry| entry.generation)
    }

    /// Adds a change at `now`, in place of whatever came after.
    pub fn record(&mut self, change: Change, is_joined: bool) {
        self.cut_off_future();
        let last = &mut self.entries[self.now.entry];
        match (&mut last.change, change) {
            (Change::Advance(so_far), Change::Advance(more)) if is_joined && self.now.entry > 0 => {
                *so_far += more
            }
            (_, change) => {
                let mut entry = HistoryEntry { change, is_joined, ..*last };
                entry.generation = self.generation();
                entry.depth += usize::from(!is_joined);
                if !matches!(entry.change, Change::Advance(_)) {
                    self.last_revision += 1;
                    entry.revision = self.last_revision;
                }
                if entry.change.is_drawing() {
                    entry.latest_drawing = self.entries.len();
                }
                self.bytes += entry.change.memory();
                self.entries.push(entry);
            }
        }
        self.now = self.end_of(self.entries.len() - 1);
        self.tip = self.now;
    }

    /// Drops every entry after `now`, and the rest of the advance that `now` lies in.
    fn cut_off_future(&mut self) {
        let now = self.now;
        if self.has_later_drawing() && self.is_unsaved() {
            // Otherwise the unsaved mark would go although nothing was saved.
            self.saved = None;
        }
        for dropped in self.entries.drain(now.entry + 1..) {
            self.bytes -= dropped.change.memory();
        }
        if let Change::Advance(generations) = &mut self.entries[now.entry].change {
            *generations = now.generations;
        }
    }

    /// Moves `now`. A moment past the tip moves the tip too, which redoes the changes up to it.
    pub fn move_to(&mut self, moment: Moment) {
        self.now = moment;
        self.tip = self.tip.max(moment);
    }

    /// Moves back by one gesture, and takes the tip along. With a drawing still ahead the tip stays, since nobody
    /// asked to drop that drawing.
    pub(super) fn undo(&mut self) {
        let Some(moment) = self.before_gesture() else { return };
        if !self.has_later_drawing() {
            self.tip = moment;
        }
        self.now = moment;
    }

    /// Where undo leads.
    pub fn before_gesture(&self) -> Option<Moment> {
        let first = self.entries[..=self.now.entry].iter().rposition(|entry| !entry.is_joined)?;
        let previous = first.checked_sub(1)?;
        Some(self.end_of(previous))
    }

    /// Where redo leads.
    pub fn after_gesture(&self) -> Option<Moment> {
        let next = self.next_after(self.now).entry;
        let joined = self.entries.get(next + 1..)?.iter().take_while(|entry| entry.is_joined).count();
        Some(self.end_of(next + joined))
    }

    /// The moment of a generation, after the edits that were made in it. `None` outside `generations`.
    pub fn find(&self, generation: Generation) -> Option<Moment> {
        if !self.generations().contains(&generation) {
            return None;
        }
        let has_begun =
            |entry: &HistoryEntry| entry.generation.after(entry.change.generations().min(1)) <= generation;
        let entry = self.entries[..=self.tip.entry].partition_point(has_begun) - 1;
        Some(Moment { entry, generations: generation.0 - self.entries[entry].generation.0 })
    }

    /// The first drawing after `moment`, as it was before anyone ran it.
    pub fn drawing_after(&self, moment: Moment) -> Option<Moment> {
        let standing = &self.entries[..=self.tip.entry];
        let first = (moment.entry + 1..standing.len()).find(|&index| standing[index].change.is_drawing())?;
        let is_more = |entry: &&HistoryEntry| entry.is_joined || entry.change.generations() == 0;
        let further_entries = standing[first + 1..].iter().take_while(is_more).count();
        Some(self.end_of(first + further_entries).min(self.tip))
    }

    /// The first moment with the saved edits, unless those were undone or replaced.
    pub fn saved_moment(&self) -> Option<Moment> {
        let entry =
            self.entries[..=self.tip.entry].iter().position(|entry| Some(entry.revision) == self.saved)?;
        Some(self.end_of(entry))
    }

    /// The changes that lead from one moment to a later one, each with whether it is joined to the one before.
    pub fn changes(&self, from: Moment, to: Moment) -> impl Iterator<Item = (Change, bool)> {
        let mut at = from;
        std::iter::from_fn(move || {
            if at >= to {
                return None;
            }
            let next = self.next_after(at);
            at = to.min(self.end_of(next.entry));
            let entry = &self.entries[next.entry];
            let change = match &entry.change {
                Change::Advance(_) => Change::Advance(at.generations - next.generations),
                change => change.clone(),
            };
            Some((change, entry.is_joined))
        })
    }

    /// The moment after the change that follows `moment`. If that is an advance, `generations` of it have passed.
    pub(super) fn moved_on(&self, moment: Moment, generations: u128) -> Moment {
        let next = self.next_after(moment);
        Moment { generations: next.generations + generations, ..next }
    }

    pub(super) fn end_of(&self, entry: usize) -> Moment {
        Moment { entry, generations: self.entries[entry].change.generations() }
    }

    /// Where the next change begins, or goes on.
    fn next_after(&self, moment: Moment) -> Moment {
        if moment == self.end_of(moment.entry) {
            Moment { entry: moment.entry + 1, generations: 0 }
        } else {
            moment
        }
    }
}
