//! How the futures of squares are named, and where those that fit in no branch are kept.
//!
//! A square's future is its middle, some generations later. The full future lies a quarter of the square's side ahead,
//! which is as far as its own cells can tell, and is kept in its branch. Any earlier one is a near future.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::life::quadtree::Id;

/// Stands in for a future that has not been worked out.
pub const UNKNOWN: Id = Id::MAX;
/// Stands in for a future that a thread is working out. None is left when a step ends.
pub const CLAIMED: Id = Id::MAX - 1;

/// Names one future of one square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FutureKey {
    Full(Id),
    Near(NearFutureKey),
}

/// A square, and a number of generations in a form that packs tightly. Zero stands for one odd generation.
pub type NearFutureKey = (Id, [u32; 4]);

/// The near futures that are known, in shards that each have a lock so that threads seldom wait for each other.
pub struct NearFutures {
    shards: [Mutex<FxHashMap<NearFutureKey, Id>>; 64],
    /// The entries in all shards. It lags behind while threads are adding some.
    count: AtomicUsize,
}

impl Default for NearFutures {
    fn default() -> Self {
        Self { shards: std::array::from_fn(|_| Mutex::default()), count: AtomicUsize::new(0) }
    }
}

impl NearFutures {
    /// Locks the shard that holds the near futures of this square.
    pub fn shard(&self, id: Id) -> MutexGuard<'_, FxHashMap<NearFutureKey, Id>> {
        let shard = id.wrapping_mul(0x9e37_79b9) >> (Id::BITS - self.shards.len().ilog2());
        self.shards[shard as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An estimate in bytes. A map is about half empty, and holds its old entries for a moment when it doubles.
    pub fn memory(&self) -> usize {
        5 * self.count.load(Relaxed) * size_of::<(NearFutureKey, Id)>() / 2
    }

    /// Notes entries that were added to the shards or removed. Threads report them in batches.
    pub fn add_to_count(&self, entries: isize) {
        self.count.fetch_add(entries.cast_unsigned(), Relaxed);
    }

    /// Follows a garbage collection, and drops each entry whose square or result did not survive it.
    pub fn rename(&mut self, renamed: impl Fn(Id) -> Id) {
        for shard in std::mem::take(self).shards {
            for ((id, generations), result) in shard.into_inner().unwrap_or_else(PoisonError::into_inner) {
                let id = renamed(id);
                let result = renamed(result);
                if id != UNKNOWN && result != UNKNOWN {
                    self.shard(id).insert((id, generations), result);
                    *self.count.get_mut() += 1;
                }
            }
        }
    }
}
