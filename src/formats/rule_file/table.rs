//! A `@TABLE`: variables and transitions, of which the first that matches wins.

use std::collections::HashMap;
use std::rc::Rc;

use super::source::{Fault, Section};
use super::symmetry::{TableNeighbourhood, TableSymmetry};
use crate::formats::encoding::{is_blank, trim};
use crate::formats::lines::quoted;
use crate::life::diagram::{Diagram, DiagramBuilder, MIDDLE, RowsBuilder, StateSet, TooLarge};
use crate::life::{MOST_STATES, Neighbourhood, State};

/// Returns the transitions, and the neighbourhood that the table declares.
pub fn read(section: Section<'_>, warnings: &mut Vec<String>) -> Result<(Diagram, Neighbourhood), Fault> {
    let mut table = TableParser::default();
    let mut last_line = section.line;
    let mut first_stray_text = None;
    for (number, line) in section.lines() {
        last_line = number;
        table.read_line(number, without_comment(line)).map_err(|cause| (number, cause))?;
        if let Some(remark) = table.stray_text.take() {
            first_stray_text.get_or_insert((number, remark));
        }
    }
    let (states, neighbours, symmetry) = table.settings().map_err(|cause| (last_line, cause))?;
    let places = [&[MIDDLE], neighbours.places].concat();
    // Where the decision diagram would be too large, the table is kept as rows.
    let diagram = as_nodes(states, &places, symmetry, &table.transitions)
        .or_else(|_| as_rows(states, &places, symmetry, &table.transitions))?;
    if let Some(remark) = first_stray_text {
        warnings.push(section.describe(remark));
    }
    let neighbourhood = match neighbours.name {
        "hexagonal" => Neighbourhood::Hexagonal,
        "vonNeumann" => Neighbourhood::VonNeumann,
        _ => Neighbourhood::Moore,
    };
    Ok((diagram, neighbourhood))
}

fn without_comment(line: &str) -> &str {
    trim(line.split('#').next().unwrap_or_default())
}

/// The transitions as a decision diagram. `places` has the cell first, and then its neighbours.
fn as_nodes(
    states: u16,
    places: &[usize],
    symmetry: &TableSymmetry,
    transitions: &[TransitionLine],
) -> Result<Diagram, TooLarge> {
    let mut builder = DiagramBuilder::new(states);
    let mut nodes = Vec::new();
    for (cell, around, result) in transitions.iter().flat_map(TransitionLine::choices) {
        match symmetry {
            TableSymmetry::AnyOrder => {
                let rest = builder.in_any_order(&around, result.into())?;
                nodes.push(builder.in_order([cell].into_iter(), rest)?);
            }
            TableSymmetry::Orders(orders) => {
                for order in orders {
                    let sets = [cell].into_iter().chain(order.iter().map(|&entry| around[entry]));
                    nodes.push(builder.in_order(sets, result.into())?);
                }
            }
        }
    }
    // With no match, a cell keeps its state.
    nodes.push(builder.node(0..states.into())?);
    let root = builder.first_of(&nodes)?;
    builder.finish(root, places)
}

/// The transitions as rows, one for each choice of bound values in each order. The rows are counted before any is
/// made, so that the error can name the line that passes the limit.
fn as_rows(
    states: u16,
    places: &[usize],
    symmetry: &TableSymmetry,
    transitions: &[TransitionLine],
) -> Result<Diagram, Fault> {
    let mut rows = 0usize;
    let mut orders = Vec::new();
    for transition in transitions {
        let distinct = symmetry.distinct_orders(&transition.entries[1..places.len()]);
        let choices = transition.bound.iter().map(|variable| variable.values.len());
        rows = rows.saturating_add(choices.fold(distinct.len(), usize::saturating_mul));
        RowsBuilder::check(states, places, rows).map_err(|error| (transition.line, error.to_string()))?;
        orders.push(distinct);
    }
    let mut builder = RowsBuilder::new(states, places, rows);
    for (transition, orders) in transitions.iter().zip(orders) {
        for (cell, around, result) in transition.choices() {
            for order in &orders {
                builder.push([cell].into_iter().chain(order.iter().map(|&entry| around[entry])), result);
            }
        }
    }
    Ok(builder.finish())
}

struct Variable {
    /// The states, each once, in their declared order.
    values: Vec<State>,
    set: StateSet,
}

/// What one entry of a transition stands for.
#[derive(PartialEq)]
enum EntryStates {
    /// Any of these states, whatever the other entries are.
    Any(StateSet),
    /// The number of a variable that has one value throughout the transition.
    Bound(usize),
}

/// One transition of the table. A variable that occurs in it more than once is bound: it has the same value in each
/// place, so the line stands for one transition for each choice of such values.
struct TransitionLine {
    line: usize,
    /// The cell, its neighbours and its next state.
    entries: Vec<EntryStates>,
    /// The bound variables, sorted by name. Among the choices, the value of the first changes fastest.
    bound: Vec<Rc<Variable>>,
}

impl TransitionLine {
    /// For each choice of bound values in turn: the states of the cell and of each neighbour, and the next state.
    fn choices(&self) -> impl Iterator<Item = (StateSet, Vec<StateSet>, State)> {
        // A choice is an index into the values of each variable, and they count up like the digits of a number.
        let next = |choices: &Vec<usize>| {
            let has_more = |&number: &usize| choices[number] + 1 < self.bound[number].values.len();
            let number = (0..choices.len()).find(has_more)?;
            let mut choices = choices.clone();
            choices[..number].fill(0);
            choices[number] += 1;
            Some(choices)
        };
        std::iter::successors(Some(vec![0; self.bound.len()]), next).map(|choices| {
            let set = |entry: &EntryStates| match *entry {
                EntryStates::Any(set) => set,
                EntryStates::Bound(number) => {
                    [self.bound[number].values[choices[number]]].into_iter().collect()
                }
            };
            let (inputs, output) = self.entries.split_at(self.entries.len() - 1);
            let cell = set(&inputs[0]);
            let neighbours = inputs[1..].iter().map(set).collect();
            let next_state = set(&output[0]).members().next().unwrap_or_default();
            (cell, neighbours, next_state)
        })
    }
}

/// What the lines of a table have declared so far. The three settings must all come before the first variable or
/// transition.
#[derive(Default)]
struct TableParser<'a> {
    states: Option<u16>,
    neighbours: Option<TableNeighbourhood>,
    /// As in Golly, the last that is given applies to every transition.
    symmetry: Option<TableSymmetry>,
    variables: HashMap<&'a str, Rc<Variable>>,
    transitions: Vec<TransitionLine>,
    /// A remark on a state in the present line that has other text stuck to its digits.
    stray_text: Option<String>,
}

impl<'a> TableParser<'a> {
    fn settings(&self) -> Result<(u16, TableNeighbourhood, &TableSymmetry), String> {
        let missing = |key: &str| format!("'{key}:' must come before the variables and transitions");
        Ok((
            self.states.ok_or_else(|| missing("n_states"))?,
            self.neighbours.ok_or_else(|| missing("neighborhood"))?,
            self.symmetry.as_ref().ok_or_else(|| missing("symmetries"))?,
        ))
    }

    fn read_line(&mut self, number: usize, line: &'a str) -> Result<(), String> {
        let (key, value) = line.split_once(':').map_or(("", ""), |(key, value)| (trim(key), trim(value)));
        let has_begun = !(self.variables.is_empty() && self.transitions.is_empty());
        match &*key.to_ascii_lowercase() {
            _ if line.is_empty() => {}
            "n_states" => {
                let states = read_count(value)?;
                if has_begun && self.states != Some(states) {
                    return Err(format!("'{key}:' cannot change after the first variable or transition"));
                }
                self.states = Some(states);
            }
            "neighborhood" | "neighbourhood" => {
                let neighbours = TableNeighbourhood::named(value)?;
                if self.symmetry.is_some() && self.neighbours != Some(neighbours) {
                    return Err("the neighborhood cannot change after the symmetries".to_owned());
                }
                self.neighbours = Some(neighbours);
            }
            "symmetries" => {
                let neighbours = self.neighbours.ok_or("'neighborhood:' must come before the symmetries")?;
                self.symmetry = Some(neighbours.symmetry(value)?);
            }
            _ if let Some((word, rest)) = line.split_once(is_blank)
                && word.eq_ignore_ascii_case("var") =>
            {
                self.read_variable(rest)?
            }
            _ => {
                let transition = self.read_transition(number, line)?;
                self.transitions.push(transition);
            }
        }
        Ok(())
    }

    fn read_state(&mut self, word: &str) -> Result<State, String> {
        let states = self.settings()?.0;
        let Some(state) = leading_number(word) else {
            return Err(format!("{} is neither a state nor a declared variable", quoted(word)));
        };
        if state >= states.into() {
            return Err(format!("state {state} is too high for a table of {states} states"));
        }
        if word.parse::<u64>().is_err() {
            self.stray_text = Some(format!("{} was read as state {state}, as in Golly", quoted(word)));
        }
        Ok(state as State)
    }

    fn read_variable(&mut self, text: &'a str) -> Result<(), String> {
        self.settings()?;
        let mut words =
            text.split(|c: char| is_blank(c) || "={,}".contains(c)).filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let mut values = Vec::new();
        let mut is_listed = [false; 256];
        for word in words {
            let listed = match self.variables.get(word) {
                Some(earlier) => earlier.values.clone(),
                None => vec![self.read_state(word)?],
            };
            for state in listed {
                if !is_listed[usize::from(state)] {
                    is_listed[usize::from(state)] = true;
                    values.push(state);
                }
            }
        }
        if values.is_empty() {
            return Err("a variable is declared like 'var a={0,1,2}'".to_owned());
        }
        self.variables.insert(name, Rc::new(Variable { set: values.iter().copied().collect(), values }));
        Ok(())
    }

    fn read_transition(&mut self, line: usize, text: &str) -> Result<TransitionLine, String> {
        let (states, neighbours, _) = self.settings()?;
        let count = neighbours.places.len() + 2;
        // Where each entry is one digit, the commas may be left out, as in `010001`.
        let is_packed = states <= 10 && self.variables.is_empty() && !text.contains(',');
        let words: Vec<&str> = if is_packed {
            text.matches(|c: char| !is_blank(c)).take(count).collect()
        } else {
            text.split(|c: char| c == ',' || is_blank(c))
                .filter(|word| !word.is_empty())
                .take(count)
                .collect()
        };
        if words.len() < count {
            return Err(format!("a transition needs {count} entries, and this has {}", words.len()));
        }
        let is_bound = |word: &&str| {
            self.variables.contains_key(word) && words.iter().filter(|other| *other == word).count() > 1
        };
        let mut bound: Vec<&str> = words.iter().copied().filter(is_bound).collect();
        bound.sort_unstable();
        bound.dedup();
        let mut entries = Vec::new();
        for word in &words {
            entries.push(match (bound.binary_search(word), self.variables.get(word)) {
                (Ok(number), _) => EntryStates::Bound(number),
                (_, Some(variable)) => EntryStates::Any(variable.set),
                _ => EntryStates::Any([self.read_state(word)?].into_iter().collect()),
            });
        }
        if matches!(&entries[count - 1], EntryStates::Any(set) if set.members().count() > 1) {
            return Err(format!(
                "the next state is the variable {}, which no input gives a value",
                quoted(words[count - 1])
            ));
        }
        Ok(TransitionLine {
            line,
            entries,
            bound: bound.iter().map(|name| self.variables[name].clone()).collect(),
        })
    }
}

/// The number that a word starts with. Golly ignores whatever follows the digits, so published rules have slips
/// such as `{1]` and `n_states:3;`.
pub fn leading_number(word: &str) -> Option<u64> {
    let word = word.strip_prefix('+').unwrap_or(word);
    let end = word.find(|character: char| !character.is_ascii_digit()).unwrap_or(word.len());
    word[..end].parse().ok()
}

/// Reads the number of states of a table or a tree.
pub fn read_count(text: &str) -> Result<u16, String> {
    match leading_number(text) {
        Some(states) if (2..=MOST_STATES.into()).contains(&states) => Ok(states as u16),
        _ => Err(format!("the number of states is from 2 to {MOST_STATES}, not {}", quoted(text))),
    }
}
