//! Shortcuts back through history. Losing one makes going back slower, and loses nothing else.

use std::collections::BTreeMap;
use std::time::Duration;

use super::history::Moment;
use super::{Change, Snapshot};

#[derive(Clone, Debug)]
pub struct Checkpoint {
    pub moment: Moment,
    pub cells: Snapshot,
    /// The work that it took to get here from the start.
    pub effort: Duration,
}

#[derive(Clone, Default)]
pub struct Checkpoints {
    /// In order of their moments.
    copies: Vec<Checkpoint>,
    /// What takes an entry back, by its index, where the cells are too many to copy.
    inverses: BTreeMap<usize, Change>,
    bytes: usize,
}

impl Checkpoints {
    pub fn memory(&self) -> usize {
        self.bytes
    }

    /// The latest first.
    pub fn up_to(&self, moment: Moment) -> impl Iterator<Item = &Checkpoint> {
        self.copies[..self.copies.partition_point(|copy| copy.moment <= moment)].iter().rev()
    }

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
        let is_whole = to < from && self.inverses.range(to + 1..=from).count() == from - to;
        self.inverses.get(&from).filter(|_| is_whole)
    }

    pub fn forget_after(&mut self, moment: Moment) {
        while let Some(copy) = self.copies.pop_if(|copy| copy.moment > moment) {
            self.bytes -= copy.cells.memory();
        }
        self.bytes -=
            self.inverses.split_off(&(moment.entry + 1)).values().map(Change::memory).sum::<usize>();
    }

    /// Removes the copies that save the least work, and then the oldest inverses. The copy at `spared` stays.
    pub fn thin(&mut self, most_bytes: usize, spared: Option<Moment>) {
        while self.bytes > most_bytes {
            let gap = |index: usize| {
                let before = index.checked_sub(1).map_or(Duration::ZERO, |index| self.copies[index].effort);
                self.copies.get(index + 1).map_or(Duration::MAX, |next| next.effort.saturating_sub(before))
            };
            let others = (0..self.copies.len()).filter(|&index| Some(self.copies[index].moment) != spared);
            self.bytes -= match others.min_by_key(|&index| gap(index)) {
                Some(index) => self.copies.remove(index).cells.memory(),
                None if let Some((_, inverse)) = self.inverses.pop_first() => inverse.memory(),
                None => return,
            };
        }
    }
}
