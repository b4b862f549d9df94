//! The census of a pattern: run until it has settled, and count.

use anyhow::{Context as _, Result, ensure};

use super::census::{self, Effort, Tally};
use super::settle::{Limit, Proof, Settling, settle};
use crate::life::{Generation, Marks, Rule};
use crate::sim::Snapshot;
use crate::task::Control;

#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    /// `None` unless it was proved to have settled by `generation`.
    pub lifespan: Option<Generation>,
    /// At the lifespan if there is one.
    pub population: u64,
    /// The objects lie where they do in this one.
    pub generation: Generation,
    pub tallies: Vec<Tally>,
    /// The cells that are part of no object that repeats by itself.
    pub other_cells: u64,
}

/// Marks that only record are left out, so that a pattern under LifeHistory is studied under Life.
pub fn without_marks(start: &Snapshot) -> Snapshot {
    let transition = &start.rule.transition;
    let Some(plain) =
        transition.marks().filter(|&marks| marks == Marks::History).and(transition.with_marks(None).ok())
    else {
        return start.clone();
    };
    let cells = transition.states_under(&plain).map_or(start.cells.clone(), |map| start.cells.mapped(&map));
    // State 6 kills its neighbours, so it is more than a mark.
    let has_walls =
        start.cells.mapped(&std::array::from_fn(|state| u8::from(state == 6))).stats().bounds.is_some();
    if has_walls {
        start.clone()
    } else {
        Snapshot { rule: Rule { transition: plain, ..start.rule }, cells, ..*start }
    }
}

pub fn census(start: &Snapshot, limit: Limit, control: &Control) -> Result<Census> {
    let start = without_marks(start);
    let refusal =
        || format!("a census needs a two-state rule of range 1, and {} is not one", start.rule.transition);
    ensure!(census::has_objects(&start.rule.transition), refusal());
    let Settling { mut run, lifespan, proof } = settle(&start, limit, control, |_| Ok(false))?;
    let mut separate = |longest: usize, effort: Effort| {
        census::separate(&start.rule, &run.cells()?, longest, effort).with_context(refusal)
    };
    let separation = match proof {
        Some(Proof::Objects(separation)) => separation,
        Some(Proof::Recurrence(period)) => separate(period.max(census::COMMON_PERIODS), Effort::Exhaustive)?,
        None => separate(census::COMMON_PERIODS, Effort::Glance)?,
    };
    Ok(Census {
        lifespan: lifespan.map(|lifespan| lifespan.generation),
        population: lifespan.map_or(run.population(), |lifespan| lifespan.population),
        generation: run.generation(),
        other_cells: separation.rest.iter().map(|run| run.length as u64).sum(),
        tallies: census::tallies(separation.objects),
    })
}
