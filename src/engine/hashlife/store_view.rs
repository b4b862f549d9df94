//! The store of squares as the threads of one step see it.
#![expect(unsafe_code, reason = "squares are read without a check while other threads add more")]

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::futures::{CLAIMED, FutureKey, NearFutures, UNKNOWN};
use super::intern_table::{InternTable, Internable as _, SharedTable, TableWriter};
use super::square_store::{Branch, SPARE_SQUARES_PER_THREAD, SquareStore, hash_of, is_same};
use crate::engine::simd::prefetch;
use crate::life::quadtree::{EMPTY, Grow, Id, LEAF_FLAG, Leaf, LeafForm, Quarters, Squares};

/// A `SquareStore` for the length of one attempt at a step. Each thread works through a `StoreView` of it.
pub struct SharedStore<'a> {
    form: LeafForm,
    leaves: SharedTable<'a, Leaf>,
    branches: SharedTable<'a, Branch>,
    near_futures: &'a NearFutures,
}

impl SharedStore<'_> {
    /// Makes room in `store` for so many threads, and lends it to `work`. This is the only way to get a view.
    ///
    /// # Safety
    ///
    /// Views look squares up without a check. So each id that `work` gives to a view, and each that it reaches from
    /// there, must name a square of this store: a leaf where a leaf is asked for, and a branch elsewhere. Ids from
    /// before a garbage collection do not, and neither do `UNKNOWN` and `CLAIMED`. A new id may pass from one thread
    /// to another only through the store.
    pub unsafe fn lend<R>(store: &mut SquareStore, threads: usize, work: impl FnOnce(SharedStore) -> R) -> R {
        store.reserve_for(threads, threads);
        let form = store.form();
        let near_futures = &store.near_futures;
        let spare = SPARE_SQUARES_PER_THREAD * threads;
        store.leaves.lend(spare, |leaves| {
            store.branches.lend(spare, |branches| work(SharedStore { form, leaves, branches, near_futures }))
        })
    }

    /// A view for one of several threads.
    pub fn view(&self) -> StoreView<'_> {
        StoreView {
            form: self.form,
            leaves: self.leaves.writer(),
            branches: self.branches.writer(),
            near_futures: self.near_futures,
            new_near_futures: 0,
        }
    }

    /// A faster view, for a thread that has the store to itself.
    pub fn sole_view(&mut self) -> StoreView<'_> {
        StoreView {
            form: self.form,
            leaves: self.leaves.sole_writer(),
            branches: self.branches.sole_writer(),
            near_futures: self.near_futures,
            new_near_futures: 0,
        }
    }
}

/// One thread's access to a `SharedStore`: it reads and makes squares, and reads, claims and records their futures.
///
/// The thread must stop soon after `is_full`, since the tables cannot grow while they are lent.
pub struct StoreView<'a> {
    form: LeafForm,
    leaves: TableWriter<'a, Leaf>,
    branches: TableWriter<'a, Branch>,
    near_futures: &'a NearFutures,
    /// The near futures that this thread has added, less those removed, since it last updated the store's count.
    new_near_futures: isize,
}

impl StoreView<'_> {
    #[inline(always)]
    fn branch(&self, id: Id) -> &Branch {
        // SAFETY: the caller of `SharedStore::lend` has promised that the id names a branch of this store.
        unsafe { self.branches.get(id) }
    }

    /// Whether the step must stop, so that a table can grow.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.leaves.is_full | self.branches.is_full
    }

    /// The bytes that the whole store takes.
    pub fn memory(&mut self) -> usize {
        self.report_near_futures();
        self.leaves.table_len() * InternTable::<Leaf>::BYTES_PER_ITEM
            + self.branches.table_len() * InternTable::<Branch>::BYTES_PER_ITEM
            + self.near_futures.memory()
    }

    fn report_near_futures(&mut self) {
        if self.new_near_futures != 0 {
            self.near_futures.add_to_count(self.new_near_futures);
            self.new_near_futures = 0;
        }
    }

    /// The square that `future` comes to, or `UNKNOWN`, or `CLAIMED`.
    #[inline(always)]
    pub fn get(&self, future: FutureKey) -> Id {
        match future {
            FutureKey::Full(id) => self.branch(id).future.load(Acquire),
            FutureKey::Near(key) => self.near_futures.shard(key.0).get(&key).copied().unwrap_or(UNKNOWN),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, future: FutureKey, result: Id) {
        match future {
            FutureKey::Full(id) => self.branch(id).future.store(result, Release),
            FutureKey::Near(key) => {
                let old = self.near_futures.shard(key.0).insert(key, result);
                self.new_near_futures += isize::from(old.is_none());
            }
        }
    }

    /// Tries to reserve the work on `future`, and returns what was there before. If that is `UNKNOWN`, the claim is
    /// this thread's, and it must `set` or `release` it.
    pub fn claim(&mut self, future: FutureKey) -> Id {
        match (self.get(future), future) {
            (UNKNOWN, FutureKey::Full(id)) => {
                let claim = self.branch(id).future.compare_exchange(UNKNOWN, CLAIMED, AcqRel, Acquire);
                claim.unwrap_or_else(|other| other)
            }
            (UNKNOWN, FutureKey::Near(key)) => {
                let mut shard = self.near_futures.shard(key.0);
                if let Some(&known) = shard.get(&key) {
                    return known;
                }
                shard.insert(key, CLAIMED);
                self.new_near_futures += 1;
                UNKNOWN
            }
            (known, _) => known,
        }
    }

    /// Gives a claim up, unless a helper has finished the work meanwhile.
    pub fn release(&mut self, future: FutureKey) {
        match future {
            FutureKey::Full(id) => {
                let _ = self.branch(id).future.compare_exchange(CLAIMED, UNKNOWN, AcqRel, Relaxed);
            }
            FutureKey::Near(key) => {
                let mut shard = self.near_futures.shard(key.0);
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

    /// Starts to fetch the leaf's slot in the index, and returns its hash for `intern_leaf`.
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
        prefetch(std::slice::from_ref(self.branch(id)), 0);
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        let halves = &self.leaf(id).0;
        prefetch(halves, 0);
        prefetch(halves, halves.len() / 2);
    }
}

impl Drop for StoreView<'_> {
    fn drop(&mut self) {
        self.report_near_futures();
    }
}

impl Squares for StoreView<'_> {
    fn form(&self) -> LeafForm {
        self.form
    }

    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        // SAFETY: the caller of `SharedStore::lend` has promised that the id names a leaf of this store.
        unsafe { self.leaves.get(id & !LEAF_FLAG) }
    }

    #[inline(always)]
    fn quarters(&self, id: Id) -> Quarters {
        self.branch(id).quarters
    }
}

impl Grow for StoreView<'_> {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        self.intern_leaf(leaf.hash(), leaf)
    }

    #[inline]
    fn join(&mut self, quarters: Quarters) -> Id {
        self.intern(hash_of(quarters), quarters)
    }
}
