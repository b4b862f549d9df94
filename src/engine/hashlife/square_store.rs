//! Every square that HashLife knows, each once, with what is known of its future.

use std::sync::atomic::AtomicU32;

use super::futures::{NearFutures, UNKNOWN};
use super::intern_table::{InternTable, Internable};
use crate::life::quadtree::{EMPTY, Grow, Id, LEAF_FLAG, Leaf, LeafForm, Quarters, Squares};

/// The squares that a thread may still make once a table is full, on its way up from the deepest level.
pub const SPARE_SQUARES_PER_THREAD: usize = 2048;

/// A square that is made of four others.
pub struct Branch {
    pub quarters: Quarters,
    /// The full future: the middle of the square after a quarter of its side in generations. Or `UNKNOWN` or `CLAIMED`.
    pub future: AtomicU32,
}

/// All squares, each stored once, so that two ids are equal exactly when their cells are.
///
/// The id of a branch is its number in `branches`, and that of a leaf is its number in `leaves` with `LEAF_FLAG`
/// set. `EMPTY` stands for empty space of any size. Squares are only ever added, until `collect` drops and
/// renumbers them.
pub struct SquareStore {
    form: LeafForm,
    pub leaves: InternTable<Leaf>,
    pub branches: InternTable<Branch>,
    pub near_futures: NearFutures,
}

impl SquareStore {
    pub fn new(form: LeafForm, budget_bytes: usize) -> Self {
        let leaves = InternTable::new(budget_bytes);
        let branches = InternTable::new(budget_bytes);
        Self { form, leaves, branches, near_futures: NearFutures::default() }
    }

    pub fn memory(&self) -> usize {
        self.leaves.memory() + self.branches.memory() + self.near_futures.memory()
    }

    /// Drops all futures, for a change of rule. Branch 0 is empty space, whose future stays empty.
    pub fn forget_futures(&mut self) {
        self.near_futures = NearFutures::default();
        for branch in &mut self.branches.items_mut()[1..] {
            *branch.future.get_mut() = UNKNOWN;
        }
    }

    /// Whether a step on so many threads could start without growing the tables.
    pub fn has_room_for_step(&self, threads: usize) -> bool {
        let more = 2 * SPARE_SQUARES_PER_THREAD * threads;
        self.leaves.has_room_for(more) && self.branches.has_room_for(more)
    }

    /// Grows the tables, if need be, for a step on so many threads. `helpers` may share that work.
    pub fn reserve_for(&mut self, threads: usize, helpers: usize) {
        self.leaves.reserve(2 * SPARE_SQUARES_PER_THREAD * threads, helpers);
        self.branches.reserve(2 * SPARE_SQUARES_PER_THREAD * threads, helpers);
    }
}

impl Squares for SquareStore {
    fn form(&self) -> LeafForm {
        self.form
    }

    #[inline(always)]
    fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves.items()[(id & !LEAF_FLAG) as usize]
    }

    #[inline(always)]
    fn quarters(&self, id: Id) -> Quarters {
        self.branches.items()[id as usize].quarters
    }
}

impl Grow for SquareStore {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        if leaf.is_blank() {
            EMPTY
        } else {
            self.leaves.intern(*leaf, |known| is_same(known, leaf)) | LEAF_FLAG
        }
    }

    #[inline]
    fn join(&mut self, quarters: Quarters) -> Id {
        if quarters == [EMPTY; 4] {
            return EMPTY;
        }
        let branch = Branch { quarters, future: UNKNOWN.into() };
        self.branches.intern(branch, |known| known.quarters == quarters)
    }
}

/// Compares two leaves in line, where `==` would call `memcmp`.
#[inline(always)]
pub fn is_same(a: &Leaf, b: &Leaf) -> bool {
    let pairs = a.0.as_flattened().iter().zip(b.0.as_flattened());
    pairs.fold(0, |differences, (a, b)| differences | a ^ b) == 0
}

/// Mixes two words for a hash, by combining both halves of their full product.
#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

const HASH_KEYS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9];

#[inline(always)]
pub fn hash_of(quarters: Quarters) -> u64 {
    let [north, south]: [u64; 2] = bytemuck::cast(quarters);
    folded_product(north ^ HASH_KEYS[0], south ^ HASH_KEYS[1])
}

impl Internable for Branch {
    fn blank() -> Self {
        Self { quarters: [EMPTY; 4], future: EMPTY.into() }
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.quarters == [EMPTY; 4]
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        hash_of(self.quarters)
    }
}

impl Internable for Leaf {
    fn blank() -> Self {
        Self::EMPTY
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        is_same(self, &Self::EMPTY)
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let sum = (1..).zip(self.0).fold(0u64, |sum, (place, rows)| {
            let [a, b]: [u64; 2] = bytemuck::cast(rows);
            let [first, second] = HASH_KEYS.map(|key| folded_product(key, HASH_KEYS[0].wrapping_mul(place)));
            sum.wrapping_add(folded_product(a ^ first, b ^ second))
        });
        folded_product(sum, HASH_KEYS[1])
    }
}
