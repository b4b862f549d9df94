//! A diagram from a rule that is written as code.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::builder::{DiagramBuilder, Node};
use super::form::Diagram;
use crate::life::State;

/// For a rule that can be told from a summary of the cells so far. `read` adds the cell at a place to one.
pub fn of_summaries<S: Clone + Eq + Hash>(
    states: u16,
    places: &[usize],
    first: S,
    read: impl Fn(&S, usize, State) -> S,
    result: impl Fn(&S) -> State,
) -> Diagram {
    let all = || (0..states).map(|state| state as State);
    let mut summaries = vec![first];
    // For each level but the last, the number of the summary that each summary and state lead to.
    let mut levels = Vec::new();
    let (&last, earlier) = places.split_last().expect("a rule reads some cell");
    for &place in earlier {
        let mut numbers = FxHashMap::default();
        let mut later = Vec::new();
        let mut number = |summary: S| {
            *numbers.entry(summary).or_insert_with_key(|summary: &S| {
                later.push(summary.clone());
                later.len() - 1
            })
        };
        let pairs = summaries.iter().flat_map(|summary| all().map(move |state| (summary, state)));
        levels.push(pairs.map(|(summary, state)| number(read(summary, place, state))).collect::<Vec<_>>());
        summaries = later;
    }
    let mut builder = DiagramBuilder::unlimited(states);
    let mut build = || {
        let last_level_node =
            |summary| builder.node(all().map(|state| result(&read(summary, last, state)).into()));
        let mut nodes = summaries.iter().map(last_level_node).collect::<Result<Vec<Node>, _>>()?;
        for level in levels.iter().rev() {
            let parent = |children: &[usize]| builder.node(children.iter().map(|&child| nodes[child]));
            nodes = level.chunks(states.into()).map(parent).collect::<Result<_, _>>()?;
        }
        builder.finish(nodes[0], places)
    };
    build().expect("the builder has no limit")
}
