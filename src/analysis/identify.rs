//! All that can be said of one pattern as a whole.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::census::{Cycle, Law, Shape, common_name};
use super::count::without_marks;
use super::growth::steady_growth;
use super::repeat::{Identity, find_repeat};
use super::settle::{Limit, Settling, settle};
use crate::engine::Backend;
use crate::life::{Motion, Rect, Topology, grouped};
use crate::sim::{Snapshot, Universe};
use crate::task::Control;

/// Each part is `None` where it does not apply.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identification {
    #[serde(flatten)]
    pub identity: Identity,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    pub heat: Option<f64>,
    pub min_rule: Option<String>,
    pub max_rule: Option<String>,
    /// The generations until its population is periodic, if it is not from the start.
    pub lifespan: Option<u128>,
}

pub fn identify(
    start: &Snapshot,
    backend: &Backend,
    longest: u128,
    control: &Control,
) -> Result<Identification> {
    let (start, mut growth) = (&without_marks(start), None);
    let is_plane = start.rule.topology == Topology::Unbounded;
    let Settling { run, lifespan, separation } = settle(start, Limit::of(Some(longest)), control, |run| {
        growth = steady_growth(run)?;
        // On a grid, the search for a repeat is quicker than the wait for ships.
        Ok(growth.is_some() || !is_plane && run.repeats(12, 200) == 200)
    })?;
    let velocities = separation.iter().flat_map(|separation| &separation.objects).map(|object| {
        let Motion { dx, dy, period } = object.species.motion;
        [dx, dy].map(|cells| cells as f64 / period as f64)
    });
    let flies_apart = velocities.clone().zip(velocities.skip(1)).any(|(a, b)| a != b);
    let is_new_population = run.generation().0 - start.generation.0 >= longest
        && run.generation_of(0) == start.generation
        && run.populations.iter().filter(|&&population| population == run.population()).count() == 1;
    let identity = match growth {
        Some((Motion { dx, dy, period }, since)) => match (since.0 - start.generation.0, [dx, dy]) {
            (after, [0, 0]) => Identity::Gun { after, period },
            (after, displacement) => Identity::Puffer { after, period, displacement },
        },
        None if flies_apart || is_new_population => Identity::Unknown { after: longest },
        None => find_repeat(start, backend, longest, control)?,
    };
    let lifespan =
        lifespan.map(|(generation, _)| generation.0 - start.generation.0).filter(|&lifespan| lifespan > 0);
    let plain = Identification {
        identity,
        apgcode: None,
        name: None,
        heat: None,
        min_rule: None,
        max_rule: None,
        lifespan,
    };
    let Some((law, cycle)) = cycle_of(start, identity, control)? else { return Ok(plain) };
    let (apgcode, [min_rule, max_rule]) = (
        cycle.apgcode(&law),
        cycle.rule_range(&law).map_or([None, None], |range| range.map(|rule| Some(rule.to_string()))),
    );
    Ok(Identification {
        name: common_name(&apgcode),
        apgcode: Some(apgcode),
        heat: Some(cycle.heat(&law)),
        min_rule,
        max_rule,
        ..plain
    })
}

/// `None` also for cells that repeat only thanks to their grid, or that are too many to keep every phase of.
fn cycle_of(start: &Snapshot, identity: Identity, control: &Control) -> Result<Option<(Law, Cycle)>> {
    let (Some(law), Some((after, period))) = (Law::of(&start.rule.transition), identity.repeat()) else {
        return Ok(None);
    };
    let mut universe = Universe::new(&Backend::default(), start)?;
    universe.run(after + (start.generation.0 + after) % 2, &control.cancel)?;
    let cells = super::shape::shape_of(&universe.read(Rect::EVERYWHERE)?, start.rule.topology);
    let Some(area) = cells.stats().bounds.filter(|area| area.area() <= Cycle::LARGEST_AREA) else {
        return Ok(None);
    };
    let shape = Shape(
        cells.points().iter().map(|cell| ((cell.y - area.top) as i32, (cell.x - area.left) as i32)).collect(),
    );
    Ok(Cycle::of(shape, &law, period as usize).map(|cycle| (law, cycle)))
}

impl fmt::Display for Identification {
    /// The first line says what it is, and each further one gives a figure.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.identity)?;
        self.figures().iter().try_for_each(|(name, value)| write!(out, "\n{name:<14}{value}"))
    }
}

impl Identification {
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let all = [
            ("Name", self.name.map(str::to_owned)),
            ("apgcode", self.apgcode.clone()),
            ("Lifespan", self.lifespan.map(grouped)),
            (
                "Heat",
                self.heat.filter(|&heat| heat > 0.0).map(|heat| ((100.0 * heat).round() / 100.0).to_string()),
            ),
            ("Least rule", self.min_rule.clone()),
            ("Greatest rule", self.max_rule.clone()),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
