//! The censuses of one soup after another, and the best of what they have shown.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use anyhow::{Result, anyhow};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::census::Object;
use super::count::{Census, census};
use super::settle::Limit;
use crate::life::{Generation, Rule, Soup, SoupSymmetry};
use crate::sim::Snapshot;
use crate::task::Control;

/// Soups that differ only in their seeds.
#[derive(Clone, Debug, PartialEq)]
pub struct SoupRecipe {
    pub rule: Rule,
    pub soup: Soup,
    pub symmetry: SoupSymmetry,
}

impl SoupRecipe {
    /// The soup of one seed.
    pub fn start(&self, seed: u64) -> Result<Snapshot> {
        let rule = self.rule.clone();
        let soup = Soup { seed, ..self.soup };
        if self.symmetry == SoupSymmetry::default() {
            return Ok(Snapshot::of_soup(rule, Some(soup)));
        }
        let cells = self.symmetry.cells(&soup).map_err(|cause| anyhow!(cause))?;
        Ok(Snapshot::of_cells(rule, Generation::default(), cells))
    }
}

/// An object, how often it has turned up, and the first soup that had it.
#[derive(Clone, Debug, PartialEq)]
pub struct FoundObject {
    pub object: Object,
    pub count: u64,
    pub seed: u64,
}

/// What a search has shown so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub soups: u64,
    /// The soups that did not settle within the limit.
    pub unsettled: u64,
    /// Lifespans and seeds, the longest first.
    pub longest_lived: Vec<(Generation, u64)>,
    /// The objects that have turned up least often, the rarest first.
    pub rarest: Vec<FoundObject>,
}

/// The length of each list in `Findings`.
const SHOWN: usize = 6;
/// Batches of soups grow or shrink to take about this long, so that the findings stay fresh.
const BATCH_MILLISECONDS: u128 = 100;

/// Takes the census of one seed after another until cancelled, and updates `findings` after each batch. It leaves a
/// core to the window.
pub fn explore(recipe: &SoupRecipe, control: &Control, findings: &Mutex<Findings>) -> Result<()> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let census_of = |seed: u64| Ok((seed, census(&recipe.start(seed)?, Limit::USUAL, control)?));
    let mut finds = FindsByApgcode::default();
    let mut next_seed = recipe.soup.seed;
    let mut soups_per_thread = 1;
    loop {
        let seeds = next_seed..next_seed.saturating_add(soups_per_thread * threads as u64);
        next_seed = seeds.end;
        let start = Instant::now();
        let batch: Vec<(u64, Census)> =
            pool.install(|| seeds.into_par_iter().map(census_of).collect::<Result<_>>())?;
        if control.cancel.is_set() || batch.is_empty() {
            return Ok(());
        }
        let was_quick = start.elapsed().as_millis() < BATCH_MILLISECONDS;
        soups_per_thread = if was_quick { 2 * soups_per_thread } else { soups_per_thread.div_ceil(2) };
        findings.lock().unwrap_or_else(PoisonError::into_inner).add_batch(batch, &mut finds);
    }
}

/// Every kind of object that a search has met.
type FindsByApgcode = FxHashMap<Arc<str>, FoundObject>;

impl Findings {
    /// Adds censuses, each with its seed.
    fn add_batch(&mut self, batch: Vec<(u64, Census)>, finds: &mut FindsByApgcode) {
        for (seed, Census { lifespan, tallies, .. }) in batch {
            self.soups += 1;
            match lifespan {
                Some(lifespan) => self.longest_lived.push((lifespan, seed)),
                None => self.unsettled += 1,
            }
            for tally in tallies {
                let first = || FoundObject { object: tally.objects[0].clone(), count: 0, seed };
                let find = finds.entry(tally.apgcode.clone()).or_insert_with(first);
                find.count += tally.objects.len() as u64;
            }
        }
        self.longest_lived.sort_unstable_by_key(|&(lifespan, seed)| (Reverse(lifespan), seed));
        self.longest_lived.truncate(SHOWN);

        // Of those that are as rare, a longer period and then more cells are the greater find.
        let mut rarest: Vec<&FoundObject> = finds.values().collect();
        rarest.sort_unstable_by_key(|FoundObject { object, count, seed }| {
            (*count, Reverse((object.species.motion.period, object.species.cells.len())), *seed)
        });
        self.rarest = rarest.into_iter().take(SHOWN).cloned().collect();
    }
}
