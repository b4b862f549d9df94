//! The bottom of HashLife's recursion: four leaves, stepped together.

use std::sync::{Arc, LazyLock};

use super::InstructionSet;
use super::lanes::{BitVector, CacheLine, VectorJob};
use super::lookup;
use super::row_sum_rule::Life;
use super::sparse::tile::{lines_of, step};
use super::square_rule::{SquareJob, SquareRule, SquareStepper};
use crate::engine::compile::{self, Lookup};
use crate::life::quadtree::Leaf;
use crate::life::{Tile, Transition};

/// Steps squares of two by two leaves under one rule. It holds scratch memory, so each thread needs its own.
pub struct LeafStepper(LeafRule);

enum LeafRule {
    Bits(SquareStepper),
    /// For even and for odd generations.
    Lookup([Arc<Lookup>; 2]),
}

impl LeafStepper {
    /// For a rule that `is_adjacent`, on leaves in the form that goes with it.
    pub fn new(transition: &Transition, instructions: InstructionSet) -> Self {
        Self(match SquareStepper::new(transition, instructions) {
            Some(stepper) => LeafRule::Bits(stepper),
            None => LeafRule::Lookup(compile::lookups(transition)),
        })
    }

    /// The middle of the square that the leaves make, after at most half a leaf's side of generations.
    /// `is_odd` tells of the first generation.
    #[inline]
    pub fn middle(&mut self, leaves: [&Leaf; 4], is_odd: bool, generations: usize, result: &mut Leaf) {
        match &mut self.0 {
            LeafRule::Bits(stepper) => stepper.run(MiddleJob { leaves, is_odd, generations, result }),
            LeafRule::Lookup(lookups) => {
                let in_turn = [&*lookups[usize::from(is_odd)], &*lookups[usize::from(!is_odd)]];
                *result = lookup::step_leaves(in_turn, leaves, generations);
            }
        }
    }
}

/// Steps a tile by itself under Life, for at most 32 generations, each of which spoils one more cell at its edges.
/// Returns the result, and the envelope: all unspoiled cells that lived in an earlier generation.
pub fn life_alone(tile: &Tile, generations: usize) -> [Tile; 2] {
    let mut results = [[0; _]; 2];
    InstructionSet::best().run(EnvelopeJob { tile, generations, results: &mut results });
    results
}

/// The job of `life_alone`.
struct EnvelopeJob<'a> {
    tile: &'a Tile,
    generations: usize,
    results: &'a mut [Tile; 2],
}

/// By the generations that have passed, the cells of a tile that are not spoiled, in the order of stepping.
static UNSPOILED: LazyLock<[[CacheLine; 8]; 32]> = LazyLock::new(|| {
    std::array::from_fn(|spoiled| {
        let inside = u64::MAX << (2 * spoiled) >> spoiled;
        lines_of(|y| if inside >> y & 1 == 1 { inside } else { 0 })
    })
});

impl VectorJob for EnvelopeJob<'_> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let mut rows: [V; 8] = bytemuck::cast(lines_of(|y| self.tile[y]));
        let mut envelope = [V::zeroed(); 8];
        for unspoiled in &UNSPOILED[..self.generations] {
            for line in 0..8 {
                envelope[line] = envelope[line] | rows[line] & V::load(&unspoiled[line]);
            }
            step(&mut rows, &Life);
        }
        for (result, lines) in self.results.iter_mut().zip([rows, envelope]) {
            let lines: [CacheLine; 8] = bytemuck::cast(lines);
            for (y, row) in result.iter_mut().enumerate() {
                *row = lines[y % 8].0[y / 8];
            }
        }
    }
}

/// The job of joining four leaves of bits, stepping them, and cutting out their middle.
struct MiddleJob<'a> {
    leaves: [&'a Leaf; 4],
    is_odd: bool,
    generations: usize,
    result: &'a mut Leaf,
}

impl SquareJob for MiddleJob<'_> {
    #[inline(always)]
    fn run<V: BitVector>(self, mut rule: impl SquareRule) {
        let [north_west, north_east, south_west, south_east] = self.leaves;
        let mut rows = [V::zeroed(); 8];
        for (offset, row) in rows.iter_mut().enumerate() {
            let west = V::widen([north_west.0[offset], south_west.0[offset]]);
            *row = west | V::widen([north_east.0[offset], south_east.0[offset]]).shl(32);
        }
        for generation in 0..self.generations {
            rule.step(&mut rows, self.is_odd != (generation % 2 == 1));
        }
        for (row, result) in rows.into_iter().zip(&mut self.result.0) {
            let CacheLine(lanes) = row.shr(16).line();
            *result = [lanes[2] as u32, lanes[3] as u32, lanes[4] as u32, lanes[5] as u32];
        }
    }
}
