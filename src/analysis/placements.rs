//! Tries a piece at every place near a pattern, and groups the outcomes by what they leave.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::census::{self, common_name};
use super::count::without_marks;
use super::settle::Limit;
use super::summary::census_summary;
use crate::life::{Blend, Pattern, Point, Rect, grouped};
use crate::sim::Snapshot;
use crate::task::Control;

/// The farthest that the piece is moved along each axis.
const MAX_REACH: i64 = 12;
/// A piece with many forms is moved less far, so that there are about so many trials at most.
const MAX_TRIALS: usize = 12_000;
/// Beyond so many cells the trials would take minutes.
const MAX_CELLS: u128 = 2000;
/// An oscillator with a longer apgcode is a machine, of which each placement makes another.
const MAX_TELLING_CODE: usize = 32;

/// One form of the piece, moved by an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub form: usize,
    pub offset: Point,
}

/// Each apgcode with its count, the commonest first.
pub type Products = Vec<(Arc<str>, usize)>;

/// The placements that leave the same objects.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacementOutcome {
    /// `None` if they were not shown to settle. Machines of one period count as the same, and this has the first.
    pub products: Option<Products>,
    /// The nearest to where the piece was comes first.
    pub placements: Vec<Placement>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlacementTrials {
    /// Those with the fewest objects come first.
    pub outcomes: Vec<PlacementOutcome>,
    /// How far the piece was moved each way, and how long each trial was given to settle.
    pub reach: i64,
    pub generations: u128,
}

/// Tries each of the `forms` of a piece beside the cells of `base`, wherever it fits the grid and touches none of them.
pub fn try_placements(base: &Snapshot, forms: &[Pattern], control: &Control) -> Result<PlacementTrials> {
    let plain_form = |form: &Pattern| {
        let alone = Snapshot::of_cells(base.rule.clone(), base.generation, form.clone());
        without_marks(&alone).cells.expanded()
    };
    let forms: Vec<Arc<Pattern>> = forms.iter().map(plain_form).collect::<Result<_, _>>()?;
    let base = without_marks(base);
    let transition = &base.rule.transition;
    ensure!(
        census::has_objects(transition),
        "placements are tried under two-state rules of range 1 on squares or hexagons, and {transition} is not one"
    );
    let stats = base.cells.stats().merged(forms.first().map(|form| form.stats()).unwrap_or_default());
    ensure!(
        stats.population.0 <= MAX_CELLS,
        "placements are tried on up to {} cells, so copy the part that matters to a new tab",
        grouped(MAX_CELLS)
    );
    let cells = base.cells.expanded()?;
    let reach = MAX_REACH.min((MAX_TRIALS / forms.len().max(1)).isqrt() as i64 / 2);
    // This is time for a glider to cross the pattern twice, and for a usual reaction to end.
    let side = stats.bounds.map_or(0, |bounds| bounds.width().max(bounds.height()));
    let generations = (512 + 8 * side as u128).min(16_384);

    let placements = free_placements(&cells, &forms, reach, base.rule.topology.extent());
    let done = AtomicUsize::new(0);
    let products_of = |placement: &Placement| -> Result<Option<Products>> {
        if control.cancel.is_set() {
            return Ok(None);
        }
        let mut together = forms[placement.form].translated(placement.offset.x, placement.offset.y);
        together.blend(&cells, Blend::Add);
        let start = Snapshot::of_cells(base.rule.clone(), base.generation, together);
        let summary =
            census_summary(&start, Limit { generations, ..Limit::USUAL }, &Control::of(&control.cancel))?;
        control.set_progress(done.fetch_add(1, Ordering::Relaxed) as f32 / placements.len() as f32);
        let has_settled = summary.lifespan.is_some() && summary.other_cells == 0;
        Ok(has_settled.then_some(summary.counts))
    };
    let products: Vec<Option<Products>> = placements.par_iter().map(products_of).collect::<Result<_>>()?;
    Ok(PlacementTrials { outcomes: grouped_by_products(placements, products), reach, generations })
}

/// The placements on the grid that touch no cell, the nearest first.
fn free_placements(cells: &Pattern, forms: &[Arc<Pattern>], reach: i64, extent: Rect) -> Vec<Placement> {
    let around = |cell: Point| Rect::spanning(cell, cell).grown(1).points();
    let taken: FxHashSet<Point> = cells.points().into_iter().flat_map(around).collect();
    let mut placements = Vec::new();
    for (form, form_cells) in forms.iter().enumerate() {
        let points = form_cells.points();
        for offset in Rect::centred(2 * reach + 1, 2 * reach + 1).points() {
            let mut moved = points.iter().map(|cell| cell.offset(offset.x, offset.y));
            if moved.all(|cell| extent.contains(cell) && !taken.contains(&cell)) {
                placements.push(Placement { form, offset });
            }
        }
    }
    placements.sort_by_key(|Placement { offset, .. }| offset.x.pow(2) + offset.y.pow(2));
    placements
}

fn without_machine_details((apgcode, count): (Arc<str>, usize)) -> (Arc<str>, usize) {
    let is_machine = apgcode.starts_with("xp") && apgcode.len() > MAX_TELLING_CODE;
    match apgcode.split_once('_') {
        Some((prefix, _)) if is_machine && common_name(&apgcode).is_none() => (prefix.into(), count),
        _ => (apgcode, count),
    }
}

fn grouped_by_products(placements: Vec<Placement>, products: Vec<Option<Products>>) -> Vec<PlacementOutcome> {
    let mut groups: BTreeMap<Option<Products>, PlacementOutcome> = BTreeMap::new();
    for (placement, products) in placements.into_iter().zip(products) {
        let key =
            products.clone().map(|products| products.into_iter().map(without_machine_details).collect());
        let outcome = groups.entry(key).or_insert(PlacementOutcome { products, placements: Vec::new() });
        outcome.placements.push(placement);
    }
    let mut outcomes: Vec<PlacementOutcome> = groups.into_values().collect();
    let objects = |products: &Products| products.iter().map(|(_, count)| count).sum();
    outcomes.sort_by_key(|outcome| {
        (outcome.products.as_ref().map_or(usize::MAX, objects), std::cmp::Reverse(outcome.placements.len()))
    });
    outcomes
}
