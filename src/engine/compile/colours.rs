//! Circuits for rules in colours. The first plane has the live cells, and the others the bits of their colours.

use super::circuit::{Circuit, INPUT_TABLES, MAJORITY, SELECT, XOR};
use super::coding::PlaneCoding;
use super::netlist::{Netlist, Wire};
use super::synthesis::{self, ROW_SIGNALS};
use crate::life::{Coloured, Near};

const A: u8 = INPUT_TABLES[0];
const B: u8 = INPUT_TABLES[1];
const C: u8 = INPUT_TABLES[2];

/// The places of the two bits of a row's sum among its `ROW_SIGNALS`.
const ONES: usize = 3;
const TWOS: usize = 4;

/// The bits of a number or a colour, from the lowest.
type Bits = Vec<Wire>;

pub fn of_coloured(rule: Coloured) -> (PlaneCoding, Circuit) {
    let coding = PlaneCoding::stored(u16::from(rule.colours()) + 1);
    let mut netlist = Netlist::new(coding.step_inputs());
    let lives =
        netlist.include(&synthesis::of_table(Near::from(rule.base()).table()), PlaneCoding::rows(0))[0];
    let inherited = if rule == Coloured::QUADLIFE {
        majority_or_fourth(&mut netlist)
    } else if rule.colours() == 2 && rule.birth_counts() == [3] {
        vec![majority_of_three(&mut netlist, 1)]
    } else {
        commonest(&mut netlist, coding.seen)
    };
    let own = coding.own();
    let mut outputs = vec![lives];
    for (&own_bit, &inherited_bit) in own[1..].iter().zip(&inherited) {
        let bit = netlist.gate(SELECT, [own[0], own_bit, inherited_bit]);
        outputs.push(netlist.gate(A & B, [lives, bit, bit]));
    }
    (coding, netlist.finish(&outputs))
}

/// One signal of each of the three rows of a plane.
fn of_rows(plane: usize, signal: usize) -> [Wire; 3] {
    let wires: Vec<Wire> = PlaneCoding::rows(plane).collect();
    [0, 1, 2].map(|row| wires[row * ROW_SIGNALS.len() + signal])
}

/// Whether at least two of an empty cell's three parents are set in a plane.
fn majority_of_three(netlist: &mut Netlist, plane: usize) -> Wire {
    let in_two_rows = netlist.gate(MAJORITY, of_rows(plane, ONES));
    let [above, beside, below] = of_rows(plane, TWOS);
    let so_far = netlist.gate(A | B | C, [in_two_rows, above, beside]);
    netlist.gate(A | B, [so_far, below, below])
}

/// QuadLife's newborn. Where the three parents all differ, the fourth colour is the opposite of their majority in each bit.
fn majority_or_fourth(netlist: &mut Netlist) -> Bits {
    let majorities = [1, 2].map(|plane| majority_of_three(netlist, plane));
    let parities = [1, 2].map(|plane| netlist.gate(XOR, of_rows(plane, ONES)));
    // The parents also disagree in both bits if two are alike and the third is their opposite. The parity of those with
    // both bits set tells that from a tie.
    let rows = [0, 3, 6].map(|first| {
        (first..first + 3).fold(Wire::constant(false), |parity, place| {
            netlist.gate(A ^ (B & C), [parity, PlaneCoding::around(1, place), PlaneCoding::around(2, place)])
        })
    });
    let parity_of_both = netlist.gate(XOR, rows);
    let mut is_tie = netlist.gate(!(A ^ (B | C)), [parity_of_both, majorities[0], majorities[1]]);
    for (majority, parity) in majorities.into_iter().zip(parities) {
        is_tie = netlist.gate(A & (B ^ C), [is_tie, majority, parity]);
    }
    majorities.map(|majority| netlist.gate(A ^ B, [majority, is_tie, is_tie])).into()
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
