//! A rule applied to a vector of cells at once.

use super::lanes::{BitVector, CacheLine, Lanes};
use crate::engine::compile::circuit::{MAJORITY, SELECT, XOR};
use crate::engine::compile::life_like::LIFE;
use crate::life::LifeLike;

/// For each cell, the two-bit count of itself and its left and right neighbours.
pub type RowSum<V> = [V; 2];

/// The low and the high bit of the sum of three bits.
#[inline(always)]
pub fn add<V: Lanes>(a: V, b: V, c: V) -> RowSum<V> {
    [V::gate::<{ XOR as i32 }>(a, b, c), V::gate::<{ MAJORITY as i32 }>(a, b, c)]
}

/// One register of each bit of a sum.
#[inline(always)]
pub fn part_of<V: BitVector>([low, high]: RowSum<V>, part: usize) -> RowSum<V::Register> {
    [low.part(part), high.part(part)]
}

/// A Life-like rule, as gates on the sums of a cell's three rows.
pub trait RowSumRule: Sync {
    /// The next state of `cell`, which lies in the row `upper` or `lower`. `outer` is its third row. Where this is
    /// called for both rows of a pair, the compiler computes their common gates once.
    fn next<V: Lanes>(&self, upper: RowSum<V>, lower: RowSum<V>, outer: RowSum<V>, cell: V) -> V;
}

/// Conway's Life, with its circuit known at compile time.
pub struct Life;

impl RowSumRule for Life {
    #[inline(always)]
    fn next<V: Lanes>(&self, upper: RowSum<V>, lower: RowSum<V>, outer: RowSum<V>, cell: V) -> V {
        let mut signals = [cell; 14];
        signals[..6].copy_from_slice([upper, lower, outer].as_flattened());
        macro_rules! gates {
            ($($index:literal)*) => {$(
                let [a, b, c] = LIFE[$index].inputs;
                signals[7 + $index] = V::gate::<{ LIFE[$index].table as i32 }>(signals[a], signals[b], signals[c]);
            )*};
        }
        gates!(0 1 2 3 4 5 6);
        signals[13]
    }
}

/// Any Life-like rule. Its outcomes are chosen among by fixed gates, since an instruction's gate cannot change at
/// run time.
pub struct OutcomeTable {
    /// By the total of nine cells, then by the cell's state: all ones where it lives next.
    outcomes: [[CacheLine; 2]; 10],
}

impl OutcomeTable {
    /// The table of a rule, or `None` for Life, which has a faster circuit.
    pub fn unless_life(rule: LifeLike) -> Option<Box<Self>> {
        if rule == LifeLike::LIFE {
            return None;
        }
        let outcome = |live: bool, total: usize| {
            CacheLine([if rule.next_by_total(live, total as u32) == Some(true) { u64::MAX } else { 0 }; 8])
        };
        let outcomes = std::array::from_fn(|total| [outcome(false, total), outcome(true, total)]);
        Some(Box::new(Self { outcomes }))
    }

    /// The next state where the total is `even_total` plus `ones`.
    #[inline(always)]
    fn outcome<V: Lanes>(&self, even_total: usize, ones: V, cell: V) -> V {
        let even = &self.outcomes[even_total];
        let odd = &self.outcomes[even_total + 1];
        select(
            ones,
            select(cell, V::read(&odd[1].0), V::read(&odd[0].0)),
            select(cell, V::read(&even[1].0), V::read(&even[0].0)),
        )
    }
}

impl RowSumRule for OutcomeTable {
    #[inline(always)]
    fn next<V: Lanes>(&self, upper: RowSum<V>, lower: RowSum<V>, outer: RowSum<V>, cell: V) -> V {
        let [ones, carry] = add(upper[0], lower[0], outer[0]);
        let [twos, fours] = add(upper[1], lower[1], outer[1]);
        let from_four = self.outcome(4, ones, cell);
        let without_two = select(carry, from_four, self.outcome(0, ones, cell));
        let with_four = select(carry, self.outcome(8, ones, cell), from_four);
        let with_two = select(fours, self.outcome(6, ones, cell), self.outcome(2, ones, cell));
        select(carry ^ twos, with_two, select(fours, with_four, without_two))
    }
}

/// The bits of `set` where `by` is set, and of `clear` elsewhere.
#[inline(always)]
pub fn select<V: Lanes>(by: V, set: V, clear: V) -> V {
    V::gate::<{ SELECT as i32 }>(by, set, clear)
}
