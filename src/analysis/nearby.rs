//! What lies around the pointer or a placed piece: the object there, and the piece one generation on or back.

use anyhow::Result;

use super::census::{self, Effort, Object};
use super::count::without_marks;
use crate::engine::{Backend, Cancel};
use crate::life::{
    Blend, DEAD, Generation, LIVE, Marks, Pattern, Point, Rect, Rule, Run, RunWriter, Topology, Transition,
    regions,
};
use crate::sim::{CellReader, Snapshot, Universe};

/// The objects that a quick census tells apart. It finds none under a rule that has no census, nor at an odd
/// generation of one that alternates.
pub(super) fn objects_of(snapshot: &Snapshot) -> Result<Vec<Object>> {
    let Snapshot { mut rule, generation, mut cells, .. } = without_marks(snapshot);
    // Among walls and their kin, most live cells still are what they would be alone.
    if rule.transition.marks().is_some() {
        cells = rule.transition.without_marked_ground(cells.to_pattern()?).in_state(LIVE).into();
        rule.transition = rule.transition.with_marks(None).map_err(anyhow::Error::msg)?;
    }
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

/// Cells by themselves on the plane, one generation on. They leave no new trail.
pub fn stepped(cells: &Pattern, transition: &Transition, is_odd: bool) -> Result<Pattern> {
    let rule = Rule::new(transition.clone(), Topology::Unbounded)?;
    let start = Snapshot::of_cells(rule, Generation(is_odd.into()), cells.clone());
    let mut universe = Universe::new(&Backend::default(), &start)?;
    universe.advance(1, &Cancel::default())?;
    let mut next = universe.read(Rect::EVERYWHERE)?;
    if let Some(marks) = transition.marks() {
        let mut new_trail = next.with_states(|state| marks.is_trail(state));
        new_trail.blend(&cells.with_states(|state| marks.is_trail(state)), Blend::Erase);
        next.blend(&new_trail, Blend::Erase);
    }
    Ok(next)
}

/// The cells of the generation before, if they are all objects that repeat.
pub fn stepped_back(cells: &Pattern, transition: &Transition) -> Result<Option<Pattern>> {
    if let Some(marks) = transition.marks() {
        return marked_stepped_back(cells, transition, marks);
    }
    if let Some(coloured) = transition.coloured() {
        // Only a piece of one colour is sure to have had that colour before.
        let colour = regions::runs_of(cells).first().map_or(LIVE, |run| run.state);
        let earlier = stepped_back(&cells.in_state(LIVE), &coloured.base().into())?;
        return Ok(earlier
            .filter(|_| cells.in_state(colour) == *cells)
            .map(|earlier| earlier.in_state(colour)));
    }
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

/// The live cells go back, and the marks stay where they are.
fn marked_stepped_back(cells: &Pattern, transition: &Transition, marks: Marks) -> Result<Option<Pattern>> {
    let base = transition.with_marks(None).map_err(anyhow::Error::msg)?;
    let living = |cells: Pattern| transition.without_marked_ground(cells).in_state(LIVE);
    let Some(mut earlier) = stepped_back(&living(cells.clone()), &base)? else { return Ok(None) };
    let mut with_marks = RunWriter::default();
    for cell in regions::runs_of(cells).into_iter().flat_map(|run| run.cells()) {
        let state = marks.with_life(cell.state, regions::state_at(&earlier, cell.start) == LIVE);
        if state != DEAD {
            with_marks.push(Run { state, ..cell });
        }
    }
    earlier.blend(&with_marks.finish(), Blend::Add);
    let leads_here = living(stepped(&earlier, transition, false)?) == living(cells.clone());
    Ok(leads_here.then_some(earlier))
}
