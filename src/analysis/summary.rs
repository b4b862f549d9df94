//! The lifespan and the counts of objects of one pattern, from the settler where it can give them.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::Result;

use super::census::{Object, TwoStateRule};
use super::count::{census, without_marks};
use super::counted_run::Lifespan;
use super::known_shapes::{KnownShapes, classify};
use super::population_cycle::PopulationCycle;
use super::settle::{Limit, Proof, settle};
use crate::engine::NativeSettler;
use crate::engine::settler::{Remnant, Report};
use crate::instructions::InstructionSet;
use crate::life::{Cells, Generation, Rule, Topology};
use crate::sim::Snapshot;
use crate::task::Control;

/// A census without the places of its objects. The fields mean what those of `Census` do.
#[derive(Clone, Debug, PartialEq)]
pub struct CensusSummary {
    pub lifespan: Option<Generation>,
    pub population: u64,
    /// The generation at which the census was given up, if the pattern did not settle.
    pub given_up_at: Option<Generation>,
    /// Each apgcode with its count, the commonest first.
    pub counts: Vec<(Arc<str>, usize)>,
    pub other_cells: u64,
}

/// Gives what `census` would, and is several times as fast on small patterns.
pub fn census_summary(start: &Snapshot, limit: Limit, control: &Control) -> Result<CensusSummary> {
    let start = &without_marks(start);
    let quick_summary = with_settler(&start.rule, |settler| {
        let (lifespan, report) = settler.settle(start, limit.generations)?;
        Some(settler.count(Report(&report)).map(|counts| CensusSummary {
            lifespan: Some(lifespan.generation),
            population: lifespan.population,
            given_up_at: None,
            counts,
            other_cells: 0,
        }))
    });
    if let Some(summary) = quick_summary {
        return summary;
    }
    let census = census(start, limit, control)?;
    let objects: Vec<Object> = census.tallies.iter().flat_map(|tally| tally.objects.clone()).collect();
    teach(&start.rule, &objects);
    Ok(CensusSummary {
        lifespan: census.lifespan,
        population: census.population,
        given_up_at: census.lifespan.is_none().then_some(census.generation),
        counts: census.tallies.iter().map(|tally| (tally.apgcode.clone(), tally.objects.len())).collect(),
        other_cells: census.other_cells,
    })
}

/// The first generation from which the population is periodic, if that is proved to come within so many.
pub fn lifespan(start: &Snapshot, generations: u128, control: &Control) -> Result<Option<Generation>> {
    if let Some((lifespan, _)) = with_settler(&start.rule, |settler| settler.settle(start, generations)) {
        return Ok(Some(lifespan.generation));
    }
    let settling = settle(start, Limit::of(Some(generations)), control, |_| Ok(false))?;
    if let Some(Proof::Objects(separation)) = &settling.proof {
        teach(&start.rule, &separation.objects);
    }
    Ok(settling.lifespan.map(|lifespan| lifespan.generation))
}

/// A settler with what it has learnt.
struct LearningSettler {
    rule: Rule,
    settler: NativeSettler,
    shapes: KnownShapes,
}

/// Lends out this thread's settler, which keeps what it has learnt under its last rule. `None` if none runs the rule.
fn with_settler<T>(rule: &Rule, work: impl FnOnce(&mut LearningSettler) -> Option<T>) -> Option<T> {
    thread_local! {
        static KEPT: RefCell<Option<LearningSettler>> = const { RefCell::new(None) };
    }
    // It is taken out meanwhile, as a thread that waits for others may take on more of the same work.
    let mut settler = match KEPT.take() {
        Some(settler) if settler.rule == *rule => settler,
        _ => LearningSettler::new(rule)?,
    };
    let result = work(&mut settler);
    KEPT.set(Some(settler));
    result
}

fn teach(rule: &Rule, objects: &[Object]) {
    /// A pattern with more objects is too large for the settler anyway.
    const MAX_OBJECTS: usize = 4096;
    if objects.len() <= MAX_OBJECTS {
        with_settler(rule, |settler| {
            settler.shapes.learn_to_lift(objects);
            Some(())
        });
    }
}

impl LearningSettler {
    const MAX_SHAPES: usize = 1 << 15;
    /// A larger soup would not fit the board.
    const MAX_SOUP_CELLS: f64 = 256.0 * 256.0;

    fn new(rule: &Rule) -> Option<Self> {
        if rule.topology != Topology::Unbounded {
            return None;
        }
        Some(Self {
            rule: rule.clone(),
            shapes: KnownShapes::new(TwoStateRule::of(&rule.transition)?, Self::MAX_SHAPES),
            settler: NativeSettler::new(&rule.transition, InstructionSet::best())?,
        })
    }

    /// Gives the words of a `Report` too. `None` unless the settler proves within so many generations that the pattern
    /// has settled.
    fn settle(&mut self, start: &Snapshot, generations: u128) -> Option<(Lifespan, Vec<u32>)> {
        if start.generation.0 % 2 == 1 && self.rule.transition.alternates() {
            return None;
        }
        let cells = match (start.soup, &start.cells) {
            (Some(soup), _) if soup.area.area() <= Self::MAX_SOUP_CELLS => Arc::new(soup.pattern()),
            (None, Cells::Tiles(cells)) => cells.clone(),
            _ => return None,
        };
        let generations = u32::try_from(generations).unwrap_or(u32::MAX);
        let ending = self.settler.settle_counting(&cells, self.shapes.table(), generations)?;
        let mut cycle = PopulationCycle::default();
        for populations in &ending.cycles {
            cycle.add(populations);
        }
        let age = cycle.last_mismatch(&ending.populations, 0).map_or(0, |mismatch| mismatch + 1);
        let lifespan =
            Lifespan { generation: start.generation.after(age as u128), population: ending.populations[age] };
        Some((lifespan, ending.report))
    }

    /// Each apgcode among the remnants with its count, in the order of a census.
    fn count(&mut self, remnants: Report) -> Result<Vec<(Arc<str>, usize)>> {
        let mut kinds = Vec::new();
        for remnant in remnants {
            match remnant {
                Remnant::Known(shape) => kinds.extend(self.shapes.objects_of(shape)),
                Remnant::Unknown(cells) => {
                    kinds.extend(self.shapes.learn_remnant(cells, &classify(&self.rule, cells)?));
                }
            }
        }
        kinds.sort_unstable();
        let count = |same: &[usize]| (self.shapes.kinds()[same[0]].apgcode.clone(), same.len());
        let mut counts: Vec<_> = kinds.chunk_by(|a, b| a == b).map(count).collect();
        counts.sort_unstable_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
        Ok(counts)
    }
}
