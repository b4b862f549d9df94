//! What a settler could not do in a batch, and the totals of the batch with the census's answers for that.

use anyhow::Result;
use rayon::prelude::*;

use super::hard_soup::{SoupFate, run_hard_soup};
use super::kind_totals::KindTotals;
use super::soups::Soups;
use super::totals::{LongLivedSoup, SearchTotals};
use crate::analysis::known_shapes::{KindId, KnownShapes, ObjectKind, classify};
use crate::engine::settler::{Endings, Remnant};
use crate::task::Control;

/// The census's answers for what a settler could not do, in the order of a batch.
pub struct Leftovers {
    /// For each soup that was given up.
    fates: Vec<SoupFate>,
    /// For each unknown remnant.
    clusters: Vec<Vec<ObjectKind>>,
}

impl Leftovers {
    pub fn resolve(endings: &Endings, first_index: u64, soups: &Soups, control: &Control) -> Result<Self> {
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

/// Counts the objects of a batch, and learns from its leftovers.
pub fn tally(
    endings: &Endings,
    first_index: u64,
    leftovers: &Leftovers,
    shapes: &mut KnownShapes,
) -> SearchTotals {
    let mut totals = SearchTotals::default();
    let mut by_kind = KindTotals::default();
    let mut fates = leftovers.fates.iter();
    let mut clusters = leftovers.clusters.iter();
    for (index, ending) in (first_index..).zip(endings.iter()) {
        totals.soups += 1;
        let Some((_, remnants)) = ending else {
            let fate = fates.next().unwrap_or(&SoupFate::Unsettled);
            by_kind.add(&learn_fate(fate, index, &mut totals, shapes), index);
            continue;
        };
        for remnant in remnants {
            match remnant {
                Remnant::Known(shape) => by_kind.add_shape(shape, shapes, index),
                Remnant::Unknown(cells) => {
                    let objects = clusters.next().map_or(&[][..], Vec::as_slice);
                    by_kind.add(&shapes.learn_remnant(cells, objects), index);
                }
            }
        }
    }
    for (kind, mut total) in shapes.kinds().iter().zip(by_kind.finish(shapes)) {
        if total.count > 0 {
            total.speed = kind.motion.is_moving().then(|| kind.motion.speed());
            totals.objects.insert(kind.apgcode.to_string(), total);
        }
    }
    totals
}

/// Notes a hard soup's lifespan or its lack of one, and returns the kinds of its objects.
fn learn_fate(
    fate: &SoupFate,
    index: u64,
    totals: &mut SearchTotals,
    shapes: &mut KnownShapes,
) -> Vec<KindId> {
    let mut kinds = Vec::new();
    let objects = match fate {
        SoupFate::Settled { lifespan, objects } => {
            totals.add_lifespan(LongLivedSoup { index, lifespan: *lifespan });
            objects
        }
        SoupFate::Grows { growth, objects } => {
            kinds.push(shapes.number(growth));
            objects
        }
        SoupFate::Unsettled => {
            totals.unsettled += 1;
            totals.unsettled_samples.push(index);
            return kinds;
        }
    };
    shapes.learn_to_lift(objects);
    kinds.extend(objects.iter().map(|object| shapes.number(&object.into())));
    kinds
}
