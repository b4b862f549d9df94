//! A circuit as machine code for x86 or ARM, in which its signals stay in registers.
//!
//! The interpreter loads and stores every signal. Neither Cranelift nor dynasm can emit AVX-512, and only a few
//! instructions are needed, so they are encoded here.
#![expect(unsafe_code, reason = "it calls the code that it has written")]

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use memmap2::{Mmap, MmapMut};

#[cfg(target_arch = "aarch64")]
use self::neon::Encoder;
#[cfg(target_arch = "x86_64")]
use self::x86::Encoder;
use super::lanes::CacheLine;
use crate::engine::compile::circuit::{Circuit, Gate};
use crate::engine::compile::formula::{Formula, Operator};
use crate::instructions::InstructionSet;

/// The last registers hold the parts of a formula, where a gate takes several instructions.
const SCRATCH_REGISTERS: usize = 2;

/// A circuit as a function in executable memory, which does what `Interpreter::run` does on the same space.
pub struct Assembled {
    code: Mmap,
    /// How many words of the space the code touches.
    words: usize,
}

impl Assembled {
    /// Assembles a circuit. Each signal has a home of so many `lines` in the space, from its word in `homes` on.
    /// `None` where the system forbids new code.
    pub fn new(
        circuit: &Circuit,
        homes: &[usize],
        lines: usize,
        instructions: InstructionSet,
    ) -> Option<Self> {
        let encoder = Encoder::new(instructions);
        let held = vec![None; encoder.registers() - SCRATCH_REGISTERS];
        let mut uses: Vec<Vec<usize>> = vec![Vec::new(); homes.len()];
        for (index, gate) in circuit.gates.iter().enumerate().rev() {
            for input in gate.inputs {
                uses[input].push(index);
            }
        }
        let is_home = (0..homes.len()).map(|signal| signal < circuit.inputs).collect();
        let mut assembler = Assembler { encoder, homes, uses, is_home, held };
        for (index, &gate) in circuit.gates.iter().enumerate() {
            let signal = circuit.inputs + index;
            let register = assembler.gate(gate, signal);
            if circuit.outputs.contains(&signal) {
                assembler.store(register);
            }
        }
        let bytes = assembler.encoder.into_function(lines)?;
        let words = homes.iter().max()? + 8 * lines;
        // Offsets in bytes have to fit the instructions' 32 bits.
        if words >= 1 << 27 {
            return None;
        }
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        let code = code.make_exec().ok()?;
        #[cfg(target_arch = "aarch64")]
        announce_code(&code);
        Some(Self { code, words })
    }

    /// Runs the circuit.
    #[inline(always)]
    pub fn run(&self, space: &mut [CacheLine]) {
        assert!(8 * space.len() >= self.words);
        #[cfg(target_arch = "x86_64")]
        type Function = extern "sysv64" fn(*mut CacheLine);
        #[cfg(target_arch = "aarch64")]
        type Function = extern "C" fn(*mut CacheLine);
        // SAFETY: the code is a whole function of this convention, and changes only the registers that it allows. An
        // `InstructionSet` proved that its instructions exist, and it touches only the first `words` of the space.
        unsafe {
            let function: Function = std::mem::transmute(self.code.as_ptr());
            function(space.as_mut_ptr());
        }
    }
}

/// ARM's cache of instructions does not see what is written as data, until it is told.
#[cfg(target_arch = "aarch64")]
fn announce_code(code: &[u8]) {
    unsafe extern "C" {
        #[cfg(target_vendor = "apple")]
        fn sys_icache_invalidate(start: *const u8, length: usize);
        #[cfg(not(target_vendor = "apple"))]
        fn __clear_cache(start: *const u8, end: *const u8);
    }
    // SAFETY: the range is mapped, and neither function changes it.
    unsafe {
        #[cfg(target_vendor = "apple")]
        sys_icache_invalidate(code.as_ptr(), code.len());
        #[cfg(not(target_vendor = "apple"))]
        __clear_cache(code.as_ptr(), code.as_ptr_range().end);
    }
}

/// Writes the instructions of one gate after another, and decides which signals stay in registers.
struct Assembler<'a> {
    encoder: Encoder,
    /// By signal, the word of the space at which it is loaded and stored.
    homes: &'a [usize],
    /// By signal, the gates that have yet to read it, the next one last.
    uses: Vec<Vec<usize>>,
    /// By signal, whether its value is at its home.
    is_home: Vec<bool>,
    /// The signal in each register.
    held: Vec<Option<usize>>,
}

impl Assembler<'_> {
    /// Writes the instructions of a gate, and returns the register of its output.
    fn gate(&mut self, gate: Gate, output: usize) -> usize {
        // The first input is overwritten, so that should be one which is done with.
        let is_last_use = |input: usize| self.uses[input].first() == self.uses[input].last();
        let first = gate.inputs.into_iter().position(is_last_use);
        let Gate { table, inputs } = gate.reordered([[0, 1, 2], [1, 0, 2], [2, 1, 0]][first.unwrap_or(0)]);
        let [a, b, c] = inputs.map(|input| self.register_of(input, inputs));
        let target = if first.is_some() { a } else { self.free_register(inputs) };
        if !self.encoder.try_ternary(table, target, [a, b, c]) {
            let result = self.formula(table, [a, b, c], target, self.held.len());
            if result != target {
                self.encoder.binary(Operator::Or, target, result, result);
            }
        }
        for input in inputs {
            self.uses[input].pop();
        }
        self.held[target] = Some(output);
        target
    }

    /// Returns the register that then holds the value of an even table, which is `target` unless the table is just an
    /// input. Only the last step writes to `target`. The others use the registers from `scratch` on.
    fn formula(&mut self, table: u8, inputs: [usize; 3], target: usize, scratch: usize) -> usize {
        let (operator, left, right) = match Formula::of(table) {
            Formula::Input(input) => return inputs[input],
            Formula::Zero => (Operator::Xor, target, target),
            Formula::Not(_) => unreachable!("a circuit's tables are even"),
            Formula::Binary(left, operator, right) => {
                let left = self.formula(left, inputs, scratch, scratch);
                let scratch = scratch + usize::from(left == scratch);
                (operator, left, self.formula(right, inputs, scratch, scratch))
            }
        };
        assert!(target < self.encoder.registers(), "no formula has three parts to hold at once");
        self.encoder.binary(operator, target, left, right);
        target
    }

    /// The register that holds a signal, which is loaded if none does. The `spared` signals keep their registers.
    fn register_of(&mut self, signal: usize, spared: [usize; 3]) -> usize {
        if let Some(register) = self.held.iter().position(|&held| held == Some(signal)) {
            return register;
        }
        let register = self.free_register(spared);
        self.encoder.load(register, self.homes[signal]);
        self.held[register] = Some(signal);
        register
    }

    /// A register that may be overwritten: the one whose signal is next used furthest off. That is stored if need be.
    fn free_register(&mut self, spared: [usize; 3]) -> usize {
        let next_use =
            |register: &usize| self.held[*register].and_then(|signal| self.uses[signal].last().copied());
        let candidates = (0..self.held.len())
            .filter(|&register| self.held[register].is_none_or(|signal| !spared.contains(&signal)));
        let register =
            candidates.max_by_key(|register| next_use(register).unwrap_or(usize::MAX)).unwrap_or_default();
        if next_use(&register).is_some() {
            self.store(register);
        }
        register
    }

    /// Stores the signal in a register at its home, unless it is there already.
    fn store(&mut self, register: usize) {
        if let Some(signal) = self.held[register]
            && !self.is_home[signal]
        {
            self.is_home[signal] = true;
            self.encoder.store(register, self.homes[signal]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::compile::circuit::{INPUT_TABLES, evaluate};

    #[test]
    fn every_even_gate_is_assembled_rightly_for_each_set_of_instructions() {
        let gates: Vec<Gate> =
            (0..=u8::MAX).step_by(2).map(|table| Gate { table, inputs: [0, 1, 2] }).collect();
        let circuit = Circuit { inputs: 3, outputs: (3..3 + gates.len()).collect(), gates };
        let homes: Vec<usize> = (0..3 + circuit.gates.len()).map(|signal| 8 * signal).collect();
        for instructions in InstructionSet::available() {
            let assembled = Assembled::new(&circuit, &homes, 1, instructions).unwrap();
            let mut space = vec![CacheLine::default(); homes.len()];
            space[..3].copy_from_slice(&INPUT_TABLES.map(|table| CacheLine([table.into(); 8])));
            assembled.run(&mut space);
            for (gate, output) in circuit.gates.iter().zip(&space[3..]) {
                assert_eq!(output.0, [u64::from(evaluate(gate.table, INPUT_TABLES.map(u32::from))); 8]);
            }
        }
    }
}
