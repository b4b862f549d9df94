//! What a pattern leaves behind, counted as Catagolue counts it.

mod behaviour;
mod cluster;
mod cover;
mod cycle;
mod isometry;
mod neighbours;
mod object_class;
mod orbit;
mod separate;
mod shape;
mod track;

use std::cell::RefCell;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use behaviour::Behaviours;
pub use cycle::{Cycle, TwoStateRule};
pub use object_class::{ObjectClass, description};
pub use orbit::Orbit;
use separate::Separator;
pub use separate::{Effort, Object, Outlook, Separation};
pub use shape::CellList;

use crate::life::{Pattern, Rule, Topology, Transition};

/// Long enough for the common oscillators, and short enough to try on a chaotic field between two frames.
pub const COMMON_PERIODS: usize = 60;
/// From this period on, it pays to look at a pattern as a whole before its pieces.
pub const LONG_PERIOD: usize = 256;

thread_local! {
    /// Each thread keeps what it has learnt, so that a batch studies each cluster once.
    static KEPT: RefCell<Option<Behaviours>> = const { RefCell::new(None) };
}

/// The name that an object has under Life. Other rules borrow the names for objects that have the same code there.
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
pub struct ObjectTally {
    pub apgcode: Arc<str>,
    pub objects: Vec<Object>,
}

/// Groups objects by kind, with the commonest kind first.
pub fn tallies(mut objects: Vec<Object>) -> Vec<ObjectTally> {
    objects.sort_by(|a, b| a.species.apgcode.cmp(&b.species.apgcode));
    let kinds = objects.chunk_by(|a, b| a.species.apgcode == b.species.apgcode);
    let mut all: Vec<ObjectTally> = kinds
        .map(|kind| ObjectTally { apgcode: kind[0].species.apgcode.clone(), objects: kind.to_vec() })
        .collect();
    all.sort_by_key(|tally| std::cmp::Reverse(tally.objects.len()));
    all
}

/// Whether objects are told apart and named under this rule, which takes two states and range 1.
pub fn has_objects(transition: &Transition) -> bool {
    transition.near().is_some_and(|near| near.states() == 2)
}

/// Cuts the cells of an even generation into those that repeat within `longest` generations, and the rest. `None`
/// for a rule or a grid on which objects cannot be studied as if they were on the plane.
pub fn separate(rule: &Rule, cells: &Pattern, longest: usize, effort: Effort) -> Option<Separation> {
    // Which way a triangle points depends on where the grid's corner is.
    if rule.transition.is_triangular() && rule.topology != Topology::Unbounded {
        return None;
    }
    let mut behaviours = match KEPT.take() {
        Some(behaviours) if behaviours.transition == rule.transition => behaviours,
        _ => Behaviours::new(&rule.transition)?,
    };
    let separation = Separator::new(&mut behaviours, rule.topology, longest).separate(cells, effort);
    KEPT.set(Some(behaviours));
    Some(separation)
}

/// The cells that this thread has stepped in search of objects under its last rule, counted once in each generation.
#[cfg(test)]
pub fn work_so_far() -> usize {
    KEPT.with_borrow(|kept| kept.as_ref().map_or(0, |behaviours| behaviours.work))
}
