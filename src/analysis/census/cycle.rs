//! A pattern that repeats by itself: its phases, its apgcode, and the objects that it is made of.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Cell, Shape, places, turned_arrangement};
use crate::life::regions::Groups;
use crate::life::table::{Arrangement, CENTRE, TruthTable};
use crate::life::{Motion, Near, Neighbourhood, Transition};

/// A two-state rule of range 1.
#[derive(Clone, PartialEq)]
pub struct Law {
    /// For even and odd generations.
    tables: [TruthTable; 2],
    /// Those of the square's eight under which it stays the same.
    symmetries: Vec<u8>,
}

impl Law {
    pub fn of(transition: &Transition) -> Option<Self> {
        let tables = transition.near().filter(|near| near.states() == 2)?.stored_tables();
        let is_kept = |symmetry: &u8| {
            (0..512).all(|cells| tables[0].at(cells) == tables[0].at(turned_arrangement(cells, *symmetry)))
        };
        Some(Self { tables, symmetries: (0..8).filter(is_kept).collect() })
    }

    /// Whether the rule stays the same under one of the square's eight symmetries.
    pub fn has_symmetry(&self, symmetry: u8) -> bool {
        self.symmetries.contains(&symmetry)
    }

    /// Equal cells have equal futures only so many generations apart.
    pub fn beat(&self) -> usize {
        1 + usize::from(self.tables[0] != self.tables[1])
    }
}

pub struct Cycle {
    /// From an even generation on.
    pub phases: Vec<Shape>,
    /// In one period, down and across.
    shift: Cell,
}

impl Cycle {
    /// The cells of larger boxes are not stepped.
    pub const LARGEST_AREA: f64 = 4e6;
    /// The most cells in all the phases of one cycle.
    pub const MOST_CELLS: usize = 1 << 24;

    /// `None` unless the cells come back within so many generations.
    pub fn of(start: Shape, law: &Law, longest: usize) -> Option<Self> {
        Self::counting_work(start, law, longest, &mut 0)
    }

    /// As `of`, and adds the number of cells that were stepped to `work`.
    pub fn counting_work(start: Shape, law: &Law, longest: usize, work: &mut usize) -> Option<Self> {
        let most_work = *work + Self::MOST_CELLS;
        let mut phases = vec![start];
        let mut seen = FxHashSet::default();
        while phases.len() <= longest && *work < most_work {
            let last = phases.last().filter(|last| last.bounds().area() <= Self::LARGEST_AREA)?;
            let next = last.next(&law.tables[(phases.len() - 1) % 2]);
            if let Some(shift) = phases[0].offset_to(&next).filter(|_| phases.len() % law.beat() == 0) {
                return Some(Self { phases, shift });
            }
            // It has died, or has become something else.
            if next.0.is_empty() || phases.len() % 4 == 0 && !seen.insert(next.oriented(0)) {
                return None;
            }
            *work += next.0.len();
            phases.push(next);
        }
        None
    }

    pub fn motion(&self) -> Motion {
        Motion::new(self.shift.1.into(), self.shift.0.into(), self.phases.len() as u64)
    }

    /// The shortest of its phases and orientations, and of those the first in the alphabet.
    pub fn apgcode(&self, law: &Law) -> String {
        let phases = self.phases.iter().step_by(law.beat());
        let all =
            phases.flat_map(|phase| law.symmetries.iter().map(|&symmetry| phase.oriented(symmetry).strips()));
        let strips = all.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default();
        match (self.phases.len(), self.shift) {
            (1, (0, 0)) => format!("xs{}_{strips}", self.phases[0].0.len()),
            (period, (0, 0)) => format!("xp{period}_{strips}"),
            (period, _) => format!("xq{period}_{strips}"),
        }
    }

    fn arrangements(&self) -> impl Iterator<Item = (usize, Arrangement)> {
        self.phases
            .iter()
            .enumerate()
            .flat_map(|(time, phase)| phase.surroundings().into_iter().map(move |(_, cells)| (time, cells)))
    }

    /// The cells that change in a generation, on average.
    pub fn heat(&self, law: &Law) -> f64 {
        let changes = self
            .arrangements()
            .filter(|&(time, cells)| law.tables[time % 2].at(cells) != (cells & CENTRE != 0));
        changes.count() as f64 / self.phases.len() as f64
    }

    /// The least and the greatest isotropic rule without B0 in which it goes through the same phases.
    pub fn rule_range(&self, law: &Law) -> Option<[Near; 2]> {
        let met: FxHashSet<Arrangement> = self.arrangements().map(|(_, cells)| cells).chain([0]).collect();
        let used = TruthTable::from_fn(|cells| {
            (0..8).any(|symmetry| met.contains(&turned_arrangement(cells, symmetry)))
        });
        let rule = |table| Near::new(table, Neighbourhood::Moore, 2).ok();
        let range = [rule(law.tables[0] & used)?, rule(law.tables[0] | !used)?];
        (law.symmetries.len() == 8 && law.beat() == 1).then_some(range)
    }

    /// The first phases of the most parts that each do alone what they do together.
    pub fn parts(&self, law: &Law) -> Vec<Shape> {
        let (islands, count) = self.islands(law);
        let mut meetings = FxHashSet::default();
        for (time, phase) in self.phases.iter().enumerate().filter(|_| count > 1) {
            for ((y, x), _) in phase.surroundings() {
                let neighbours = places()
                    .filter_map(|((dy, dx), bit)| Some((*islands.get(&(time, (y + dy, x + dx)))?, bit)));
                let neighbours: Vec<(u32, Arrangement)> = neighbours.collect();
                if neighbours.iter().any(|&(island, _)| island != neighbours[0].0) {
                    meetings.insert(Meeting { is_odd: time % 2 == 1, neighbours });
                }
            }
        }
        let mut search =
            Search { law, meetings: meetings.into_iter().collect(), best: (count, None), tries: 0 };
        search.go_on(Groups::new(count), 0);
        let (part_of, parts) = search.best.1.map_or((vec![0; count], 1), Groups::numbered);
        let mut shapes = vec![Shape::default(); parts];
        self.phases[0]
            .0
            .iter()
            .for_each(|&cell| shapes[part_of[islands[&(0, cell)] as usize] as usize].0.push(cell));
        shapes
    }

    /// Numbers the cells of each phase so that those which touch, or lead to one another, are alike.
    fn islands(&self, law: &Law) -> (FxHashMap<(usize, Cell), u32>, usize) {
        let cells = self
            .phases
            .iter()
            .enumerate()
            .flat_map(|(time, phase)| phase.0.iter().map(move |&cell| (time, cell)));
        let mut numbers: FxHashMap<(usize, Cell), u32> = cells.zip(0..).collect();
        let mut groups = Groups::new(numbers.len());
        // Under some rules a corner is no neighbour.
        let matters = |bit: Arrangement| {
            bit == CENTRE || (0..512).any(|cells| law.tables[0].at(cells) != law.tables[0].at(cells ^ bit))
        };
        let places: Vec<Cell> = places().filter(|&(_, bit)| matters(bit)).map(|(place, _)| place).collect();
        for (&(time, (y, x)), &number) in &numbers {
            let (before, shift) =
                time.checked_sub(1).map_or((self.phases.len() - 1, self.shift), |before| (before, (0, 0)));
            for (dy, dx) in &places {
                let others = [(time, (y + dy, x + dx)), (before, (y + dy + shift.0, x + dx + shift.1))];
                for &other in others.iter().filter_map(|other| numbers.get(other)) {
                    groups.join(number as usize, other as usize);
                }
            }
        }
        let (islands, count) = groups.numbered();
        numbers.values_mut().for_each(|number| *number = islands[*number as usize]);
        (numbers, count)
    }
}

/// A cell that stays dead between several islands, each with its places around the cell.
#[derive(PartialEq, Eq, Hash)]
struct Meeting {
    is_odd: bool,
    neighbours: Vec<(u32, Arrangement)>,
}

/// For the fewest joins of islands after which none would give a birth without the others.
struct Search<'a> {
    law: &'a Law,
    meetings: Vec<Meeting>,
    best: (usize, Option<Groups>),
    tries: usize,
}

impl Search<'_> {
    /// Past this, the best so far has to do. No object of a soup comes near it.
    const MOST_TRIES: usize = 20_000;

    fn go_on(&mut self, mut groups: Groups, mut joins: usize) {
        while joins < self.best.0 && (self.tries < Self::MOST_TRIES || self.best.1.is_none()) {
            self.tries += 1;
            let faults = self.meetings.iter().filter_map(|meeting| meeting.fault(self.law, &mut groups));
            let Some((part, mut others)) = faults.min_by_key(|(_, others)| others.len()) else {
                self.best = (joins, Some(groups));
                return;
            };
            let Some(last) = others.pop() else { return };
            joins += 1;
            for other in others {
                let mut branch = groups.clone();
                branch.join(part, other);
                self.go_on(branch, joins);
            }
            groups.join(part, last);
        }
    }
}

impl Meeting {
    /// A part that would give a birth here by itself, and the other parts that are here.
    fn fault(&self, law: &Law, groups: &mut Groups) -> Option<(usize, Vec<usize>)> {
        let mut parts: Vec<(usize, Arrangement)> = Vec::new();
        for &(island, bit) in &self.neighbours {
            let part = groups.find(island as usize);
            match parts.iter_mut().find(|(known, _)| *known == part) {
                Some((_, cells)) => *cells |= bit,
                None => parts.push((part, bit)),
            }
        }
        let table = &law.tables[usize::from(self.is_odd)];
        let together = table.at(parts.iter().map(|&(_, cells)| cells).sum());
        let (part, _) = *parts.iter().find(|&&(_, cells)| !together && table.at(cells))?;
        Some((part, parts.into_iter().map(|(other, _)| other).filter(|&other| other != part).collect()))
    }
}
