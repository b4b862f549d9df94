//! A quadtree that no longer changes, and the making of one.

use std::hash::BuildHasher as _;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::summary::Summary;
use super::{EMPTY, Grow, Id, LEAF_FLAG, Leaf, LeafForm, Quarters, Root, Squares, Summaries, copied};
use crate::life::Stats;

/// A finished tree with exactly the squares that its root uses. Files, snapshots and history hold cells in this form
/// where tiles would be too many.
///
/// Squares are numbered in the order in which a walk from the root meets them, so trees of the same cells and the
/// same form of leaf are equal. To change one, copy it into a `Builder`.
#[derive(Clone, Debug, PartialEq)]
pub struct Quadtree {
    form: LeafForm,
    leaves: Vec<Leaf>,
    branches: Vec<Quarters>,
    root: Root,
    summary: Summary,
}

impl Quadtree {
    /// Copies a tree out of a store. `root` must be shrunk, and no higher than `Root::HIGHEST_PLACED_LEVEL`.
    pub fn new(store: &impl Squares, root: Root) -> Self {
        let mut tree = Self::empty(store.form());
        tree.root = copied(store, &mut Appender(&mut tree), root);
        tree.summary = Summaries::default().of(&tree, tree.root.square());
        tree.leaves.shrink_to_fit();
        tree.branches.shrink_to_fit();
        tree
    }

    fn empty(form: LeafForm) -> Self {
        Self {
            form,
            leaves: vec![Leaf::EMPTY],
            branches: vec![[EMPTY; 4]],
            root: Root::EMPTY,
            summary: Summary::default(),
        }
    }

    pub fn root(&self) -> Root {
        self.root
    }

    pub fn stats(&self) -> Stats {
        self.summary.stats
    }

    /// How many tiles it would fill as a `Pattern`.
    pub fn tiles(&self) -> f64 {
        self.summary.tiles
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.leaves[..]) + size_of_val(&self.branches[..])
    }

    fn push_leaf(&mut self, leaf: &Leaf) -> Id {
        self.leaves.push(*leaf);
        (self.leaves.len() - 1) as Id | LEAF_FLAG
    }

    fn push_branch(&mut self, quarters: Quarters) -> Id {
        self.branches.push(quarters);
        (self.branches.len() - 1) as Id
    }
}

impl Squares for Quadtree {
    fn form(&self) -> LeafForm {
        self.form
    }

    fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[(id & !LEAF_FLAG) as usize]
    }

    fn quarters(&self, id: Id) -> Quarters {
        self.branches[id as usize]
    }
}

/// Fills a `Quadtree` with no search for duplicates, so the squares must be known to be distinct.
struct Appender<'a>(&'a mut Quadtree);

impl Squares for Appender<'_> {
    fn form(&self) -> LeafForm {
        self.0.form
    }

    fn leaf(&self, id: Id) -> &Leaf {
        self.0.leaf(id)
    }

    fn quarters(&self, id: Id) -> Quarters {
        self.0.quarters(id)
    }
}

impl Grow for Appender<'_> {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        self.0.push_leaf(leaf)
    }

    fn join(&mut self, quarters: Quarters) -> Id {
        self.0.push_branch(quarters)
    }
}

/// A plain store, for work on a tree outside HashLife. It keeps each distinct square once, and never frees any.
pub struct Builder {
    squares: Quadtree,
    /// The ids of the leaves, by the hashes of their cells.
    leaves: HashTable<Id>,
    branches: FxHashMap<Quarters, Id>,
}

impl Builder {
    pub fn new(form: LeafForm) -> Self {
        Self {
            squares: Quadtree::empty(form),
            leaves: HashTable::new(),
            branches: [([EMPTY; 4], EMPTY)].into_iter().collect(),
        }
    }

    /// An estimate in bytes: the maps hold every square again, with room to spare.
    pub fn memory(&self) -> usize {
        3 * self.squares.memory()
    }
}

impl Squares for Builder {
    fn form(&self) -> LeafForm {
        self.squares.form
    }

    fn leaf(&self, id: Id) -> &Leaf {
        self.squares.leaf(id)
    }

    fn quarters(&self, id: Id) -> Quarters {
        self.squares.quarters(id)
    }
}

impl Grow for Builder {
    fn add_leaf(&mut self, leaf: &Leaf) -> Id {
        if *leaf == Leaf::EMPTY {
            return EMPTY;
        }
        let Self { squares, leaves, .. } = self;
        let hash = |leaf: &Leaf| FxBuildHasher.hash_one(leaf.0.as_flattened());
        let place = leaves.entry(hash(leaf), |&id| squares.leaf(id) == leaf, |&id| hash(squares.leaf(id)));
        *place.or_insert_with(|| squares.push_leaf(leaf)).get()
    }

    fn join(&mut self, quarters: Quarters) -> Id {
        *self.branches.entry(quarters).or_insert_with(|| self.squares.push_branch(quarters))
    }
}
