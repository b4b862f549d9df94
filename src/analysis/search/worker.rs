//! Takes the census of one run of soups after another, on one settler.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::hard_soup::{SEARCH_LIMIT, SoupFate, run_hard_soup};
use super::kind_totals::KindTotals;
use super::machine_share::MachineShare;
use super::soups::Soups;
use super::totals::{LongLivedSoup, SearchTotals};
use crate::analysis::census::TwoStateRule;
use crate::analysis::known_shapes::{KindId, KnownShapes, ObjectKind, classify};
use crate::analysis::summary::lifespan;
use crate::cl::Compute;
use crate::engine::settler::{Endings, Remnant, Settler};
use crate::engine::{DeviceSettler, KernelDialect, NativeSettler};
use crate::instructions::InstructionSet;
use crate::life::SmallPattern;
use crate::task::Control;

/// A batch shrinks if all of it takes longer than this, as it does where most soups are hard.
const MAX_BATCH_TIME: Duration = Duration::from_secs(2);
const MAX_BATCH: u64 = 1 << 18;

/// A settler, with what it has learnt. It belongs to one search.
pub struct SearchWorker<'a> {
    soups: &'a Soups,
    share: MachineShare,
    settler: Box<dyn Settler>,
    shapes: KnownShapes,
    /// These are kept so that a batch touches no new memory.
    starts: Vec<SmallPattern>,
    endings: Endings,
    /// How many soups it would like next.
    pub batch_size: u64,
}

impl<'a> SearchWorker<'a> {
    pub fn native(soups: &'a Soups, share: MachineShare, instructions: InstructionSet) -> Result<Self> {
        let settler = NativeSettler::new(&soups.rule().transition, instructions);
        Self::new(soups, share, settler, 1 << 16)
    }

    pub fn on_device(
        soups: &'a Soups,
        share: MachineShare,
        compute: &Compute,
        dialect: KernelDialect,
    ) -> Result<Self> {
        let settler = DeviceSettler::new(compute, &soups.rule().transition, dialect, share.teams_per_unit)?;
        Self::new(soups, share, settler, 1 << 18)
    }

    fn new(
        soups: &'a Soups,
        share: MachineShare,
        settler: Option<impl Settler + 'static>,
        max_shapes: usize,
    ) -> Result<Self> {
        let rule = TwoStateRule::of(&soups.rule().transition);
        let (settler, rule) = settler.zip(rule).context("the rule has no objects")?;
        Ok(Self {
            soups,
            share,
            settler: Box::new(settler),
            shapes: KnownShapes::new(rule, max_shapes),
            starts: Vec::new(),
            endings: Endings::default(),
            batch_size: 4,
        })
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
        let mut endings = std::mem::take(&mut self.endings);
        self.settler.settle(
            &self.starts,
            self.shapes.table(),
            SEARCH_LIMIT.generations as u32,
            &mut endings,
        )?;
        let settling_time = began.elapsed();

        let leftovers = pool.install(|| Leftovers::resolve(&endings, indices.start, soups, control))?;
        let mut totals = self.tally(&endings, indices.start, leftovers);
        add_lifespans(&mut totals, &endings, indices.start, lifespan_to_beat, soups, control)?;
        self.endings = endings;
        self.resize_batch(settling_time, began.elapsed());
        Ok(totals)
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

    /// Counts the objects of a batch, and learns from its leftovers.
    fn tally(&mut self, endings: &Endings, first_index: u64, leftovers: Leftovers) -> SearchTotals {
        let mut totals = SearchTotals::default();
        let mut by_kind = KindTotals::default();
        let mut fates = leftovers.fates.into_iter();
        let mut clusters = leftovers.clusters.iter();
        for (index, ending) in (first_index..).zip(endings.iter()) {
            totals.soups += 1;
            let Some((_, remnants)) = ending else {
                let fate = fates.next().unwrap_or(SoupFate::Unsettled);
                by_kind.add(&self.learn_fate(fate, index, &mut totals), index);
                continue;
            };
            for remnant in remnants {
                match remnant {
                    Remnant::Known(shape) => by_kind.add_shape(shape, &self.shapes, index),
                    Remnant::Unknown(cells) => {
                        let objects = clusters.next().map_or(&[][..], Vec::as_slice);
                        by_kind.add(&self.shapes.learn_remnant(cells, objects), index);
                    }
                }
            }
        }
        for (kind, mut total) in self.shapes.kinds().iter().zip(by_kind.finish(&self.shapes)) {
            if total.count > 0 {
                total.speed = kind.motion.is_moving().then(|| kind.motion.speed());
                totals.objects.insert(kind.apgcode.to_string(), total);
            }
        }
        totals
    }

    /// Notes a hard soup's lifespan or its lack of one, and returns the kinds of its objects.
    fn learn_fate(&mut self, fate: SoupFate, index: u64, totals: &mut SearchTotals) -> Vec<KindId> {
        let mut kinds = Vec::new();
        let objects = match fate {
            SoupFate::Settled { lifespan, objects } => {
                totals.add_lifespan(LongLivedSoup { index, lifespan });
                objects
            }
            SoupFate::Grows { growth, objects } => {
                kinds.push(self.shapes.number(&growth));
                objects
            }
            SoupFate::Unsettled => {
                totals.unsettled += 1;
                totals.unsettled_samples.push(index);
                Vec::new()
            }
        };
        self.shapes.learn_to_lift(&objects);
        kinds.extend(objects.iter().map(|object| self.shapes.number(&object.into())));
        kinds
    }
}

/// The census's answers for what a settler could not do, in the order of a batch.
struct Leftovers {
    /// For each soup that was given up.
    fates: Vec<SoupFate>,
    /// For each unknown remnant.
    clusters: Vec<Vec<ObjectKind>>,
}

impl Leftovers {
    fn resolve(endings: &Endings, first_index: u64, soups: &Soups, control: &Control) -> Result<Self> {
        let mut given_up = Vec::new();
        let mut unknown = Vec::new();
        for (index, ending) in (first_index..).zip(endings.iter()) {
            let Some((_, remnants)) = ending else {
                given_up.push(index);
                continue;
            };
            for remnant in remnants {
                if let Remnant::Unknown(cells) = remnant {
                    unknown.push(cells);
                }
            }
        }
        let fate = |&index: &u64| {
            if control.cancel.is_set() {
                return Ok(SoupFate::Unsettled);
            }
            run_hard_soup(&soups.start(index), control)
        };
        let (fates, clusters) = rayon::join(
            || given_up.par_iter().with_max_len(1).map(fate).collect::<Result<_>>(),
            || unknown.par_iter().map(|cells| classify(soups.rule(), cells)).collect::<Result<_>>(),
        );
        Ok(Self { fates: fates?, clusters: clusters? })
    }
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
