//! Finds the number of an item from its hash.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::engine::simd::prefetch;

/// What an `InternTable` can hold.
pub trait Internable: Send + Sync {
    /// The value of item 0, which is never looked for. It also fills the places that a thread took and did not use.
    fn blank() -> Self;
    fn is_blank(&self) -> bool;
    fn hash(&self) -> u64;
}

/// A hash table of item numbers, with open addressing and linear probing. It holds no items itself.
///
/// A slot is 0 while it is empty. Otherwise it holds an item's number in the bits of `mask`, and more of the item's
/// hash in the bits above, so that a search seldom reads an item other than the one it wants. The owner keeps it at
/// most half full, so that every search ends. The default index has no slots and cannot be searched.
#[derive(Default)]
pub struct HashIndex {
    pub slots: Vec<AtomicU32>,
    pub mask: u32,
}

impl HashIndex {
    /// The slot at which a search for `hash` starts.
    #[inline(always)]
    pub fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask) as usize
    }

    /// Searches from slot `place` on. Returns the number that `is_wanted` accepts, or else the first empty slot.
    #[inline(always)]
    pub fn search(&self, hash: u64, mut place: usize, is_wanted: impl Fn(u32) -> bool) -> Result<u32, usize> {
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

    /// Puts `number` into the empty slot `place`. Returns false if another thread filled the slot first. A thread
    /// that `is_alone` saves the cost of an atomic exchange.
    #[inline(always)]
    pub fn fill(&self, place: usize, hash: u64, number: u32, is_alone: bool) -> bool {
        let slot = hash as u32 & !self.mask | number;
        if is_alone {
            self.slots[place].store(slot, Release);
            return true;
        }
        self.slots[place].compare_exchange(0, slot, AcqRel, Relaxed).is_ok()
    }

    /// Indexes `items`, which are numbered from `first` on. They are hashed in batches, so that the waits for their
    /// slots overlap.
    pub fn add_all<T: Internable>(&self, first: usize, items: &[T], is_alone: bool) {
        const BATCH: usize = 32;
        for (first, batch) in (first as u32..).step_by(BATCH).zip(items.chunks(BATCH)) {
            let mut hashes = [0; BATCH];
            for (hash, item) in hashes.iter_mut().zip(batch) {
                *hash = item.hash();
                prefetch(&self.slots, self.home(*hash));
            }
            for ((number, hash), item) in (first..).zip(hashes).zip(batch) {
                if item.is_blank() {
                    continue;
                }
                while let Err(place) = self.search(hash, self.home(hash), |_| false) {
                    if self.fill(place, hash, number, is_alone) {
                        break;
                    }
                }
            }
        }
    }
}
