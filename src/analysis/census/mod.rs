//! What a pattern leaves behind, counted as Catagolue counts it.

mod cycle;
mod separate;
mod shape;

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

pub use cycle::{Cycle, Law};
pub use separate::{Object, Separation, Separator};
pub use shape::Shape;

use crate::life::regions::{self, Contact};
use crate::life::{Blend, Pattern, Point, Rect, Rule, RunWriter, Topology, Transition};

/// Under Life. Other rules borrow the names for objects that have the same code there.
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    static NAMES: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        include_str!("../../../assets/object-names.tsv")
            .lines()
            .filter_map(|line| line.split_once('\t'))
            .collect()
    });
    NAMES.get(apgcode).copied()
}

/// The objects of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub apgcode: Arc<str>,
    pub objects: Vec<Object>,
}

/// The commonest first.
pub fn tallies(mut objects: Vec<Object>) -> Vec<Tally> {
    objects.sort_by(|a, b| a.species.apgcode.cmp(&b.species.apgcode));
    let kinds = objects.chunk_by(|a, b| a.species.apgcode == b.species.apgcode);
    let mut all: Vec<Tally> = kinds
        .map(|kind| Tally { apgcode: kind[0].species.apgcode.clone(), objects: kind.to_vec() })
        .collect();
    all.sort_by_key(|tally| std::cmp::Reverse(tally.objects.len()));
    all
}

/// Lends this thread's separator for the rule, so that a batch learns each cluster once. `None` unless the rule has
/// two states and range 1.
pub fn with_separator<T>(transition: &Transition, work: impl FnOnce(&mut Separator) -> T) -> Option<T> {
    thread_local!(static KEPT: RefCell<Option<(Transition, Separator)>> = const { RefCell::new(None) });
    let mut separator = match KEPT.take() {
        Some((known, separator)) if known == *transition => separator,
        _ => Separator::new(Law::of(transition)?),
    };
    let result = work(&mut separator);
    KEPT.set(Some((transition.clone(), separator)));
    Some(result)
}

/// As `Separator::separate`, on any grid. An object that lies across a straight seam is whole.
pub fn separate(rule: &Rule, cells: &Pattern, longest: usize, reaches: &[f64]) -> Option<Separation> {
    const MARGIN: i64 = 64;
    let (topology, extent) = (rule.topology, rule.topology.extent());
    if topology == Topology::Unbounded || topology.is_walled() || topology.is_twisted() {
        return with_separator(&rule.transition, |separator| separator.separate(cells, longest, reaches));
    }
    let ([width, height], [down, across]) = (topology.sides().map(i64::from), topology.seams());
    let mut all = cells.clone();
    let laps = |side: i64| if side == 0 { 0 } else { 1 + MARGIN / side };
    let [most_x, most_y] = [
        laps(width) + laps(height) * down.shift.signum().abs(),
        laps(height) + laps(width) * across.shift.signum().abs(),
    ];
    for Point { x, y } in
        Rect::centred(2 * most_x + 1, 2 * most_y + 1).points().filter(|&lap| lap != Point::default())
    {
        let image = cells.translated(x * width - y * down.shift, y * height - x * across.shift);
        all.blend(&image.clipped(extent.grown(MARGIN)), Blend::Add);
    }
    let mut separation = with_separator(&rule.transition, |separator| {
        // The margin cuts some images to pieces, which would seem to threaten all else.
        let mut restless = RunWriter::default();
        let mut rest = separator.separate(&all, longest.min(60), &Separator::QUICK[..1]).rest;
        rest.sort_unstable_by_key(|run| (run.start.y, run.start.x));
        let (groups, count) = regions::connected(&rest, Contact::Within(4)).numbered();
        let mut is_near = vec![false; count];
        for (run, &group) in rest.iter().zip(&groups) {
            is_near[group as usize] |= extent.grown(MARGIN / 2).contains(run.start);
        }
        let far = rest.into_iter().zip(groups).filter(|&(_, group)| !is_near[group as usize]);
        far.for_each(|(run, _)| restless.push(run));
        all.blend(&restless.finish(), Blend::Erase);
        separator.separate(&all, longest, reaches)
    })?;
    separation.objects.retain(|object| object.cells().next().is_some_and(|cell| extent.contains(cell)));
    separation.rest.retain(|run| extent.contains(run.start));
    Some(separation)
}
