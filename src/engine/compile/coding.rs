//! The bits that stand for each state while it is stepped.

use super::circuit::Circuit;
use super::netlist::Wire;
use super::synthesis::{self, ROW_SIGNALS};
use crate::life::table::TruthTable;

/// How the states of a rule are spread over bit planes.
///
/// A cell has one bit in each plane, and is dead where none is set. Its neighbours see only the first few planes,
/// so a good coding makes those few: only they have to be shifted and summed. A state's look is its bits in the
/// seen planes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlaneCoding {
    /// How many planes a cell's neighbours see.
    pub seen: usize,
    /// The bits of each state, with the first plane in the lowest.
    pub codes: Vec<u16>,
}

/// The bits needed to tell so many values apart.
pub fn bits_for(values: usize) -> usize {
    values.next_power_of_two().ilog2() as usize
}

impl PlaneCoding {
    /// The planes of a `StateTile`, all of them seen.
    pub fn stored(states: u16) -> Self {
        let codes = (0..states).map(|state| (2 * state).saturating_sub(1)).collect();
        Self { seen: 1 + bits_for(usize::from(states) - 1), codes }
    }

    /// One seen plane for the live cells, and then a plane for each bit of the ages of the dying.
    pub fn ageing(states: u16) -> Self {
        Self {
            seen: 1,
            codes: (0..states).map(|state| if state < 2 { state } else { 2 * (state - 1) }).collect(),
        }
    }

    /// A coding in which each state has the given look. Further planes tell apart the states that look the same,
    /// with numbers chosen at random so that a caller can try several.
    pub fn with_looks(looks: &[u16], random: &mut fastrand::Rng) -> Self {
        let seen = bits_for(1 + usize::from(looks.iter().fold(1, |all, look| all | look)));
        let alike = |look: u16| (0..looks.len()).filter(move |&state| looks[state] == look);
        let unseen = bits_for(looks.iter().map(|&look| alike(look).count()).max().unwrap_or(1));
        let mut codes = looks.to_vec();
        for look in 0..1 << seen {
            let mut numbers: Vec<u16> = (0..1 << unseen).collect();
            random.shuffle(&mut numbers[usize::from(look == 0)..]);
            for (state, number) in alike(look).zip(numbers) {
                codes[state] |= number << seen;
            }
        }
        Self { seen, codes }
    }

    pub fn planes(&self) -> usize {
        bits_for(1 + usize::from(self.codes.iter().fold(0, |all, code| all | code))).max(self.seen)
    }

    /// The circuit from the planes of this coding to those of the other.
    pub fn conversion_to(&self, other: &Self) -> Circuit {
        let columns = |coding: &Self| columns(coding.planes(), coding.codes.len(), |row| coding.codes[row]);
        let order: Vec<usize> = (0..self.planes()).collect();
        synthesis::of_cases(&columns(self), self.codes.len(), &columns(other), &order)
    }

    /// How many inputs a circuit that steps cells has: the row signals of each seen plane, then each further plane.
    pub fn step_inputs(&self) -> usize {
        self.planes() - self.seen + self.seen * synthesis::INPUTS
    }

    /// The step input for a seen plane at one of the nine places around a cell, in reading order.
    pub fn around(plane: usize, place: usize) -> Wire {
        Wire::input(plane * synthesis::INPUTS + place / 3 * ROW_SIGNALS.len() + place % 3)
    }

    /// The step inputs that are the row signals of a seen plane.
    pub fn rows(plane: usize) -> impl Iterator<Item = Wire> {
        (plane * synthesis::INPUTS..).take(synthesis::INPUTS).map(Wire::input)
    }

    /// The step inputs that are the cell's own bit in each plane.
    pub fn own(&self) -> Vec<Wire> {
        let unseen = (self.seen * synthesis::INPUTS..self.step_inputs()).map(Wire::input);
        (0..self.seen).map(|plane| Self::around(plane, 4)).chain(unseen).collect()
    }
}

/// A truth table for each bit of a number that is given for each of so many rows.
pub fn columns(bits: usize, rows: usize, number: impl Fn(usize) -> u16) -> Vec<TruthTable> {
    let column =
        |bit: usize| TruthTable::from_fn(|row| usize::from(row) < rows && number(row.into()) >> bit & 1 == 1);
    (0..bits).map(column).collect()
}
