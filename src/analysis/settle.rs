//! Runs a copy until its population is periodic for good.
//!
//! A population that has repeated for a while is only a hint. Under a two-state rule on the plane there is a proof:
//! every cell belongs to an object that repeats, and no ship will meet anything. Elsewhere the population must go on
//! repeating for as long as a glider would need to reach anything.

use anyhow::Result;

use super::census::{self, Separation, Separator};
use super::counted_run::CountedRun;
use crate::life::{Generation, Rect, Topology, common_multiple};
use crate::sim::Snapshot;
use crate::task::Control;

/// The period of nearly all that a soup leaves.
const USUAL_PERIOD: usize = 12;
/// Generations between two looks at the population. They are whole passes, and an even number.
const STRIDE: u64 = 16;
const SHOWING: u128 = 4 * USUAL_PERIOD as u128;

/// Where to give up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub generations: u128,
    /// A pattern that has gained so many cells, beyond four times its own, is taken to be exploding.
    pub most_growth: Option<u64>,
}

impl Limit {
    /// The longest-lived small soups known settle in about half of these generations.
    pub const USUAL: Self = Self { generations: 100_000, most_growth: Some(100_000) };

    pub fn of(generations: Option<u128>) -> Self {
        generations.map_or(Self::USUAL, |generations| Self { generations, most_growth: None })
    }
}

pub struct Settling {
    pub run: CountedRun,
    /// The first generation from which the population is periodic, and the population then.
    pub lifespan: Option<(Generation, u64)>,
    /// Of the run's present cells, where that was the proof.
    pub separation: Option<Separation>,
}

/// The first generation from which the population is periodic, if that comes within so many.
pub fn lifespan(start: &Snapshot, generations: u128, control: &Control) -> Result<Option<Generation>> {
    Ok(settle(start, Limit::of(Some(generations)), control, |_| Ok(false))?
        .lifespan
        .map(|(generation, _)| generation))
}

/// `gives_up` is asked now and then, and may run the copy on.
pub fn settle(
    start: &Snapshot,
    limit: Limit,
    control: &Control,
    mut gives_up: impl FnMut(&mut CountedRun) -> Result<bool>,
) -> Result<Settling> {
    let mut run = CountedRun::new(start)?;
    let most_cells = limit.most_growth.map_or(u64::MAX, |growth| 4 * run.population() + growth);
    // A pattern that settles just before the limit needs some generations more to show it.
    let (end, mut next_look, mut next_search) = (start.generation.after(limit.generations + SHOWING), 0, 256);
    let mut watch = Watch::default();
    run.advance(u64::from(start.generation.0 % 2 == 1))?;
    loop {
        let age = run.generation().0 - start.generation.0;
        let is_last = run.generation() >= end || run.population() > most_cells;
        // Long periods take long to look for.
        let is_thorough = is_last || age >= next_search;
        if let Some(period) = (is_last || age >= next_look).then(|| period_of(&run, is_thorough)).flatten() {
            match watch.judge(&mut run, period)? {
                Verdict::Settled(separation) => {
                    let place = run.populations.len() - period - run.repeats(period, usize::MAX);
                    let lifespan = Some((run.generation_of(place), run.populations[place]))
                        .filter(|(lifespan, _)| *lifespan <= start.generation.after(limit.generations));
                    return Ok(Settling { run, lifespan, separation });
                }
                Verdict::Wait(generations) => next_look = age + u128::from(generations).max(age / 16),
            }
        }
        if is_thorough && gives_up(&mut run)? || is_last || control.cancel.is_set() {
            return Ok(Settling { run, lifespan: None, separation: None });
        } else if is_thorough {
            next_search = age + (age / 4).min(1 << 20);
            control.set_progress(age as f32 / limit.generations as f32);
        }
        run.advance(end.0.saturating_sub(run.generation().0).min(STRIDE.into()) as u64)?;
    }
}

fn period_of(run: &CountedRun, is_thorough: bool) -> Option<usize> {
    let has = |period: &usize| run.repeats(*period, 2 * period + 12) == 2 * period + 12;
    let longest = if is_thorough { run.populations.len() / 3 } else { 0 };
    [USUAL_PERIOD].into_iter().chain(USUAL_PERIOD + 1..longest).find(has)
}

enum Verdict {
    Settled(Option<Separation>),
    /// Look again after so many generations.
    Wait(u64),
}

/// Owns how long an unproved population has to repeat, once it has begun to.
#[derive(Default)]
struct Watch {
    patience: Option<usize>,
}

impl Watch {
    fn judge(&mut self, run: &mut CountedRun, period: usize) -> Result<Verdict> {
        let cells = run.cells()?;
        let Some(bounds) = cells.stats().bounds.or(run
            .rule
            .transition
            .stirs_empty_space()
            .then(|| run.rule.topology.extent()))
        else {
            return Ok(Verdict::Settled(Some(Separation::default())));
        };
        let is_provable = run.rule.topology == Topology::Unbounded
            && (run.generation().0.is_multiple_of(2) || !run.rule.transition.alternates());
        let longest = (4 * period).max(run.repeats(period, 1 << 16));
        if let Some(separation) =
            is_provable.then(|| census::separate(&run.rule, &cells, longest, Separator::THOROUGH)).flatten()
        {
            let periods = separation.objects.iter().map(|object| u128::from(object.species.motion.period));
            let whole =
                periods.fold(period as u128, |all, own| common_multiple(all, own).min(1 << 40)) as usize;
            match separation.next_meeting {
                _ if !separation.rest.is_empty() => {}
                Some(time) => return Ok(Verdict::Wait(time + 48)),
                // The population may only have seemed to have the shorter period.
                None if run.repeats(period, whole) < whole && whole > period && whole < 1 << 20 => {
                    return Ok(Verdict::Wait(whole as u64));
                }
                None => return Ok(Verdict::Settled(Some(separation))),
            }
        }
        let patience = *self.patience.get_or_insert_with(|| crossing_time(run.rule.topology, bounds));
        let seen = run.repeats(period, patience);
        Ok(if seen == patience {
            Verdict::Settled(None)
        } else {
            Verdict::Wait(((patience - seen) as u64).min(seen as u64))
        })
    }
}

/// On a torus, a glider may need many laps to meet what lies in its way.
fn crossing_time(topology: Topology, bounds: Rect) -> usize {
    let area = topology.grid().unwrap_or(bounds);
    let [width, height] = [area.width(), area.height()].map(|side| side as u128);
    let cells = if topology.grid().is_some() {
        common_multiple(width, height).min(8 * (width + height))
    } else {
        width + height
    };
    (1000 + 4 * cells).min(1 << 21) as usize
}
