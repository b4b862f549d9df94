//! A pattern that repeats by itself: its phases, its apgcode, and the objects that it is made of.

mod parts;

use rustc_hash::FxHashSet;

use super::shape::{Cell, CellList, places, turned_arrangement};
use crate::life::table::{Arrangement, CENTRE, TruthTable};
use crate::life::{Motion, Near, Neighbourhood, Transition};

/// A two-state rule of range 1.
#[derive(Clone, PartialEq)]
pub struct TwoStateRule {
    /// The tables for even and for odd generations.
    tables: [TruthTable; 2],
    /// Those of the square's eight symmetries under which the rule stays the same.
    symmetries: Vec<u8>,
    /// The bits of an arrangement that have a say in the next state. Under some rules a corner is no neighbour.
    places_that_matter: Arrangement,
    /// For each of the tables, its `arrangements_that_prevent_birth`.
    prevents_birth: [TruthTable; 2],
}

impl TwoStateRule {
    /// `None` for any other kind of rule.
    pub fn of(transition: &Transition) -> Option<Self> {
        let tables = transition.near().filter(|near| near.states() == 2)?.stored_tables();
        let is_kept = |symmetry: &u8| {
            tables.iter().all(|table| {
                (0..512).all(|cells| table.at(cells) == table.at(turned_arrangement(cells, *symmetry)))
            })
        };
        let matters = |bit: &Arrangement| {
            *bit == CENTRE
                || tables.iter().any(|table| (0..512).any(|cells| table.at(cells) != table.at(cells ^ bit)))
        };
        Some(Self {
            tables,
            symmetries: (0..8).filter(is_kept).collect(),
            places_that_matter: places().map(|(_, bit)| bit).filter(matters).sum(),
            prevents_birth: tables.each_ref().map(arrangements_that_prevent_birth),
        })
    }

    /// Whether the rule stays the same under one of the square's eight symmetries.
    pub fn has_symmetry(&self, symmetry: u8) -> bool {
        self.symmetries.contains(&symmetry)
    }

    /// 2 for a rule that alternates, and otherwise 1. Equal cells have equal futures only at multiples of this apart.
    pub fn beat(&self) -> usize {
        1 + usize::from(self.tables[0] != self.tables[1])
    }
}

/// The arrangements that leave their cell dead, although some of their live cells alone would make it live.
fn arrangements_that_prevent_birth(table: &TruthTable) -> TruthTable {
    let mut has_living_part = [false; 512];
    for cells in 0..512 {
        // Taking a cell away gives a lesser number, whose answer is known already.
        let mut lesser = places().map(|(_, bit)| cells & !bit).filter(|&lesser| lesser != cells);
        has_living_part[cells as usize] =
            table.at(cells) || lesser.any(|lesser| has_living_part[lesser as usize]);
    }
    TruthTable::from_fn(|cells| has_living_part[cells as usize] && !table.at(cells))
}

/// One whole period of a still life, an oscillator or a spaceship, found by stepping its cells alone.
///
/// The methods that take a `TwoStateRule` must be given the one under which the cycle was found.
pub struct Cycle {
    /// The cells in each generation of the period, from an even generation on.
    pub phases: Vec<CellList>,
    /// How far it moves in one period, down and across.
    shift: Cell,
}

impl Cycle {
    /// The search gives up on a phase whose box has more cells than this.
    pub const LARGEST_AREA: f64 = 4e6;
    /// The most cells in all the phases of one cycle.
    pub const MOST_CELLS: usize = 1 << 24;

    /// `None` unless the cells come back within so many generations.
    pub fn of(start: CellList, law: &TwoStateRule, longest: usize) -> Option<Self> {
        Self::counting_work(start, law, longest, &mut 0)
    }

    /// As `of`, and adds the number of cells that were stepped to `work`.
    pub fn counting_work(
        start: CellList,
        law: &TwoStateRule,
        longest: usize,
        work: &mut usize,
    ) -> Option<Self> {
        let most_work = *work + Self::MOST_CELLS;
        let mut phases = vec![start];
        let mut seen = FxHashSet::default();
        while phases.len() <= longest && *work < most_work {
            let last = phases.last().filter(|last| last.bounds().area() <= Self::LARGEST_AREA)?;
            let next = last.next(&law.tables[(phases.len() - 1) % 2]);
            if phases.len() % law.beat() == 0
                && let Some(shift) = phases[0].offset_to(&next)
            {
                return Some(Self { phases, shift });
            }
            if next.0.is_empty() {
                return None;
            }
            // A later shape that recurs has a cycle of its own, which the start is not part of.
            if phases.len() % 4 == 0 {
                let is_new = seen.insert(next.oriented(0));
                if !is_new {
                    return None;
                }
            }
            *work += next.0.len();
            phases.push(next);
        }
        None
    }

    pub fn motion(&self) -> Motion {
        Motion::new(self.shift.1.into(), self.shift.0.into(), self.phases.len() as u64)
    }

    /// Catagolue's name for the object. It takes the shortest code of all phases and orientations, and of those the
    /// first in the alphabet.
    pub fn apgcode(&self, law: &TwoStateRule) -> String {
        let phases = self.phases.iter().step_by(law.beat());
        let all = phases.flat_map(|phase| law.symmetries.iter().map(|&symmetry| phase.strips(symmetry)));
        let strips = all.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
        match (self.phases.len(), self.shift) {
            (1, (0, 0)) => format!("xs{}_{strips}", self.phases[0].0.len()),
            (period, (0, 0)) => format!("xp{period}_{strips}"),
            (period, _) => format!("xq{period}_{strips}"),
        }
    }

    /// The surroundings of each cell that lives or has a live neighbour, with the index of its phase.
    fn arrangements(&self) -> impl Iterator<Item = (usize, Arrangement)> {
        self.phases
            .iter()
            .enumerate()
            .flat_map(|(time, phase)| phase.surroundings().into_iter().map(move |(_, cells)| (time, cells)))
    }

    /// The cells that change in a generation, on average.
    pub fn heat(&self, law: &TwoStateRule) -> f64 {
        let changes = self
            .arrangements()
            .filter(|&(time, cells)| law.tables[time % 2].at(cells) != (cells & CENTRE != 0));
        changes.count() as f64 / self.phases.len() as f64
    }

    /// The least and the greatest isotropic rule without B0 in which it goes through the same phases.
    pub fn rule_range(&self, law: &TwoStateRule) -> Option<[Near; 2]> {
        let met: FxHashSet<Arrangement> = self.arrangements().map(|(_, cells)| cells).chain([0]).collect();
        let used = TruthTable::from_fn(|cells| {
            (0..8).any(|symmetry| met.contains(&turned_arrangement(cells, symmetry)))
        });
        let rule = |table| Near::new(table, Neighbourhood::Moore, 2).ok();
        let range = [rule(law.tables[0] & used)?, rule(law.tables[0] | !used)?];
        (law.symmetries.len() == 8 && law.beat() == 1).then_some(range)
    }
}
