//! Garbage collection: marks the squares that are still wanted, and slides them down over the rest.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::futures::UNKNOWN;
use super::intern_table::InternTable;
use super::square_store::{Branch, SquareStore};
use crate::engine::simd::prefetch;
use crate::life::quadtree::{EMPTY, Id, LEAF_FLAG, Leaf};

/// How far ahead in the queue of branches the next one is fetched from memory.
const PREFETCH_DISTANCE: usize = 12;

/// Keeps the squares under `roots`, and returns their new ids. The futures of those squares are kept too, unless
/// everything would then take more than `max_bytes`.
pub fn collect(store: &mut SquareStore, roots: &[Id], max_bytes: usize, threads: usize) -> Survivors {
    let survivors = Survivors::under(store, roots, Some(max_bytes));
    store.leaves.retain(|number| survivors.leaves.rank(number).is_some());
    store.branches.retain(|number| survivors.branches.rank(number).is_some());
    for Branch { quarters, future } in store.branches.items_mut() {
        *quarters = quarters.map(|quarter| survivors.renamed(quarter));
        *future.get_mut() = survivors.renamed(*future.get_mut());
    }
    store.near_futures.rename(|id| survivors.renamed(id));
    store.leaves.reindex(threads);
    store.branches.reindex(threads);
    survivors
}

/// The squares that survive a collection. A survivor's new number is the count of survivors before it.
pub struct Survivors {
    leaves: RankedSet,
    branches: RankedSet,
}

impl Survivors {
    /// Marks the squares under `roots`. With a limit, it marks their futures too, but starts again without them
    /// once they take more than so many bytes.
    fn under(store: &SquareStore, roots: &[Id], futures_limit: Option<usize>) -> Self {
        let branches = store.branches.items();
        let mut survivors = Self {
            leaves: RankedSet::new(store.leaves.items().len()),
            branches: RankedSet::new(branches.len()),
        };
        // A queue, so that a branch has arrived from memory when its turn comes.
        let mut waiting = VecDeque::new();
        for &id in roots.iter().chain(&[EMPTY, LEAF_FLAG]) {
            survivors.mark(id, &mut waiting);
        }
        while let Some(id) = waiting.pop_front() {
            if futures_limit.is_some_and(|max_bytes| survivors.memory() > max_bytes) {
                return Self::under(store, roots, None);
            }
            let coming = waiting.get(PREFETCH_DISTANCE).copied().unwrap_or(EMPTY);
            prefetch(branches, coming as usize);
            let Branch { quarters, future } = &branches[id as usize];
            for &quarter in quarters {
                survivors.mark(quarter, &mut waiting);
            }
            if futures_limit.is_some() {
                let future = future.load(Relaxed);
                if future != UNKNOWN {
                    survivors.mark(future, &mut waiting);
                }
            }
        }
        survivors.leaves.rank_all();
        survivors.branches.rank_all();
        survivors
    }

    /// Marks a square. A branch that is marked for the first time joins the queue.
    #[inline(always)]
    fn mark(&mut self, id: Id, waiting: &mut VecDeque<Id>) {
        if id & LEAF_FLAG != 0 {
            self.leaves.insert(id & !LEAF_FLAG);
            return;
        }
        let is_new = self.branches.insert(id);
        if is_new {
            waiting.push_back(id);
        }
    }

    fn memory(&self) -> usize {
        self.leaves.count * InternTable::<Leaf>::BYTES_PER_ITEM
            + self.branches.count * InternTable::<Branch>::BYTES_PER_ITEM
    }

    /// A square's id after the collection, or `UNKNOWN` if it is not kept.
    pub fn renamed(&self, id: Id) -> Id {
        let set = if id & LEAF_FLAG != 0 { &self.leaves } else { &self.branches };
        set.rank(id & !LEAF_FLAG).map_or(UNKNOWN, |rank| rank | id & LEAF_FLAG)
    }
}

/// A set of numbers that, once it is complete and `rank_all` has run, can say how many members lie below any one.
struct RankedSet {
    /// Members as bits, each word with the number of members before it.
    words: Vec<(u32, u32)>,
    count: usize,
}

impl RankedSet {
    fn new(size: usize) -> Self {
        Self { words: vec![(0, 0); size.div_ceil(32)], count: 0 }
    }

    /// Adds a number, and returns whether it is new.
    fn insert(&mut self, number: u32) -> bool {
        let word = &mut self.words[number as usize / 32].0;
        let bit = 1 << (number % 32);
        let is_new = *word & bit == 0;
        *word |= bit;
        self.count += usize::from(is_new);
        is_new
    }

    fn rank_all(&mut self) {
        let mut count = 0;
        for (word, before) in &mut self.words {
            *before = count;
            count += word.count_ones();
        }
    }

    /// How many members lie below `number`, or `None` if it is not a member.
    fn rank(&self, number: u32) -> Option<u32> {
        let (word, before) = self.words.get(number as usize / 32)?;
        let bit = 1 << (number % 32);
        (word & bit != 0).then(|| before + (word & (bit - 1)).count_ones())
    }
}
