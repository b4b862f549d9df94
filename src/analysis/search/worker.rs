//! Takes the census of one run of soups after another, on one settler.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::hard_soup::SEARCH_LIMIT;
use super::leftovers::{Leftovers, tally};
use super::machine_share::MachineShare;
use super::soups::Soups;
use super::totals::{LongLivedSoup, SearchTotals};
use crate::analysis::census::TwoStateRule;
use crate::analysis::known_shapes::KnownShapes;
use crate::analysis::summary::lifespan;
use crate::cl::Compute;
use crate::engine::settler::Endings;
use crate::engine::{DeviceSettler, KernelDialect, NativeSettler};
use crate::instructions::InstructionSet;
use crate::life::SmallPattern;
use crate::task::{Control, locked};

/// A batch shrinks if all of it takes longer than this, as it does where most soups are hard.
const MAX_BATCH_TIME: Duration = Duration::from_secs(2);
const MAX_BATCH: u64 = 1 << 19;
const NO_OBJECTS: &str = "the rule has no objects";

enum Settler {
    Native(Box<NativeSettler>),
    Device(Box<DeviceSettler>),
}

/// A settler, with what it has learnt. It belongs to one search.
pub struct SearchWorker<'a> {
    soups: &'a Soups,
    share: MachineShare,
    settler: Settler,
    /// The workers of a device learn together. A native settler reads the table all the time, so it has its own.
    shapes: Arc<Mutex<KnownShapes>>,
    /// These are kept so that a batch touches no new memory.
    starts: Vec<SmallPattern>,
    endings: Endings,
    /// How many soups it would like next.
    pub batch_size: u64,
}

impl<'a> SearchWorker<'a> {
    pub fn native(soups: &'a Soups, share: MachineShare, instructions: InstructionSet) -> Result<Self> {
        let settler = NativeSettler::new(&soups.rule().transition, instructions).context(NO_OBJECTS)?;
        Ok(Self::new(soups, share, Settler::Native(Box::new(settler)), no_shapes(soups, 1 << 16)?))
    }

    /// All the workers that a device is to have.
    pub fn on_device(
        soups: &'a Soups,
        share: MachineShare,
        compute: &Compute,
        dialect: KernelDialect,
    ) -> Result<Vec<Self>> {
        // Each worker has a copy of the table on the device, at about 200 bytes a shape.
        let max_shapes = if compute.device.memory_bytes > 16 << 30 { 1 << 19 } else { 1 << 17 };
        let shapes = no_shapes(soups, max_shapes)?;
        let make_worker = |_| {
            let settler =
                DeviceSettler::new(compute, &soups.rule().transition, dialect, share.teams_per_unit)?;
            Ok(Self::new(
                soups,
                share,
                Settler::Device(Box::new(settler.context(NO_OBJECTS)?)),
                shapes.clone(),
            ))
        };
        (0..share.device_workers).map(make_worker).collect()
    }

    fn new(soups: &'a Soups, share: MachineShare, settler: Settler, shapes: Arc<Mutex<KnownShapes>>) -> Self {
        Self { soups, share, settler, shapes, starts: Vec::new(), endings: Endings::default(), batch_size: 4 }
    }

    /// The totals of these soups, which leave out lifespans below `lifespan_to_beat`. They are incomplete if the
    /// work was cancelled. All but the settler's part is shared among the threads of `pool`.
    pub fn census(
        &mut self,
        indices: Range<u64>,
        lifespan_to_beat: u64,
        pool: &ThreadPool,
        control: &Control,
    ) -> Result<SearchTotals> {
        let soups = self.soups;
        let began = Instant::now();
        let offsets = (0..(indices.end - indices.start) as usize).into_par_iter();
        let make_start = |offset: usize| soups.small_cells(indices.start + offset as u64);
        pool.install(|| offsets.map(make_start).collect_into_vec(&mut self.starts));
        self.settle()?;
        let settling_time = began.elapsed();

        let endings = &self.endings;
        let leftovers = pool.install(|| Leftovers::resolve(endings, indices.start, soups, control))?;
        let mut totals = tally(endings, indices.start, &leftovers, &mut locked(&self.shapes));
        add_lifespans(&mut totals, endings, indices.start, lifespan_to_beat, soups, control)?;
        self.resize_batch(settling_time, began.elapsed());
        Ok(totals)
    }

    fn settle(&mut self) -> Result<()> {
        let generations = SEARCH_LIMIT.generations as u32;
        match &mut self.settler {
            Settler::Native(settler) => {
                settler.settle(&self.starts, locked(&self.shapes).table(), generations, &mut self.endings)
            }
            Settler::Device(settler) => {
                settler.copy_table(locked(&self.shapes).table())?;
                settler.settle(&self.starts, generations, &mut self.endings)?;
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn last_endings(&self) -> &Endings {
        &self.endings
    }

    fn resize_batch(&mut self, settling_time: Duration, whole_time: Duration) {
        let settling_load = settling_time.div_duration_f64(self.share.settling_time);
        let load = settling_load.max(whole_time.div_duration_f64(MAX_BATCH_TIME / 2));
        self.batch_size = match load {
            ..0.25 => 4 * self.batch_size,
            ..1.0 => 2 * self.batch_size,
            ..2.0 => self.batch_size,
            _ => self.batch_size.div_ceil(2),
        };
        self.batch_size = self.batch_size.min(MAX_BATCH);
    }
}

fn no_shapes(soups: &Soups, capacity: usize) -> Result<Arc<Mutex<KnownShapes>>> {
    let rule = TwoStateRule::of(&soups.rule().transition).context(NO_OBJECTS)?;
    Ok(Arc::new(Mutex::new(KnownShapes::new(rule, capacity))))
}

/// Adds the lifespans of those settled soups that may be among the longest-lived. A settler gives only a generation
/// by which a soup has settled, so these are run again with their cells counted.
fn add_lifespans(
    totals: &mut SearchTotals,
    endings: &Endings,
    first_index: u64,
    lifespan_to_beat: u64,
    soups: &Soups,
    control: &Control,
) -> Result<()> {
    let bounds =
        (first_index..).zip(endings.iter()).filter_map(|(index, ending)| Some((index, ending?.0.into())));
    let mut candidates: Vec<(u64, u64)> = bounds.filter(|&(_, bound)| bound >= lifespan_to_beat).collect();
    candidates.sort_unstable_by_key(|&(_, bound)| Reverse(bound));
    for (index, bound) in candidates {
        if bound < totals.lifespan_to_beat() {
            break;
        }
        if let Some(lifespan) = lifespan(&soups.start(index), SEARCH_LIMIT.generations, control)? {
            totals.add_lifespan(LongLivedSoup { index, lifespan: lifespan.0 as u64 });
        }
    }
    Ok(())
}
