//! A soup that a settler has given up, run by the plain census.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use md5::{Digest as _, Md5};

use crate::analysis::census::{self, Effort, Object};
use crate::analysis::count::census_of;
use crate::analysis::counted_run::CountedRun;
use crate::analysis::growth::steady_period;
use crate::analysis::known_shapes::ObjectKind;
use crate::analysis::settle::{Limit, settle};
use crate::life::{Motion, Pattern, lcm, regions};
use crate::sim::Snapshot;
use crate::task::Control;

/// No soup of Life comes near this growth, and a rule that explodes reaches it within a few thousand generations.
pub const SEARCH_LIMIT: Limit = Limit { most_growth: Some(20_000), ..Limit::USUAL };
/// A soup is listed as growing once its population has grown steadily for so many generations, and for two thirds of
/// its life. By then a glider that set out after a switch engine has caught it.
const MIN_STEADY_GENERATIONS: usize = 2048;

/// What became of a soup.
pub enum SoupFate {
    Settled {
        lifespan: u64,
        objects: Vec<Object>,
    },
    /// The objects are those that were there when the growth became steady, and still are.
    Grows {
        growth: ObjectKind,
        objects: Vec<Object>,
    },
    Unsettled,
}

pub fn run_hard_soup(start: &Snapshot, control: &Control) -> Result<SoupFate> {
    let mut growth = None;
    let mut settling = settle(start, SEARCH_LIMIT, control, |run| {
        growth = SteadyGrowth::of(run);
        Ok(growth.is_some())
    })?;
    if let Some(SteadyGrowth { period, generations }) = growth {
        let objects = objects_from_before(&mut settling.run, start, generations)?;
        let apgcode = growth_code(&growing_populations(&mut settling.run, &objects, 3 * period)?, period);
        let growth = ObjectKind { apgcode, motion: Motion::new(0, 0, period as u64) };
        return Ok(SoupFate::Grows { growth, objects });
    }
    let Some(lifespan) = settling.lifespan else { return Ok(SoupFate::Unsettled) };
    let census = census_of(settling)?;
    if census.other_cells > 0 {
        return Ok(SoupFate::Unsettled);
    }
    let objects = census.tallies.into_iter().flat_map(|tally| tally.objects).collect();
    Ok(SoupFate::Settled { lifespan: lifespan.generation.0 as u64, objects })
}

/// A population that has gained the same in each period, for so many generations.
struct SteadyGrowth {
    period: usize,
    generations: usize,
}

impl SteadyGrowth {
    fn of(run: &CountedRun) -> Option<Self> {
        let period = steady_period(run)?;
        let generations = 2 * period + run.grows_steadily(period, usize::MAX);
        let is_lasting = generations >= MIN_STEADY_GENERATIONS.max(2 * run.age() as usize / 3);
        is_lasting.then_some(Self { period, generations })
    }
}

/// The next populations of a run, without those of some of its objects.
fn growing_populations(run: &mut CountedRun, objects: &[Object], generations: usize) -> Result<Vec<u64>> {
    let cells: Pattern = objects.iter().flat_map(Object::cells).collect();
    let mut alone = CountedRun::new(&Snapshot::of_cells(run.rule().clone(), run.generation(), cells))?;
    alone.advance(generations as u64)?;
    run.advance(generations as u64)?;
    let pairs = run.latest(generations).iter().zip(alone.latest(generations));
    Ok(pairs.map(|(all, of_objects)| all.saturating_sub(*of_objects)).collect())
}

/// Catagolue's code for linear growth, from three periods of its population. It has the period, that of the gains over
/// one period, and the first three moments of the changes over that shorter time, of which the last two are hashed.
fn growth_code(populations: &[u64], period: usize) -> Arc<str> {
    let change =
        |time: usize, span: usize| i128::from(populations[time + span]) - i128::from(populations[time]);
    let repeats_gains =
        |&short: &usize| (0..period).all(|time| change(time, period) == change(time + short, period));
    let short_period = (1..period).find(repeats_gains).unwrap_or(period);
    let [sum, squares, cubes] =
        [1, 2, 3].map(|power| (0..period).map(|time| change(time, short_period).pow(power)).sum::<i128>());
    let hash = u128::from_be_bytes(Md5::digest(format!("{squares}#{cubes}")).into());
    format!("yl{period}_{short_period}_{sum}_{hash:032x}").into()
}

/// The objects of a run that were already there almost so many generations ago.
fn objects_from_before(run: &mut CountedRun, start: &Snapshot, generations: usize) -> Result<Vec<Object>> {
    let separation = census::separate(&start.rule, &run.cells()?, census::COMMON_PERIODS, Effort::Glance);
    let mut objects = separation.context("the rule has no objects")?.objects;
    // After a common period, every object is in the same phase again.
    let common_period =
        objects.iter().fold(2, |period, object| lcm(period, object.species.motion.period.into()));
    let earlier = (generations as u128).min(run.age()) / common_period * common_period;
    let mut past = CountedRun::new(start)?;
    past.advance((run.age() - earlier) as u64)?;
    let cells_then = past.cells()?;
    objects.retain(|object| {
        let Motion { dx, dy, period } = object.species.motion;
        let periods = earlier as i64 / period as i64;
        object
            .cells()
            .all(|cell| regions::state_at(&cells_then, cell.offset(-periods * dx, -periods * dy)) != 0)
    });
    Ok(objects)
}
