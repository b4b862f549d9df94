//! The bottom of HashLife's recursion: four leaves, stepped together.

use std::sync::{Arc, LazyLock};

use super::InstructionSet;
use super::interpreter::{Interpreter, WINDOW_LINES, load};
use super::lanes::{BitVector, CacheLine, VectorJob};
use super::lookup;
use super::row_sum_rule::{self, Life};
use super::sparse::tile::{lines_of, step};
use crate::engine::compile::{self, CompiledStep, Lookup};
use crate::life::quadtree::{Leaf, LeafForm};
use crate::life::{Tile, Transition};

/// Steps squares of two by two leaves under one rule. It holds scratch memory, so each thread needs its own.
pub struct LeafStepper {
    rule: LeafRule,
    instructions: InstructionSet,
}

/// The fastest form that the rule has. The last two have a part for even generations and one for odd ones.
enum LeafRule {
    Life,
    Counting(Box<row_sum_rule::OutcomeTable>),
    Circuits([Interpreter; 2], Vec<CacheLine>),
    Lookup([Arc<Lookup>; 2]),
}

impl LeafStepper {
    /// For a rule that `is_adjacent`, on leaves in the form that goes with it.
    pub fn new(transition: &Transition, instructions: InstructionSet) -> Self {
        let rule = if let Some(rule) = transition.life_like() {
            row_sum_rule::OutcomeTable::unless_life(rule).map_or(LeafRule::Life, LeafRule::Counting)
        } else if LeafForm::under(transition) == LeafForm::Bits
            && let CompiledStep::Circuits(circuits) = &compile::compiled(transition).step
        {
            LeafRule::Circuits(
                circuits.each_ref().map(|circuit| Interpreter::seeing(circuit, 1, 8, instructions)),
                Vec::new(),
            )
        } else {
            LeafRule::Lookup(compile::lookups(transition))
        };
        Self { rule, instructions }
    }

    /// The middle of the square that the leaves make, after at most half a leaf's side of generations.
    /// `is_odd` tells of the first generation.
    #[inline]
    pub fn middle(&mut self, leaves: [&Leaf; 4], is_odd: bool, generations: usize, result: &mut Leaf) {
        let turns = [usize::from(is_odd), usize::from(!is_odd)];
        match &mut self.rule {
            LeafRule::Life => self.instructions.run(MiddleJob { rule: &Life, leaves, generations, result }),
            LeafRule::Counting(table) => {
                self.instructions.run(MiddleJob { rule: &**table, leaves, generations, result })
            }
            LeafRule::Circuits(circuits, space) => {
                let rule = InterpretedRule { circuits: turns.map(|turn| &circuits[turn]), space };
                self.instructions.run(MiddleJob { rule, leaves, generations, result });
            }
            LeafRule::Lookup(lookups) => {
                *result = lookup::step_leaves([&lookups[turns[0]], &lookups[turns[1]]], leaves, generations);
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

/// A rule that can step 64 rows of 64 cells in place, laid out as `sparse::tile` describes.
trait SquareRule {
    fn advance<V: BitVector>(self, rows: &mut [V; 8], generations: usize);
}

impl<T: row_sum_rule::RowSumRule> SquareRule for &T {
    #[inline(always)]
    fn advance<V: BitVector>(self, rows: &mut [V; 8], generations: usize) {
        for _ in 0..generations {
            step(rows, self);
        }
    }
}

/// Two circuits that take turns, starting with the first.
struct InterpretedRule<'a> {
    circuits: [&'a Interpreter; 2],
    space: &'a mut Vec<CacheLine>,
}

impl SquareRule for InterpretedRule<'_> {
    #[inline(always)]
    fn advance<V: BitVector>(self, rows: &mut [V; 8], generations: usize) {
        for circuit in self.circuits.into_iter().cycle().take(generations) {
            circuit.prepare(self.space);
            let mut all = [rows[7].previous_lanes(); WINDOW_LINES];
            all[1..9].copy_from_slice(rows);
            all[9] = rows[0].next_lanes();
            for (line, cells) in all.into_iter().enumerate() {
                Interpreter::set_row(self.space, 0, line, [cells.shl(1), cells, cells.shr(1)]);
            }
            circuit.run::<V>(self.space);
            for (line, row) in rows.iter_mut().enumerate() {
                *row = load(circuit.output(self.space, 0), line);
            }
        }
    }
}

/// The job of joining four leaves of bits, stepping them, and cutting out their middle.
struct MiddleJob<'a, R> {
    rule: R,
    leaves: [&'a Leaf; 4],
    generations: usize,
    result: &'a mut Leaf,
}

impl<R: SquareRule> VectorJob for MiddleJob<'_, R> {
    #[inline(always)]
    fn run<V: BitVector>(self) {
        let [north_west, north_east, south_west, south_east] = self.leaves;
        let mut rows = [V::zeroed(); 8];
        for (offset, row) in rows.iter_mut().enumerate() {
            let west = V::widen([north_west.0[offset], south_west.0[offset]]);
            *row = west | V::widen([north_east.0[offset], south_east.0[offset]]).shl(32);
        }
        self.rule.advance(&mut rows, self.generations);
        for (row, result) in rows.into_iter().zip(&mut self.result.0) {
            let CacheLine(lanes) = row.shr(16).line();
            *result = [lanes[2] as u32, lanes[3] as u32, lanes[4] as u32, lanes[5] as u32];
        }
    }
}
