//! Garbage collection: marks what is still wanted, and slides it down over the rest.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::futures::UNKNOWN;
use super::intern_table::InternTable;
use super::store::{Branch, SquareStore};
use crate::engine::simd::prefetch;
use crate::life::quadtree::{EMPTY, Id, LEAF_FLAG, Leaf};

/// Keeps the squares under `roots`, and returns their new names. The futures of those squares are
/// kept too, unless everything would then take more than `roomy` bytes.
pub fn collect(store: &mut SquareStore, roots: &[Id], roomy: usize, threads: usize) -> Marks {
    let marks = Marks::under(store, roots, Some(roomy));
    store.leaves.retain(|number| marks.leaves.rank(number).is_some());
    store.branches.retain(|number| marks.branches.rank(number).is_some());
    for Branch { quarters, future } in store.branches.items_mut() {
        *quarters = quarters.map(|quarter| marks.renamed(quarter));
        *future.get_mut() = marks.renamed(*future.get_mut());
    }
    store.near_futures.rename(|id| marks.renamed(id));
    store.leaves.reindex(threads);
    store.branches.reindex(threads);
    marks
}

pub struct Marks {
    leaves: Set,
    branches: Set,
}

impl Marks {
    /// With futures, it gives up once they take more than so many bytes.
    fn under(store: &SquareStore, roots: &[Id], with_futures: Option<usize>) -> Self {
        let branches = store.branches.items();
        let mut marks =
            Self { leaves: Set::new(store.leaves.items().len()), branches: Set::new(branches.len()) };
        // A queue, so that a branch has arrived from memory when its turn comes.
        let mut waiting = VecDeque::new();
        let mark = |marks: &mut Self, waiting: &mut VecDeque<Id>, id: Id| {
            if id & LEAF_FLAG != 0 {
                marks.leaves.insert(id & !LEAF_FLAG);
            } else if marks.branches.insert(id) {
                waiting.push_back(id);
            }
        };
        roots.iter().chain(&[EMPTY, LEAF_FLAG]).for_each(|&id| mark(&mut marks, &mut waiting, id));
        while let Some(id) = waiting.pop_front() {
            if with_futures.is_some_and(|roomy| marks.memory() > roomy) {
                return Self::under(store, roots, None);
            }
            prefetch(branches, waiting.get(12).map_or(0, |&coming| coming as usize));
            let Branch { quarters, future } = &branches[id as usize];
            let future = with_futures.map(|_| future.load(Relaxed)).filter(|&future| future != UNKNOWN);
            quarters.iter().chain(&future).for_each(|&id| mark(&mut marks, &mut waiting, id));
        }
        marks.leaves.rank_all();
        marks.branches.rank_all();
        marks
    }

    fn memory(&self) -> usize {
        self.leaves.count * InternTable::<Leaf>::BYTES_AN_ITEM
            + self.branches.count * InternTable::<Branch>::BYTES_AN_ITEM
    }

    /// `UNKNOWN` for a square that is not kept.
    pub fn renamed(&self, id: Id) -> Id {
        let set = if id & LEAF_FLAG != 0 { &self.leaves } else { &self.branches };
        set.rank(id & !LEAF_FLAG).map_or(UNKNOWN, |rank| rank | id & LEAF_FLAG)
    }
}

struct Set {
    /// Members as bits, each word with the number of members before it.
    words: Vec<(u32, u32)>,
    count: usize,
}

impl Set {
    fn new(size: usize) -> Self {
        Self { words: vec![(0, 0); size.div_ceil(32)], count: 0 }
    }

    /// Whether it is new.
    fn insert(&mut self, number: u32) -> bool {
        let (word, bit) = (&mut self.words[number as usize / 32].0, 1 << (number % 32));
        let is_new = std::mem::replace(word, *word | bit) & bit == 0;
        self.count += usize::from(is_new);
        is_new
    }

    fn rank_all(&mut self) {
        let mut count = 0;
        for (word, before) in &mut self.words {
            (*before, count) = (count, count + word.count_ones());
        }
    }

    fn rank(&self, number: u32) -> Option<u32> {
        let ((word, before), bit) = (self.words.get(number as usize / 32)?, 1 << (number % 32));
        (word & bit != 0).then(|| before + (word & (bit - 1)).count_ones())
    }
}
