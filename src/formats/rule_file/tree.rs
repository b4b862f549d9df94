//! A `@TREE`: a decision diagram, a node to a line.

use super::source::{Fault, Section};
use super::table::{leading_number, read_count};
use crate::formats::encoding::{is_blank, trim};
use crate::formats::lines::quoted;
use crate::life::diagram::{Diagram, DiagramBuilder, Node};

/// The places in a cell's surroundings, from the root down. With four neighbours, the corners are left out.
const PLACES: [usize; 9] = [0, 2, 6, 8, 1, 3, 5, 7, 4];

pub fn read(section: Section<'_>) -> Result<Diagram, Fault> {
    let mut lines = section.lines().filter(|(_, line)| !line.starts_with('#'));
    let header: Vec<(usize, &str)> = lines.by_ref().take(3).collect();
    let mut last_line = header.last().map_or(section.line, |&(number, _)| number);
    let setting = |key: &str| {
        find_setting(&header, key).ok_or_else(|| (last_line, format!("'{key}=' must come before the nodes")))
    };
    let (states_line, states) = setting("num_states")?;
    let (neighbours_line, neighbours) = setting("num_neighbors")?;
    let (count_line, count) = setting("num_nodes")?;
    let states = read_count(states).map_err(|cause| (states_line, cause))?;
    let places = match leading_number(neighbours) {
        Some(4) => &PLACES[4..],
        Some(8) => &PLACES,
        _ => return Err((neighbours_line, format!("num_neighbors is 4 or 8, not {}", quoted(neighbours)))),
    };
    let mut builder = DiagramBuilder::new(states);
    let mut nodes = Vec::new();
    for (number, line) in lines {
        last_line = number;
        let (level, children) = read_node(line, states, &nodes).map_err(|cause| (number, cause))?;
        let node = builder.node(children.into_iter()).map_err(|error| (number, error.to_string()))?;
        nodes.push((level, node));
    }
    if leading_number(count) != Some(nodes.len() as u64) {
        return Err((count_line, format!("num_nodes is {}, but {} follow", quoted(count), nodes.len())));
    }
    match nodes.last() {
        Some(&(level, root)) if level == places.len() => {
            builder.finish(root, places).map_err(|error| (last_line, error.to_string()))
        }
        _ => Err((last_line, format!("the last node must be the root, on level {}", places.len()))),
    }
}

/// The number of the line that says `key=value`, and the value.
fn find_setting<'a>(header: &[(usize, &'a str)], key: &str) -> Option<(usize, &'a str)> {
    header.iter().find_map(|&(number, line)| {
        let after_key = trim(line.strip_prefix(key)?);
        let value = trim(after_key.strip_prefix('=')?);
        Some((number, value))
    })
}

/// Reads a node's level and its child for each state. `nodes` has the earlier nodes, each with its level. On level 1,
/// the children are next states.
fn read_node(line: &str, states: u16, nodes: &[(usize, Node)]) -> Result<(usize, Vec<Node>), String> {
    let number =
        |word: &str| word.parse::<usize>().map_err(|_| format!("expected a number, found {}", quoted(word)));
    let numbers: Vec<usize> =
        line.split(is_blank).filter(|word| !word.is_empty()).map(number).collect::<Result<_, _>>()?;
    let Some((&level, entries)) =
        numbers.split_first().filter(|(_, entries)| entries.len() == usize::from(states))
    else {
        return Err(format!("a node is its level and {states} entries"));
    };
    let child = |&entry: &usize| match nodes.get(entry) {
        _ if level == 1 && entry < states.into() => Ok(entry as Node),
        _ if level == 1 => Err(format!("state {entry} is too high for a tree of {states} states")),
        Some(&(lower, node)) if lower + 1 == level => Ok(node),
        Some((other, _)) => {
            Err(format!("node {entry} is on level {other}, so it cannot be under one on level {level}"))
        }
        None => Err(format!("node {entry} is used before it is defined")),
    };
    Ok((level, entries.iter().map(child).collect::<Result<_, _>>()?))
}
