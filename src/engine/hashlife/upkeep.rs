//! Collecting garbage and growing the tables, which for a large store take too long for a window to wait.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::collect::collect;
use super::store::SquareStore;
use super::streams::Streams;
use crate::engine::Cancel;
use crate::life::quadtree::{self, EMPTY, Id, LEAF_FLAG, Root, Squares as _};

/// All that names squares, and so changes when garbage is collected.
pub struct Known {
    pub store: SquareStore,
    /// Always shrunk.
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

    /// Renames every square. Futures are dropped too if more than `roomy` bytes would stay.
    pub fn collect(&mut self, roomy: usize, threads: usize) {
        let layers =
            self.streams.last.into_iter().flat_map(|(root, [first, second])| [root.id, first, second]);
        let roots: Vec<Id> = self.unfinished.drain(..).chain(layers).chain([self.root.id]).collect();
        let marks = collect(&mut self.store, &roots, roomy, threads);
        self.streams.rename(|id| marks.renamed(id));
        self.root.id = marks.renamed(self.root.id);
    }

    /// Whether copying the cells out and back is much quicker than tending the whole store.
    pub fn is_mostly_history(&self) -> bool {
        const QUICKLY_TENDED: usize = 16 << 20;
        if self.memory() < QUICKLY_TENDED {
            return false;
        }
        let (most, mut seen, mut waiting) = (self.memory() / 1024, FxHashSet::default(), vec![self.root.id]);
        while let Some(id) = waiting.pop().filter(|_| seen.len() < most) {
            if id != EMPTY && id & LEAF_FLAG == 0 && seen.insert(id) {
                waiting.extend(self.store.quarters(id));
            }
        }
        seen.len() < most
    }
}

/// A store that another thread is tending. A copy of the cells stands in for it, to be drawn and edited.
pub struct Upkeep(JoinHandle<Known>);

impl Upkeep {
    pub fn start(known: &mut Known, budget: usize, tend: impl FnOnce(&mut Known) + Send + 'static) -> Self {
        let mut store = SquareStore::new(known.store.form(), budget);
        let root = quadtree::copied(&known.store, &mut store, known.root);
        let mut whole = std::mem::replace(known, Known::new(store, root));
        Self(thread::spawn(move || {
            tend(&mut whole);
            whole
        }))
    }

    /// Returns false if cancelled first.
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
