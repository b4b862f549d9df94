//! Collecting garbage and growing the tables, which for a large store take too long for a window to wait.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::collect::collect;
use super::store::SquareStore;
use super::streams::Streams;
use crate::engine::Cancel;
use crate::life::quadtree::{self, EMPTY, Id, LEAF_FLAG, Root, Squares as _};

/// The store, and everything else that holds ids and must outlast a garbage collection. Keeping them together lets
/// `collect` rename them all at once, and lets another thread take them over.
pub struct Known {
    pub store: SquareStore,
    /// The present cells, always shrunk to the smallest square that holds them.
    pub root: Root,
    pub streams: Streams,
    /// The squares that the last attempt at a step was working with.
    pub unfinished: Vec<Id>,
}

impl Known {
    pub fn new(store: SquareStore, root: Root) -> Self {
        Self { store, root, streams: Streams::default(), unfinished: Vec::new() }
    }

    pub fn memory(&self) -> usize {
        self.store.memory() + self.streams.memory()
    }

    /// Collects garbage, which renames every square. Futures are dropped too if more than `max_bytes` would stay.
    pub fn collect(&mut self, max_bytes: usize, threads: usize) {
        let mut roots = std::mem::take(&mut self.unfinished);
        if let Some((root, layers)) = self.streams.last {
            roots.push(root.id);
            roots.extend(layers);
        }
        roots.push(self.root.id);
        let marks = collect(&mut self.store, &roots, max_bytes, threads);
        self.streams.rename(|id| marks.renamed(id));
        self.root.id = marks.renamed(self.root.id);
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

/// A store that another thread is collecting or growing. Meanwhile a copy of just the present cells stands in for
/// it, and can be drawn and edited. `finish` brings those cells back into the whole store.
pub struct Upkeep(JoinHandle<Known>);

impl Upkeep {
    /// Hands `known` to a thread that runs `tend` on it, and leaves the stand-in in its place.
    pub fn start(
        known: &mut Known,
        budget_bytes: usize,
        tend: impl FnOnce(&mut Known) + Send + 'static,
    ) -> Self {
        let mut store = SquareStore::new(known.store.form(), budget_bytes);
        let root = quadtree::copied(&known.store, &mut store, known.root);
        let mut whole = std::mem::replace(known, Known::new(store, root));
        Self(thread::spawn(move || {
            tend(&mut whole);
            whole
        }))
    }

    /// Waits for the thread to finish. Returns false if cancelled first.
    pub fn wait(&self, cancel: &Cancel) -> bool {
        while !self.0.is_finished() && !cancel.is_set() {
            thread::sleep(Duration::from_millis(1));
        }
        self.0.is_finished()
    }

    /// Puts the store back, with the cells that the stand-in has by now.
    pub fn finish(self, known: &mut Known) {
        let mut whole = self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        whole.root = quadtree::copied(&known.store, &mut whole.store, known.root);
        *known = whole;
    }
}
