//! Garbage collection: marks what is still wanted, and slides it down over the rest.

use super::store::{Branch, SquareStore, UNKNOWN};
use super::table::InternTable;
use crate::life::quadtree::{EMPTY, Id, LEAF_FLAG, Leaf};

/// Keeps the squares under `roots`, which are given their new names. The futures of those squares are
/// kept too, unless everything would then take more than `roomy` bytes.
pub fn collect(store: &mut SquareStore, roots: &mut [Id], roomy: usize) {
    let mut marks = Marks::under(store, roots, true);
    if marks.memory() > roomy {
        marks = Marks::under(store, roots, false);
    }
    marks.leaves.keep(&mut store.leaves.items);
    marks.branches.keep(&mut store.branches.items);
    for Branch { quarters, future } in &mut store.branches.items {
        *quarters = quarters.map(|quarter| marks.renamed(quarter));
        *future = marks.renamed(*future);
    }
    store.near_futures = std::mem::take(&mut store.near_futures)
        .into_iter()
        .map(|((id, generations), result)| ((marks.renamed(id), generations), marks.renamed(result)))
        .filter(|&((id, _), result)| id != UNKNOWN && result != UNKNOWN)
        .collect();
    for root in roots {
        *root = marks.renamed(*root);
    }
    store.leaves.reindex();
    store.branches.reindex();
}

struct Marks {
    leaves: Set,
    branches: Set,
}

impl Marks {
    fn under(store: &SquareStore, roots: &[Id], with_futures: bool) -> Self {
        let (mut leaves, mut branches) =
            (Set::new(store.leaves.items.len()), Set::new(store.branches.items.len()));
        leaves.insert(EMPTY);
        branches.insert(EMPTY);
        let mut waiting = roots.to_vec();
        while let Some(id) = waiting.pop() {
            if id & LEAF_FLAG != 0 {
                leaves.insert(id & !LEAF_FLAG);
            } else if branches.insert(id) {
                let Branch { quarters, future } = store.branches.items[id as usize];
                waiting.extend(quarters);
                waiting.extend((with_futures && future != UNKNOWN).then_some(future));
            }
        }
        Self { leaves: leaves.counted(), branches: branches.counted() }
    }

    fn memory(&self) -> usize {
        self.leaves.count * InternTable::<Leaf>::BYTES_AN_ITEM
            + self.branches.count * InternTable::<Branch>::BYTES_AN_ITEM
    }

    /// `UNKNOWN` for a square that is not kept.
    fn renamed(&self, id: Id) -> Id {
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
        std::mem::replace(word, *word | bit) & bit == 0
    }

    fn counted(mut self) -> Self {
        for (word, before) in &mut self.words {
            *before = self.count as u32;
            self.count += word.count_ones() as usize;
        }
        self
    }

    fn rank(&self, number: u32) -> Option<u32> {
        let ((word, before), bit) = (self.words.get(number as usize / 32)?, 1 << (number % 32));
        (word & bit != 0).then(|| before + (word & (bit - 1)).count_ones())
    }

    fn keep<T>(&self, items: &mut Vec<T>) {
        let mut numbers = 0..;
        items.retain(|_| numbers.next().and_then(|number| self.rank(number)).is_some());
    }
}
