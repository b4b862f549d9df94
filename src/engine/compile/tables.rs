//! Circuits for rules with a few states that do not simply age.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, INPUT_TABLES, SELECT};
use super::coding::{PlaneCoding, bits_for, columns};
use super::netlist::{Netlist, Wire};
use super::synthesis;
use crate::life::diagram::{Diagram, MIDDLE};
use crate::life::table::{ALL, CENTRE};
use crate::life::{Marked, Marks, State};

/// A rule past these limits is looked up instead. That is then about as fast, and a GPU's compiler would take seconds.
const MAX_STATES: u16 = 32;
const MAX_GATES: usize = 500;
const MAX_DIAGRAM_ENTRIES: usize = 1 << 14;
/// A `TruthTable` has this many rows.
const MAX_CASES: usize = 512;

/// The circuit of a History rule. Neighbours see two things of a cell: whether it lives, and whether it is a wall.
pub fn of_history(rule: &Marked) -> (PlaneCoding, Circuit) {
    let look = |state: u16| state % 2 + 2 * u16::from(state == u16::from(Marks::WALL));
    let looks: Vec<u16> = (0..rule.marks().states()).map(look).collect();
    let next =
        |cell, passed: usize| rule.marks().next(cell, passed & 1 == 1, (passed as u32 >> 1) << Marks::WALL);
    let lives = (0, synthesis::of_table(rule.table()));
    let sees_wall = (1, any_of(&rule.base().neighbourhood().places()));
    by_tests(&looks, &[lives, sees_wall], next)
}

/// A circuit that says whether any of these places around a cell is set. It goes row by row, so that a compiler can
/// share a row's gate among the three cells that see it.
fn any_of(places: &[usize]) -> Circuit {
    let mut netlist = Netlist::new(synthesis::INPUTS);
    let [a, b, c] = INPUT_TABLES;
    let cell = |place: usize| {
        if places.contains(&place) { PlaneCoding::around(0, place) } else { Wire::constant(false) }
    };
    let rows = [0, 3, 6].map(|first| netlist.gate(a | b | c, [first, first + 1, first + 2].map(cell)));
    let any = netlist.gate(a | b | c, rows);
    netlist.finish(&[any])
}

/// The circuit of a diagram under which empty space stays empty. `None` if it would be too large.
pub fn of_diagram(diagram: &Diagram) -> Option<(PlaneCoding, Circuit)> {
    if diagram.states() > MAX_STATES || diagram.entries().len() > MAX_DIAGRAM_ENTRIES {
        return None;
    }
    let classes = diagram.neighbour_classes()?;
    let first_of_each_class: Vec<State> =
        (0..).zip(&classes).filter(|(state, class)| state == *class).map(|(state, _)| state).collect();
    let looks: Vec<u16> = classes
        .iter()
        .map(|class| first_of_each_class.partition_point(|first| first < class) as u16)
        .collect();
    let tested = if first_of_each_class.len() <= 2 {
        of_two_looks(diagram, &looks, first_of_each_class[first_of_each_class.len() - 1])
    } else {
        None
    };
    let (coding, circuit) = tested.unwrap_or_else(|| by_choices(diagram, &looks));
    if circuit.gates.len() > MAX_GATES {
        return None;
    }
    Some((coding, circuit))
}

/// The circuit of a rule whose neighbours are only dead or like the state `on`, as in WireWorld. Arrangements that
/// act alike get one number, and each bit of that number is a test for `by_tests`.
fn of_two_looks(diagram: &Diagram, looks: &[u16], on: State) -> Option<(PlaneCoding, Circuit)> {
    let mut outcomes = Vec::<Vec<State>>::new();
    let mut numbers = Vec::new();
    for arrangement in 0..=ALL {
        let mut cells =
            std::array::from_fn(|place| on * State::from((arrangement & !CENTRE) << place & 256 != 0));
        let mut outcome = Vec::new();
        for state in 0..diagram.states() {
            cells[MIDDLE] = state as State;
            outcome.push(diagram.next(&cells));
        }
        match outcomes.iter().position(|known| *known == outcome) {
            Some(number) => numbers.push(number as u16),
            None => {
                numbers.push(outcomes.len() as u16);
                outcomes.push(outcome);
            }
        }
    }
    let tables = columns(bits_for(outcomes.len()), MAX_CASES, |row| numbers[row]);
    if looks.len() << tables.len() > MAX_CASES {
        return None;
    }
    let tests: Vec<_> = tables.iter().map(|&table| (0, synthesis::of_table(table))).collect();
    let next = |cell: State, number: usize| outcomes[number.min(outcomes.len() - 1)][usize::from(cell)];
    Some(by_tests(looks, &tests, next))
}

/// The circuit of a rule whose next state follows from a cell's state and the tests that it passes. Several random
/// codings are tried, and the shortest circuit is kept.
///
/// A test is the number of a seen plane, and a circuit on its row signals. `next` gets a bit for each test.
fn by_tests(
    looks: &[u16],
    tests: &[(usize, Circuit)],
    next: impl Fn(State, usize) -> State,
) -> (PlaneCoding, Circuit) {
    let mut random = fastrand::Rng::with_seed(1);
    let states = looks.len();
    let cases = looks.len() << tests.len();
    let attempt = |_| {
        let coding = PlaneCoding::with_looks(looks, &mut random);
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
    let attempts = 4 * MAX_CASES / cases.max(16);
    let best = (0..attempts).map(attempt).min_by_key(|(outcome, _)| outcome.gates.len());
    let (outcome, coding) = best.expect("there is at least one attempt");
    let mut netlist = Netlist::new(coding.step_inputs());
    let mut inputs = coding.own();
    for (plane, test) in tests {
        inputs.extend(netlist.include(test, PlaneCoding::rows(*plane)));
    }
    let outputs = netlist.include(&outcome, inputs);
    (coding, netlist.finish(&outputs))
}

/// The circuit of any diagram: each node becomes a choice by the planes of the cell that it reads.
fn by_choices(diagram: &Diagram, looks: &[u16]) -> (PlaneCoding, Circuit) {
    let coding = PlaneCoding::with_looks(looks, &mut fastrand::Rng::with_seed(1));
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

/// The state of `by_choices`. `known` has the wire of each node and plane that is done.
struct Choices<'a> {
    diagram: &'a Diagram,
    coding: &'a PlaneCoding,
    netlist: Netlist,
    known: FxHashMap<[usize; 2], Wire>,
}

impl Choices<'_> {
    /// One plane of the result under a node.
    fn node(&mut self, node: usize, level: usize, plane: usize) -> Wire {
        let coding = self.coding;
        let entries = self.diagram.entries();
        let Some(&place) = self.diagram.places().get(level) else {
            return Wire::constant(coding.codes[node] >> plane & 1 == 1);
        };
        if let Some(&wire) = self.known.get(&[node, plane]) {
            return wire;
        }
        let child = |(&code, &child): (&u16, &u32)| (code, self.node(child as usize, level + 1, plane));
        let options: Vec<(u16, Wire)> = coding.codes.iter().zip(&entries[node..]).map(child).collect();
        let bits = if place == MIDDLE {
            coding.own()
        } else {
            (0..coding.seen).map(|plane| PlaneCoding::around(plane, place)).collect()
        };
        let wire = self.choose(&bits, &options);
        self.known.insert([node, plane], wire);
        wire
    }

    /// Selects, among the options, the wire whose code `bits` spell.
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
