//! Builds circuits out of wires, and simplifies them on the way.

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Gate, INPUT_TABLES, evaluate};

/// A value in a `Netlist`: a signal or its opposite, or with no signal a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    signal: Option<usize>,
    is_inverted: bool,
}

impl Wire {
    pub fn constant(is_set: bool) -> Self {
        Self { signal: None, is_inverted: is_set }
    }

    pub fn input(number: usize) -> Self {
        Self { signal: Some(number), is_inverted: false }
    }
}

/// A circuit in the making. Add to it with `gate` and `include`, and `finish` it with its outputs.
///
/// It makes no gate twice, and none whose output is a constant or one of its inputs. Inversions are carried on the
/// wires and folded into the gates that read them, which keeps every table even.
pub struct Netlist {
    inputs: usize,
    gates: Vec<Gate>,
    /// The signal of each gate that has been made.
    known: FxHashMap<Gate, usize>,
}

impl Netlist {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, gates: Vec::new(), known: FxHashMap::default() }
    }

    /// The wire that carries this function of three wires.
    pub fn gate(&mut self, table: u8, wires: [Wire; 3]) -> Wire {
        let mut signals: Vec<usize> = wires.iter().filter_map(|wire| wire.signal).collect();
        signals.sort_unstable();
        signals.dedup();
        let column = |wire: Wire| {
            let place = signals.iter().position(|&signal| Some(signal) == wire.signal);
            let own = place.map_or(0, |place| INPUT_TABLES[place]);
            u32::from(if wire.is_inverted { !own } else { own })
        };
        let table = evaluate(table, wires.map(column)) as u8;
        let is_inverted = table & 1 == 1;
        let table = if is_inverted { !table } else { table };
        let signal = match INPUT_TABLES.iter().position(|&alone| alone == table) {
            _ if table == 0 => None,
            Some(place) => Some(signals[place]),
            None => {
                let inputs = std::array::from_fn(|place| signals[place % signals.len()]);
                Some(self.add(Gate { table, inputs }))
            }
        };
        Wire { signal, is_inverted }
    }

    /// Adds the gates of another circuit with these inputs, and returns its outputs.
    pub fn include(&mut self, circuit: &Circuit, inputs: impl IntoIterator<Item = Wire>) -> Vec<Wire> {
        let mut wires: Vec<Wire> = inputs.into_iter().collect();
        for gate in &circuit.gates {
            wires.push(self.gate(gate.table, gate.inputs.map(|input| wires[input])));
        }
        circuit.outputs.iter().map(|&output| wires[output]).collect()
    }

    /// The circuit with these outputs, which must all be clear while the inputs are.
    pub fn finish(mut self, outputs: &[Wire]) -> Circuit {
        let mut signals = Vec::new();
        for wire in outputs {
            assert!(!wire.is_inverted, "empty space stays empty under a circuit");
            let signal = match wire.signal {
                Some(signal) => signal,
                None => self.add(Gate { table: 0, inputs: [0; 3] }),
            };
            signals.push(signal);
        }
        Circuit::pruned(self.inputs, &self.gates, &signals)
    }

    fn add(&mut self, gate: Gate) -> usize {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            self.inputs + self.gates.len() - 1
        })
    }
}
