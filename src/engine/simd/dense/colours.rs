//! Life in two or four colours, with its circuit known at compile time. The twin of `compile::colours`.

use bytemuck::Zeroable as _;

use super::pass::{Strip, StripRule, read_part};
use crate::engine::compile::circuit::MAJORITY;
use crate::engine::compile::colours::TWOS_FROM_ENDS;
use crate::engine::simd::lanes::{BitVector, CacheLine, Lanes};
use crate::engine::simd::row_sum_rule::{Life, RowSum, RowSumRule as _, add};

/// Immigration with one bit of colour, or QuadLife with two.
///
/// The first plane has the live cells. The next ones have the bits of their colours, and the rest are spares, which take
/// the new cells. The colours and the lives are found in one sweep, so that they share what is loaded.
pub struct ColouredLife<const BITS: usize>;

/// One register of a row. Under Immigration the high bits are constant, and the compiler drops what depends on them.
#[derive(Clone, Copy)]
struct Row<V> {
    live: V,
    low: V,
    high: V,
    live_sum: RowSum<V>,
    low_sum: RowSum<V>,
    high_sum: RowSum<V>,
    /// The sum of the cells in whose colours the two bits differ.
    different_sum: RowSum<V>,
}

impl<const BITS: usize> StripRule for ColouredLife<BITS> {
    fn planes<V: BitVector>(&self) -> usize {
        (1 + BITS) * V::PARTS.min(2)
    }

    #[inline(always)]
    fn step<V: BitVector>(
        &self,
        planes: &mut [Strip],
        rows: usize,
        _: bool,
        inside: Option<V>,
        _: &mut Vec<CacheLine>,
    ) {
        let inside = inside.unwrap_or(!V::zeroed());
        let first_target = if V::PARTS == 1 { 0 } else { 1 + BITS };
        for part in 0..V::PARTS {
            let column = part * V::Register::LANES;
            let mut above = Self::read::<V>(planes, 0, part);
            let mut upper = Self::read::<V>(planes, 1, part);
            for pair in 0..rows / 2 - 1 {
                let lower = Self::read::<V>(planes, 2 * pair + 2, part);
                let below = Self::read::<V>(planes, 2 * pair + 3, part);
                let first = Self::next(upper, lower, above, upper, inside.part(part));
                let second = Self::next(upper, lower, below, lower, inside.part(part));
                for plane in 0..=BITS {
                    let target = &mut planes[first_target + plane];
                    first[plane].write(&mut target[2 * pair].0[column..]);
                    second[plane].write(&mut target[2 * pair + 1].0[column..]);
                }
                above = lower;
                upper = below;
            }
        }
        planes.rotate_left(first_target);
    }
}

impl<const BITS: usize> ColouredLife<BITS> {
    #[inline(always)]
    fn read<V: BitVector>(planes: &[Strip], row: usize, part: usize) -> Row<V::Register> {
        let [live_west, live, live_east] = read_part::<V>(&planes[0], row, part);
        let [low_west, low, low_east] = read_part::<V>(&planes[1], row, part);
        let [high_west, high, high_east] = match BITS {
            1 => [V::Register::zeroed(); 3],
            _ => read_part::<V>(&planes[2], row, part),
        };
        let low_sum = add(low_west, low_east, low);
        let high_sum = add(high_west, high_east, high);
        let ones = low_sum[0] ^ high_sum[0];
        let twos =
            V::Register::gate::<{ TWOS_FROM_ENDS as i32 }>(low_west ^ high_west, low_east ^ high_east, ones);
        Row {
            live,
            low,
            high,
            live_sum: add(live_west, live_east, live),
            low_sum,
            high_sum,
            different_sum: [ones, twos],
        }
    }

    /// The next planes of `own`, which is the row `upper` or `lower`. `outer` is its third row.
    #[inline(always)]
    fn next<V: Lanes>(upper: Row<V>, lower: Row<V>, outer: Row<V>, own: Row<V>, inside: V) -> [V; 3] {
        let lives = Life.next(upper.live_sum, lower.live_sum, outer.live_sum, own.live) & inside;
        let low = majority_of_three(upper.low_sum, lower.low_sum, outer.low_sum);
        if BITS == 1 {
            return [lives, next_bit(lives, own.live, own.low, [low, V::zeroed()]), V::zeroed()];
        }
        let high = majority_of_three(upper.high_sum, lower.high_sum, outer.high_sum);
        let different = majority_of_three(upper.different_sum, lower.different_sum, outer.different_sum);
        [
            lives,
            next_bit(lives, own.live, own.low, [high, different]),
            next_bit(lives, own.live, own.high, [low, different]),
        ]
    }
}

/// Whether at least two of an empty cell's three parents are set in a plane.
#[inline(always)]
fn majority_of_three<V: Lanes>(upper: RowSum<V>, lower: RowSum<V>, outer: RowSum<V>) -> V {
    let in_two_rows = V::gate::<{ MAJORITY as i32 }>(upper[0], lower[0], outer[0]);
    in_two_rows | (upper[1] | lower[1]) | outer[1]
}

/// One bit of a cell's next colour. A newborn's is set where just one of `inherited` is.
#[inline(always)]
fn next_bit<V: Lanes>(lives: V, was_live: V, own_bit: V, inherited: [V; 2]) -> V {
    let if_newborn = !was_live & (inherited[0] ^ inherited[1]);
    lives & (own_bit | if_newborn)
}
