//! Circuits for rules with a few states that do not simply age.

use rustc_hash::FxHashMap;

use super::circuit::{ALONE, Circuit, Netlist, SELECT, Wire};
use super::coding::{Coding, bits_for, columns};
use super::synthesis;
use crate::life::diagram::{Diagram, MIDDLE};
use crate::life::table::{ALL, CENTRE};
use crate::life::{Marked, Marks, State};

/// With more of either, looking cells up is about as fast, and a GPU's compiler takes seconds.
const MOST_STATES: u16 = 32;
const MOST_GATES: usize = 500;
const MOST_ENTRIES: usize = 1 << 14;
/// A `TruthTable` has this many rows.
const MOST_CASES: usize = 512;

pub fn of_history(rule: &Marked) -> (Coding, Circuit) {
    let look = |state: u16| state % 2 + 2 * u16::from(state == u16::from(Marks::WALL));
    let looks: Vec<u16> = (0..rule.marks().states()).map(look).collect();
    let next =
        |cell, passed: usize| rule.marks().next(cell, passed & 1 == 1, (passed as u32 >> 1) << Marks::WALL);
    by_tests(
        &looks,
        &[(0, synthesis::of_table(rule.table())), (1, any_of(&rule.base().neighbourhood().places()))],
        next,
    )
}

/// Row by row, so that a compiler can share a row's gate among the three cells that see it.
fn any_of(places: &[usize]) -> Circuit {
    let (mut netlist, [a, b, c]) = (Netlist::new(synthesis::INPUTS), ALONE);
    let cell =
        |place: usize| if places.contains(&place) { Coding::around(0, place) } else { Wire::constant(false) };
    let rows = [0, 3, 6].map(|first| netlist.gate(a | b | c, [first, first + 1, first + 2].map(cell)));
    let any = netlist.gate(a | b | c, rows);
    netlist.finish(&[any])
}

/// Empty space stays empty under the diagram.
pub fn of_diagram(diagram: &Diagram) -> Option<(Coding, Circuit)> {
    if diagram.states() > MOST_STATES || diagram.entries().len() > MOST_ENTRIES {
        return None;
    }
    let classes = diagram.neighbour_classes()?;
    let firsts: Vec<State> =
        (0..).zip(&classes).filter(|(state, class)| state == *class).map(|(state, _)| state).collect();
    let looks: Vec<u16> =
        classes.iter().map(|class| firsts.partition_point(|first| first < class) as u16).collect();
    let tested =
        (firsts.len() <= 2).then(|| of_two_looks(diagram, &looks, firsts[firsts.len() - 1])).flatten();
    tested
        .or_else(|| Some(by_choices(diagram, &looks)))
        .filter(|(_, circuit)| circuit.gates.len() <= MOST_GATES)
}

/// Where neighbours are only on or off, as in WireWorld, arrangements that act alike get one number.
fn of_two_looks(diagram: &Diagram, looks: &[u16], on: State) -> Option<(Coding, Circuit)> {
    let (mut outcomes, mut numbers) = (Vec::<Vec<State>>::new(), Vec::new());
    for arrangement in 0..=ALL {
        let mut cells =
            std::array::from_fn(|place| on * State::from((arrangement & !CENTRE) << place & 256 != 0));
        let next = |cell: u16| {
            cells[MIDDLE] = cell as State;
            diagram.next(&cells)
        };
        let outcome: Vec<State> = (0..diagram.states()).map(next).collect();
        numbers.push(outcomes.iter().position(|known| *known == outcome).unwrap_or(outcomes.len()) as u16);
        outcomes.extend(Some(outcome).filter(|outcome| !outcomes.contains(outcome)));
    }
    let tables = columns(bits_for(outcomes.len()), MOST_CASES, |row| numbers[row]);
    let tests = || tables.iter().map(|&table| (0, synthesis::of_table(table))).collect::<Vec<_>>();
    let next = |cell: State, number: usize| outcomes[number.min(outcomes.len() - 1)][usize::from(cell)];
    (looks.len() << tables.len() <= MOST_CASES).then(|| by_tests(looks, &tests(), next))
}

/// Each test is a circuit on the row signals of one seen plane. `next` gets a bit for each that a cell passes.
fn by_tests(
    looks: &[u16],
    tests: &[(usize, Circuit)],
    next: impl Fn(State, usize) -> State,
) -> (Coding, Circuit) {
    let (mut random, states, cases) = (fastrand::Rng::with_seed(1), looks.len(), looks.len() << tests.len());
    let attempt = |_| {
        let coding = Coding::with_looks(looks, &mut random);
        let inputs = [
            columns(coding.planes(), cases, |case| coding.codes[case % states]),
            columns(tests.len(), cases, |case| (case / states) as u16),
        ]
        .concat();
        let code = |case: usize| coding.codes[usize::from(next((case % states) as State, case / states))];
        let mut order: Vec<usize> = (0..inputs.len()).collect();
        random.shuffle(&mut order);
        (synthesis::of_cases(&inputs, cases, &columns(coding.planes(), cases, code), &order), coding)
    };
    let best =
        (0..4 * MOST_CASES / cases.max(16)).map(attempt).min_by_key(|(outcome, _)| outcome.gates.len());
    let (outcome, coding) = best.expect("there is at least one attempt");
    let mut netlist = Netlist::new(coding.step_inputs());
    let mut inputs = coding.own();
    for (plane, test) in tests {
        inputs.extend(netlist.include(test, Coding::rows(*plane)));
    }
    let outputs = netlist.include(&outcome, inputs);
    (coding, netlist.finish(&outputs))
}

/// Each node of the diagram becomes a choice by the planes of the cell that it reads.
fn by_choices(diagram: &Diagram, looks: &[u16]) -> (Coding, Circuit) {
    let coding = Coding::with_looks(looks, &mut fastrand::Rng::with_seed(1));
    let mut choices = Choices {
        diagram,
        coding: &coding,
        netlist: Netlist::new(coding.step_inputs()),
        known: FxHashMap::default(),
    };
    let outputs: Vec<Wire> = (0..coding.planes()).map(|plane| choices.node(0, 0, plane)).collect();
    let circuit = choices.netlist.finish(&outputs);
    (coding, circuit)
}

struct Choices<'a> {
    diagram: &'a Diagram,
    coding: &'a Coding,
    netlist: Netlist,
    known: FxHashMap<[usize; 2], Wire>,
}

impl Choices<'_> {
    /// One plane of the result under a node.
    fn node(&mut self, node: usize, level: usize, plane: usize) -> Wire {
        let (coding, entries) = (self.coding, self.diagram.entries());
        let Some(&place) = self.diagram.places().get(level) else {
            return Wire::constant(coding.codes[node] >> plane & 1 == 1);
        };
        if let Some(&wire) = self.known.get(&[node, plane]) {
            return wire;
        }
        let child = |(&code, &child): (&u16, &u32)| (code, self.node(child as usize, level + 1, plane));
        let options: Vec<(u16, Wire)> = coding.codes.iter().zip(&entries[node..]).map(child).collect();
        let seen = || (0..coding.seen).map(|plane| Coding::around(plane, place)).collect();
        let wire = self.choose(&if place == MIDDLE { coding.own() } else { seen() }, &options);
        self.known.insert([node, plane], wire);
        wire
    }

    fn choose(&mut self, bits: &[Wire], options: &[(u16, Wire)]) -> Wire {
        let Some((&highest, lower)) = bits.split_last() else { return options[0].1 };
        let (set, clear): (Vec<_>, Vec<_>) =
            options.iter().partition(|(code, _)| code >> lower.len() & 1 == 1);
        if set.is_empty() || clear.is_empty() {
            return self.choose(lower, options);
        }
        let wires = [highest, self.choose(lower, &set), self.choose(lower, &clear)];
        self.netlist.gate(SELECT, wires)
    }
}
