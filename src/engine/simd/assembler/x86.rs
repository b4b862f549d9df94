//! The few instructions that a circuit needs on x86, as Intel's manual encodes them.

use crate::engine::compile::formula::Operator;
use crate::instructions::{InstructionLevel, InstructionSet};

/// The opcode map, the implied prefix and the opcode of an instruction.
type Opcode = (u8, u8, u8);
const LOAD: Opcode = (1, 2, 0x6f);
const STORE: Opcode = (1, 2, 0x7f);
const VPTERNLOGQ: Opcode = (3, 1, 0x25);
const VPAND: Opcode = (1, 1, 0xdb);
const VPANDN: Opcode = (1, 1, 0xdf);
const VPOR: Opcode = (1, 1, 0xeb);
const VPXOR: Opcode = (1, 1, 0xef);

#[derive(Clone, Copy)]
enum Operand {
    Register(usize),
    /// An address, in words from the start of the space that the code works in.
    Memory(usize),
}

/// Writes machine code for AVX-512, AVX2 or SSE2.
pub struct Encoder {
    code: Vec<u8>,
    level: InstructionLevel,
}

impl Encoder {
    pub fn new(instructions: InstructionSet) -> Self {
        Self { code: Vec::new(), level: instructions.level().min(InstructionLevel::Avx512) }
    }

    pub fn registers(&self) -> usize {
        if self.level == InstructionLevel::Avx512 { 32 } else { 16 }
    }

    pub fn load(&mut self, register: usize, word: usize) {
        self.emit(LOAD, register, 0, Operand::Memory(word));
    }

    pub fn store(&mut self, register: usize, word: usize) {
        self.emit(STORE, register, 0, Operand::Memory(word));
    }

    /// Writes a gate as one instruction, and returns whether there is one. `target` is the register of its first input,
    /// or of none.
    pub fn try_ternary(&mut self, table: u8, target: usize, [a, b, c]: [usize; 3]) -> bool {
        if self.level < InstructionLevel::Avx512 {
            return false;
        }
        self.copy(target, a);
        self.emit(VPTERNLOGQ, target, b, Operand::Register(c));
        self.code.push(table);
        true
    }

    pub fn binary(&mut self, operator: Operator, target: usize, left: usize, right: usize) {
        let (opcode, mut first, mut second) = match operator {
            Operator::And => (VPAND, left, right),
            Operator::Or => (VPOR, left, right),
            Operator::Xor => (VPXOR, left, right),
            Operator::AndNot => (VPANDN, right, left),
        };
        // SSE2 writes its result over its first operand.
        if self.level == InstructionLevel::Portable {
            if target == second && target != first {
                if operator == Operator::AndNot {
                    self.binary(Operator::Or, target, left, right);
                    self.binary(Operator::Xor, target, target, right);
                    return;
                }
                std::mem::swap(&mut first, &mut second);
            }
            self.copy(target, first);
        }
        self.emit(opcode, target, first, Operand::Register(second));
    }

    fn copy(&mut self, target: usize, source: usize) {
        if target != source {
            self.emit(LOAD, target, 0, Operand::Register(source));
        }
    }

    /// Makes a function that runs the code so far on each register's worth of so many cache lines.
    pub fn into_function(self, lines: usize) -> Option<Vec<u8>> {
        let register_bytes = match self.level {
            InstructionLevel::Portable => 16,
            InstructionLevel::Avx2 => 32,
            _ => 64,
        };
        let rounds = u32::try_from(lines * 64 / usize::from(register_bytes)).ok()?;
        // mov ecx, rounds; the gates; add rdi, register_bytes; dec ecx; jnz to the gates; ret
        let back = -i32::try_from(self.code.len() + 12).ok()?;
        let parts: [&[u8]; _] = [
            &[0xb9],
            &rounds.to_le_bytes(),
            &self.code,
            &[0x48, 0x83, 0xc7, register_bytes, 0xff, 0xc9, 0x0f, 0x85],
            &back.to_le_bytes(),
            &[0xc3],
        ];
        Some(parts.concat())
    }

    /// Writes one instruction in the encoding of its level. SSE2 has no `second` operand. A memory operand is counted from rdi.
    fn emit(&mut self, (map, prefix, opcode): Opcode, first: usize, second: usize, third: Operand) {
        const RDI: usize = 7;
        let (mode, last) = match third {
            Operand::Register(register) => (0xc0, register),
            Operand::Memory(_) => (0x80, RDI),
        };
        // The high bits of registers are stored inverted.
        let high = |register: usize, bit: u32, place: u32| ((!register >> bit & 1) << place) as u8;
        let extensions = high(first, 3, 7) | high(last, 4, 6) | high(last, 3, 5) | map;
        let second_and_prefix = 0x04 | (!second as u8 & 15) << 3 | prefix;
        match self.level {
            InstructionLevel::Portable => {
                let rex = 0x40 | (first as u8 >> 3) << 2 | last as u8 >> 3;
                self.code.extend([if prefix == 1 { 0x66 } else { 0xf3 }, rex, 0x0f]);
            }
            InstructionLevel::Avx2 => self.code.extend([0xc4, extensions, second_and_prefix]),
            _ => {
                let extensions = extensions | high(first, 4, 4);
                self.code.extend([0x62, extensions, 0x80 | second_and_prefix, 0x40 | high(second, 4, 3)]);
            }
        }
        self.code.extend([opcode, mode | (first as u8 & 7) << 3 | last as u8 & 7]);
        if let Operand::Memory(words) = third {
            self.code.extend((8 * words as u32).to_le_bytes());
        }
    }
}
