//! Any rule of range 1 as a decision diagram: each level reads one cell, and the last gives the next state.

use rustc_hash::FxHashSet;

use crate::life::State;

/// A cell and its neighbours, in reading order.
pub type Surroundings = [State; 9];
/// The cell's own place in them.
pub const MIDDLE: usize = 4;
pub(super) const ROWS_A_WORD: usize = u32::BITS as usize;

#[derive(Debug, PartialEq, Eq)]
pub struct Diagram {
    pub(super) states: usize,
    /// The place in the surroundings that each level reads.
    pub(super) places: Vec<usize>,
    pub(super) entries: Vec<u32>,
    pub(super) form: Form,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// A node has an entry for each state: where a node of the next level starts, or the result. The root is
    /// first, and each level's entries have one of the `ends`.
    Nodes { ends: Vec<usize> },
    /// See `RowsBuilder`.
    Rows { words: usize },
}

impl Diagram {
    pub fn states(&self) -> u16 {
        self.states as u16
    }

    pub fn places(&self) -> &[usize] {
        &self.places
    }

    pub fn entries(&self) -> &[u32] {
        &self.entries
    }

    /// For a table that is kept as rows, the words in each set of them.
    pub fn row_words(&self) -> Option<usize> {
        if let Form::Rows { words } = self.form { Some(words) } else { None }
    }

    pub fn next(&self, cells: &Surroundings) -> State {
        let descend = |node: usize, &place: &usize| self.entries[node + usize::from(cells[place])] as usize;
        match self.form {
            Form::Nodes { .. } => self.places.iter().fold(0, descend) as State,
            Form::Rows { words } => self.first_match(words, cells),
        }
    }

    /// The first row that every cell matches decides. With none, the cell stays as it is.
    fn first_match(&self, words: usize, cells: &Surroundings) -> State {
        const BATCH: usize = 64;
        let results = &self.entries[words * self.places.len() * self.states..];
        for first in (0..words).step_by(BATCH) {
            let matches = &mut [u32::MAX; BATCH][..BATCH.min(words - first)];
            for (level, &place) in self.places.iter().enumerate() {
                let rows = &self.entries[(level * self.states + usize::from(cells[place])) * words + first..];
                for (left, rows) in matches.iter_mut().zip(rows) {
                    *left &= rows;
                }
                if matches.iter().fold(0, |any, rows| any | rows) == 0 {
                    break;
                }
            }
            if let Some(word) = matches.iter().position(|&rows| rows != 0) {
                return results[(first + word) * ROWS_A_WORD + matches[word].trailing_zeros() as usize]
                    as State;
            }
        }
        cells[MIDDLE]
    }

    /// Some states such that a cell does not change while it and its neighbours are all in them.
    pub fn calm_states(&self) -> [bool; 256] {
        const MOST_WORK: usize = 2_000_000;
        let mut calm = Vec::new();
        let mut work = 0;
        if self.row_words().is_some() {
            return std::array::from_fn(|state| state == 0 && self.next(&[0; 9]) == 0);
        }
        for state in 0..self.states {
            calm.push(state);
            // Each node that those states lead to, with the cell's own state once it is read.
            let mut reached: FxHashSet<(usize, usize)> = [(0, 0)].into_iter().collect();
            for &place in &self.places {
                work += reached.len() * calm.len();
                let children = |&(node, cell): &(usize, usize)| {
                    calm.iter().map(move |&next| {
                        (self.entries[node + next] as usize, if place == MIDDLE { next } else { cell })
                    })
                };
                reached = reached.iter().filter(|_| work <= MOST_WORK).flat_map(children).collect();
            }
            if work > MOST_WORK || reached.iter().any(|(result, cell)| result != cell) {
                calm.pop();
            }
        }
        std::array::from_fn(|state| calm.contains(&state))
    }

    /// For each state, the lowest that it cannot be told from as a neighbour. Rows do not say.
    pub fn neighbour_classes(&self) -> Option<Vec<State>> {
        let Form::Nodes { ends } = &self.form else { return None };
        let starts = [0].into_iter().chain(ends.iter().copied());
        let levels = starts.zip(ends).zip(&self.places).filter(|&(_, &place)| place != MIDDLE);
        let nodes = levels.flat_map(|((start, &end), _)| self.entries[start..end].chunks(self.states));
        let class = |state: usize| {
            (0..state).find(|&other| nodes.clone().all(|node| node[other] == node[state])).unwrap_or(state)
        };
        Some((0..self.states).map(|state| class(state) as State).collect())
    }
}
