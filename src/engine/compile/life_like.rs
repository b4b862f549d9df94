//! The shortest circuits, for rules that only count their eight neighbours.
//!
//! A circuit's inputs are a cell and the two-bit sums of its three rows, three cells each. Two rows of
//! output, one above the other, have two of those rows in common: gates that see only that pair serve both.

use super::circuit::{Circuit, Gate, MAJORITY, SELECT, XOR, evaluate};
use crate::life::LifeLike;

/// Signals are numbered: these inputs, then each gate's output in turn.
pub const INPUTS: [&str; 7] = ["upper0", "upper1", "lower0", "lower1", "outer0", "outer1", "cell"];
/// So many inputs, which come first, belong to the common pair of rows.
pub const PAIR_INPUTS: usize = 4;
const CELL: usize = 6;

const fn gate(table: u8, a: usize, b: usize, c: usize) -> Gate {
    Gate { table, inputs: [a, b, c] }
}

/// Life's circuit, found by annealing. The first three gates are common to both rows, so with the two for a row's
/// sum a word of cells costs 7.5 gates.
pub const LIFE: [Gate; 7] = [
    gate(0x8e, 2, 3, 1),
    gate(MAJORITY, 1, 3, 2),
    gate(MAJORITY, 0, 2, 7),
    gate(!MAJORITY, 9, 7, 4),
    gate(XOR, 0, 2, 4),
    gate(0x29, 5, 8, 10),
    gate(0xc8, 11, 12, CELL),
];

/// Adds the three sums. The total of nine cells is `ones + 2 * carry + 2 * twos + 4 * fours`.
const ADDER: [Gate; 4] =
    [gate(XOR, 0, 2, 4), gate(MAJORITY, 0, 2, 4), gate(XOR, 1, 3, 5), gate(MAJORITY, 1, 3, 5)];

/// A circuit for any rule. Its last gate is the next state.
pub fn derive(rule: LifeLike) -> Vec<Gate> {
    if rule == LifeLike::LIFE {
        return LIFE.to_vec();
    }
    let goal = TailGoal::of(rule);
    let mut tail = (1..7).find_map(|length| goal.anneal(length)).unwrap_or_else(|| goal.by_cases());
    for gate in &mut tail {
        gate.inputs = gate.inputs.map(|signal| CELL + signal);
    }
    [&ADDER[..], &tail].concat()
}

/// The gates of `derive`, for a netlist to include.
pub fn circuit(rule: LifeLike) -> Circuit {
    let gates = derive(rule);
    Circuit { inputs: INPUTS.len(), outputs: vec![INPUTS.len() + gates.len() - 1], gates }
}

/// What must follow the adder, as a truth table over cell, ones, carry, twos and fours (signals 0 to 4).
/// Rows that cannot occur are in neither set.
struct TailGoal {
    live: u32,
    dead: u32,
}

impl TailGoal {
    const SIGNALS: [u32; 5] = [0xaaaa_aaaa, 0xcccc_cccc, 0xf0f0_f0f0, 0xff00_ff00, 0xffff_0000];

    fn of(rule: LifeLike) -> Self {
        let rows_giving = |state: bool| {
            (0..32u32).fold(0, |rows, row| {
                let total = (row >> 1 & 1) + 2 * (row >> 2 & 1) + 2 * (row >> 3 & 1) + 4 * (row >> 4);
                rows | u32::from(rule.next_by_total(row & 1 == 1, total) == Some(state)) << row
            })
        };
        Self { live: rows_giving(true), dead: rows_giving(false) }
    }

    /// Seven gates that always work: a table for each value of cell and ones, and a choice among them.
    fn by_cases(&self) -> Vec<Gate> {
        let case = |low: u32| {
            let table = (0..8).map(|high| ((self.live >> (4 * high + low) & 1) << high) as u8).sum();
            gate(table, 4, 3, 2)
        };
        let choice = [gate(SELECT, 0, 6, 5), gate(SELECT, 0, 8, 7), gate(SELECT, 1, 10, 9)];
        (0..4).map(case).chain(choice).collect()
    }

    /// Looks for a circuit of `length` gates by simulated annealing. The search is short and seeded, so a rule
    /// always gets the same circuit and its kernel stays cached.
    fn anneal(&self, length: usize) -> Option<Vec<Gate>> {
        const TEMPERATURE: f32 = 0.3;
        let mut random = fastrand::Rng::with_seed(length as u64);
        let mut gates = vec![gate(0, 0, 0, 0); length];
        let mut flaws = f32::MAX;
        let attempts = [500, 20_000, 200_000, 1_000_000][length.min(4) - 1];
        for _ in 0..attempts {
            let index = random.usize(..length);
            let before = gates[index];
            match random.u8(..8) {
                0..3 => gates[index].inputs[random.usize(..3)] = random.usize(..Self::SIGNALS.len() + index),
                3..6 => gates[index].table ^= 1 << random.u8(..8),
                _ => gates[index].table = random.u8(..),
            }
            let new_flaws = self.fit_last_gate(&mut gates);
            if new_flaws == 0.0 {
                return Some(gates);
            }
            if new_flaws <= flaws || random.f32() < ((flaws - new_flaws) / TEMPERATURE).exp() {
                flaws = new_flaws;
            } else {
                gates[index] = before;
            }
        }
        None
    }

    /// Sets the last gate's table, and says how badly its inputs confuse live rows with dead ones.
    fn fit_last_gate(&self, gates: &mut [Gate]) -> f32 {
        let Some((last, earlier)) = gates.split_last_mut() else { return f32::MAX };
        let mut signals = [0; 12];
        signals[..5].copy_from_slice(&Self::SIGNALS);
        for (index, gate) in earlier.iter().enumerate() {
            signals[5 + index] = evaluate(gate.table, gate.inputs.map(|signal| signals[signal]));
        }
        let inputs = last.inputs.map(|signal| signals[signal]);
        last.table = 0;
        let mut flaws = 0.0;
        for entry in 0..8 {
            let rows = evaluate(1 << entry, inputs);
            let live = (rows & self.live).count_ones() as f32;
            let dead = (rows & self.dead).count_ones() as f32;
            last.table |= u8::from(live > 0.0) << entry;
            flaws += 2.0 * live * dead / (live + dead).max(1.0);
        }
        flaws
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Rule, RuleName};

    fn assert_computes(gates: &[Gate], rule: LifeLike) {
        for cells in 0..512u32 {
            let [above, middle, below] = [0, 3, 6].map(|shift| (cells >> shift & 7).count_ones());
            let cell = cells >> 4 & 1;
            // The cell's own row is the upper of the pair for one output row, and the lower for the other.
            for rows in [[middle, below, above], [above, middle, below]] {
                let mut signals: Vec<u32> =
                    rows.iter().flat_map(|sum| [sum & 1, sum >> 1]).chain([cell]).collect();
                for gate in gates {
                    signals.push(evaluate(gate.table, gate.inputs.map(|signal| signals[signal])) & 1);
                }
                let wanted = rule.next(cell == 1, cells.count_ones() - cell);
                assert_eq!(signals.last() == Some(&1), wanted, "{rule:?}");
            }
        }
    }

    #[test]
    fn derived_circuits_are_right_for_every_neighbourhood() {
        let mut random = fastrand::Rng::with_seed(3);
        let others = [LifeLike::random(&mut random), LifeLike::random(&mut random), "B/S".parse().unwrap()];
        let presets = RuleName::presets().filter_map(|(preset, _)| preset.transition().life_like());
        for rule in presets.chain(others) {
            assert_computes(&derive(rule), rule);
        }
    }

    #[test]
    fn the_fallback_is_right_too() {
        let mut random = fastrand::Rng::with_seed(4);
        for rule in (0..50).map(|_| LifeLike::random(&mut random)) {
            let tail = TailGoal::of(rule)
                .by_cases()
                .into_iter()
                .map(|gate| Gate { inputs: gate.inputs.map(|signal| signal + CELL), ..gate });
            assert_computes(&ADDER.into_iter().chain(tail).collect::<Vec<_>>(), rule);
        }
    }

    #[test]
    fn popular_rules_get_short_circuits() {
        for name in ["HighLife", "Day & Night"] {
            let rule = name.parse::<Rule>().unwrap().plain().unwrap();
            assert!(derive(rule).len() <= ADDER.len() + 4, "{name}");
        }
    }
}
