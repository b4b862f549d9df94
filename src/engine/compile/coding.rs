//! The bits that stand for each state while it is stepped.

use super::circuit::{Circuit, Wire};
use super::synthesis::{self, ROW_SIGNALS};
use crate::life::table::TruthTable;

/// A cell is a bit in each of some planes, and dead where none is set. Its neighbours see only the first few.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coding {
    pub seen: usize,
    /// By state.
    pub codes: Vec<u16>,
}

pub fn bits_for(values: usize) -> usize {
    values.next_power_of_two().ilog2() as usize
}

impl Coding {
    /// The planes of a `StateTile`, all of them seen.
    pub fn stored(states: u16) -> Self {
        let codes = (0..states).map(|state| (2 * state).saturating_sub(1)).collect();
        Self { seen: 1 + bits_for(usize::from(states) - 1), codes }
    }

    /// The live cells, and each bit of the ages of the dying.
    pub fn ageing(states: u16) -> Self {
        Self {
            seen: 1,
            codes: (0..states).map(|state| if state < 2 { state } else { 2 * (state - 1) }).collect(),
        }
    }

    /// `looks` has the seen planes of each state. The further planes tell those apart that look the same.
    pub fn with_looks(looks: &[u16], random: &mut fastrand::Rng) -> Self {
        let seen = bits_for(1 + usize::from(looks.iter().fold(1, |all, look| all | look)));
        let alike = |look: u16| (0..looks.len()).filter(move |&state| looks[state] == look);
        let unseen = bits_for(looks.iter().map(|&look| alike(look).count()).max().unwrap_or(1));
        let mut codes = looks.to_vec();
        for look in 0..1 << seen {
            let mut numbers: Vec<u16> = (0..1 << unseen).collect();
            random.shuffle(&mut numbers[usize::from(look == 0)..]);
            alike(look).zip(numbers).for_each(|(state, number)| codes[state] |= number << seen);
        }
        Self { seen, codes }
    }

    pub fn planes(&self) -> usize {
        bits_for(1 + usize::from(self.codes.iter().fold(0, |all, code| all | code))).max(self.seen)
    }

    /// From these planes to the other's.
    pub fn conversion_to(&self, other: &Self) -> Circuit {
        let columns = |coding: &Self| columns(coding.planes(), coding.codes.len(), |row| coding.codes[row]);
        let order: Vec<usize> = (0..self.planes()).collect();
        synthesis::of_cases(&columns(self), self.codes.len(), &columns(other), &order)
    }

    /// The inputs of a circuit that steps cells: the row signals of each seen plane, then each further plane.
    pub fn step_inputs(&self) -> usize {
        self.planes() - self.seen + self.seen * synthesis::INPUTS
    }

    /// Among those, a seen plane at a place in the cell's surroundings.
    pub fn around(plane: usize, place: usize) -> Wire {
        Wire::input(plane * synthesis::INPUTS + place / 3 * ROW_SIGNALS.len() + place % 3)
    }

    pub fn rows(plane: usize) -> impl Iterator<Item = Wire> {
        (plane * synthesis::INPUTS..).take(synthesis::INPUTS).map(Wire::input)
    }

    pub fn own(&self) -> Vec<Wire> {
        let unseen = (self.seen * synthesis::INPUTS..self.step_inputs()).map(Wire::input);
        (0..self.seen).map(|plane| Self::around(plane, 4)).chain(unseen).collect()
    }
}

/// Each bit of some numbers, as a table over them.
pub fn columns(bits: usize, rows: usize, number: impl Fn(usize) -> u16) -> Vec<TruthTable> {
    let column =
        |bit: usize| TruthTable::from_fn(|row| usize::from(row) < rows && number(row.into()) >> bit & 1 == 1);
    (0..bits).map(column).collect()
}
