//! Circuits of three-input gates, which GPUs and AVX-512 evaluate in one instruction each.

/// The truth table of the gate that is set where an odd number of its inputs are.
pub const XOR: u8 = 0x96;
/// Set where at least two inputs are.
pub const MAJORITY: u8 = 0xe8;
/// The second input where the first is set, else the third.
pub const SELECT: u8 = 0xca;
/// The truth tables of the first, second and third input themselves. Any other table can be written as a formula in
/// them, such as `a & !b`.
pub const INPUT_TABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// Any function of three signals.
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
        for (input, column) in order.into_iter().zip(INPUT_TABLES) {
            columns[input] = column.into();
        }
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

/// A function from some bits to others, as a list of gates that each read only earlier signals.
///
/// Signals are numbered: first the inputs, then each gate's output in turn. While no input is set, no gate is, so
/// empty space stays empty, and every gate's table is even.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Circuit {
    pub inputs: usize,
    pub gates: Vec<Gate>,
    /// The signal of each output.
    pub outputs: Vec<usize>,
}

impl Circuit {
    /// The circuit of only those gates that an output depends on.
    pub fn pruned(inputs: usize, gates: &[Gate], outputs: &[usize]) -> Self {
        let mut is_used = vec![false; inputs + gates.len()];
        is_used[..inputs].fill(true);
        for &output in outputs {
            is_used[output] = true;
        }
        for (index, gate) in gates.iter().enumerate().rev() {
            for input in gate.inputs {
                is_used[input] |= is_used[inputs + index];
            }
        }
        let mut new_numbers = Vec::with_capacity(is_used.len());
        let mut used_before = 0;
        for &used in &is_used {
            new_numbers.push(used_before);
            used_before += usize::from(used);
        }
        let mut kept = Vec::new();
        for (gate, &used) in gates.iter().zip(&is_used[inputs..]) {
            if used {
                kept.push(Gate { inputs: gate.inputs.map(|input| new_numbers[input]), ..*gate });
            }
        }
        Self { inputs, gates: kept, outputs: outputs.iter().map(|&output| new_numbers[output]).collect() }
    }
}
