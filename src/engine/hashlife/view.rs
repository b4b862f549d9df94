//! A store as the threads of one step see it.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::futures::{CLAIMED, Future, NearFutures, UNKNOWN};
use super::store::{Branch, SPARE_A_THREAD, SquareStore, hash_of, is_same};
use super::table::{InternTable, Item as _, SharedTable, Writer};
use crate::engine::simd::prefetch;
use crate::life::quadtree::{EMPTY, Grow, Id, LEAF_FLAG, Leaf, LeafForm, Quarters, Squares};

pub struct SharedStore<'a> {
    form: LeafForm,
    is_alone: bool,
    leaves: &'a SharedTable<'a, Leaf>,
    branches: &'a SharedTable<'a, Branch>,
    near_futures: &'a NearFutures,
}

impl SharedStore<'_> {
    /// Lends a store to so many threads, which each make one `view` of it.
    pub fn lend<R>(store: &mut SquareStore, threads: usize, work: impl FnOnce(&SharedStore) -> R) -> R {
        store.get_ready_for(threads, threads);
        let (form, near_futures, spare) = (store.form(), &store.near_futures, SPARE_A_THREAD * threads);
        store.leaves.shared(spare, |leaves| {
            store.branches.shared(spare, |branches| {
                work(&SharedStore { form, is_alone: threads == 1, leaves, branches, near_futures })
            })
        })
    }

    pub fn view(&self) -> View<'_> {
        let (leaves, branches) = (self.leaves.writer(self.is_alone), self.branches.writer(self.is_alone));
        View { store: self, leaves, branches, new_near_futures: 0 }
    }
}

/// One thread's side of a shared store.
pub struct View<'a> {
    store: &'a SharedStore<'a>,
    leaves: Writer<'a, Leaf>,
    branches: Writer<'a, Branch>,
    /// Not yet in the store's count.
    new_near_futures: isize,
}

impl View<'_> {
    /// The step must stop, so that a table can grow.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.leaves.is_full | self.branches.is_full
    }

    /// Of the whole store.
    pub fn memory(&mut self) -> usize {
        let SharedStore { leaves, branches, near_futures, .. } = self.store;
        if self.new_near_futures != 0 {
            near_futures.add_to_count(std::mem::take(&mut self.new_near_futures));
        }
        leaves.len() * InternTable::<Leaf>::BYTES_AN_ITEM
            + branches.len() * InternTable::<Branch>::BYTES_AN_ITEM
            + near_futures.memory()
    }

    #[inline(always)]
    pub fn get(&self, future: Future) -> Id {
        match future {
            Future::Full(id) => self.branches.get(id).future.load(Acquire),
            Future::Near(key) => self.store.near_futures.shard(key.0).get(&key).copied().unwrap_or(UNKNOWN),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, future: Future, result: Id) {
        match future {
            Future::Full(id) => self.branches.get(id).future.store(result, Release),
            Future::Near(key) => {
                let old = self.store.near_futures.shard(key.0).insert(key, result);
                self.new_near_futures += isize::from(old.is_none());
            }
        }
    }

    /// Returns what was there before. If that is `UNKNOWN`, the claim is this thread's.
    pub fn claim(&mut self, future: Future) -> Id {
        match (self.get(future), future) {
            (UNKNOWN, Future::Full(id)) => {
                let claim = self.branches.get(id).future.compare_exchange(UNKNOWN, CLAIMED, AcqRel, Acquire);
                claim.unwrap_or_else(|other| other)
            }
            (UNKNOWN, Future::Near(key)) => {
                let mut shard = self.store.near_futures.shard(key.0);
                shard.get(&key).copied().unwrap_or_else(|| {
                    shard.insert(key, CLAIMED);
                    self.new_near_futures += 1;
                    UNKNOWN
                })
            }
            (known, _) => known,
        }
    }

    /// Gives a claim up. A helper may have finished the work meanwhile.
    pub fn release(&mut self, future: Future) {
        match future {
            Future::Full(id) => {
                let _ = self.branches.get(id).future.compare_exchange(CLAIMED, UNKNOWN, AcqRel, Relaxed);
            }
            Future::Near(key) => {
                let mut shard = self.store.near_futures.shard(key.0);
                if shard.get(&key) == Some(&CLAIMED) {
                    shard.remove(&key);
                    self.new_near_futures -= 1;
                }
            }
        }
    }

    /// As `join` for each, with their waits for memory overlapped.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, squares: &[Quarters; N]) -> [Id; N] {
        let mut hashes = [0; N];
        for (hash, quarters) in hashes.iter_mut().zip(squares) {
            *hash = hash_of(*quarters);
            self.branches.prefetch_slot(*hash);
        }

        let mut ids = [EMPTY; N];
        for index in 0..N {
            ids[index] = self.intern(hashes[index], squares[index]);
        }
        ids
    }

    #[inline(always)]
    fn intern(&mut self, hash: u64, quarters: Quarters) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let branch = || Branch { quarters, future: UNKNOWN.into() };
        self.branches.intern(hash, branch, |known| known.quarters == quarters)
    }

    /// Returns the hash for `intern_leaf`.
    #[inline(always)]
    pub fn prefetch_slot_of(&self, leaf: &Leaf) -> u64 {
        let hash = leaf.hash();
        self.leaves.prefetch_slot(hash);
        hash
    }

    #[inline(always)]
    pub fn intern_leaf(&mut self, hash: u64, leaf: &Leaf) -> Id {
        if leaf.is_blank() {
            return EMPTY;
        }
        self.leaves.intern(hash, || *leaf, |known| is_same(known, leaf)) | LEAF_FLAG
    }

    #[inline(always)]
    pub fn prefetch_branch(&self, id: Id) {
        prefetch(std::slice::from_ref(self.branches.get(id)), 0);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        let halves = &self.leaf(id).0;
        prefetch(halves, 0);
        prefetch(halves, halves.len() / 2);
    }
}

impl Drop for View<'_> {
    fn drop(&mut self) {
        self.memory();
    }
}

impl Squares for View<'_> {
    fn form(&self) -> LeafForm {
        self.store.form
    }

    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        self.leaves.get(id & !LEAF_FLAG)
    }

    #[inline(always)]
    fn quarters(&self, id: Id) -> Quarters {
        self.branches.get(id).quarters
    }
}

impl Grow for View<'_> {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        self.intern_leaf(leaf.hash(), leaf)
    }

    #[inline]
    fn join(&mut self, quarters: Quarters) -> Id {
        self.intern(hash_of(quarters), quarters)
    }
}
