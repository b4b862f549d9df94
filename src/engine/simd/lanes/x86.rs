//! The vectors of AVX-512 and AVX2.
#![expect(unsafe_code, reason = "intrinsics in code that is generic over the instruction set")]

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};

use super::vector::{BitVector, Lanes, VectorJob, shifted_apart};

#[target_feature(enable = "avx512f,avx512vbmi2,avx512vpopcntdq,popcnt,lzcnt,bmi1,bmi2")]
pub fn with_funnel_shifts(job: impl VectorJob) {
    job.run::<Avx512<true>>();
}

#[target_feature(enable = "avx512f,popcnt,lzcnt,bmi1,bmi2")]
pub fn with_avx512(job: impl VectorJob) {
    job.run::<Avx512<false>>();
}

#[target_feature(enable = "avx2,popcnt,lzcnt,bmi1,bmi2")]
pub fn with_avx2(job: impl VectorJob) {
    job.run::<Avx2>();
}

/// A vector from intrinsics that the processor is known to have.
macro_rules! detected {
    ($intrinsics:expr) => {
        // SAFETY: the vector types are private, and named only by the three functions above, which
        // run only where their instructions exist.
        Self(unsafe { $intrinsics })
    };
}

/// One register. `FUNNEL_SHIFTS` says that the processor also has the instructions of `with_funnel_shifts`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx512<const FUNNEL_SHIFTS: bool>(__m512i);

logic!(
    [const FUNNEL_SHIFTS: bool] Avx512<FUNNEL_SHIFTS>,
    |a, b| detected!(_mm512_and_si512(a.0, b.0)),
    detected!(_mm512_or_si512(a.0, b.0)),
    detected!(_mm512_xor_si512(a.0, b.0))
);

impl<const FUNNEL_SHIFTS: bool> Lanes for Avx512<FUNNEL_SHIFTS> {
    #[inline(always)]
    fn shl(self, bits: i32) -> Self {
        detected!(_mm512_sll_epi64(self.0, _mm_cvtsi32_si128(bits)))
    }

    #[inline(always)]
    fn shr(self, bits: i32) -> Self {
        detected!(_mm512_srl_epi64(self.0, _mm_cvtsi32_si128(bits)))
    }

    #[inline(always)]
    fn gate<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        detected!(_mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0))
    }
}

impl<const FUNNEL_SHIFTS: bool> BitVector for Avx512<FUNNEL_SHIFTS> {
    type Register = Self;

    #[inline(always)]
    fn plus_difference(self, added: Self, subtracted: Self) -> Self {
        detected!(_mm512_add_epi32(self.0, _mm512_sub_epi32(added.0, subtracted.0)))
    }

    #[inline(always)]
    fn counts_within(self, least: u32, most: u32) -> u16 {
        // SAFETY: as in `detected`.
        unsafe {
            let reached = _mm512_cmpge_epi32_mask(self.0, _mm512_set1_epi32(least as i32));
            _mm512_mask_cmple_epi32_mask(reached, self.0, _mm512_set1_epi32(most as i32))
        }
    }

    #[inline(always)]
    fn neighbours(self) -> [Self; 2] {
        if !FUNNEL_SHIFTS {
            return shifted_apart(self);
        }
        let previous = self.previous_lanes().0;
        let next = self.next_lanes().0;
        [
            detected!(_mm512_shldi_epi64::<1>(self.0, previous)),
            detected!(_mm512_shrdi_epi64::<1>(self.0, next)),
        ]
    }

    #[inline(always)]
    fn bit_counts(self) -> Self {
        if FUNNEL_SHIFTS {
            return detected!(_mm512_popcnt_epi64(self.0));
        }
        bytemuck::cast(bytemuck::cast::<_, Avx2>(self).bit_counts())
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        // SAFETY: as in `detected`.
        unsafe { _mm512_test_epi64_mask(self.0, self.0) }
    }

    #[inline(always)]
    fn widen(words: [[u32; 4]; 2]) -> Self {
        detected!(_mm512_cvtepu32_epi64(bytemuck::cast(words)))
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        detected!(_mm512_alignr_epi64::<7>(self.0, self.0))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        detected!(_mm512_alignr_epi64::<1>(self.0, self.0))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2Register(__m256i);

logic!(
    [] Avx2Register,
    |a, b| detected!(_mm256_and_si256(a.0, b.0)),
    detected!(_mm256_or_si256(a.0, b.0)),
    detected!(_mm256_xor_si256(a.0, b.0))
);

impl Lanes for Avx2Register {
    #[inline(always)]
    fn shl(self, bits: i32) -> Self {
        detected!(_mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits)))
    }

    #[inline(always)]
    fn shr(self, bits: i32) -> Self {
        detected!(_mm256_srl_epi64(self.0, _mm_cvtsi32_si128(bits)))
    }
}

impl Avx2Register {
    #[inline(always)]
    fn bit_counts(self) -> Self {
        let by_nibble: [[u8; 16]; 2] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2];
        let table = bytemuck::cast(by_nibble);
        let nibbles = Self::read(&[u64::MAX / 255 * 15; 4]);
        let low = (self & nibbles).0;
        let high = (self.shr(4) & nibbles).0;
        detected!(_mm256_sad_epu8(
            _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high)),
            _mm256_setzero_si256(),
        ))
    }

    #[inline(always)]
    fn plus_difference(self, added: Self, subtracted: Self) -> Self {
        detected!(_mm256_add_epi32(self.0, _mm256_sub_epi32(added.0, subtracted.0)))
    }

    /// A bit for each of its eight 32-bit counts that lies below `least` or above `most`.
    #[inline(always)]
    fn counts_outside(self, least: u32, most: u32) -> u16 {
        // SAFETY: as in `detected`.
        unsafe {
            let below = _mm256_cmpgt_epi32(_mm256_set1_epi32(least as i32), self.0);
            let above = _mm256_cmpgt_epi32(self.0, _mm256_set1_epi32(most as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_or_si256(below, above))) as u16
        }
    }

    /// A bit for each of its four lanes that is zero.
    #[inline(always)]
    fn zero_lanes(self) -> u8 {
        // SAFETY: as in `detected`.
        unsafe {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))) as u8
        }
    }

    /// The last lane of `before`, and then the first three of its own.
    #[inline(always)]
    fn after(self, before: Self) -> Self {
        detected!(_mm256_alignr_epi8::<8>(self.0, _mm256_permute2x128_si256::<0x21>(before.0, self.0)))
    }

    /// Its last three lanes, and then the first of `after`.
    #[inline(always)]
    fn before(self, after: Self) -> Self {
        detected!(_mm256_alignr_epi8::<8>(_mm256_permute2x128_si256::<0x21>(self.0, after.0), self.0))
    }
}

/// Two registers, the low lanes first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2([Avx2Register; 2]);

of_registers!(Avx2, [0, 1]);

impl BitVector for Avx2 {
    type Register = Avx2Register;

    #[inline(always)]
    fn nonzero_lanes(self) -> u8 {
        !(self.0[0].zero_lanes() | self.0[1].zero_lanes() << 4)
    }

    #[inline(always)]
    fn bit_counts(self) -> Self {
        Self([self.0[0].bit_counts(), self.0[1].bit_counts()])
    }

    #[inline(always)]
    fn plus_difference(self, added: Self, subtracted: Self) -> Self {
        Self([
            self.0[0].plus_difference(added.0[0], subtracted.0[0]),
            self.0[1].plus_difference(added.0[1], subtracted.0[1]),
        ])
    }

    #[inline(always)]
    fn counts_within(self, least: u32, most: u32) -> u16 {
        !(self.0[0].counts_outside(least, most) | self.0[1].counts_outside(least, most) << 8)
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        let [low, high] = self.0;
        Self([low.after(high), high.after(low)])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        let [low, high] = self.0;
        Self([low.before(high), high.before(low)])
    }
}
