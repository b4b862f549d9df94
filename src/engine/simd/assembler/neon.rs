//! The few instructions that a circuit needs on ARM, as Arm's reference manual for A64 encodes them.

use crate::engine::compile::formula::Operator;
use crate::instructions::InstructionSet;

/// The registers that a function may change. The calling convention keeps v8 to v15 for the caller.
const REGISTERS: usize = 24;
const REGISTER_BYTES: usize = 16;
/// The general registers that hold the address of the space, an offset into it, and the rounds that are left.
const SPACE: u32 = 0;
const OFFSET: u32 = 9;
const ROUNDS: u32 = 10;

/// Writes machine code for NEON.
pub struct Encoder {
    code: Vec<u32>,
}

fn vector(register: usize) -> u32 {
    if register < 8 { register as u32 } else { register as u32 + 8 }
}

impl Encoder {
    pub fn new(_: InstructionSet) -> Self {
        Self { code: Vec::new() }
    }

    pub fn registers(&self) -> usize {
        REGISTERS
    }

    pub fn load(&mut self, register: usize, word: usize) {
        const LOAD_BIT: u32 = 1 << 22;
        self.transfer(LOAD_BIT, register, word);
    }

    pub fn store(&mut self, register: usize, word: usize) {
        self.transfer(0, register, word);
    }

    fn transfer(&mut self, direction: u32, register: usize, word: usize) {
        const STR_AT_IMMEDIATE: u32 = 0x3d80_0000;
        const STR_AT_REGISTER: u32 = 0x3ca0_6800;
        let operands = direction | SPACE << 5 | vector(register);
        let bytes = 8 * word as u32;
        // An immediate offset counts whole registers, in twelve bits.
        if bytes.is_multiple_of(16) && bytes < 16 << 12 {
            self.code.push(STR_AT_IMMEDIATE | (bytes / 16) << 10 | operands);
        } else {
            self.code.extend(set(OFFSET, bytes));
            self.code.push(STR_AT_REGISTER | OFFSET << 16 | operands);
        }
    }

    /// Returns false, since there is no such instruction.
    pub fn try_ternary(&mut self, _table: u8, _target: usize, _inputs: [usize; 3]) -> bool {
        false
    }

    pub fn binary(&mut self, operator: Operator, target: usize, left: usize, right: usize) {
        let opcode: u32 = match operator {
            Operator::And => 0x4e20_1c00,
            Operator::AndNot => 0x4e60_1c00,
            Operator::Or => 0x4ea0_1c00,
            Operator::Xor => 0x6e20_1c00,
        };
        self.code.push(opcode | vector(right) << 16 | vector(left) << 5 | vector(target));
    }

    /// Makes a function that runs the code so far on each register's worth of so many cache lines.
    pub fn into_function(self, lines: usize) -> Option<Vec<u8>> {
        const ADD: u32 = 0x9100_0000;
        const SUBS: u32 = 0x7100_0000;
        const BRANCH_UNLESS_ZERO: u32 = 0x5400_0001;
        const RETURN: u32 = 0xd65f_03c0;
        const BRANCH_BITS: u32 = 19;
        let mut code: Vec<u32> = set(ROUNDS, u32::try_from(lines * 64 / REGISTER_BYTES).ok()?).collect();
        let back = u32::try_from(self.code.len() + 2).ok().filter(|&back| back < 1 << (BRANCH_BITS - 1))?;
        code.extend(self.code);
        code.extend([
            ADD | (REGISTER_BYTES as u32) << 10 | SPACE << 5 | SPACE,
            SUBS | 1 << 10 | ROUNDS << 5 | ROUNDS,
            BRANCH_UNLESS_ZERO | ((1 << BRANCH_BITS) - back) << 5,
            RETURN,
        ]);
        Some(code.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}

/// The instructions that give a general register a value.
fn set(register: u32, value: u32) -> impl Iterator<Item = u32> {
    const MOVZ: u32 = 0x5280_0000;
    const MOVK_HIGH: u32 = 0x72a0_0000;
    let high = (value >> 16 != 0).then_some(MOVK_HIGH | (value >> 16) << 5 | register);
    std::iter::once(MOVZ | (value & 0xffff) << 5 | register).chain(high)
}
