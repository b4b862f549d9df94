//! Items in the order of their making, each found again by its hash. Threads add to it without a lock.
#![expect(unsafe_code, reason = "threads fill a vector's spare room while others read it")]

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use rayon::prelude::*;

use crate::engine::simd::{on_huge_pages, prefetch, release_spare};

pub trait Item: Send + Sync {
    /// Item 0, which is never looked for. It also fills the places that a thread took and did not use.
    fn blank() -> Self;
    fn is_blank(&self) -> bool;
    fn hash(&self) -> u64;
}

/// Open addressing. A slot holds an item's number under `mask`, and more of its hash in the bits
/// above, so that a search seldom reads an item other than the one it wants.
struct Index {
    slots: Vec<AtomicU32>,
    mask: u32,
}

impl Index {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask) as usize
    }

    /// The number that `is_wanted`, or else the first empty slot from `place` on.
    #[inline(always)]
    fn search(&self, hash: u64, mut place: usize, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
        loop {
            let slot = self.slots[place].load(Acquire);
            let number = slot ^ hash as u32 & !self.mask;
            if slot == 0 {
                return Err(place);
            } else if number <= self.mask && is_wanted(number) {
                return Ok(number);
            }
            place = (place + 1) & self.mask as usize;
        }
    }

    /// Returns false if another thread was there first.
    #[inline(always)]
    fn fill(&self, place: usize, hash: u64, number: u32, is_alone: bool) -> bool {
        let slot = hash as u32 & !self.mask | number;
        if is_alone {
            self.slots[place].store(slot, Release);
        }
        is_alone || self.slots[place].compare_exchange(0, slot, AcqRel, Relaxed).is_ok()
    }

    fn add_all<T: Item>(&self, first: usize, items: &[T], is_alone: bool) {
        const BATCH: usize = 32;
        for (first, batch) in (first as u32..).step_by(BATCH).zip(items.chunks(BATCH)) {
            let mut hashes = [0; BATCH];
            for (hash, item) in hashes.iter_mut().zip(batch) {
                *hash = item.hash();
                prefetch(&self.slots, self.home(*hash));
            }
            for ((number, hash), _) in (first..).zip(hashes).zip(batch).filter(|(_, item)| !item.is_blank()) {
                while let Err(place) = self.search(hash, self.home(hash), |_| false)
                    && !self.fill(place, hash, number, is_alone)
                {}
            }
        }
    }
}

pub struct InternTable<T> {
    pub items: Vec<T>,
    index: Index,
    most_items: usize,
}

impl<T: Item> InternTable<T> {
    /// Slots are between a quarter and a half full.
    pub const BYTES_AN_ITEM: usize = size_of::<T>() + 4 * size_of::<u32>();

    pub fn new(budget: usize) -> Self {
        let index = Index { slots: Vec::new(), mask: 0 };
        let mut table = Self { items: vec![T::blank()], index, most_items: budget / size_of::<T>() };
        table.index(0, 1);
        table
    }

    pub fn memory(&self) -> usize {
        self.items.len() * Self::BYTES_AN_ITEM
    }

    /// The number of the item that `is_same` accepts. If there is none, `item` is added.
    #[inline]
    pub fn intern(&mut self, item: T, is_same: impl Fn(&T) -> bool) -> u32 {
        self.reserve(1, 1);
        let (hash, number) = (item.hash(), self.items.len() as u32);
        let found =
            self.index.search(hash, self.index.home(hash), |known| is_same(&self.items[known as usize]));
        found.unwrap_or_else(|place| {
            self.items.push(item);
            self.index.fill(place, hash, number, true);
            number
        })
    }

    fn capacity(&self) -> usize {
        self.items.capacity().min(self.index.slots.len() / 2)
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.items.len() + more <= self.capacity()
    }

    /// The last move within the budget copies an eighth of it. Pages cost nothing until they are used.
    #[inline]
    pub fn reserve(&mut self, more: usize, threads: usize) {
        let least = self.items.len() + more;
        if least > self.items.capacity() {
            let sizes = std::iter::successors(Some(self.most_items), |size| Some(size / 8));
            let mut items =
                on_huge_pages(sizes.take_while(|&size| size >= 2 * least).last().unwrap_or(2 * least));
            items.append(&mut self.items);
            self.items = items;
        }
        if least > self.index.slots.len() / 2 {
            self.index(more, threads);
        }
    }

    /// To be called once items have been removed or changed.
    pub fn reindex(&mut self, threads: usize) {
        release_spare(&mut self.items);
        self.index(0, threads);
    }

    #[cold]
    fn index(&mut self, more: usize, threads: usize) {
        const SHARE: usize = 1 << 16;
        let size = (2 * (self.items.len() + more)).next_power_of_two().max(256);
        self.index = Index { slots: on_huge_pages(size), mask: (size - 1) as u32 };
        if threads > 1 && self.items.len() > SHARE {
            self.index
                .slots
                .par_extend((0..size).into_par_iter().with_min_len(SHARE).map(|_| AtomicU32::new(0)));
            let shares = self.items.par_chunks(SHARE).enumerate();
            shares.for_each(|(share, items)| self.index.add_all(share * SHARE, items, false));
        } else {
            self.index.slots.resize_with(size, AtomicU32::default);
            self.index.add_all(0, &self.items, true);
        }
    }

    /// Lends the table to threads. It cannot grow meanwhile, and says that it is full with `spare` places left.
    pub fn shared<R>(&mut self, spare: usize, work: impl FnOnce(&SharedTable<T>) -> R) -> R {
        let table = SharedTable {
            capacity: self.capacity() as u32,
            full_at: self.capacity().saturating_sub(spare) as u32,
            taken: Taken(AtomicU32::new(self.items.len() as u32)),
            items: self.items.as_mut_ptr(),
            index: &self.index,
        };
        let result = work(&table);
        // SAFETY: every place that was taken lies within the capacity, and its `Writer`, which cannot outlive
        // `work`, has put an item there.
        unsafe { self.items.set_len(table.len()) };
        result
    }
}

/// On a cache line of its own, since it changes and the fields beside it are read all the time.
#[repr(align(64))]
struct Taken(AtomicU32);

pub struct SharedTable<'a, T> {
    items: *mut T,
    index: &'a Index,
    taken: Taken,
    capacity: u32,
    full_at: u32,
}

// SAFETY: a place is written by the one thread that took it, before its number is published and never after.
unsafe impl<T: Item> Sync for SharedTable<'_, T> {}

impl<T: Item> SharedTable<'_, T> {
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed) as usize
    }

    pub fn writer(&self, is_alone: bool) -> Writer<'_, T> {
        Writer { table: self, items: self.items, places: 0..0, is_alone, is_full: false }
    }
}

/// One thread's way into a shared table.
pub struct Writer<'a, T: Item> {
    table: &'a SharedTable<'a, T>,
    items: *mut T,
    /// Taken, and not used yet.
    places: Range<u32>,
    /// No other writer exists.
    is_alone: bool,
    pub is_full: bool,
}

impl<T: Item> Writer<'_, T> {
    /// `number` comes from this table: from `intern`, or from an item in it.
    #[inline(always)]
    pub fn get(&self, number: u32) -> &T {
        debug_assert!((number as usize) < self.table.len());
        // SAFETY: such a number was published after its item was written.
        unsafe { &*self.items.add(number as usize) }
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.table.index.slots, self.table.index.home(hash));
    }

    /// As `InternTable::intern`.
    #[inline(always)]
    pub fn intern(&mut self, hash: u64, item: impl Fn() -> T, is_same: impl Fn(&T) -> bool) -> u32 {
        let index = self.table.index;
        let mut place = index.home(hash);
        loop {
            place = match index.search(hash, place, |known| is_same(self.get(known))) {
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
        const AT_ONCE: u32 = 128;
        let first = self.table.taken.0.fetch_add(AT_ONCE, Relaxed);
        assert!(first + AT_ONCE <= self.table.capacity, "a step went on after its table was full");
        (self.places, self.is_full) = (first..first + AT_ONCE, first >= self.table.full_at);
    }
}

impl<T: Item> Drop for Writer<'_, T> {
    fn drop(&mut self) {
        if self.is_alone {
            self.table.taken.0.fetch_sub(self.places.len() as u32, Relaxed);
            return;
        }
        for number in self.places.clone() {
            // SAFETY: as in `intern`.
            unsafe { self.items.add(number as usize).write(T::blank()) };
        }
    }
}
