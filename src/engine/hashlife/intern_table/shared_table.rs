//! An intern table while it is lent to threads, which add to it without a lock.
#![expect(unsafe_code, reason = "threads fill a vector's spare room while others read it")]

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::hash_index::HashIndex;
use super::{InternTable, Internable};
use crate::engine::simd::prefetch;

impl<T: Internable> InternTable<T> {
    /// Lends the table to `work`, which may share it among threads. The table cannot grow meanwhile, so its writers
    /// report that it is full while `spare` places are still left.
    pub fn lend<R>(&mut self, spare: usize, work: impl FnOnce(SharedTable<T>) -> R) -> R {
        let capacity = self.capacity();
        // If `work` panics, the new items are lost. The index, which would name them, is then lost too.
        let index = std::mem::take(&mut self.index);
        let counters =
            Counters { taken: AtomicU32::new(self.items.len() as u32), writers: AtomicU32::new(0) };
        let result = work(SharedTable {
            items: self.items.as_mut_ptr(),
            index: &index,
            counters: &counters,
            capacity: capacity as u32,
            full_at: capacity.saturating_sub(spare) as u32,
        });
        assert_eq!(counters.writers.load(Acquire), 0, "a writer was leaked");
        let length = counters.taken.load(Relaxed) as usize;
        assert!(length <= capacity, "a step went on after its table was full");
        // SAFETY: the length is within the capacity. Every writer has been dropped, and so has put an item into
        // each place that it kept.
        unsafe { self.items.set_len(length) };
        self.index = index;
        result
    }
}

/// The parts of a shared table that change. They have a cache line of their own, because the others are read all
/// the time.
#[repr(align(64))]
struct Counters {
    /// The places that hold an item or have been handed to a writer.
    taken: AtomicU32,
    /// The writers that have been made and not dropped.
    writers: AtomicU32,
}

/// An `InternTable` for the length of one `lend`. Each thread reads and adds items through a `TableWriter` of its own.
///
/// Writers take runs of places in the vector's spare capacity. A writer fills a place, and only then publishes its
/// number in the index. From there on the place is only read.
pub struct SharedTable<'a, T> {
    items: *mut T,
    index: &'a HashIndex,
    counters: &'a Counters,
    capacity: u32,
    /// A writer that takes places from this one on reports that the table is full.
    full_at: u32,
}

// SAFETY: a place is written by the one thread that took it, before its number is published and never after.
unsafe impl<T: Internable> Sync for SharedTable<'_, T> {}

impl<T: Internable> SharedTable<'_, T> {
    /// A writer that can work beside others.
    pub fn writer(&self) -> TableWriter<'_, T> {
        self.counters.writers.fetch_add(1, Relaxed);
        TableWriter { table: self, items: self.items, places: 0..0, is_alone: false, is_full: false }
    }

    /// A faster writer, which needs no atomic exchanges. The mutable borrow proves that there is no other.
    pub fn sole_writer(&mut self) -> TableWriter<'_, T> {
        let mut writer = self.writer();
        writer.is_alone = true;
        writer
    }
}

/// One thread's access to a `SharedTable`. When dropped, it gives back or blanks the places that it did not use.
pub struct TableWriter<'a, T: Internable> {
    table: &'a SharedTable<'a, T>,
    /// A copy of the table's pointer, which saves a load in every `get`.
    items: *mut T,
    /// The places that this writer has taken and not yet used.
    places: Range<u32>,
    /// Whether it came from `sole_writer`.
    is_alone: bool,
    /// Whether the table is nearly full, so that the thread must soon stop adding.
    pub is_full: bool,
}

impl<T: Internable> TableWriter<'_, T> {
    /// The number of places in use in the whole table.
    pub fn table_len(&self) -> usize {
        self.table.counters.taken.load(Relaxed) as usize
    }

    /// The item with this number.
    ///
    /// # Safety
    ///
    /// The item must have been in the table when it was lent, or `intern` must have returned its number since: on this
    /// thread, or on one that passed it on with release and acquire ordering. A bounds check could not stand in for
    /// that, because a place within bounds may be one that another thread is writing.
    #[inline(always)]
    pub unsafe fn get(&self, number: u32) -> &T {
        debug_assert!((number as usize) < self.table_len());
        // SAFETY: such an item has been written, and is not written again.
        unsafe { &*self.items.add(number as usize) }
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.table.index.slots, self.table.index.home(hash));
    }

    /// The number of the item that `is_same` accepts. If there is none, the result of `item` is added.
    #[inline(always)]
    pub fn intern(&mut self, hash: u64, item: impl Fn() -> T, is_same: impl Fn(&T) -> bool) -> u32 {
        let index = self.table.index;
        let mut place = index.home(hash);
        loop {
            // SAFETY: the index holds only the numbers of items that are written, and `search` acquires them.
            let is_wanted = |known| is_same(unsafe { self.get(known) });
            place = match index.search(hash, place, is_wanted) {
                Ok(known) => return known,
                Err(empty) => empty,
            };
            if self.places.is_empty() {
                self.take_places();
            }
            let number = self.places.start;
            // SAFETY: the place lies within the capacity, and no other thread knows of it yet.
            unsafe { self.items.add(number as usize).write(item()) };
            if index.fill(place, hash, number, self.is_alone) {
                self.places.start += 1;
                return number;
            }
        }
    }

    #[cold]
    fn take_places(&mut self) {
        const PLACES_PER_RUN: u32 = 128;
        let first = self.table.counters.taken.fetch_add(PLACES_PER_RUN, Relaxed);
        assert!(first + PLACES_PER_RUN <= self.table.capacity, "a step went on after its table was full");
        self.places = first..first + PLACES_PER_RUN;
        self.is_full = first >= self.table.full_at;
    }
}

impl<T: Internable> Drop for TableWriter<'_, T> {
    fn drop(&mut self) {
        if self.is_alone {
            // No other writer took places after these, so they are the last and can be given back.
            self.table.counters.taken.fetch_sub(self.places.len() as u32, Relaxed);
        } else {
            for number in self.places.clone() {
                // SAFETY: the place lies within the capacity, and its number was never published.
                unsafe { self.items.add(number as usize).write(T::blank()) };
            }
        }
        self.table.counters.writers.fetch_sub(1, Release);
    }
}
