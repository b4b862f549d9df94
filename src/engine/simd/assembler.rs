//! A circuit as machine code for AVX-512, where a gate is one instruction and its signals stay in registers.
//!
//! The interpreter loads and stores every signal. Neither Cranelift nor dynasm can emit AVX-512, and only two
//! instructions are needed, so they are encoded here as Intel's manual gives them.
#![expect(unsafe_code, reason = "it calls the code that it has written")]

use memmap2::{Mmap, MmapMut};

use super::lanes::CacheLine;
use crate::engine::compile::circuit::{Circuit, Gate};

const REGISTERS: usize = 32;

/// The opcode map, the implied prefix and the opcode of an EVEX instruction on 64-bit lanes.
type Opcode = (u8, u8, u8);
const VPTERNLOGQ: Opcode = (3, 1, 0x25);
const LOAD: Opcode = (1, 2, 0x6f);
const STORE: Opcode = (1, 2, 0x7f);

#[derive(Clone, Copy)]
enum Operand {
    Register(usize),
    /// An address, in words from the start of the space that the code works in.
    Memory(usize),
}

/// A circuit as a function in executable memory, which does what `Interpreter::run` does on the same space.
pub struct Assembled {
    code: Mmap,
    /// How many words of the space the code touches.
    words: usize,
}

impl Assembled {
    /// Assembles a circuit. Each signal has a home of so many `lines` in the space, from its word in `homes` on.
    /// `None` where the system forbids new code.
    pub fn new(circuit: &Circuit, homes: &[usize], lines: usize) -> Option<Self> {
        let mut uses: Vec<Vec<usize>> = vec![Vec::new(); homes.len()];
        for (index, gate) in circuit.gates.iter().enumerate().rev() {
            for input in gate.inputs {
                uses[input].push(index);
            }
        }
        let is_home = (0..homes.len()).map(|signal| signal < circuit.inputs).collect();
        let mut assembler = Assembler { code: Vec::new(), homes, uses, is_home, held: [None; REGISTERS] };
        for (index, &gate) in circuit.gates.iter().enumerate() {
            let signal = circuit.inputs + index;
            let register = assembler.gate(gate, signal);
            if circuit.outputs.contains(&signal) {
                assembler.store(register);
            }
        }
        // mov ecx, lines; the gates; add rdi, 64; dec ecx; jnz to the gates; ret
        let back = -i32::try_from(assembler.code.len() + 12).ok()?;
        let parts: [&[u8]; _] = [
            &[0xb9],
            &(lines as u32).to_le_bytes(),
            &assembler.code,
            &[0x48, 0x83, 0xc7, 0x40, 0xff, 0xc9, 0x0f, 0x85],
            &back.to_le_bytes(),
            &[0xc3],
        ];
        let bytes = parts.concat();
        let words = homes.iter().max()? + 8 * lines;
        // Offsets in bytes have to fit the instructions' 32 bits.
        if words >= 1 << 27 {
            return None;
        }
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        Some(Self { code: code.make_exec().ok()?, words })
    }

    /// Runs the circuit. Panics unless the processor has AVX-512.
    #[inline(always)]
    pub fn run(&self, space: &mut [CacheLine]) {
        assert!(8 * space.len() >= self.words && is_x86_feature_detected!("avx512f"));
        // SAFETY: the code is a whole function of this convention, under which it may change rdi, rcx and every vector
        // register. Its instructions exist, and it touches only the first `words` of the space.
        unsafe {
            let function: extern "sysv64" fn(*mut CacheLine) = std::mem::transmute(self.code.as_ptr());
            function(space.as_mut_ptr());
        }
    }
}

/// Writes the instructions of one gate after another, and decides which signals stay in registers.
struct Assembler<'a> {
    code: Vec<u8>,
    /// By signal, the word of the space at which it is loaded and stored.
    homes: &'a [usize],
    /// By signal, the gates that have yet to read it, the next one last.
    uses: Vec<Vec<usize>>,
    /// By signal, whether its value is at its home.
    is_home: Vec<bool>,
    /// The signal in each register.
    held: [Option<usize>; REGISTERS],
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
        if target != a {
            self.emit(LOAD, target, 0, Operand::Register(a));
        }
        self.emit(VPTERNLOGQ, target, b, Operand::Register(c));
        self.code.push(table);
        for input in inputs {
            self.uses[input].pop();
        }
        self.held[target] = Some(output);
        target
    }

    /// The register that holds a signal, which is loaded if none does. The `spared` signals keep their registers.
    fn register_of(&mut self, signal: usize, spared: [usize; 3]) -> usize {
        if let Some(register) = self.held.iter().position(|&held| held == Some(signal)) {
            return register;
        }
        let register = self.free_register(spared);
        self.emit(LOAD, register, 0, Operand::Memory(self.homes[signal]));
        self.held[register] = Some(signal);
        register
    }

    /// A register that may be overwritten: the one whose signal is next used furthest off. That is stored if need be.
    fn free_register(&mut self, spared: [usize; 3]) -> usize {
        let next_use =
            |register: &usize| self.held[*register].and_then(|signal| self.uses[signal].last().copied());
        let candidates = (0..REGISTERS)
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
            self.emit(STORE, register, 0, Operand::Memory(self.homes[signal]));
        }
    }

    /// Writes one EVEX instruction. A memory operand is counted from rdi.
    fn emit(&mut self, (map, prefix, opcode): Opcode, first: usize, second: usize, third: Operand) {
        const RDI: usize = 7;
        let (mode, last) = match third {
            Operand::Register(register) => (0xc0, register),
            Operand::Memory(_) => (0x80, RDI),
        };
        // The high bits of registers are stored inverted.
        let high = |register: usize, bit: u32, place: u32| ((!register >> bit & 1) << place) as u8;
        self.code.extend([
            0x62,
            high(first, 3, 7) | high(last, 4, 6) | high(last, 3, 5) | high(first, 4, 4) | map,
            0x84 | (!second as u8 & 15) << 3 | prefix,
            0x40 | high(second, 4, 3),
            opcode,
            mode | (first as u8 & 7) << 3 | last as u8 & 7,
        ]);
        if let Operand::Memory(words) = third {
            self.code.extend((8 * words as u32).to_le_bytes());
        }
    }
}
