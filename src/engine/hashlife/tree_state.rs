//! The part of HashLife's state that a garbage collection renames.

use rustc_hash::FxHashSet;

use super::collect::collect;
use super::layers::LayerPair;
use super::square_store::SquareStore;
use crate::life::quadtree::{EMPTY, Id, LEAF_FLAG, Root, Squares as _};

/// The store, and everything else that holds ids and must outlast a garbage collection. Keeping them together lets
/// `collect` rename them all at once, and lets another thread take them over.
pub struct TreeState {
    pub store: SquareStore,
    /// The present cells, always shrunk to the smallest square that holds them.
    pub root: Root,
    /// For StreamLife, the cells after the last step, and their layers at the same level.
    pub layered: Option<(Root, LayerPair)>,
    /// The squares that the last attempt at a step was working with.
    pub unfinished: Vec<Id>,
}

impl TreeState {
    pub fn new(store: SquareStore, root: Root) -> Self {
        Self { store, root, layered: None, unfinished: Vec::new() }
    }

    pub fn memory(&self) -> usize {
        self.store.memory()
    }

    /// Collects garbage, which renames every square. Futures are dropped too if more than `max_bytes` would stay.
    pub fn collect(&mut self, max_bytes: usize, threads: usize) {
        let mut roots = std::mem::take(&mut self.unfinished);
        if let Some((root, layers)) = self.layered {
            roots.push(root.id);
            roots.extend(layers);
        }
        roots.push(self.root.id);
        let survivors = collect(&mut self.store, &roots, max_bytes, threads);
        if let Some((root, layers)) = &mut self.layered {
            root.id = survivors.renamed(root.id);
            *layers = layers.map(|layer| survivors.renamed(layer));
        }
        self.root.id = survivors.renamed(self.root.id);
    }

    /// Whether copying the cells out and back is much quicker than tending the whole store.
    pub fn is_mostly_history(&self) -> bool {
        const QUICKLY_TENDED_BYTES: usize = 16 << 20;
        if self.memory() < QUICKLY_TENDED_BYTES {
            return false;
        }
        let max_branches = self.memory() / 1024;
        let mut seen = FxHashSet::default();
        let mut waiting = vec![self.root.id];
        while seen.len() < max_branches {
            let Some(id) = waiting.pop() else { return true };
            if id == EMPTY || id & LEAF_FLAG != 0 {
                continue;
            }
            let is_new = seen.insert(id);
            if is_new {
                waiting.extend(self.store.quarters(id));
            }
        }
        false
    }
}
