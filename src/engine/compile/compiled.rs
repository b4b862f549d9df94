//! Chooses how a rule is run, and remembers the last few.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::circuit::{Circuit, INPUT_TABLES};
use super::coding::{PlaneCoding, bits_for};
use super::colours::RowOfPair;
use super::lookup::Lookup;
use super::netlist::{Netlist, Wire};
use super::{colours, synthesis, tables};
use crate::life::{Larger, Marks, Near, Totals, Transition};

/// A rule in the form that engines run. It is made by `compiled`, shared, and never changed.
///
/// Cells come and go as the planes of a `StateTile`. An engine encodes them into the planes of `coding`, applies
/// `step`, and decodes them again.
pub struct CompiledRule {
    pub coding: PlaneCoding,
    /// From the planes of a `StateTile` to those of the coding.
    pub encode: Circuit,
    /// From the planes of the coding to those of a `StateTile`.
    pub decode: Circuit,
    pub step: CompiledStep,
    /// Where there is one, a circuit that may take the place of the step's on every second row, and shares gates with it.
    pub lower_row: Option<Circuit>,
}

/// How one generation is computed.
pub enum CompiledStep {
    /// Circuits from `PlaneCoding::step_inputs` to the next planes, for even and for odd generations.
    Circuits([Circuit; 2]),
    Counting(CountingRule),
    /// Each cell is looked up in a diagram. The planes are those of a `StateTile`.
    Lookup(Arc<Lookup>),
}

/// A rule that adds up a weighted neighbourhood, as Larger than Life does.
///
/// A cell's total is `Shape::empty_total`, plus the weighted count of each seen plane times its factor. The total
/// favours the cell if it lets it be born or survive.
pub struct CountingRule {
    pub rule: Arc<Larger>,
    /// The factor of each seen plane: a power of two, or the negative of one.
    pub factors: Vec<i32>,
    /// The totals that favour a cell, for even and for odd generations.
    pub totals: [Totals; 2],
    /// The plane of the live cells.
    pub live: usize,
    /// The circuit from a cell's planes, and whether its total favours it, to its next planes.
    pub ageing: Circuit,
}

/// Compiles a rule, or finds it among the last few.
pub fn compiled(transition: &Transition) -> Arc<CompiledRule> {
    static RECENT: RuleCache<Arc<CompiledRule>> = RuleCache(Mutex::new(VecDeque::new()));
    RECENT.get_or_make(transition, || {
        let (coding, step) = choose_coding_and_step(transition);
        let stored = PlaneCoding::stored(transition.states());
        Arc::new(CompiledRule {
            encode: stored.conversion_to(&coding),
            decode: coding.conversion_to(&stored),
            coding,
            step,
            lower_row: transition.coloured().map(|rule| colours::of_coloured(rule, RowOfPair::Lower).1),
        })
    })
}

/// Whether the rule's step is `CompiledStep::Circuits`.
pub fn is_circuit(transition: &Transition) -> bool {
    transition.near().is_some() || matches!(compiled(transition).step, CompiledStep::Circuits(_))
}

/// The look-ups for even and odd generations of a rule that `is_adjacent`.
pub fn lookups(transition: &Transition) -> [Arc<Lookup>; 2] {
    static RECENT: RuleCache<[Arc<Lookup>; 2]> = RuleCache(Mutex::new(VecDeque::new()));
    RECENT.get_or_make(transition, || {
        let lookup = |is_odd: bool| Arc::new(Lookup::new(transition.diagram(is_odd)));
        let even = lookup(false);
        [even.clone(), if transition.alternates() { lookup(true) } else { even }]
    })
}

/// What was made for the last few rules. Engines come and go with every undo and trial, and compiling can take a
/// tenth of a second.
struct RuleCache<T>(Mutex<VecDeque<(Transition, T)>>);

impl<T: Clone> RuleCache<T> {
    const MAX_ENTRIES: usize = 16;

    fn get_or_make(&self, transition: &Transition, make: impl FnOnce() -> T) -> T {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, value)) = entries().iter().find(|(known, _)| known == transition) {
            return value.clone();
        }
        // The lock is not held meanwhile, so that a slow rule does not hold up others.
        let value = make();
        let mut entries = entries();
        entries.push_front((transition.clone(), value.clone()));
        entries.truncate(Self::MAX_ENTRIES);
        value
    }
}

fn choose_coding_and_step(transition: &Transition) -> (PlaneCoding, CompiledStep) {
    let circuit = match transition {
        Transition::Near(near) => return of_near(near),
        Transition::Larger(larger) => return of_larger(larger),
        Transition::Marked(marked) if marked.marks() == Marks::History => Some(tables::of_history(marked)),
        _ if let Some(coloured) = transition.coloured() => {
            Some(colours::of_coloured(coloured, RowOfPair::Upper))
        }
        _ if transition.stirs_empty_space() => None,
        _ => tables::of_diagram(&lookups(transition)[0].diagram),
    };
    match circuit {
        Some((coding, circuit)) => (coding, CompiledStep::Circuits([circuit.clone(), circuit])),
        None => {
            (PlaneCoding::stored(transition.states()), CompiledStep::Lookup(lookups(transition)[0].clone()))
        }
    }
}

fn of_near(rule: &Near) -> (PlaneCoding, CompiledStep) {
    let coding = PlaneCoding::ageing(rule.states());
    let circuit = |table| {
        let mut netlist = Netlist::new(coding.step_inputs());
        let favoured = netlist.include(&synthesis::of_table(table), PlaneCoding::rows(0))[0];
        let outputs = aged(&mut netlist, &coding.own(), favoured, rule.states());
        netlist.finish(&outputs)
    };
    let [even, odd] = rule.stored_tables();
    let even_circuit = circuit(even);
    let odd_circuit = if even == odd { even_circuit.clone() } else { circuit(odd) };
    (coding, CompiledStep::Circuits([even_circuit, odd_circuit]))
}

fn of_larger(rule: &Arc<Larger>) -> (PlaneCoding, CompiledStep) {
    let plain = PlaneCoding::ageing(rule.states());
    let (coding, factors, live) = match rule.shape().state_weights() {
        None => (plain.clone(), vec![1], 0),
        // A plane for each bit in which a state's weight differs from that of the dead.
        Some(weights) => {
            let looks = weights.iter().map(|weight| u16::from(weight ^ weights[0]));
            let seen = bits_for(1 + usize::from(looks.clone().fold(1, |all, look| all | look)));
            let codes = looks.zip(&plain.codes).map(|(look, code)| look | code << seen).collect();
            let factor = |bit: usize| if weights[0] >> bit & 1 == 1 { -1 << bit } else { 1 << bit };
            (PlaneCoding { seen, codes }, (0..seen).map(factor).collect(), seen)
        }
    };
    let planes = coding.planes();
    let mut netlist = Netlist::new(coding.planes() + 1);
    let own: Vec<Wire> = (live..planes).map(Wire::input).collect();
    let next = aged(&mut netlist, &own, Wire::input(planes), rule.states());
    let next = netlist.include(&plain.conversion_to(&coding), next);
    let counting = CountingRule {
        rule: rule.clone(),
        factors,
        totals: rule.stored_totals(),
        live,
        ageing: netlist.finish(&next),
    };
    (coding, CompiledStep::Counting(counting))
}

/// The twin of `states::aged`, on the planes of `PlaneCoding::ageing`.
fn aged(netlist: &mut Netlist, planes: &[Wire], favoured: Wire, states: u16) -> Vec<Wire> {
    let [a, b, c] = INPUT_TABLES;
    let live = planes[0];
    let ages = &planes[1..];
    // Folds wires into one, two to a gate, from a constant `start`.
    let mut join = |table: u8, start: bool, wires: &[Wire]| {
        let mut all = Wire::constant(start);
        for pair in wires.chunks(2) {
            all = netlist.gate(table, [all, pair[0], pair[pair.len() - 1]]);
        }
        all
    };
    let dying = join(a | b | c, false, ages);
    // No age is past the last, so only the last has all of its bits.
    let of_last: Vec<Wire> =
        (0..ages.len()).filter(|bit| (states - 2) >> bit & 1 == 1).map(|bit| ages[bit]).collect();
    let ending = join(a & b & c, true, &of_last);
    let mut next = vec![netlist.gate(a & !b, [favoured, dying, dying])];
    if let [age] = *ages {
        next.push(netlist.gate(a & !b, [live, favoured, age]));
        return next;
    }
    // The age goes up by one in each cell that is dying or starts to, and is cleared after the last.
    let mut carry = netlist.gate(a & !b | c, [live, favoured, dying]);
    for &age in ages {
        next.push(netlist.gate((a ^ b) & !c, [age, carry, ending]));
        carry = netlist.gate(a & b, [carry, age, age]);
    }
    next
}
