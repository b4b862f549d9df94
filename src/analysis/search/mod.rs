//! The census of one soup after another, on all cores or on a device.
//!
//! Each worker takes a batch of soups and gives it to a settler. What that cannot settle or name goes to the plain
//! census, and the settler is shown the answer. Batches are added to the totals in order, so the totals are always those
//! of the first so many soups.

mod hard_soup;
mod kind_totals;
mod leftovers;
mod machine_share;
mod soups;
#[cfg(test)]
mod tests;
mod totals;
mod worker;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use machine_share::MachineShare;
pub use soups::Soups;
pub use totals::SearchTotals;
use worker::SearchWorker;

use crate::cl::Compute;
use crate::engine::{Backend, EngineKind, KernelDialect, is_device_fault};
use crate::instructions::InstructionSet;
use crate::task::{Control, locked};

/// A search that can be stopped and taken up again. Its totals can be read from other threads while it runs.
pub struct SoupSearch {
    pub soups: Soups,
    totals: Mutex<SearchTotals>,
}

/// One run of a search, which its workers share.
struct SearchRun<'a> {
    search: &'a SoupSearch,
    /// The soups that no worker has taken yet. It is emptied when a worker fails.
    untaken: Mutex<Range<u64>>,
    /// Batches that have ended before an earlier one, by their first index.
    waiting: Mutex<BTreeMap<u64, SearchTotals>>,
    share: MachineShare,
    pool: ThreadPool,
    control: &'a Control,
}

impl SoupSearch {
    /// A search that goes on from the totals of its first soups.
    pub fn new(soups: Soups, totals: SearchTotals) -> Self {
        Self { soups, totals: Mutex::new(totals) }
    }

    /// Workers wait while this is held.
    pub fn totals(&self) -> MutexGuard<'_, SearchTotals> {
        locked(&self.totals)
    }

    /// Searches until the totals have so many soups or the work is cancelled, and returns the engine that it ended on.
    /// If a device fails that the user did not ask for, the processor takes over.
    pub fn run(
        &self,
        soups: u64,
        backend: &Backend,
        share: MachineShare,
        control: &Control,
    ) -> Result<EngineKind> {
        if let Some(compute) = &backend.compute {
            let dialect = KernelDialect::best(compute.device);
            match SearchRun::new(self, soups, share, control)?.on_device(compute, dialect) {
                Err(error) if is_device_fault(&error) && backend.pinned != Some(EngineKind::OpenCl) => {
                    log::warn!("the OpenCL device failed ({error}), so the search goes on without it");
                }
                outcome => return outcome.map(|()| EngineKind::OpenCl),
            }
        }
        SearchRun::new(self, soups, share, control)?.on_processor(InstructionSet::best())?;
        Ok(EngineKind::Native)
    }
}

impl<'a> SearchRun<'a> {
    fn new(search: &'a SoupSearch, soups: u64, share: MachineShare, control: &'a Control) -> Result<Self> {
        Ok(Self {
            search,
            untaken: Mutex::new(search.totals().soups..soups),
            waiting: Mutex::default(),
            share,
            pool: ThreadPoolBuilder::new().num_threads(share.threads).build()?,
            control,
        })
    }

    fn on_processor(&self, instructions: InstructionSet) -> Result<()> {
        let work = |workers: usize| {
            self.work(SearchWorker::native(&self.search.soups, self.share, instructions)?, workers)
        };
        self.pool.broadcast(|thread| work(thread.num_threads())).into_iter().collect()
    }

    fn on_device(&self, compute: &Compute, dialect: KernelDialect) -> Result<()> {
        let workers = SearchWorker::on_device(&self.search.soups, self.share, compute, dialect)?;
        let count = workers.len();
        std::thread::scope(|scope| {
            let start = |worker| scope.spawn(move || self.work(worker, count));
            let threads: Vec<_> = workers.into_iter().map(start).collect();
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }

    /// Gives one of so many workers a batch after another.
    fn work(&self, mut worker: SearchWorker, workers: usize) -> Result<()> {
        while let Some(indices) = self.take(worker.batch_size, workers) {
            let lifespan_to_beat = self.search.totals().lifespan_to_beat();
            let control = Control::of(&self.control.cancel);
            match worker.census(indices.clone(), lifespan_to_beat, &self.pool, &control) {
                Ok(_) if self.control.cancel.is_set() => break,
                Ok(batch) => self.add(indices.start, batch),
                Err(error) => {
                    *locked(&self.untaken) = 0..0;
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// The next batch. Near the end it is smaller than `wanted`, so that the workers finish together.
    fn take(&self, wanted: u64, workers: usize) -> Option<Range<u64>> {
        let mut untaken = locked(&self.untaken);
        let left = untaken.end.checked_sub(untaken.start).filter(|&left| left > 0)?;
        let size = wanted.min(left.div_ceil(workers as u64).max(wanted / 8)).min(left);
        untaken.start += size;
        Some(untaken.start - size..untaken.start)
    }

    fn add(&self, first_index: u64, batch: SearchTotals) {
        let mut waiting = locked(&self.waiting);
        waiting.insert(first_index, batch);
        let mut totals = self.search.totals();
        while let Some(next) = waiting.remove(&totals.soups) {
            totals.append(next);
        }
    }
}
