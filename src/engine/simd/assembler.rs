//! A circuit as machine code for AVX-512, where a gate is one instruction and its signals stay in registers.
//!
//! The interpreter loads and stores every signal. Neither Cranelift nor dynasm can emit AVX-512, and only two
//! instructions are needed, so they are encoded here as Intel's manual gives them.
#![expect(unsafe_code, reason = "it calls the code that it has written")]

use memmap2::{Mmap, MmapMut};

use super::lanes::Line;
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
    /// So many words into the space.
    Memory(usize),
}

pub struct Assembled {
    code: Mmap,
    /// Of the space, which it touches no further.
    words: usize,
}

impl Assembled {
    /// Each signal has so many `lines` in the space, from the word in `homes` on. `None` where the system forbids new code.
    pub fn new(circuit: &Circuit, homes: &[usize], lines: usize) -> Option<Self> {
        let mut uses: Vec<Vec<usize>> = vec![Vec::new(); homes.len()];
        for (index, gate) in circuit.gates.iter().enumerate().rev() {
            gate.inputs.into_iter().for_each(|input| uses[input].push(index));
        }
        let is_home = (0..homes.len()).map(|signal| signal < circuit.inputs).collect();
        let mut assembler = Assembler { code: Vec::new(), homes, uses, is_home, held: [None; REGISTERS] };
        for (index, &gate) in circuit.gates.iter().enumerate() {
            let signal = circuit.inputs + index;
            let register = assembler.gate(gate, signal);
            if circuit.outputs.contains(&signal) {
                assembler.send_home(register);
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
        let (bytes, words) = (parts.concat(), homes.iter().max()? + 8 * lines);
        let mut code = MmapMut::map_anon(bytes.len()).ok().filter(|_| words < 1 << 27)?;
        code.copy_from_slice(&bytes);
        Some(Self { code: code.make_exec().ok()?, words })
    }

    /// Only for a processor with AVX-512.
    #[inline(always)]
    pub fn run(&self, space: &mut [Line]) {
        assert!(8 * space.len() >= self.words && is_x86_feature_detected!("avx512f"));
        // SAFETY: the code is a whole function of this convention, under which it may change rdi, rcx and every vector
        // register. Its instructions exist, and it touches only the first `words` of the space.
        unsafe {
            let function: extern "sysv64" fn(*mut Line) = std::mem::transmute(self.code.as_ptr());
            function(space.as_mut_ptr());
        }
    }
}

struct Assembler<'a> {
    code: Vec<u8>,
    // These three are by signal. Its uses are the gates that have yet to read it, the next one last.
    homes: &'a [usize],
    uses: Vec<Vec<usize>>,
    is_home: Vec<bool>,
    /// The signal in each register.
    held: [Option<usize>; REGISTERS],
}

impl Assembler<'_> {
    /// Returns the register of its output.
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
        inputs.into_iter().for_each(|input| _ = self.uses[input].pop());
        self.held[target] = Some(output);
        target
    }

    fn register_of(&mut self, signal: usize, spared: [usize; 3]) -> usize {
        self.held.iter().position(|&held| held == Some(signal)).unwrap_or_else(|| {
            let register = self.free_register(spared);
            self.emit(LOAD, register, 0, Operand::Memory(self.homes[signal]));
            self.held[register] = Some(signal);
            register
        })
    }

    /// Gives up the signal whose next use is the furthest off.
    fn free_register(&mut self, spared: [usize; 3]) -> usize {
        let next_use =
            |register: &usize| self.held[*register].and_then(|signal| self.uses[signal].last().copied());
        let candidates = (0..REGISTERS)
            .filter(|&register| self.held[register].is_none_or(|signal| !spared.contains(&signal)));
        let register =
            candidates.max_by_key(|register| next_use(register).unwrap_or(usize::MAX)).unwrap_or_default();
        if next_use(&register).is_some() {
            self.send_home(register);
        }
        register
    }

    fn send_home(&mut self, register: usize) {
        if let Some(signal) =
            self.held[register].filter(|&signal| !std::mem::replace(&mut self.is_home[signal], true))
        {
            self.emit(STORE, register, 0, Operand::Memory(self.homes[signal]));
        }
    }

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
