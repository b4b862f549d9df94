//! The census of a pattern: run until it has settled, and count.

use anyhow::{Context as _, Result};

use super::census::{self, Separator, Tally};
use super::settle::{Limit, Settling, settle};
use crate::life::{Generation, Marks, Rule};
use crate::sim::Snapshot;
use crate::task::Control;

#[derive(Clone, Debug, PartialEq)]
pub struct Census {
    /// `None` if it had not settled by `generation`.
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
    census::with_separator(&start.rule.transition, |_| ()).with_context(refusal)?;
    let Settling { mut run, lifespan, separation } = settle(&start, limit, control, |_| Ok(false))?;
    let separation = match separation {
        Some(separation) => separation,
        None => {
            run.advance((run.generation().0 % 2) as u64)?;
            let (longest, reaches) =
                if lifespan.is_some() { (1024, Separator::THOROUGH) } else { (60, &Separator::QUICK[..1]) };
            census::separate(&start.rule, &run.cells()?, longest, reaches).with_context(refusal)?
        }
    };
    Ok(Census {
        lifespan: lifespan.map(|(generation, _)| generation),
        population: lifespan.map_or(run.population(), |(_, population)| population),
        generation: run.generation(),
        other_cells: separation.rest.iter().map(|run| run.length as u64).sum(),
        tallies: census::tallies(separation.objects),
    })
}
