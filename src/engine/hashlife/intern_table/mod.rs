//! A table that stores each distinct item once, and names it by a number.

mod hash_index;
mod shared_table;

use std::sync::atomic::AtomicU32;

use rayon::prelude::*;

use crate::memory::release_spare;
use hash_index::HashIndex;
pub use hash_index::Internable;
pub use shared_table::{SharedTable, TableWriter};

/// Distinct items, numbered in the order in which they were added, and found again by their hashes.
///
/// One thread adds items with `intern`. For a step, `lend` hands the table to any number of threads. An item keeps
/// its number until `retain` removes an earlier one.
///
/// Every number in `index` is below `items.len()`. Threads read items without a bounds check on the strength of
/// that, so the vector is private, and whatever shortens it empties the index.
pub struct InternTable<T> {
    items: Vec<T>,
    index: HashIndex,
    /// How many items would fill the whole budget of memory.
    max_items: usize,
}

impl<T: Internable> InternTable<T> {
    /// The memory of one item with its share of the index, which is between a quarter and a half full.
    pub const BYTES_PER_ITEM: usize = size_of::<T>() + 4 * size_of::<u32>();

    pub fn new(budget_bytes: usize) -> Self {
        let max_items = budget_bytes / size_of::<T>();
        let mut table = Self { items: vec![T::blank()], index: HashIndex::default(), max_items };
        table.rebuild_index(0, 1);
        table
    }

    #[inline(always)]
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// After a change that affects an item's hash, `reindex` must be called.
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// Removes the items whose numbers are not kept, and moves the rest down. `reindex` must be called afterwards.
    pub fn retain(&mut self, is_kept: impl Fn(u32) -> bool) {
        self.index = HashIndex::default();
        let mut number = 0;
        self.items.retain(|_| {
            let keeps = is_kept(number);
            number += 1;
            keeps
        });
    }

    pub fn memory(&self) -> usize {
        self.items.len() * Self::BYTES_PER_ITEM
    }

    /// The number of the item that `is_same` accepts. If there is none, `item` is added.
    #[inline]
    pub fn intern(&mut self, item: T, is_same: impl Fn(&T) -> bool) -> u32 {
        self.reserve(1, 1);
        let hash = item.hash();
        let number = self.items.len() as u32;
        let found =
            self.index.search(hash, self.index.home(hash), |known| is_same(&self.items[known as usize]));
        match found {
            Ok(known) => known,
            Err(place) => {
                self.items.push(item);
                self.index.fill(place, hash, number, true);
                number
            }
        }
    }

    fn capacity(&self) -> usize {
        self.items.capacity().min(self.index.slots.len() / 2)
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.items.len() + more <= self.capacity()
    }

    /// Makes room for `more` items. `threads` may share the work of indexing.
    ///
    /// The vector grows eightfold, to sizes that end at the budget, so the last move copies only an eighth of that.
    /// Its pages cost nothing until they are used.
    #[inline]
    pub fn reserve(&mut self, more: usize, threads: usize) {
        let least = self.items.len() + more;
        if least > self.items.capacity() {
            let sizes = std::iter::successors(Some(self.max_items), |size| Some(size / 8));
            let capacity = sizes.take_while(|&size| size >= 2 * least).last().unwrap_or(2 * least);
            let mut items = Vec::with_capacity(capacity);
            items.append(&mut self.items);
            self.items = items;
        }
        if least > self.index.slots.len() / 2 {
            self.rebuild_index(more, threads);
        }
    }

    /// Makes the items findable again after some were removed or changed, and hands unused pages back.
    pub fn reindex(&mut self, threads: usize) {
        release_spare(&mut self.items);
        self.rebuild_index(0, threads);
    }

    #[cold]
    fn rebuild_index(&mut self, more: usize, threads: usize) {
        const ITEMS_PER_TASK: usize = 1 << 16;
        let size = (2 * (self.items.len() + more)).next_power_of_two().max(256);
        self.index = HashIndex { slots: Vec::with_capacity(size), mask: (size - 1) as u32 };
        if threads > 1 && self.items.len() > ITEMS_PER_TASK {
            let empty_slots =
                (0..size).into_par_iter().with_min_len(ITEMS_PER_TASK).map(|_| AtomicU32::new(0));
            self.index.slots.par_extend(empty_slots);
            let shares = self.items.par_chunks(ITEMS_PER_TASK).enumerate();
            shares.for_each(|(share, items)| self.index.add_all(share * ITEMS_PER_TASK, items, false));
        } else {
            self.index.slots.resize_with(size, AtomicU32::default);
            self.index.add_all(0, &self.items, true);
        }
    }
}
