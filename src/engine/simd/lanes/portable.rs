//! The vectors of any processor, as four registers of 128 bits: SSE2 on x86, and NEON on ARM.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable, cast};
use wide::{i32x4, u64x2};

use super::vector::{BitVector, CacheLine, Lanes};

/// Four registers, the low lanes first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Portable([u64x2; 4]);

impl Portable {
    #[inline(always)]
    fn each(register: impl Fn(usize) -> u64x2) -> Self {
        Self([register(0), register(1), register(2), register(3)])
    }

    /// The high lane of one register, and the low lane of the next.
    #[inline(always)]
    fn straddling(self, register: usize) -> u64x2 {
        let [_, first] = self.0[register % 4].to_array();
        let [second, _] = self.0[(register + 1) % 4].to_array();
        u64x2::from_array([first, second])
    }

    #[inline(always)]
    fn counts(self, register: usize) -> i32x4 {
        cast(self.0[register])
    }
}

impl Lanes for u64x2 {
    #[inline(always)]
    fn shl(self, bits: i32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: i32) -> Self {
        self >> bits
    }
}

of_registers!(Portable, [0, 1, 2, 3]);

impl BitVector for Portable {
    type Register = u64x2;

    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        let CacheLine(lanes) = self.line();
        (0..8).fold(0, |bits, lane| bits | u8::from(lanes[lane] != 0) << lane)
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self::each(|n| self.straddling(n + 3))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self::each(|n| self.straddling(n))
    }

    #[inline(always)]
    fn plus_difference(self, added: Self, subtracted: Self) -> Self {
        Self::each(|n| cast(self.counts(n) + added.counts(n) - subtracted.counts(n)))
    }

    #[inline(always)]
    fn counts_within(self, least: u32, most: u32) -> u16 {
        let least = i32x4::splat(least.cast_signed());
        let most = i32x4::splat(most.cast_signed());
        let mut outside = 0;
        for n in 0..4 {
            // A difference that is negative has its top bit set.
            outside |= ((self.counts(n) - least) | (most - self.counts(n))).to_bitmask() << (4 * n);
        }
        !outside as u16
    }

    #[inline(always)]
    fn bit_counts(self) -> Self {
        let CacheLine(lanes) = self.line();
        Self::each(|n| {
            u64x2::from_array([lanes[2 * n].count_ones().into(), lanes[2 * n + 1].count_ones().into()])
        })
    }
}
