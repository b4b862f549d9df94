//! Every square that HashLife knows, each once, with what is known of its future.

use rustc_hash::FxHashMap;

use super::table::{InternTable, Item};
use crate::engine::simd::prefetch;
use crate::life::quadtree::{EMPTY, Grow, Id, LEAF_FLAG, Leaf, LeafForm, Quarters, Squares};

pub const UNKNOWN: Id = Id::MAX;

#[derive(Clone, Copy)]
pub struct Branch {
    pub quarters: Quarters,
    /// The middle of the square after a quarter of its side in generations, which is as far as it can tell.
    pub future: Id,
}

/// A square, and a number of generations in a form that packs tightly. Zero stands for one odd generation.
pub type NearFutureKey = (Id, [u32; 4]);

pub struct SquareStore {
    form: LeafForm,
    pub leaves: InternTable<Leaf>,
    pub branches: InternTable<Branch>,
    /// The middles of squares at times before their `future`.
    pub near_futures: FxHashMap<NearFutureKey, Id>,
}

impl SquareStore {
    pub fn new(form: LeafForm, budget: usize) -> Self {
        Self {
            form,
            leaves: InternTable::new(Leaf::EMPTY, budget),
            branches: InternTable::new(Branch { quarters: [EMPTY; 4], future: EMPTY }, budget),
            near_futures: FxHashMap::default(),
        }
    }

    pub fn memory(&self) -> usize {
        // A map that doubles holds its old and its new entries for a moment.
        let near_futures = 3 * self.near_futures.len() * size_of::<(NearFutureKey, Id)>();
        self.leaves.memory() + self.branches.memory() + near_futures
    }

    pub fn forget_futures(&mut self) {
        self.near_futures = FxHashMap::default();
        for branch in &mut self.branches.items[1..] {
            branch.future = UNKNOWN;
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
        self.branches.intern(hash, &Branch { quarters, future: UNKNOWN }, |known| known.quarters == quarters)
    }

    #[inline(always)]
    pub fn intern_leaf(&mut self, hash: u64, leaf: &Leaf) -> Id {
        if is_same(leaf, &Leaf::EMPTY) {
            return EMPTY;
        }
        self.leaves.intern(hash, leaf, |known| is_same(known, leaf)) | LEAF_FLAG
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        let halves = &self.leaf(id).0;
        prefetch(halves, 0);
        prefetch(halves, halves.len() / 2);
    }
}

impl Squares for SquareStore {
    fn form(&self) -> LeafForm {
        self.form
    }

    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves.items[(id & !LEAF_FLAG) as usize]
    }

    #[inline(always)]
    fn quarters(&self, id: Id) -> Quarters {
        self.branches.items[id as usize].quarters
    }
}

impl Grow for SquareStore {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        self.intern_leaf(leaf.hash(), leaf)
    }

    #[inline]
    fn join(&mut self, quarters: Quarters) -> Id {
        self.intern(hash_of(quarters), quarters)
    }
}

/// `==` would call `memcmp`.
#[inline(always)]
fn is_same(a: &Leaf, b: &Leaf) -> bool {
    a.0.as_flattened().iter().zip(b.0.as_flattened()).fold(0, |differences, (a, b)| differences | a ^ b) == 0
}

#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

const KEYS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9];

#[inline(always)]
fn hash_of(quarters: Quarters) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(quarters);
    folded_product(north ^ KEYS[0], south ^ KEYS[1])
}

impl Item for Branch {
    #[inline(always)]
    fn hash(&self) -> u64 {
        hash_of(self.quarters)
    }
}

impl Item for Leaf {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let sum = (1..).zip(self.0).fold(0u64, |sum, (place, rows)| {
            let [a, b]: [u64; 2] = bytemuck::cast(rows);
            let [first, second] = KEYS.map(|key| folded_product(key, KEYS[0].wrapping_mul(place)));
            sum.wrapping_add(folded_product(a ^ first, b ^ second))
        });
        folded_product(sum, KEYS[1])
    }
}
