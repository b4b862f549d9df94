//! Splits a cycle into the parts that would each do the same alone.
//!
//! Cells that touch, or lead to one another, form an *island*, which cannot be split. Two islands may still depend on
//! each other, where one alone would give a birth in a cell between them. A search joins as few islands as it can
//! until no such cell is left.

use rustc_hash::FxHashSet;

use super::{Cycle, TwoStateRule};
use crate::analysis::census::neighbours::Neighbours;
use crate::analysis::census::shape::CellList;
use crate::life::regions::Groups;
use crate::life::table::Arrangement;

/// The island of each live cell of a cycle. The cells are numbered phase by phase, in reading order.
struct Islands {
    of_cell: Vec<u32>,
    /// The number of each phase's first cell.
    first_cells: Vec<usize>,
    count: usize,
}

impl Cycle {
    /// The first phases of the most parts that each do alone what they do together.
    pub fn parts(&self, law: &TwoStateRule) -> Vec<CellList> {
        let islands = self.islands(law);
        let island_count = islands.count;
        let meetings = if island_count > 1 { self.meetings(&islands, law) } else { Vec::new() };
        let mut search = JoinSearch { law, meetings, best: None, fewest_joins: island_count, tries: 0 };
        search.continue_from(Groups::new(island_count), 0);
        let (part_of_island, part_count) = match search.best {
            Some(groups) => groups.numbered(),
            None => (vec![0; island_count], 1),
        };

        let mut parts = vec![CellList::default(); part_count];
        for (&cell, &island) in self.phases[0].0.iter().zip(&islands.of_cell) {
            let part = part_of_island[island as usize];
            parts[part as usize].0.push(cell);
        }
        parts
    }

    fn islands(&self, law: &TwoStateRule) -> Islands {
        let mut first_cells = Vec::new();
        let mut cell_count = 0;
        for phase in &self.phases {
            first_cells.push(cell_count);
            cell_count += phase.0.len();
        }
        let mut groups = Groups::new(cell_count);
        for (time, phase) in self.phases.iter().enumerate() {
            // The first phase follows the last, by which time a ship has moved.
            let time_before = if time == 0 { self.phases.len() - 1 } else { time - 1 };
            let shift = if time == 0 { self.shift } else { (0, 0) };
            for (other_time, (dy, dx)) in [(time, (0, 0)), (time_before, shift)] {
                let mut neighbours = Neighbours::in_list(&self.phases[other_time]);
                for (number, &(y, x)) in (first_cells[time]..).zip(&phase.0) {
                    neighbours.visit((y + dy, x + dx), |other, bit| {
                        if law.places_that_matter & bit != 0 {
                            groups.join(number, first_cells[other_time] + other);
                        }
                    });
                }
            }
        }
        let (of_cell, count) = groups.numbered();
        Islands { of_cell, first_cells, count }
    }

    /// The distinct ways in which a cell of any phase has neighbours on more than one island, and stays dead only
    /// because of some of them. They are in reading order, so that a tie between two ways to split some cells falls the
    /// same way whatever else is in the cycle.
    fn meetings(&self, islands: &Islands, law: &TwoStateRule) -> Vec<Meeting> {
        let mut meetings = Vec::new();
        let mut seen = FxHashSet::default();
        for (time, phase) in self.phases.iter().enumerate() {
            let island_of = &islands.of_cell[islands.first_cells[time]..];
            let mut in_phase = Neighbours::in_list(phase);
            for (cell, arrangement) in phase.surroundings() {
                if !law.prevents_birth[time % 2].at(arrangement) {
                    continue;
                }
                let mut neighbours = Vec::new();
                in_phase.visit(cell, |index, bit| neighbours.push((island_of[index], bit)));
                if neighbours.iter().any(|&(island, _)| island != neighbours[0].0) {
                    let meeting = Meeting { is_odd: time % 2 == 1 && law.beat() == 2, neighbours };
                    if seen.insert(meeting.clone()) {
                        meetings.push(meeting);
                    }
                }
            }
        }
        meetings
    }
}

/// A cell between several islands.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Meeting {
    /// Whether it is in an odd generation, for rules that alternate.
    is_odd: bool,
    /// The island of each live neighbour, and that neighbour's bit in the cell's arrangement.
    neighbours: Vec<(u32, Arrangement)>,
}

/// A birth that one part would give by itself, and that the other parts around the cell prevent.
struct PreventedBirth {
    part: usize,
    /// The part must be joined to at least one of these.
    others: Vec<usize>,
}

impl Meeting {
    /// Looks for a part that depends on others here, where `groups` says which islands form a part.
    fn prevented_birth(&self, law: &TwoStateRule, groups: &mut Groups) -> Option<PreventedBirth> {
        let mut parts: Vec<(usize, Arrangement)> = Vec::new();
        for &(island, bit) in &self.neighbours {
            let part = groups.find(island as usize);
            match parts.iter_mut().find(|(known, _)| *known == part) {
                Some((_, cells)) => *cells |= bit,
                None => parts.push((part, bit)),
            }
        }
        let table = &law.tables[usize::from(self.is_odd)];
        let lives_with_all = table.at(parts.iter().map(|&(_, cells)| cells).sum());
        if lives_with_all {
            return None;
        }
        let (part, _) = *parts.iter().find(|&&(_, cells)| table.at(cells))?;
        let others = parts.into_iter().map(|(other, _)| other).filter(|&other| other != part).collect();
        Some(PreventedBirth { part, others })
    }
}

/// A branch-and-bound search for the fewest joins of islands after which no part depends on another.
struct JoinSearch<'a> {
    law: &'a TwoStateRule,
    meetings: Vec<Meeting>,
    /// The best grouping of the islands so far.
    best: Option<Groups>,
    /// The joins that `best` took. Until there is one, it is more than any grouping can take.
    fewest_joins: usize,
    tries: usize,
}

impl JoinSearch<'_> {
    /// Past this, the best so far has to do. No object of a soup comes near it.
    const MAX_TRIES: usize = 20_000;

    /// Searches on from a grouping that took so many `joins`.
    fn continue_from(&mut self, mut groups: Groups, mut joins: usize) {
        while joins < self.fewest_joins && (self.tries < Self::MAX_TRIES || self.best.is_none()) {
            self.tries += 1;
            let births =
                self.meetings.iter().filter_map(|meeting| meeting.prevented_birth(self.law, &mut groups));
            // The birth with the fewest ways to mend it gives the fewest branches.
            let Some(PreventedBirth { part, mut others }) = births.min_by_key(|birth| birth.others.len())
            else {
                self.best = Some(groups);
                self.fewest_joins = joins;
                return;
            };
            // The last branch goes on in this loop, and needs no copy of the groups.
            let Some(last) = others.pop() else { return };
            joins += 1;
            for other in others {
                let mut branch = groups.clone();
                branch.join(part, other);
                self.continue_from(branch, joins);
            }
            groups.join(part, last);
        }
    }
}
