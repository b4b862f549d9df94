//! The bottom of HashLife's recursion: four leaves, stepped in registers as a sparse tile is.

use rustc_hash::FxHashMap;

use super::InstructionSet;
use super::lanes::{Job, Lanes, Line};
use super::sparse::tile::step;
use super::transition::{self, Life, select};
use crate::life::quadtree::Leaf;
use crate::life::table::{ALL, TruthTable};
use crate::life::{Near, Transition};

pub struct LeafStepper {
    method: Method,
    instructions: InstructionSet,
}

enum Method {
    Life,
    Counting(Box<transition::OutcomeTable>),
    /// For even and for odd generations.
    Deciding([Diagram; 2]),
}

impl LeafStepper {
    /// The rules that can be stepped: two states, and a range of one.
    pub fn accepts(transition: Transition) -> Option<Near> {
        transition.near().copied().filter(|near| near.states() == 2)
    }

    pub fn new(near: Near, instructions: InstructionSet) -> Self {
        let method = match near.life_like() {
            Some(rule) => transition::OutcomeTable::unless_life(rule).map_or(Method::Life, Method::Counting),
            None => Method::Deciding(near.stored_tables().map(Diagram::of)),
        };
        Self { method, instructions }
    }

    /// The middle of the square that the leaves make, after at most half a leaf's side of generations.
    /// `is_odd` tells of the first generation.
    #[inline]
    pub fn middle(&self, leaves: [&Leaf; 4], is_odd: bool, generations: usize, result: &mut Leaf) {
        match &self.method {
            Method::Life => self.instructions.run(Middle { rule: &Life, leaves, generations, result }),
            Method::Counting(table) => {
                self.instructions.run(Middle { rule: &**table, leaves, generations, result })
            }
            Method::Deciding([even, odd]) => {
                let rule = &if is_odd { [odd, even] } else { [even, odd] };
                self.instructions.run(Middle { rule, leaves, generations, result });
            }
        }
    }
}

trait Stepping {
    fn advance<V: Lanes>(&self, rows: &mut [V; 8], generations: usize);
}

impl<T: transition::Transition> Stepping for T {
    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: &mut [V; 8], generations: usize) {
        for _ in 0..generations {
            step(rows, self);
        }
    }
}

/// A table as a binary decision diagram. Values 0 and 1 are dead and live, and each choice adds one more.
struct Diagram {
    /// The cell that decides, as the place of its bit in an arrangement; then the values if it lives and if not.
    choices: Vec<[u8; 3]>,
    outcome: u8,
}

impl Diagram {
    fn of(table: TruthTable) -> Self {
        let (mut choices, mut known) = (Vec::new(), FxHashMap::default());
        let mut values: Vec<u8> = (0..=ALL).map(|cells| table.at(cells).into()).collect();
        for cell in 0..9 {
            let mut choose = |choice: [u8; 3]| {
                // Nine inputs never need more than 141 choices.
                *known.entry(choice).or_insert_with(|| {
                    choices.push(choice);
                    choices.len() as u8 + 1
                })
            };
            let value =
                |pair: &[u8]| if pair[0] == pair[1] { pair[0] } else { choose([cell, pair[1], pair[0]]) };
            values = values.chunks(2).map(value).collect();
        }
        Self { choices, outcome: values[0] }
    }
}

/// They take turns.
impl Stepping for [&Diagram; 2] {
    #[inline(always)]
    fn advance<V: Lanes>(&self, rows: &mut [V; 8], generations: usize) {
        let mut values = [[V::zeroed(); 2]; 144];
        values[1] = [!V::zeroed(); 2];
        for diagram in self.iter().cycle().take(generations) {
            let mut all = [rows[7].previous_lanes(); 10];
            all[1..9].copy_from_slice(rows);
            all[9] = rows[0].next_lanes();
            for top in [0, 2, 4, 6] {
                // From the south-east to the north-west, for two rows at once.
                let mut cells = [[V::zeroed(); 2]; 9];
                for up in 0..3 {
                    let [a, b] = [all[top + 2 - up], all[top + 3 - up]];
                    cells[3 * up..][..3].copy_from_slice(&[
                        [a.shr(1), b.shr(1)],
                        [a, b],
                        [a.shl(1), b.shl(1)],
                    ]);
                }
                for (index, &[cell, live, dead]) in diagram.choices.iter().enumerate() {
                    let (by, live, dead) =
                        (cells[usize::from(cell)], values[usize::from(live)], values[usize::from(dead)]);
                    values[index + 2] = [select(by[0], live[0], dead[0]), select(by[1], live[1], dead[1])];
                }
                rows[top..top + 2].copy_from_slice(&values[usize::from(diagram.outcome)]);
            }
        }
    }
}

struct Middle<'a, R> {
    rule: &'a R,
    leaves: [&'a Leaf; 4],
    generations: usize,
    result: &'a mut Leaf,
}

impl<R: Stepping> Job for Middle<'_, R> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let [north_west, north_east, south_west, south_east] = self.leaves;
        let mut rows = [V::zeroed(); 8];
        for (offset, row) in rows.iter_mut().enumerate() {
            let west = V::widen([north_west.0[offset], south_west.0[offset]]);
            *row = west | V::widen([north_east.0[offset], south_east.0[offset]]).shl(32);
        }
        self.rule.advance(&mut rows, self.generations);
        for (row, result) in rows.into_iter().zip(&mut self.result.0) {
            let Line(lanes) = row.shr(16).line();
            *result = [lanes[2] as u32, lanes[3] as u32, lanes[4] as u32, lanes[5] as u32];
        }
    }
}
