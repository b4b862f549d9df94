//! Runs a copy until it is proved that its population is periodic for good.
//!
//! A population that has repeated for a while is only a reason to look. There are two proofs: every cell belongs to
//! an object that repeats and no ship will meet anything, or all the cells have come back.

use anyhow::Result;

use super::census::{self, Effort, Outlook, Separation};
use super::counted_run::{CountedRun, Lifespan};
use super::recurrence::Recurrence;
use crate::sim::Snapshot;
use crate::task::Control;

/// The period of nearly all that a soup leaves.
const USUAL_PERIOD: usize = 12;
/// Generations between two looks at the population. They are whole passes, and an even number.
const STRIDE: u64 = 16;
/// A pattern that settles just before the limit needs so many generations more for its population to show it.
const GENERATIONS_TO_SHOW: u128 = 4 * USUAL_PERIOD as u128;
/// A pattern whose population does seem periodic at the limit is given so many generations more for the proof.
const GENERATIONS_TO_PROVE: u128 = 1024;

/// Where to give up on a pattern that does not settle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub generations: u128,
    /// A pattern that has gained so many cells, beyond four times its own, is taken to be exploding.
    pub most_growth: Option<u64>,
}

impl Limit {
    /// The longest-lived small soups known settle in about half of these generations.
    pub const USUAL: Self = Self { generations: 100_000, most_growth: Some(100_000) };

    /// A limit of so many generations, whatever the growth, or else the usual limit.
    pub fn of(generations: Option<u128>) -> Self {
        generations.map_or(Self::USUAL, |generations| Self { generations, most_growth: None })
    }
}

/// The outcome of `settle`.
pub struct Settling {
    /// The run where it stopped, which is at an even generation.
    pub run: CountedRun,
    /// `None` unless the lifespan is proved, and is within the limit.
    pub lifespan: Option<Lifespan>,
    pub proof: Option<Proof>,
}

/// Why the population of a run is periodic from its present on.
pub enum Proof {
    /// Every cell belongs to an object that repeats, and no two objects will meet.
    Objects(Separation),
    /// All the cells come back after so many generations.
    Recurrence(usize),
}

/// Runs a copy until it is proved to have settled, reaches the limit or is cancelled. `gives_up` is asked now and then
/// whether to stop sooner, and may run the copy on by an even number of generations.
pub fn settle(
    start: &Snapshot,
    limit: Limit,
    control: &Control,
    mut gives_up: impl FnMut(&mut CountedRun) -> Result<bool>,
) -> Result<Settling> {
    let mut run = CountedRun::new(start)?;
    let max_population = limit.most_growth.map_or(u64::MAX, |growth| 4 * run.population() + growth);
    let mut prover = Prover::default();
    let mut next_search = 256;
    // Proofs are made in even generations, since some rules alternate between two tables.
    run.advance(u64::from(start.generation.0 % 2 == 1))?;
    loop {
        let age = run.age();
        let extra_generations =
            if prover.is_hopeful(&run) { GENERATIONS_TO_PROVE } else { GENERATIONS_TO_SHOW };
        let is_last = age >= limit.generations + extra_generations || run.population() > max_population;
        let is_searching = is_last || age >= next_search;
        if let Some(proof) = prover.try_to_prove(&mut run, is_searching, is_last)? {
            let lifespan = proof.lifespan(&run)?;
            let lifespan =
                lifespan.filter(|lifespan| lifespan.generation <= start.generation.after(limit.generations));
            return Ok(Settling { run, lifespan, proof: Some(proof) });
        }
        let has_given_up = is_searching && gives_up(&mut run)?;
        if has_given_up || is_last || control.cancel.is_set() {
            return Ok(Settling { run, lifespan: None, proof: None });
        }
        if is_searching {
            next_search = age + (age / 4).min(1 << 20);
            control.set_progress(age as f32 / limit.generations as f32);
        }
        run.advance(STRIDE)?;
    }
}

impl Proof {
    fn lifespan(&self, run: &CountedRun) -> Result<Option<Lifespan>> {
        match self {
            Self::Objects(Separation { outlook: Outlook::Settled(cycle), .. }) => {
                run.lifespan(cycle).map(Some)
            }
            Self::Objects(_) => Ok(None),
            Self::Recurrence(period) => run.lifespan(&run.latest_cycle(*period)).map(Some),
        }
    }
}

/// Decides when to try for a proof, and how hard. Each try costs as much as many generations do.
#[derive(Default)]
struct Prover {
    recurrence: Recurrence,
    /// What the period of the population seemed to be at the last try.
    period: Option<usize>,
    /// The run's age from which to try again.
    next_try: u128,
    next_exhaustive_try: u128,
    failures: u32,
}

impl Prover {
    /// Soups seldom seem to have settled more often than this without having done so.
    const USUAL_FAILURES: u32 = 4;
    /// Up to this population, the last look is worth a try even though the population does not seem to repeat.
    /// Objects of many periods may have a common one that is too long to be seen.
    const SMALL_POPULATION: u64 = 20_000;

    /// Whether the population still repeats as it did at the last try.
    fn is_hopeful(&self, run: &CountedRun) -> bool {
        self.period.is_some_and(|period| run.repeats(period, STRIDE as usize) == STRIDE as usize)
    }

    /// Tries for a proof, if one is due. Long periods take long to look for, so that is done only when
    /// `is_searching`. `is_last` says that there will be no further chance.
    fn try_to_prove(
        &mut self,
        run: &mut CountedRun,
        is_searching: bool,
        is_last: bool,
    ) -> Result<Option<Proof>> {
        if let Some(period) = self.recurrence.period(run)? {
            return Ok(Some(Proof::Recurrence(period)));
        }
        if !is_last && run.age() < self.next_try {
            return Ok(None);
        }
        let seeming = seeming_period(run, is_searching);
        if let Some(period) = seeming.filter(|&period| period >= census::LONG_PERIOD)
            && self.period != seeming
            && let Some(period) = self.wait_for_recurrence(run, period)?
        {
            return Ok(Some(Proof::Recurrence(period)));
        }
        let (longest, effort) = match seeming {
            Some(period) => self.plan_try(run, period),
            None if is_last && run.population() <= Self::SMALL_POPULATION => {
                (census::COMMON_PERIODS, Effort::Quick)
            }
            None => return Ok(None),
        };
        let cells = run.cells()?;
        let mut wait = 0;
        if let Some(separation) = census::separate(run.rule(), &cells, longest, effort) {
            match separation.outlook {
                Outlook::Settled(_) => return Ok(Some(Proof::Objects(separation))),
                Outlook::MeetingIn(generations) => wait = u128::from(generations),
                Outlook::Unknown => {}
            }
        }
        self.failures += 1;
        self.next_try = run.age() + (wait + GENERATIONS_TO_SHOW).max(run.age() / 16);
        self.recurrence.remember(run, cells);
        Ok(None)
    }

    /// Runs on for a few periods of the population, to see whether all the cells come back. For a long period that costs
    /// far less than a search for objects, which follows each piece of a machine by itself for just as long.
    fn wait_for_recurrence(&mut self, run: &mut CountedRun, period: usize) -> Result<Option<usize>> {
        let cells = run.cells()?;
        self.recurrence.remember(run, cells);
        let even_period = if period.is_multiple_of(2) { period } else { 2 * period };
        for _ in 0..4 * period / even_period {
            run.advance(even_period as u64)?;
            if let Some(period) = self.recurrence.period(run)? {
                return Ok(Some(period));
            }
        }
        Ok(None)
    }

    /// Gives the longest period of an object to look for, and the effort.
    fn plan_try(&mut self, run: &CountedRun, period: usize) -> (usize, Effort) {
        self.period = Some(period);
        // The cells may take many times as long to come back as the population does.
        if self.failures >= Self::USUAL_FAILURES && run.age() >= self.next_exhaustive_try {
            self.next_exhaustive_try = 2 * run.age();
            ((4 * period).max(run.age().min(1 << 14) as usize), Effort::Exhaustive)
        } else {
            (4 * period, Effort::Thorough)
        }
    }
}

/// The shortest period, from `USUAL_PERIOD` up, with which the latest populations repeat. It proves nothing.
fn seeming_period(run: &CountedRun, is_searching: bool) -> Option<usize> {
    let has_repeated = |&period: &usize| {
        let needed = 2 * period + 12;
        run.repeats(period, needed) == needed
    };
    let longest = if is_searching { run.populations.len() / 3 } else { 0 };
    [USUAL_PERIOD].into_iter().chain(USUAL_PERIOD + 1..longest).find(has_repeated)
}
