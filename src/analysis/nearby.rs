//! What lies around the pointer or a placed piece: the object there, and where things are going.

use anyhow::Result;

use super::census::{self, Effort, Object};
use super::count::without_marks;
use crate::engine::{Backend, Cancel};
use crate::life::{Blend, Generation, LIVE, Pattern, Point, Rect, Rule, Topology, Transition};
use crate::sim::{CellReader, Snapshot, Universe};

/// The objects that a quick census tells apart. It finds none under a rule that has no census, nor at an odd
/// generation of one that alternates.
fn objects_of(snapshot: &Snapshot) -> Result<Vec<Object>> {
    let Snapshot { rule, generation, cells, .. } = without_marks(snapshot);
    let is_odd_phase = rule.transition.alternates() && generation.0 % 2 == 1;
    if is_odd_phase || !census::has_objects(&rule.transition) {
        return Ok(Vec::new());
    }
    let separation = census::separate(&rule, &*cells.expanded()?, census::COMMON_PERIODS, Effort::Quick);
    Ok(separation.map(|separation| separation.objects).unwrap_or_default())
}

/// The common name of the cells, if they are one object of Life and nothing else.
pub fn name_of_object(snapshot: &Snapshot) -> Option<&'static str> {
    /// No object with a name has more cells.
    const MAX_POPULATION: u128 = 1000;
    let plain = without_marks(snapshot);
    let population = plain.cells.stats().population.0;
    if population > MAX_POPULATION || plain.rule.transition != Transition::default() {
        return None;
    }
    let objects = objects_of(&plain).ok()?;
    let [object] = &objects[..] else { return None };
    let is_whole = object.species.cells.len() as u128 == population;
    census::common_name(&object.species.apgcode).filter(|_| is_whole)
}

/// The smallest object whose box holds the cell.
pub fn object_at(universe: &mut dyn CellReader, cell: Point) -> Result<Option<Object>> {
    const REACH: i64 = 48;
    let area = Rect::spanning(cell, cell).grown(REACH);
    let rule = Rule { topology: Topology::Unbounded, ..universe.rule().clone() };
    let cells = universe.read(area)?;
    let objects = objects_of(&Snapshot::of_cells(rule, universe.generation(), cells))?;
    // An object at the edge of what was read may be only a part of something.
    let holding = objects
        .into_iter()
        .filter(|object| object.area().contains(cell) && area.grown(-2).encloses(object.area()));
    Ok(holding.min_by_key(|object| object.area().area() as i64))
}

/// The path of a ship from where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lane {
    pub ship: Rect,
    /// The cells that it moves in one period, across and down.
    pub heading: [i64; 2],
}

/// What some cells will have become after a number of generations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    pub cells: Pattern,
    /// The cells that come to life on the way there. A long way is only sampled.
    pub tracks: Pattern,
    /// The paths of the ships that are left at the end.
    pub lanes: Vec<Lane>,
}

impl Preview {
    pub fn of(start: &Snapshot, generations: u64, cancel: &Cancel) -> Result<Self> {
        const MAX_SAMPLES: u64 = 500;
        let mut universe = Universe::new(&Backend::default(), start)?;
        let first = universe.read(Rect::EVERYWHERE)?;
        let mut preview = Self::default();
        let mut left = generations;
        while left > 0 && !cancel.is_set() {
            let stride = left.min(generations.div_ceil(MAX_SAMPLES));
            universe.run(stride.into(), cancel)?;
            preview.cells = universe.read(Rect::EVERYWHERE)?;
            preview.tracks.blend(&preview.cells.in_state(LIVE), Blend::Add);
            left -= stride;
        }
        preview.tracks.blend(&first, Blend::Erase);
        let lane = |object: Object| {
            let heading = [object.species.motion.dx, object.species.motion.dy];
            (heading != [0, 0]).then(|| Lane { ship: object.area(), heading })
        };
        if !cancel.is_set() {
            preview.lanes = objects_of(&universe.snapshot()?)?.into_iter().filter_map(lane).collect();
        }
        Ok(preview)
    }
}

/// Cells by themselves on the plane, one generation on.
pub fn stepped(cells: &Pattern, transition: &Transition, is_odd: bool) -> Result<Pattern> {
    let rule = Rule::new(transition.clone(), Topology::Unbounded)?;
    let start = Snapshot::of_cells(rule, Generation(is_odd.into()), cells.clone());
    let mut universe = Universe::new(&Backend::default(), &start)?;
    universe.advance(1, &Cancel::default())?;
    Ok(universe.read(Rect::EVERYWHERE)?)
}

/// The cells of the generation before, if they are all objects that repeat.
pub fn stepped_back(cells: &Pattern, transition: &Transition) -> Result<Option<Pattern>> {
    let rule = Rule::new(transition.clone(), Topology::Unbounded)?;
    if transition.alternates() || !census::has_objects(transition) {
        return Ok(None);
    }
    let separation = census::separate(&rule, cells, 512, Effort::Thorough);
    let Some(separation) = separation.filter(|separation| separation.rest.is_empty()) else {
        return Ok(None);
    };
    let mut earlier = Pattern::default();
    for object in separation.objects {
        // One generation back is all but one of a period on, less the distance of a period.
        let motion = object.species.motion;
        let mut cells = object.cells().collect();
        for _ in 1..motion.period {
            cells = stepped(&cells, transition, false)?;
        }
        earlier.blend(&cells.translated(-motion.dx, -motion.dy), Blend::Add);
    }
    // A generation earlier, the objects may have been close enough to act on each other.
    Ok((stepped(&earlier, transition, false)? == *cells).then_some(earlier))
}
