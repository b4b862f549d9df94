//! What a set of cells does by itself on the plane.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cycle::{Cycle, TwoStateRule};
use super::shape::CellList;
use super::track::{FloatRect, ShipTrack};
use crate::engine::{self, Cancel, Engine};
use crate::life::{
    Edit, Generation, Motion, Pattern, Point, Population, Rect, Rule, Run, Stats, Topology, Transition,
};

/// One kind of object in one phase and orientation.
#[derive(Debug, PartialEq)]
pub struct Species {
    pub apgcode: Arc<str>,
    pub motion: Motion,
    /// The live cells, counted from the corner of their cluster.
    pub cells: Vec<Point>,
    pub area: Rect,
}

/// What cells that repeat do over one period.
pub struct Behaviour {
    pub track: ShipTrack,
    /// The population in each generation of the period.
    pub populations: Vec<u64>,
    /// The objects that it is made of. Only under a `TwoStateRule` are there any.
    pub parts: Vec<Arc<Species>>,
}

impl Behaviour {
    pub fn of_cycle(cycle: &Cycle, parts: Vec<Arc<Species>>) -> Option<Self> {
        let stats = |phase: &CellList| Stats {
            population: Population(phase.0.len() as u128),
            bounds: Some(phase.bounds()),
        };
        let phases: Vec<Stats> = cycle.phases.iter().map(stats).collect();
        Self::new(cycle.motion(), &phases, parts)
    }

    fn new(motion: Motion, phases: &[Stats], parts: Vec<Arc<Species>>) -> Option<Self> {
        let spans = phases.iter().enumerate().filter_map(|(time, phase)| {
            let back = motion.velocity().map(|speed| -speed * time as f64);
            Some(FloatRect::from(phase.bounds?).translated(back))
        });
        let span = spans.reduce(FloatRect::union)?;
        let populations = phases.iter().map(|phase| phase.population.0 as u64).collect();
        Some(Self { track: ShipTrack { span, motion }, populations, parts })
    }
}

/// Finds out what sets of cells do under one rule, and remembers it, so that most of a soup's ash costs a look-up
/// for each object.
pub struct Behaviours {
    pub transition: Transition,
    stepper: ClusterStepper,
    known: FxHashMap<Vec<Run>, Trial>,
    /// The apgcodes of objects, by their cells at the origin. Most new clusters are made of these.
    apgcodes: FxHashMap<CellList, Arc<str>>,
    /// The runs in all the keys of `known`, which is emptied when they are too many.
    known_runs: usize,
    /// The cells that have been stepped so far, counted once in each generation.
    pub work: usize,
}

enum ClusterStepper {
    /// Keeps every phase, from which objects are told apart and named.
    TwoStateRule(Box<TwoStateRule>),
    /// Runs every other rule.
    Engine(Box<dyn Engine>),
}

/// The outcome of running some cells for at most so many generations. A failure says nothing about longer periods.
struct Trial {
    behaviour: Option<Arc<Behaviour>>,
    generations: usize,
}

impl Behaviours {
    const MAX_KNOWN_RUNS: usize = 1 << 19;

    /// `None` for a rule that does not run on the plane.
    pub fn new(transition: &Transition) -> Option<Self> {
        let stepper = match TwoStateRule::of(transition) {
            Some(two_state_rule) => ClusterStepper::TwoStateRule(Box::new(two_state_rule)),
            None if transition.stirs_empty_space() => return None,
            None => {
                let rule = Rule::new(transition.clone(), Topology::Unbounded).ok()?;
                ClusterStepper::Engine(engine::native(rule).ok()?)
            }
        };
        Some(Self {
            transition: transition.clone(),
            stepper,
            known: FxHashMap::default(),
            apgcodes: FxHashMap::default(),
            known_runs: 0,
            work: 0,
        })
    }

    pub fn two_state_rule(&self) -> Option<&TwoStateRule> {
        match &self.stepper {
            ClusterStepper::TwoStateRule(two_state_rule) => Some(two_state_rule),
            ClusterStepper::Engine(_) => None,
        }
    }

    /// `None` unless the cells come back within `longest` generations. They are of an even generation, in reading
    /// order, and lie at the origin.
    pub fn of(&mut self, runs: Vec<Run>, longest: usize) -> Option<Arc<Behaviour>> {
        if let Some(trial) = self.known.get(&runs)
            && (trial.behaviour.is_some() || trial.generations >= longest)
        {
            return trial.behaviour.clone();
        }
        let behaviour = match &mut self.stepper {
            ClusterStepper::TwoStateRule(two_state_rule) => {
                under_two_state_rule(two_state_rule, &runs, longest, &mut self.apgcodes, &mut self.work)
            }
            ClusterStepper::Engine(engine) => {
                on_engine(&mut **engine, &self.transition, &runs, longest, &mut self.work)
            }
        };
        let behaviour = behaviour.map(Arc::new);
        self.known_runs += runs.len();
        if self.known_runs > Self::MAX_KNOWN_RUNS {
            self.known.clear();
            self.apgcodes.clear();
            self.known_runs = runs.len();
        }
        self.known.insert(runs, Trial { behaviour: behaviour.clone(), generations: longest });
        behaviour
    }
}

fn under_two_state_rule(
    two_state_rule: &TwoStateRule,
    runs: &[Run],
    longest: usize,
    apgcodes: &mut FxHashMap<CellList, Arc<str>>,
    work: &mut usize,
) -> Option<Behaviour> {
    let cells =
        runs.iter().flat_map(|run| run.cells()).map(|cell| (cell.start.y as i32, cell.start.x as i32));
    let cycle = Cycle::counting_work(CellList(cells.collect()), two_state_rule, longest, work)?;
    let mut species = |cycle: &Cycle| {
        let known = apgcodes.entry(cycle.phases[0].oriented(0));
        Arc::new(Species {
            apgcode: known.or_insert_with(|| cycle.apgcode(two_state_rule).into()).clone(),
            motion: cycle.motion(),
            cells: cycle.phases[0].0.iter().map(|&(y, x)| Point::new(x.into(), y.into())).collect(),
            area: cycle.phases[0].bounds(),
        })
    };
    let alone =
        |part: CellList| Cycle::of(part, two_state_rule, cycle.phases.len()).map(|cycle| species(&cycle));
    let parts = cycle.parts(two_state_rule);
    // A cycle of one part has been followed already.
    let parts: Option<Vec<_>> = if parts.len() > 1 { parts.into_iter().map(alone).collect() } else { None };
    Behaviour::of_cycle(&cycle, parts.unwrap_or_else(|| vec![species(&cycle)]))
}

/// Runs the cells on an engine until they come back. Cells that it has no room for count as cells that do not repeat.
fn on_engine(
    engine: &mut dyn Engine,
    transition: &Transition,
    runs: &[Run],
    longest: usize,
    work: &mut usize,
) -> Option<Behaviour> {
    /// A step of the engine costs about as much as so many cells, however few there are.
    const WORK_OF_A_STEP: usize = 500;
    let start: Pattern = runs.iter().copied().collect();
    let first = start.stats();
    let corner = first.bounds?.corner();
    engine.set_generation(Generation(0));
    engine.apply(&[Edit::Clear(Rect::EVERYWHERE), Edit::add(start.clone())]).ok()?;
    let max_work = *work + Cycle::MOST_CELLS;
    let mut phases = vec![first];
    while phases.len() <= longest && *work < max_work {
        engine.advance(1, &Cancel::default()).ok()?;
        let stats = engine.stats().ok()?;
        let bounds = stats.bounds?;
        let dx = bounds.left - corner.x;
        let dy = bounds.top - corner.y;
        let may_be_back = stats.population == first.population
            && (phases.len() % 2 == 0 || !transition.alternates())
            && transition.is_alike_after_shift([dx, dy]);
        if may_be_back && engine.read(Rect::EVERYWHERE).ok()? == start.translated(dx, dy) {
            return Behaviour::new(Motion::new(dx, dy, phases.len() as u64), &phases, Vec::new());
        }
        *work += WORK_OF_A_STEP + stats.population.0 as usize;
        phases.push(stats);
    }
    None
}
