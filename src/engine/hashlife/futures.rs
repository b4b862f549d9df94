//! How the futures of squares are named, and where those that fit in no branch are kept.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::life::quadtree::Id;

/// In place of a future.
pub const UNKNOWN: Id = Id::MAX;
/// A thread is working the future out. None is left when a step ends.
pub const CLAIMED: Id = Id::MAX - 1;

/// A future that may be wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Future {
    Full(Id),
    Near(NearFutureKey),
}

/// A square, and a number of generations in a form that packs tightly. Zero stands for one odd generation.
pub type NearFutureKey = (Id, [u32; 4]);

/// The middles of squares at times before their `future`, in shards that each have a lock.
pub struct NearFutures {
    shards: [Mutex<FxHashMap<NearFutureKey, Id>>; 64],
    count: AtomicUsize,
}

impl Default for NearFutures {
    fn default() -> Self {
        Self { shards: std::array::from_fn(|_| Mutex::default()), count: AtomicUsize::new(0) }
    }
}

impl NearFutures {
    pub fn shard(&self, id: Id) -> MutexGuard<'_, FxHashMap<NearFutureKey, Id>> {
        let shard = id.wrapping_mul(0x9e37_79b9) >> (Id::BITS - self.shards.len().ilog2());
        self.shards[shard as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A map is about half empty, and holds its old entries for a moment when it doubles.
    pub fn memory(&self) -> usize {
        5 * self.count.load(Relaxed) * size_of::<(NearFutureKey, Id)>() / 2
    }

    /// Threads count their entries in batches.
    pub fn add_to_count(&self, entries: isize) {
        self.count.fetch_add(entries.cast_unsigned(), Relaxed);
    }

    /// Keeps those whose square and result both get a name.
    pub fn rename(&mut self, renamed: impl Fn(Id) -> Id) {
        for shard in std::mem::take(self).shards {
            for ((id, generations), result) in shard.into_inner().unwrap_or_else(PoisonError::into_inner) {
                let (id, result) = (renamed(id), renamed(result));
                if id != UNKNOWN && result != UNKNOWN {
                    self.shard(id).insert((id, generations), result);
                    *self.count.get_mut() += 1;
                }
            }
        }
    }
}
