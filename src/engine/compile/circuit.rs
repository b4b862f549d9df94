//! Circuits of three-input gates, which GPUs and AVX-512 evaluate in one instruction each.

use rustc_hash::FxHashMap;

pub const XOR: u8 = 0x96;
pub const MAJORITY: u8 = 0xe8;
/// The second input where the first is set, else the third.
pub const SELECT: u8 = 0xca;
/// The tables of the first, second and third input themselves. Others are written in terms of them.
pub const ALONE: [u8; 3] = [0xf0, 0xcc, 0xaa];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gate {
    /// Bit `4a + 2b + c` is the output for the inputs a, b and c.
    pub table: u8,
    pub inputs: [usize; 3],
}

impl Gate {
    /// The same gate, taking its inputs in this order.
    pub fn reordered(self, order: [usize; 3]) -> Self {
        let mut columns = [0; 3];
        order.into_iter().zip(ALONE).for_each(|(input, column)| columns[input] = column.into());
        Self { table: evaluate(self.table, columns) as u8, inputs: order.map(|input| self.inputs[input]) }
    }
}

/// A gate applied to every bit of its inputs.
pub fn evaluate(table: u8, [a, b, c]: [u32; 3]) -> u32 {
    let select = |by: u32, set: u32, clear: u32| by & set | !by & clear;
    let entry = |index: u8| 0u32.wrapping_sub((table >> index & 1).into());
    let pair = |index: u8| select(c, entry(index + 1), entry(index));
    select(a, select(b, pair(6), pair(4)), select(b, pair(2), pair(0)))
}

/// Signals are numbered: the inputs, then each gate's output in turn. With no input set, no gate is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Circuit {
    pub inputs: usize,
    pub gates: Vec<Gate>,
    pub outputs: Vec<usize>,
}

impl Circuit {
    /// Only the gates that an output depends on.
    pub fn pruned(inputs: usize, gates: &[Gate], outputs: &[usize]) -> Self {
        let mut is_used = vec![false; inputs + gates.len()];
        is_used[..inputs].fill(true);
        outputs.iter().for_each(|&output| is_used[output] = true);
        for (index, gate) in gates.iter().enumerate().rev() {
            for input in gate.inputs {
                is_used[input] |= is_used[inputs + index];
            }
        }
        let count =
            |before: &mut usize, &used: &bool| Some(std::mem::replace(before, *before + usize::from(used)));
        let numbers: Vec<usize> = is_used.iter().scan(0, count).collect();
        let used = gates.iter().zip(&is_used[inputs..]).filter(|(_, used)| **used);
        Self {
            inputs,
            gates: used
                .map(|(gate, _)| Gate { inputs: gate.inputs.map(|input| numbers[input]), ..*gate })
                .collect(),
            outputs: outputs.iter().map(|&output| numbers[output]).collect(),
        }
    }
}

/// A signal or its opposite, or with no signal a constant.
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

/// A circuit in the making. It makes no gate twice, and none that a wire would do for.
pub struct Netlist {
    inputs: usize,
    gates: Vec<Gate>,
    known: FxHashMap<Gate, usize>,
}

impl Netlist {
    pub fn new(inputs: usize) -> Self {
        Self { inputs, gates: Vec::new(), known: FxHashMap::default() }
    }

    pub fn gate(&mut self, table: u8, wires: [Wire; 3]) -> Wire {
        let mut signals: Vec<usize> = wires.iter().filter_map(|wire| wire.signal).collect();
        signals.sort_unstable();
        signals.dedup();
        let column = |wire: Wire| {
            let own = signals
                .iter()
                .position(|&signal| Some(signal) == wire.signal)
                .map_or(0, |place| ALONE[place]);
            u32::from(if wire.is_inverted { !own } else { own })
        };
        let table = evaluate(table, wires.map(column)) as u8;
        let is_inverted = table & 1 == 1;
        let table = if is_inverted { !table } else { table };
        let signal = match ALONE.iter().position(|&alone| alone == table) {
            _ if table == 0 => None,
            Some(place) => Some(signals[place]),
            None => Some(
                self.add(Gate { table, inputs: std::array::from_fn(|place| signals[place % signals.len()]) }),
            ),
        };
        Wire { signal, is_inverted }
    }

    pub fn include(&mut self, circuit: &Circuit, inputs: impl IntoIterator<Item = Wire>) -> Vec<Wire> {
        let mut wires: Vec<Wire> = inputs.into_iter().collect();
        for gate in &circuit.gates {
            wires.push(self.gate(gate.table, gate.inputs.map(|input| wires[input])));
        }
        circuit.outputs.iter().map(|&output| wires[output]).collect()
    }

    /// The outputs are clear while the inputs are.
    pub fn finish(mut self, outputs: &[Wire]) -> Circuit {
        let mut signal = |wire: &Wire| {
            assert!(!wire.is_inverted, "empty space stays empty under a circuit");
            wire.signal.unwrap_or_else(|| self.add(Gate { table: 0, inputs: [0; 3] }))
        };
        let outputs: Vec<usize> = outputs.iter().map(&mut signal).collect();
        Circuit::pruned(self.inputs, &self.gates, &outputs)
    }

    fn add(&mut self, gate: Gate) -> usize {
        *self.known.entry(gate).or_insert_with(|| {
            self.gates.push(gate);
            self.inputs + self.gates.len() - 1
        })
    }
}
