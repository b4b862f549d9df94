//! Finds a circuit of three-input gates for any truth table over a cell and its eight neighbours.
//!
//! The table is split on one signal after another, as in a decision diagram, until a single gate over the
//! signals so far separates a part's live arrangements from its dead ones. A short seeded search orders the splits.

use super::circuit::{Circuit, Gate, MAJORITY, XOR};
use crate::life::table::TruthTable;

/// The signals of one row of three cells: the cells, and the two bits of their sum. A circuit's inputs are these
/// for the rows above, through and below a cell.
pub const ROW_SIGNALS: [&str; 5] = ["west", "cell", "east", "ones", "twos"];
pub const INPUTS: usize = 3 * ROW_SIGNALS.len();

/// Gates that every circuit may use. They add up the three rows, and the binary digits of the sum are signals 15,
/// 19 and 20.
const COUNTER: [Gate; 6] = [
    Gate { table: XOR, inputs: [3, 8, 13] },
    Gate { table: MAJORITY, inputs: [3, 8, 13] },
    Gate { table: XOR, inputs: [4, 9, 14] },
    Gate { table: MAJORITY, inputs: [4, 9, 14] },
    Gate { table: 0x3c, inputs: [16, 17, 17] },
    Gate { table: 0x6a, inputs: [16, 17, 18] },
];
/// The orders of splitting from which the search starts: the count first, and the cells first.
const FIRST_ORDERS: [[usize; 13]; 2] =
    [[19, 20, 15, 6, 18, 1, 5, 7, 11, 0, 2, 10, 12], [6, 1, 5, 7, 11, 0, 2, 10, 12, 19, 20, 15, 18]];
/// The search ends after trying this many gates, which takes some hundredths of a second.
const MAX_GATES_TRIED: usize = 4_000_000;
const MAX_ORDERS: usize = 60;

/// A circuit from the `INPUTS` to one output that follows the table. The table's first entry must be dead.
pub fn of_table(table: TruthTable) -> Circuit {
    let mut builder = CircuitBuilder::new(&row_signals(), &COUNTER);
    let mut random = fastrand::Rng::with_seed(1);
    let every_case = !TruthTable::default();
    let [count_first, cells_first] = FIRST_ORDERS;
    let mut order = count_first;
    let mut best = builder.build(&[table], every_case, &count_first);
    let other = builder.build(&[table], every_case, &cells_first);
    if other.gates.len() < best.gates.len() {
        best = other;
        order = cells_first;
    }
    for _ in 0..MAX_ORDERS {
        if builder.gates_tried > MAX_GATES_TRIED {
            break;
        }
        let mut changed = order;
        changed.swap(random.usize(..order.len() / 2), random.usize(..order.len()));
        let circuit = builder.build(&[table], every_case, &changed);
        if circuit.gates.len() <= best.gates.len() {
            best = circuit;
            order = changed;
        }
    }
    best
}

/// A circuit from any inputs to any outputs, split on the inputs in this order. Each table has a row for each of
/// the cases that can occur. In the first case, no input or output may be set.
pub fn of_cases(inputs: &[TruthTable], cases: usize, outputs: &[TruthTable], order: &[usize]) -> Circuit {
    CircuitBuilder::new(inputs, &[]).build(
        outputs,
        TruthTable::from_fn(|row| usize::from(row) < cases),
        order,
    )
}

/// Each of the `INPUTS` as a table over the arrangements of nine cells.
fn row_signals() -> Vec<TruthTable> {
    let input = |index: usize| {
        TruthTable::from_fn(|cells| {
            let row = cells >> (6 - 3 * (index / ROW_SIGNALS.len())) & 7;
            let sum = row.count_ones() as u16;
            [row >> 2, row >> 1, row, sum, sum >> 1][index % ROW_SIGNALS.len()] & 1 == 1
        })
    };
    (0..INPUTS).map(input).collect()
}

/// Two sets of cases that a signal must tell apart. What it does in the remaining cases does not matter.
#[derive(Clone, Copy)]
struct CaseSplit {
    live: TruthTable,
    dead: TruthTable,
}

impl CaseSplit {
    /// The cases in which `signal` is clear, and those in which it is set.
    fn split(self, signal: TruthTable) -> [Self; 2] {
        [!signal, signal].map(|side| Self { live: self.live & side, dead: self.dead & side })
    }

    fn is_mixed(&self) -> bool {
        !self.live.is_empty() && !self.dead.is_empty()
    }

    /// Whether `signal` is set in all live cases and clear in all dead ones, or the other way round.
    fn is_separated_by(&self, signal: &TruthTable) -> bool {
        let agrees = |flip: u64| {
            (0..8).all(|word| {
                let signal = signal.0[word] ^ flip;
                self.live.0[word] & !signal | self.dead.0[word] & signal == 0
            })
        };
        agrees(0) || agrees(u64::MAX)
    }
}

/// Builds circuits over one set of inputs. It keeps the truth table of every signal, so that it can use any of them
/// again. Each `build` starts afresh from the offered signals.
struct CircuitBuilder {
    inputs: usize,
    /// How many signals every circuit starts with: the inputs, and the gates given to `new`.
    offered: usize,
    signals: Vec<TruthTable>,
    gates: Vec<Gate>,
    /// The work done over all builds.
    gates_tried: usize,
}

impl CircuitBuilder {
    fn new(inputs: &[TruthTable], gates: &[Gate]) -> Self {
        let offered = inputs.len() + gates.len();
        let signals = inputs.to_vec();
        let mut builder = Self { inputs: inputs.len(), offered, signals, gates: Vec::new(), gates_tried: 0 };
        for &gate in gates {
            builder.push(gate);
        }
        builder
    }

    fn build(&mut self, tables: &[TruthTable], cases: TruthTable, order: &[usize]) -> Circuit {
        self.gates.truncate(self.offered - self.inputs);
        self.signals.truncate(self.offered);
        let mut outputs = Vec::new();
        for &table in tables {
            let whole = CaseSplit { live: table & cases, dead: !table & cases };
            let signal = self.separate(whole, order);
            let is_exact = self.signals[signal] & cases == whole.live;
            let output = if is_exact { signal } else { self.add_separating_gate(whole, [signal; 3]) };
            outputs.push(output);
        }
        Circuit::pruned(self.inputs, &self.gates, &outputs)
    }

    /// Finds or makes a signal that is set on one side of the part, either one, and clear on the other.
    fn separate(&mut self, part: CaseSplit, order: &[usize]) -> usize {
        if let Some(known) = self.signals.iter().position(|signal| part.is_separated_by(signal)) {
            return known;
        }
        // With nothing to tell apart, or nothing left to split on, any signal will do.
        if !part.is_mixed() || order.is_empty() {
            return 0;
        }
        let first = order[0];
        let later = &order[1..];
        if let Some(inputs) = self.single_gate(part) {
            return self.add_separating_gate(part, inputs);
        }
        let [clear, set] = part.split(self.signals[first]);
        if [clear, set].iter().any(|half| (half.live | half.dead).is_empty()) {
            return self.separate(part, later);
        }
        let clear = if clear.is_mixed() { self.separate(clear, later) } else { first };
        let set = if set.is_mixed() { self.separate(set, later) } else { first };
        self.add_separating_gate(part, [first, clear, set])
    }

    /// Three signals over which one gate could separate the part, if there are any.
    fn single_gate(&mut self, part: CaseSplit) -> Option<[usize; 3]> {
        let mut mixed = Vec::with_capacity(4);
        for a in 0..self.offered {
            let halves = part.split(self.signals[a]);
            for b in a + 1..self.signals.len() {
                mixed.clear();
                mixed.extend(
                    halves.iter().flat_map(|half| half.split(self.signals[b])).filter(CaseSplit::is_mixed),
                );
                self.gates_tried += self.signals.len() - b;
                let separates =
                    |&c: &usize| mixed.iter().all(|quarter| quarter.is_separated_by(&self.signals[c]));
                if let Some(c) = (b..self.signals.len()).find(separates) {
                    return Some([a, b, c]);
                }
            }
        }
        None
    }

    /// Adds the gate over these inputs that separates the part apart.
    fn add_separating_gate(&mut self, part: CaseSplit, inputs: [usize; 3]) -> usize {
        let is_live = |entry: u8| !(self.output(Gate { table: 1 << entry, inputs }) & part.live).is_empty();
        let table: u8 = (0..8).map(|entry| u8::from(is_live(entry)) << entry).sum();
        self.push(Gate { table: if table & 1 == 1 { !table } else { table }, inputs })
    }

    fn push(&mut self, gate: Gate) -> usize {
        self.signals.push(self.output(gate));
        self.gates.push(gate);
        self.signals.len() - 1
    }

    /// The truth table of a gate over the signals so far.
    fn output(&self, gate: Gate) -> TruthTable {
        let side = |input: usize, entry: u8| {
            let signal = self.signals[gate.inputs[input]];
            if entry >> (2 - input) & 1 == 1 { signal } else { !signal }
        };
        let entries = (0..8).filter(|entry| gate.table >> entry & 1 == 1);
        entries
            .fold(TruthTable::default(), |all, entry| all | side(0, entry) & side(1, entry) & side(2, entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Near, RuleName};

    #[test]
    fn circuits_are_right_for_every_arrangement() {
        let mut random = fastrand::Rng::with_seed(9);
        let presets = RuleName::presets()
            .filter_map(|(preset, _)| Some(preset.transition().near()?.stored_tables()[0]));
        let odd_ones = [
            TruthTable::default(),
            TruthTable::from_fn(|cells| cells & 16 != 0),
            TruthTable([0; 8].map(|_| random.u64(..) & !1)),
        ];
        for table in presets.chain(odd_ones) {
            let circuit = of_table(table);
            assert!(circuit.gates.iter().all(|gate| gate.table & 1 == 0));
            assert_eq!(
                CircuitBuilder::new(&row_signals(), &circuit.gates).signals[circuit.outputs[0]],
                table
            );
        }
    }

    #[test]
    fn popular_rules_get_short_circuits() {
        for (rule, most) in [("/2/3", 8), ("B3/S2-i34q", 22), ("B2-a/S12", 16), ("B2/S34H", 18)] {
            assert!(of_table(rule.parse::<Near>().unwrap().table()).gates.len() <= most, "{rule}");
        }
    }
}
