//! All that can be said of one pattern as a whole.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::census::{self, CellList, Cycle, Effort, Object, TwoStateRule, common_name};
use super::count::without_marks;
use super::counted_run::CountedRun;
use super::growth::{Growth, steady_growth};
use super::phases::{PeriodMap, PhaseFigures};
use super::repeat::{Identity, find_repeat};
use super::settle::{Limit, Proof, Settling, settle};
use crate::engine::Backend;
use crate::life::{Pattern, Rect, Rule, Topology, grouped};
use crate::sim::{Snapshot, Universe};
use crate::task::Control;

/// What a pattern is, with its figures. Each figure is `None` where it does not apply.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Identification {
    #[serde(flatten)]
    pub identity: Identity,
    pub apgcode: Option<String>,
    pub name: Option<&'static str>,
    /// The cells that change in a generation, on average.
    pub heat: Option<f64>,
    /// With `max_rule`, the ends of the range of isotropic rules in which it goes through the same phases.
    pub min_rule: Option<String>,
    pub max_rule: Option<String>,
    /// The generations until its population is periodic, if it is not from the start.
    pub lifespan: Option<u128>,
    #[serde(flatten)]
    pub phases: PhaseFigures,
}

/// Runs copies of a pattern for about `longest` generations at most, to find out what it is.
pub fn identify(
    start: &Snapshot,
    backend: &Backend,
    longest: u128,
    control: &Control,
) -> Result<Identification> {
    let start = &without_marks(start);
    let mut growth = None;
    let settling = settle(start, Limit::of(Some(longest)), control, |run| {
        growth = steady_growth(run, &control.cancel)?;
        Ok(growth.is_some())
    })?;
    let identity = match growth {
        Some(Growth { motion, since, makes_only_ships }) => {
            let after = since.0 - start.generation.0;
            if motion.is_moving() {
                Identity::Puffer {
                    after,
                    period: motion.period,
                    displacement: [motion.dx, motion.dy],
                    is_rake: makes_only_ships,
                }
            } else {
                Identity::Gun { after, period: motion.period }
            }
        }
        None if cannot_repeat(&settling, longest) => Identity::Unknown { after: longest },
        None => find_repeat(start, backend, longest, control)?,
    };
    let lifespan = match (settling.lifespan, identity.repeat()) {
        (Some(lifespan), _) => Some(lifespan.generation.0 - start.generation.0),
        (None, Some((after, period))) => Some(lifespan_before_repeat(start, after, period)?),
        (None, None) => None,
    };
    let lifespan = lifespan.filter(|&lifespan| lifespan > 0);
    let plain = Identification {
        identity,
        apgcode: None,
        name: None,
        heat: None,
        min_rule: None,
        max_rule: None,
        lifespan,
        phases: phase_figures(start, identity, control)?,
    };
    let Some((two_state_rule, cycle)) = cycle_of(start, identity, control)? else { return Ok(plain) };
    let apgcode = cycle.apgcode(&two_state_rule);
    let rule_range = cycle.rule_range(&two_state_rule);
    Ok(Identification {
        name: common_name(&apgcode),
        apgcode: Some(apgcode),
        heat: Some(cycle.heat(&two_state_rule)),
        min_rule: rule_range.map(|[least, _]| least.to_string()),
        max_rule: rule_range.map(|[_, greatest]| greatest.to_string()),
        ..plain
    })
}

/// The figures of the cycle that the pattern ends in, or else the box of the cells as they are.
fn phase_figures(start: &Snapshot, identity: Identity, control: &Control) -> Result<PhaseFigures> {
    let only_box = PhaseFigures::of_box(start.expected_stats().bounds);
    let Some((after, period)) = identity.repeat() else { return Ok(only_box) };
    let mut universe = Universe::new(&Backend::default(), start)?;
    universe.run(after, &control.cancel)?;
    let mut cycle = universe.snapshot()?;
    // An object that lies across a seam would be measured in two parts.
    if cycle.rule.topology != Topology::Unbounded
        && census::has_objects(&cycle.rule.transition)
        && !cycle.rule.transition.alternates()
        && let Some(cells) = unfolded(&universe.read(Rect::EVERYWHERE)?, &cycle.rule, period)
    {
        cycle =
            Snapshot::of_cells(Rule { topology: Topology::Unbounded, ..cycle.rule }, cycle.generation, cells);
    }
    let is_ship = matches!(identity, Identity::Spaceship { .. });
    Ok(PhaseFigures::of(&cycle, period, is_ship, &control.cancel)?.unwrap_or(only_box))
}

/// Whether it is plain without comparing the cells that they do not come back within so many generations.
fn cannot_repeat(settling: &Settling, longest: u128) -> bool {
    let run = &settling.run;
    if let Some(Proof::Objects(separation)) = &settling.proof {
        let flies_apart = separation.motions.windows(2).any(|pair| pair[0].velocity() != pair[1].velocity());
        return flies_apart && run.rule().topology == Topology::Unbounded;
    }
    let has_every_population = run.age() >= longest && run.populations.len() as u128 > run.age();
    has_every_population && run.populations.iter().filter(|&&count| count == run.population()).count() == 1
}

/// The generations until the population is periodic, for cells that repeat `after` so many.
fn lifespan_before_repeat(start: &Snapshot, after: u128, period: u64) -> Result<u128> {
    if after == 0 {
        return Ok(0);
    }
    let mut run = CountedRun::new(start)?;
    run.advance(after as u64 + period)?;
    let lifespan = run.lifespan(&run.latest_cycle(period as usize))?;
    Ok(lifespan.generation.0 - start.generation.0)
}

/// The cells in one piece, as they would lie on the plane. `None` if some of them depend on the grid's edges.
fn unfolded(cells: &Pattern, rule: &Rule, period: u64) -> Option<Pattern> {
    if rule.topology == Topology::Unbounded {
        return Some(cells.clone());
    }
    let separation = census::separate(rule, cells, period as usize, Effort::Exhaustive)?;
    separation.rest.is_empty().then(|| separation.objects.iter().flat_map(Object::cells).collect())
}

/// Every phase of a pattern that repeats under a two-state rule. `None` for any other pattern, and for cells that
/// repeat only thanks to their grid or are too many to keep every phase of.
fn cycle_of(
    start: &Snapshot,
    identity: Identity,
    control: &Control,
) -> Result<Option<(TwoStateRule, Cycle)>> {
    let Some(two_state_rule) = TwoStateRule::of(&start.rule.transition) else { return Ok(None) };
    let Some((after, period)) = identity.repeat() else { return Ok(None) };
    let mut universe = Universe::new(&Backend::default(), start)?;
    // A cycle begins in an even generation.
    let to_even = (start.generation.0 + after) % 2;
    universe.run(after + to_even, &control.cancel)?;
    let Some(cells) = unfolded(&universe.read(Rect::EVERYWHERE)?, &start.rule, period) else {
        return Ok(None);
    };
    let Some(area) = cells.stats().bounds.filter(|area| area.area() <= Cycle::LARGEST_AREA) else {
        return Ok(None);
    };
    let shape = CellList(
        cells.points().iter().map(|cell| ((cell.y - area.top) as i32, (cell.x - area.left) as i32)).collect(),
    );
    Ok(Cycle::of(shape, &two_state_rule, period as usize).map(|cycle| (two_state_rule, cycle)))
}

impl fmt::Display for Identification {
    /// The first line says what it is, and each further one gives a figure.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.identity)?;
        for (name, value) in self.figures() {
            write!(out, "\n{name:<14}{value}")?;
        }
        Ok(())
    }
}

impl Identification {
    /// The figures that apply, each with its label.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let heat = self.heat.filter(|&heat| heat > 0.0);
        let rounded_heat = heat.map(|heat| (100.0 * heat).round() / 100.0);
        let phases = &self.phases;
        let is_oscillator = matches!(self.identity, Identity::Oscillator { .. });
        let share = |share: Option<f64>| share.filter(|_| is_oscillator).map(|share| format!("{share:.2}"));
        let population = |[least, most]: [u128; 2]| {
            if least == most { grouped(least) } else { format!("{} to {}", grouped(least), grouped(most)) }
        };
        let changes = !matches!(self.identity, Identity::StillLife { .. });
        let all = [
            ("Name", self.name.map(str::to_owned)),
            ("apgcode", self.apgcode.clone()),
            ("Lifespan", self.lifespan.map(grouped)),
            ("Heat", rounded_heat.map(|heat| heat.to_string())),
            ("Box", phases.bbox.map(|[_, _, width, height]| format!("{width}x{height}"))),
            ("Population", phases.population_range.map(population)),
            ("Mod", phases.modulus.filter(|_| changes).map(grouped)),
            ("Volatility", share(phases.volatility)),
            ("Strict vol.", share(phases.strict_volatility)),
            ("Cells", phases.period_map.as_ref().map(PeriodMap::summary)),
            ("Least rule", self.min_rule.clone()),
            ("Greatest rule", self.max_rule.clone()),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
