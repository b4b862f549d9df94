//! Collecting garbage and growing the tables, which for a large store take too long for a window to wait.

use std::time::Duration;

use super::square_store::SquareStore;
use super::tree_state::TreeState;
use crate::engine::Cancel;
use crate::life::quadtree::{self, Squares as _};
use crate::task::Task;

/// A store that another thread is collecting or growing. Meanwhile a copy of just the present cells stands in for
/// it, and can be drawn and edited. `finish` brings those cells back into the whole store.
pub struct Upkeep(Task<TreeState>);

impl Upkeep {
    /// Hands `state` to a thread that runs `tend` on it, and leaves the stand-in in its place.
    pub fn start(
        state: &mut TreeState,
        budget_bytes: usize,
        tend: impl FnOnce(&mut TreeState) + Send + 'static,
    ) -> Self {
        let mut store = SquareStore::new(state.store.form(), budget_bytes);
        let root = quadtree::copied(&state.store, &mut store, state.root);
        let mut whole = std::mem::replace(state, TreeState::new(store, root));
        let task = Task::spawn("upkeep", move |_| {
            tend(&mut whole);
            Ok(whole)
        });
        Self(task.expect("the system grants a thread"))
    }

    /// Waits for the thread to finish. Returns false if cancelled first.
    pub fn wait(&self, cancel: &Cancel) -> bool {
        while !self.0.has_ended() && !cancel.is_set() {
            self.0.wait_at_most(Duration::from_millis(1));
        }
        self.0.has_ended()
    }

    /// Puts the store back, with the cells that the stand-in has by now.
    pub fn finish(mut self, state: &mut TreeState) {
        let mut whole = self.0.wait().expect("collecting and growing do not panic");
        whole.root = quadtree::copied(&state.store, &mut whole.store, state.root);
        *state = whole;
    }
}
