//! A table whose diagram would be too large, as bit sets of the rows that each state of each cell matches.

use super::builder::{MOST_ENTRIES, StateSet, TooLarge};
use super::form::{Diagram, Form, ROWS_A_WORD};
use crate::life::State;

const MOST_ROWS: usize = 2_000_000;

/// The entries are `words` for each state of each level, and then each row's result.
pub struct RowsBuilder {
    diagram: Diagram,
    words: usize,
    rows: usize,
    /// For each level, the sets in the word that is being filled, each with its rows.
    waiting: Vec<Vec<(StateSet, u32)>>,
}

impl RowsBuilder {
    pub fn check(states: u16, places: &[usize], rows: usize) -> Result<(), TooLarge> {
        if rows > MOST_ROWS || entries(states, places, rows) > MOST_ENTRIES { Err(TooLarge) } else { Ok(()) }
    }

    /// For so many rows, which have passed the `check`.
    pub fn new(states: u16, places: &[usize], rows: usize) -> Self {
        let words = rows.div_ceil(ROWS_A_WORD);
        let entries = vec![0; entries(states, places, rows)];
        let diagram =
            Diagram { states: states.into(), places: places.to_vec(), entries, form: Form::Rows { words } };
        Self { diagram, words, rows: 0, waiting: vec![Vec::new(); places.len()] }
    }

    pub fn push(&mut self, sets: impl Iterator<Item = StateSet>, result: State) {
        let bit = 1 << (self.rows % ROWS_A_WORD);
        for (waiting, set) in self.waiting.iter_mut().zip(sets) {
            match waiting.iter_mut().find(|(known, _)| *known == set) {
                Some((_, rows)) => *rows |= bit,
                None => waiting.push((set, bit)),
            }
        }
        self.diagram.entries[self.words * self.waiting.len() * self.diagram.states + self.rows] =
            result.into();
        self.rows += 1;
        if self.rows.is_multiple_of(ROWS_A_WORD) {
            self.flush();
        }
    }

    pub fn finish(mut self) -> Diagram {
        self.flush();
        self.diagram
    }

    fn flush(&mut self) {
        let states = self.diagram.states;
        let word = self.rows.saturating_sub(1) / ROWS_A_WORD;
        for (level, waiting) in self.waiting.iter_mut().enumerate() {
            for (set, rows) in waiting.drain(..) {
                for state in set.members() {
                    self.diagram.entries[(level * states + usize::from(state)) * self.words + word] |= rows;
                }
            }
        }
    }
}

fn entries(states: u16, places: &[usize], rows: usize) -> usize {
    rows.div_ceil(ROWS_A_WORD) * (places.len() * usize::from(states) + ROWS_A_WORD)
}
