//! Shortcuts back through history. Losing one makes going back slower, and loses nothing else.

use std::collections::BTreeMap;
use std::time::Duration;

use super::history::Moment;
use super::{Change, Snapshot};

/// A copy of the cells at one moment of history.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub moment: Moment,
    pub cells: Snapshot,
    /// The work that it took to get here from the start.
    pub effort: Duration,
}

/// The shortcuts of one timeline: copies of the cells to replay from, and changes that take an entry back.
///
/// They must describe the history as it is, so the owner calls `forget_after` when it rewrites any of that. It
/// calls `thin` to keep them within its memory.
#[derive(Clone, Default)]
pub struct Checkpoints {
    /// In order of their moments.
    copies: Vec<Checkpoint>,
    /// What takes an entry back, by its index, where the cells are too many to copy.
    inverses: BTreeMap<usize, Change>,
    /// The memory of all copies and inverses.
    bytes: usize,
}

impl Checkpoints {
    pub fn memory(&self) -> usize {
        self.bytes
    }

    /// The checkpoints at or before a moment, the latest first.
    pub fn up_to(&self, moment: Moment) -> impl Iterator<Item = &Checkpoint> {
        self.copies[..self.copies.partition_point(|copy| copy.moment <= moment)].iter().rev()
    }

    /// Keeps a checkpoint, unless there is one for its moment already.
    pub fn add(&mut self, checkpoint: Checkpoint) {
        if let Err(index) = self.copies.binary_search_by_key(&checkpoint.moment, |copy| copy.moment) {
            self.bytes += checkpoint.cells.memory();
            self.copies.insert(index, checkpoint);
        }
    }

    pub fn add_inverse(&mut self, entry: usize, inverse: Change) {
        self.bytes += inverse.memory();
        self.inverses.insert(entry, inverse);
    }

    /// The first of the inverses that lead from `from` back to the end of an earlier entry, if all are here.
    pub fn inverse_towards(&self, from: usize, to: usize) -> Option<&Change> {
        let has_every_inverse = to < from && self.inverses.range(to + 1..=from).count() == from - to;
        if has_every_inverse { self.inverses.get(&from) } else { None }
    }

    pub fn forget_after(&mut self, moment: Moment) {
        while let Some(copy) = self.copies.pop_if(|copy| copy.moment > moment) {
            self.bytes -= copy.cells.memory();
        }
        let later_inverses = self.inverses.split_off(&(moment.entry + 1));
        self.bytes -= later_inverses.values().map(Change::memory).sum::<usize>();
    }

    /// Removes the copies that save the least work, and then the oldest inverses. The copy at `spared` stays.
    pub fn thin(&mut self, max_bytes: usize, spared: Option<Moment>) {
        while self.bytes > max_bytes {
            let removable = (0..self.copies.len()).filter(|&index| Some(self.copies[index].moment) != spared);
            if let Some(index) = removable.min_by_key(|&index| self.gap_without(index)) {
                let copy = self.copies.remove(index);
                self.bytes -= copy.cells.memory();
            } else if let Some((_, inverse)) = self.inverses.pop_first() {
                self.bytes -= inverse.memory();
            } else {
                return;
            }
        }
    }

    /// The work between the two neighbours of a copy. The latest copy has no end to its gap, so it goes last.
    fn gap_without(&self, index: usize) -> Duration {
        let Some(next) = self.copies.get(index + 1) else { return Duration::MAX };
        let effort_before = if index == 0 { Duration::ZERO } else { self.copies[index - 1].effort };
        next.effort.saturating_sub(effort_before)
    }
}
