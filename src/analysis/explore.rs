//! The censuses of one soup after another, and the best of what they have shown.

use std::sync::{Arc, Mutex, PoisonError};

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
pub struct Recipe {
    pub rule: Rule,
    pub soup: Soup,
    pub symmetry: SoupSymmetry,
}

impl Recipe {
    pub fn start(&self, seed: u64) -> Result<Snapshot> {
        let (rule, soup) = (self.rule.clone(), Soup { seed, ..self.soup });
        if self.symmetry == SoupSymmetry::default() {
            return Ok(Snapshot::of_soup(rule, Some(soup)));
        }
        Ok(Snapshot::of_cells(
            rule,
            Generation::default(),
            self.symmetry.cells(&soup).map_err(|cause| anyhow!(cause))?,
        ))
    }
}

/// An object, how often it has turned up, and the first soup that had it.
#[derive(Clone, Debug, PartialEq)]
pub struct Find {
    pub object: Object,
    pub count: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    pub soups: u64,
    pub unsettled: u64,
    /// Lifespans and seeds, the longest first.
    pub longest_lived: Vec<(Generation, u64)>,
    /// The rarest first.
    pub rarest: Vec<Find>,
}

const SHOWN: usize = 6;

/// Until cancelled. It leaves a core to the window.
pub fn explore(recipe: &Recipe, control: &Control, findings: &Mutex<Findings>) -> Result<()> {
    let threads = rayon::current_num_threads().saturating_sub(1).max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (mut finds, mut seed, mut share) = (FxHashMap::<Arc<str>, Find>::default(), recipe.soup.seed, 1);
    loop {
        let (seeds, began) = (seed..seed.saturating_add(share * threads as u64), std::time::Instant::now());
        let one = |seed: u64| Ok((seed, census(&recipe.start(seed)?, Limit::USUAL, control)?));
        let all: Vec<(u64, Census)> =
            pool.install(|| seeds.clone().into_par_iter().map(one).collect::<Result<_>>())?;
        if control.cancel.is_set() || all.is_empty() {
            return Ok(());
        }
        (seed, share) =
            (seeds.end, if began.elapsed().as_millis() < 100 { 2 * share } else { share.div_ceil(2) });
        let mut findings = findings.lock().unwrap_or_else(PoisonError::into_inner);
        for (seed, Census { lifespan, tallies, .. }) in all {
            (findings.soups, findings.unsettled) =
                (findings.soups + 1, findings.unsettled + u64::from(lifespan.is_none()));
            findings.longest_lived.extend(lifespan.map(|lifespan| (lifespan, seed)));
            for tally in tallies {
                let first = || Find { object: tally.objects[0].clone(), count: 0, seed };
                finds.entry(tally.apgcode.clone()).or_insert_with(first).count += tally.objects.len() as u64;
            }
        }
        findings.longest_lived.sort_unstable_by_key(|&(lifespan, seed)| (std::cmp::Reverse(lifespan), seed));
        findings.longest_lived.truncate(SHOWN);
        // Of those that are as rare, a longer period and then more cells are the greater find.
        let mut rarest: Vec<&Find> = finds.values().collect();
        rarest.sort_unstable_by_key(|Find { object, count, seed }| {
            (*count, std::cmp::Reverse((object.species.motion.period, object.species.cells.len())), *seed)
        });
        findings.rarest = rarest.into_iter().take(SHOWN).cloned().collect();
    }
}
