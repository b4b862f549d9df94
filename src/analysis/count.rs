//! The census of a pattern: run until it has settled, and count.

use anyhow::{Context as _, Result, ensure};

use super::census::{self, Effort, ObjectTally};
use super::settle::{Limit, Proof, Settling, settle};
use crate::life::{Generation, Marks, Rule};
use crate::sim::Snapshot;
use crate::task::Control;

/// The objects that a pattern has left, once it has settled or the limit was reached.
#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    /// The first generation from which the population is periodic. `None` unless that was proved by `generation`.
    pub lifespan: Option<Generation>,
    /// The population at the lifespan, or at `generation` if there is none.
    pub population: u64,
    /// The generation in which the objects lie where `tallies` says.
    pub generation: Generation,
    pub tallies: Vec<ObjectTally>,
    /// The cells that are part of no object that repeats by itself.
    pub other_cells: u64,
}

/// The same start without colours, or marks that only record, so that a pattern under LifeHistory is studied under Life.
pub fn without_marks(start: &Snapshot) -> Snapshot {
    let transition = &start.rule.transition;
    let Ok(plain) = transition.with_marks(None) else { return start.clone() };
    if plain == *transition || transition.marks().is_some_and(|marks| has_active_marks(start, marks)) {
        return start.clone();
    }
    let cells = match transition.states_under(&plain) {
        Some(map) => start.cells.mapped(&map),
        None => start.cells.clone(),
    };
    Snapshot { rule: Rule { transition: plain, ..start.rule }, cells, ..*start }
}

/// A wall kills its neighbours, and all of Investigator's further states act on theirs, so they are more than marks.
fn has_active_marks(start: &Snapshot, marks: Marks) -> bool {
    let is_active =
        |state: usize| if marks.is_by_parity() { state == usize::from(Marks::WALL) } else { state > 1 };
    start.cells.mapped(&std::array::from_fn(|state| u8::from(is_active(state)))).stats().bounds.is_some()
}

/// Runs a copy until it has settled or reaches the limit, and counts its objects.
pub fn census(start: &Snapshot, limit: Limit, control: &Control) -> Result<Census> {
    let start = without_marks(start);
    ensure!(census::has_objects(&start.rule.transition), refusal(&start.rule));
    census_of(settle(&start, limit, control, |_| Ok(false))?)
}

fn refusal(rule: &Rule) -> String {
    format!(
        "a census needs a two-state rule of range 1 on squares or hexagons, and {} is not one",
        rule.transition
    )
}

/// Counts the objects of a run that has ended.
pub fn census_of(Settling { mut run, lifespan, proof }: Settling) -> Result<Census> {
    let mut separate = |longest: usize, effort: Effort| {
        let cells = run.cells()?;
        census::separate(run.rule(), &cells, longest, effort).with_context(|| refusal(run.rule()))
    };
    let separation = match proof {
        Some(Proof::Objects(separation)) => separation,
        Some(Proof::Recurrence(period)) if period >= census::LONG_PERIOD => {
            separate(period, Effort::WholeFirst)?
        }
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
