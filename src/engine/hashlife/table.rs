//! Items in the order of their making, each found again by its hash.

use crate::engine::simd::{on_huge_pages, prefetch, release_spare};

pub trait Item: Copy {
    fn hash(&self) -> u64;
}

/// Item 0 is given at the start, and is never looked for.
pub struct InternTable<T> {
    pub items: Vec<T>,
    /// Open addressing. A slot holds an item's number under `mask`, and more of its hash in the bits
    /// above, so that a search seldom reads an item other than the one it wants.
    slots: Vec<u32>,
    mask: u32,
    most_items: usize,
}

impl<T: Item> InternTable<T> {
    /// Slots are between a quarter and a half full.
    pub const BYTES_AN_ITEM: usize = size_of::<T>() + 4 * size_of::<u32>();

    pub fn new(first: T, budget: usize) -> Self {
        let most_items = budget / size_of::<T>();
        let mut table = Self { items: vec![first], slots: Vec::new(), mask: 0, most_items };
        table.index();
        table
    }

    pub fn memory(&self) -> usize {
        self.items.len() * Self::BYTES_AN_ITEM
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((hash >> 32) as u32 & self.mask) as usize
    }

    #[inline(always)]
    pub fn prefetch_slot(&self, hash: u64) {
        prefetch(&self.slots, self.home(hash));
    }

    /// The number of the item that `is_same` accepts. If there is none, `item` is added.
    #[inline(always)]
    pub fn intern(&mut self, hash: u64, item: &T, is_same: impl Fn(&T) -> bool) -> u32 {
        let (mut place, tag) = (self.home(hash), hash as u32 & !self.mask);
        while self.slots[place] != 0 {
            let number = self.slots[place] ^ tag;
            if number <= self.mask && is_same(&self.items[number as usize]) {
                return number;
            }
            place = (place + 1) & self.mask as usize;
        }
        let number = self.items.len() as u32;
        if self.items.len() == self.items.capacity() {
            self.make_room();
        }
        self.items.push(*item);
        self.slots[place] = tag | number;
        if number > self.mask / 2 {
            self.index();
        }
        number
    }

    /// The last move within the budget copies an eighth of it. Pages cost nothing until they are used.
    #[cold]
    fn make_room(&mut self) {
        let least = 2 * self.items.len();
        let sizes = std::iter::successors(Some(self.most_items), |size| Some(size / 8));
        let mut items = on_huge_pages(sizes.take_while(|&size| size >= least).last().unwrap_or(least));
        items.extend_from_slice(&self.items);
        self.items = items;
    }

    /// To be called once items have been removed or changed.
    pub fn reindex(&mut self) {
        release_spare(&mut self.items);
        self.index();
    }

    #[cold]
    fn index(&mut self) {
        const LOOKAHEAD: usize = 16;
        let size = (2 * self.items.len() + 1).next_power_of_two().max(256);
        self.slots = on_huge_pages(size);
        self.slots.resize(size, 0);
        self.mask = (size - 1) as u32;
        let mut hashes = [0; LOOKAHEAD];
        for ahead in 1..self.items.len() + LOOKAHEAD {
            if ahead > LOOKAHEAD {
                let hash = hashes[ahead % LOOKAHEAD];
                let mut place = self.home(hash);
                while self.slots[place] != 0 {
                    place = (place + 1) & self.mask as usize;
                }
                self.slots[place] = hash as u32 & !self.mask | (ahead - LOOKAHEAD) as u32;
            }
            if let Some(item) = self.items.get(ahead) {
                hashes[ahead % LOOKAHEAD] = item.hash();
                self.prefetch_slot(hashes[ahead % LOOKAHEAD]);
            }
        }
    }
}
