//! Rules that look only at the adjacent cells: Life-like, Hensel, MAP and Wolfram, and their Generations.

mod notation;

use super::LifeLike;
use super::diagram::{self, Diagram, MIDDLE};
use super::states::{HALF_WITH_B0, UNLIKE_HALVES, aged};
use super::table::{ALL, Arrangement, CENTRE, E, N, NE, S, SW, TruthTable, W};
use crate::life::{LIVE, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn cells(self) -> Arrangement {
        match self {
            Self::Moore => ALL ^ CENTRE,
            Self::Hexagonal => ALL ^ CENTRE ^ NE ^ SW,
            Self::VonNeumann => N | E | S | W,
        }
    }

    /// The cell's own place in its surroundings, and then those of its neighbours.
    pub fn places(self) -> Vec<usize> {
        [MIDDLE].into_iter().chain((0..9).filter(|place| self.cells() << place & 256 != 0)).collect()
    }

    pub fn size(self) -> u32 {
        self.cells().count_ones()
    }

    pub fn count(self, cells: Arrangement) -> u32 {
        (cells & self.cells()).count_ones()
    }

    /// The arrangements with this many live neighbours.
    pub fn with_count(self, count: u32) -> TruthTable {
        TruthTable::from_fn(|cells| self.count(cells) == count)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Near {
    /// Whether the centre lives next, as the rule is written.
    table: TruthTable,
    /// The table for odd generations, under two rules that alternate.
    odd_table: Option<TruthTable>,
    neighbourhood: Neighbourhood,
    states: u16,
    spelling: Spelling,
}

/// How a rule was written, which makes no difference to what it is.
#[derive(Clone, Copy, Debug, Default)]
struct Spelling {
    /// Golly reads a hexagonal rule as a MAP and not with letters, so a MAP must stay one.
    is_map: bool,
}

impl PartialEq for Spelling {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Spelling {}

impl Near {
    /// The table must ignore the cells outside the neighbourhood.
    pub fn new(table: TruthTable, neighbourhood: Neighbourhood, states: u16) -> Result<Self, String> {
        if states > 2 && table.at(0) {
            return Err("birth with no neighbours (B0) needs a rule of two states".to_owned());
        }
        Ok(Self { table, odd_table: None, neighbourhood, states, spelling: Spelling::default() })
    }

    /// This rule in even generations, and the other in odd ones.
    pub fn alternating_with(self, odd: Self) -> Result<Self, String> {
        if (self.neighbourhood, self.states) != (odd.neighbourhood, odd.states) {
            return Err(UNLIKE_HALVES.to_owned());
        }
        if self.table.at(0) || odd.table.at(0) {
            return Err(HALF_WITH_B0.to_owned());
        }
        Ok(Self { odd_table: Some(odd.table).filter(|table| *table != self.table), ..self })
    }

    /// The rules of even and odd generations, if it is two that alternate.
    pub fn halves(&self) -> Option<[Self; 2]> {
        Some([self.table, self.odd_table?].map(|table| Self { table, odd_table: None, ..*self }))
    }

    pub fn table(&self) -> TruthTable {
        self.table
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// Whether a dead or a live cell with so many live neighbours lives next, unless their places matter.
    pub fn outcome(&self, live: bool, count: u32) -> Option<bool> {
        let cases = self.cases(live, count);
        [(self.table, false), (!self.table, true)]
            .into_iter()
            .find(|(other, _)| (cases & *other).is_empty())
            .map(|(_, lives)| lives)
    }

    /// The counts of live neighbours with which a dead or a live cell lives next, unless their places matter.
    pub fn counts_to_live(&self, live: bool) -> Option<Vec<u32>> {
        let mut counts = Vec::new();
        for count in 0..=self.neighbourhood.size() {
            if self.outcome(live, count)? {
                counts.push(count);
            }
        }
        Some(counts)
    }

    pub fn with_outcome(&self, live: bool, count: u32, lives: bool) -> Result<Self, String> {
        let cases = self.cases(live, count);
        let table = if lives { self.table | cases } else { self.table & !cases };
        Ok(Self { spelling: self.spelling, ..Self::new(table, self.neighbourhood, self.states)? })
    }

    /// Keeps the counts that apply in some arrangement and that the new neighbourhood has.
    pub fn with_neighbourhood(&self, neighbourhood: Neighbourhood) -> Result<Self, String> {
        let counts = |live| (0..=8).map(|count| self.outcome(live, count) != Some(false)).collect::<Vec<_>>();
        let counts = [false, true].map(counts);
        let table = TruthTable::from_fn(|cells| {
            counts[usize::from(cells & CENTRE != 0)][neighbourhood.count(cells) as usize]
        });
        Self::new(table, neighbourhood, self.states)
    }

    /// Random counts. Birth on fewer than two neighbours is left out, as it only explodes or flashes.
    pub(super) fn reshuffled(&self, random: &mut fastrand::Rng) -> Self {
        let first_birth = if self.neighbourhood == Neighbourhood::Moore && self.states == 2 { 3 } else { 2 };
        let counts = [(random.u16(..) & random.u16(..) | 1) << first_birth, random.u16(..)];
        let lives =
            |cells| counts[usize::from(cells & CENTRE != 0)] >> self.neighbourhood.count(cells) & 1 == 1;
        Self { table: TruthTable::from_fn(lives), odd_table: None, ..*self }
    }

    fn cases(&self, live: bool, count: u32) -> TruthTable {
        TruthTable::from_fn(|cells| (cells & CENTRE != 0) == live && self.neighbourhood.count(cells) == count)
    }

    /// The tables that step even and odd generations. Under B0 the background would come to life, so, as
    /// in Golly, every generation in which it does is kept with its colours reversed.
    pub fn stored_tables(&self) -> [TruthTable; 2] {
        let of_reversed = TruthTable::from_fn(|cells| self.table.at(ALL ^ cells));
        match (self.table.at(0), self.table.at(ALL)) {
            (false, _) => [self.table, self.odd_table.unwrap_or(self.table)],
            (true, true) => [!of_reversed; 2],
            (true, false) => [!self.table, of_reversed],
        }
    }

    /// `places` start with the cell's own.
    pub fn diagram_of(table: TruthTable, places: &[usize], states: u16) -> Diagram {
        diagram::of_summaries(
            states,
            places,
            (0, 0),
            |&(cell, cells): &(State, Arrangement), place, state| {
                let cell = if place == MIDDLE { state } else { cell };
                (cell, if cell <= LIVE && state == LIVE { cells | 256 >> place } else { cells })
            },
            |&(cell, cells)| aged(cell, table.at(cells), states),
        )
    }

    /// The rule without B0 that steps the stored cells, if counting all eight neighbours is enough.
    pub fn life_like(&self) -> Option<LifeLike> {
        let [even, odd] = self.stored_tables();
        let mask = |centre: Arrangement| {
            (0..=ALL)
                .filter(|&cells| cells & CENTRE == centre && even.at(cells))
                .fold(0, |mask, cells| mask | 1 << (cells & !CENTRE).count_ones())
        };
        let rule = LifeLike { birth: mask(0), survival: mask(CENTRE) };
        (self.states == 2 && even == odd && Self::from(rule).table == even).then_some(rule)
    }
}

impl From<LifeLike> for Near {
    fn from(rule: LifeLike) -> Self {
        let neighbourhood = Neighbourhood::Moore;
        let table = TruthTable::from_fn(|cells| rule.next(cells & CENTRE != 0, neighbourhood.count(cells)));
        Self { table, odd_table: None, neighbourhood, states: 2, spelling: Spelling::default() }
    }
}
