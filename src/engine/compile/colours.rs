//! Circuits for rules in colours. The first plane has the live cells, and the others the bits of their colours.

use super::circuit::{Circuit, INPUT_TABLES, MAJORITY, SELECT, XOR};
use super::coding::PlaneCoding;
use super::life_like;
use super::netlist::{Netlist, Wire};
use super::synthesis::ROW_SIGNALS;
use crate::life::Coloured;

const A: u8 = INPUT_TABLES[0];
const B: u8 = INPUT_TABLES[1];
const C: u8 = INPUT_TABLES[2];

/// The high bit of the sum of three cells, from the outer two and the low bit.
pub const TWOS_FROM_ENDS: u8 = A & B | (A ^ B) & !C;
/// The places of a row's outer cells and of the two bits of its sum among its `ROW_SIGNALS`.
const WEST: usize = 0;
const EAST: usize = 2;
const ONES: usize = 3;
const TWOS: usize = 4;

/// The bits of a number or a colour, from the lowest.
type Bits = Vec<Wire>;
/// The low and the high bit of the sum of a row.
type RowSum = [Wire; 2];

/// Which of two rows a circuit is for. Both circuits give the same cells. Where they are run on one row and the next,
/// the gates that read only those two rows are the same in both, and a compiler keeps them once.
#[derive(Clone, Copy)]
pub enum RowOfPair {
    Upper,
    Lower,
}

impl RowOfPair {
    /// Of the rows above, through and below a cell: the pair's upper row, its lower row, and the third.
    fn rows(self) -> [usize; 3] {
        match self {
            Self::Upper => [1, 2, 0],
            Self::Lower => [0, 1, 2],
        }
    }
}

pub fn of_coloured(rule: Coloured, row: RowOfPair) -> (PlaneCoding, Circuit) {
    let coding = PlaneCoding::stored(u16::from(rule.colours()) + 1);
    let mut netlist = Netlist::new(coding.step_inputs());
    let own = coding.own();
    let sums = |plane: usize| row.rows().map(|row| [ONES, TWOS].map(|bit| signal(plane, row, bit)));
    let base_inputs = sums(0).into_iter().flatten().chain([own[0]]);
    let lives = netlist.include(&life_like::circuit(rule.base()), base_inputs)[0];
    // A newborn's bit is set where just one of its two wires is.
    let never = Wire::constant(false);
    let inherited: Vec<[Wire; 2]> = if rule == Coloured::QUADLIFE {
        // Take the colours as the field of four elements. Three parents' commonest colour, or the fourth if all differ,
        // is then the square root of ab + bc + ca, and each of its bits is the sum of two of these majorities.
        let differences = row.rows().map(|row| sum_of_differences(&mut netlist, row));
        let [low, high, different] =
            [sums(1), sums(2), differences].map(|sums| majority_of_three(&mut netlist, sums));
        vec![[high, different], [low, different]]
    } else if rule.colours() == 2 && rule.birth_counts() == [3] {
        vec![[majority_of_three(&mut netlist, sums(1)), never]]
    } else {
        commonest(&mut netlist, coding.seen).into_iter().map(|bit| [bit, never]).collect()
    };
    let mut outputs = vec![lives];
    for (&own_bit, &[first, second]) in own[1..].iter().zip(&inherited) {
        let if_newborn = netlist.gate(!A & (B ^ C), [own[0], first, second]);
        outputs.push(netlist.gate(A & (B | C), [lives, own_bit, if_newborn]));
    }
    (coding, netlist.finish(&outputs))
}

/// One of the `ROW_SIGNALS` of a plane, in the row above, through or below the cell.
fn signal(plane: usize, row: usize, signal: usize) -> Wire {
    PlaneCoding::rows(plane).nth(row * ROW_SIGNALS.len() + signal).expect("a plane has three rows")
}

/// The sum of a row's cells in whose colours the two bits differ.
fn sum_of_differences(netlist: &mut Netlist, row: usize) -> RowSum {
    let [west, east, ones] = [WEST, EAST, ONES].map(|place| {
        netlist.gate(XOR, [signal(1, row, place), signal(2, row, place), Wire::constant(false)])
    });
    [ones, netlist.gate(TWOS_FROM_ENDS, [west, east, ones])]
}

/// Whether at least two of an empty cell's three parents are set in a plane.
fn majority_of_three(netlist: &mut Netlist, [upper, lower, outer]: [RowSum; 3]) -> Wire {
    let in_two_rows = netlist.gate(MAJORITY, [upper[0], lower[0], outer[0]]);
    let in_the_pair = netlist.gate(A | B, [upper[1], lower[1], lower[1]]);
    netlist.gate(A | B | C, [in_two_rows, in_the_pair, outer[1]])
}

/// The commonest colour among any number of parents, where the first wins a tie.
///
/// Each neighbour gets a vote from itself and from every later one of its colour, so the first of a colour has them all.
fn commonest(netlist: &mut Netlist, planes: usize) -> Bits {
    let neighbours = Coloured::PARENT_ORDER
        .map(|place| -> Bits { (0..planes).map(|plane| PlaneCoding::around(plane, place)).collect() });
    let mut most_votes = Bits::new();
    let mut winner = neighbours[neighbours.len() - 1][1..].to_vec();
    for (index, neighbour) in neighbours.iter().enumerate().rev() {
        let mut votes = vec![neighbour[0]];
        votes.extend(
            neighbours[index + 1..].iter().map(|later| are_alike_and_live(netlist, neighbour, later)),
        );
        let votes = sum(netlist, votes);
        most_votes.resize(votes.len(), Wire::constant(false));
        let mut wins = Wire::constant(true);
        for (&vote_bit, &most_bit) in votes.iter().zip(&most_votes) {
            wins = netlist.gate((A & !B) | (!(A ^ B) & C), [vote_bit, most_bit, wins]);
        }
        most_votes = selected(netlist, wins, &votes, &most_votes);
        winner = selected(netlist, wins, &neighbour[1..], &winner);
    }
    winner
}

fn are_alike_and_live(netlist: &mut Netlist, first: &[Wire], second: &[Wire]) -> Wire {
    let mut are_alike = netlist.gate(A & B, [first[0], second[0], second[0]]);
    for (&first_bit, &second_bit) in first.iter().zip(second).skip(1) {
        are_alike = netlist.gate(A & !(B ^ C), [are_alike, first_bit, second_bit]);
    }
    are_alike
}

/// How many of the wires are set.
fn sum(netlist: &mut Netlist, mut column: Vec<Wire>) -> Bits {
    let mut bits = Bits::new();
    while let Some(mut bit) = column.pop() {
        let mut carries = Vec::new();
        for pair in column.chunks(2) {
            let inputs = [bit, pair[0], pair.get(1).copied().unwrap_or(Wire::constant(false))];
            carries.push(netlist.gate(MAJORITY, inputs));
            bit = netlist.gate(XOR, inputs);
        }
        bits.push(bit);
        column = carries;
    }
    bits
}

fn selected(netlist: &mut Netlist, condition: Wire, if_set: &[Wire], if_clear: &[Wire]) -> Bits {
    if_set.iter().zip(if_clear).map(|(&set, &clear)| netlist.gate(SELECT, [condition, set, clear])).collect()
}
