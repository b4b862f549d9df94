//! What a vector of eight 64-bit lanes can do.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use crate::engine::compile::circuit::{MAJORITY, SELECT, XOR};

/// 512 bits on a cache line of their own. It is how vectors are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct CacheLine(pub [u64; 8]);

/// Some 64-bit lanes that have nothing to do with each other: a whole `BitVector`, or one of its registers.
pub trait Lanes:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const LANES: usize = size_of::<Self>() / size_of::<u64>();

    /// Shifts each lane on its own, so no bits pass between lanes.
    fn shl(self, bits: i32) -> Self;
    fn shr(self, bits: i32) -> Self;

    /// A three-input gate. Without an instruction for that, the commonest are spelled out.
    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        match TABLE as u8 {
            XOR => a ^ b ^ c,
            MAJORITY => a & b | c & (a ^ b),
            SELECT => c ^ a & (b ^ c),
            0x17 => !(a & b | c & (a ^ b)),
            0x8e => b & c | !a & (b ^ c),
            0x29 => !(c ^ (a | b) | a & b),
            0xc8 => b & (a | c),
            _ => {
                let clear = of_two(TABLE & 15, b, c);
                let set = of_two(TABLE >> 4 ^ TABLE & 15, b, c);
                clear ^ a & set
            }
        }
    }

    /// The first of some words, which need not be aligned.
    #[inline(always)]
    fn read(words: &[u64]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..Self::LANES]))
    }

    #[inline(always)]
    fn write(self, words: &mut [u64]) {
        words[..Self::LANES].copy_from_slice(bytemuck::cast_slice(std::slice::from_ref(&self)));
    }
}

/// A vector of eight 64-bit lanes, in the registers of one instruction set.
///
/// Code that steps cells is generic over this trait, and is reached through a `VectorJob`. The provided methods work on
/// any processor, and an implementation overrides those for which it has better instructions.
pub trait BitVector: Lanes {
    /// One of the registers that it takes. Where there are several, a loop that holds many vectors runs out of them,
    /// and is quicker if it is run for one part after another.
    type Register: Lanes;
    const PARTS: usize = 8 / Self::Register::LANES;

    #[inline(always)]
    fn part(self, number: usize) -> Self::Register {
        bytemuck::cast_slice(std::slice::from_ref(&self))[number]
    }

    /// Each lane takes the value of the one before it, and the first that of the last.
    fn previous_lanes(self) -> Self;
    /// Each lane takes the value of the one after it, and the last that of the first.
    fn next_lanes(self) -> Self;

    /// Of 512 cells in a row, each one's left and right neighbour. The ends are not to be trusted.
    #[inline(always)]
    fn neighbours(self) -> [Self; 2] {
        shifted_apart(self)
    }

    /// Adds the difference of two vectors, with all three taken as sixteen 32-bit counts that wrap around.
    fn plus_difference(self, added: Self, subtracted: Self) -> Self;

    /// With the vector taken as sixteen 32-bit counts, a bit for each that lies from `least` to `most`. All must be
    /// below 2^31.
    fn counts_within(self, least: u32, most: u32) -> u16;

    /// How many bits of each lane are set.
    fn bit_counts(self) -> Self;

    /// A bit for each lane that is not zero.
    fn nonzero_lanes(self) -> u8;

    /// Eight 32-bit words, each in the low half of a lane.
    #[inline(always)]
    fn widen([a, b]: [[u32; 4]; 2]) -> Self {
        Self::load(&CacheLine::each(|lane| if lane < 4 { a[lane] } else { b[lane - 4] }.into()))
    }

    #[inline(always)]
    fn load(line: &CacheLine) -> Self {
        bytemuck::cast(*line)
    }

    #[inline(always)]
    fn line(self) -> CacheLine {
        bytemuck::cast(self)
    }
}

/// `BitVector::neighbours` with plain shifts.
#[inline(always)]
pub fn shifted_apart<V: BitVector>(cells: V) -> [V; 2] {
    [cells.shl(1) | cells.previous_lanes().shr(63), cells.shr(1) | cells.next_lanes().shl(63)]
}

/// A two-input gate as a sum of products, most of which a constant table removes.
#[inline(always)]
fn of_two<V: Lanes>(table: i32, b: V, c: V) -> V {
    let term = |entries: i32, product: V| {
        if (table & entries).count_ones() % 2 == 1 { product } else { V::zeroed() }
    };
    term(0b0001, !V::zeroed()) ^ term(0b0011, c) ^ term(0b0101, b) ^ term(0b1111, b & c)
}

/// Work that is compiled once for each instruction set. Everything that it calls with vectors must
/// be `#[inline(always)]`, or it is compiled without those instructions.
pub trait VectorJob {
    fn run<V: BitVector>(self);
}

/// The logic operators of a vector type.
macro_rules! logic {
    ([$($generics:tt)*] $vector:ty, |$a:ident, $b:ident| $and:expr, $or:expr, $xor:expr) => {
        logic!(@one [$($generics)*] $vector, BitAnd, bitand, $a, $b, $and);
        logic!(@one [$($generics)*] $vector, BitOr, bitor, $a, $b, $or);
        logic!(@one [$($generics)*] $vector, BitXor, bitxor, $a, $b, $xor);
        impl<$($generics)*> Not for $vector {
            type Output = Self;
            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::read(&[u64::MAX; 8])
            }
        }
    };
    (@one [$($generics:tt)*] $vector:ty, $operator:ident, $method:ident, $a:ident, $b:ident, $body:expr) => {
        impl<$($generics)*> $operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}

/// Makes a vector type of the registers in its one field, an array, by doing each operation to each.
macro_rules! of_registers {
    ($vector:ident, [$($part:literal),*]) => {
        logic!(
            [] $vector,
            |a, b| $vector([$(a.0[$part] & b.0[$part]),*]),
            $vector([$(a.0[$part] | b.0[$part]),*]),
            $vector([$(a.0[$part] ^ b.0[$part]),*])
        );

        impl Lanes for $vector {
            #[inline(always)]
            fn shl(self, bits: i32) -> Self {
                Self([$(Lanes::shl(self.0[$part], bits)),*])
            }

            #[inline(always)]
            fn shr(self, bits: i32) -> Self {
                Self([$(Lanes::shr(self.0[$part], bits)),*])
            }
        }
    };
}

impl CacheLine {
    #[inline(always)]
    fn each(lane: impl Fn(usize) -> u64) -> Self {
        Self([lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)])
    }
}
