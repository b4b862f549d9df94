//! Cells that hang together.

use super::{DEAD, LIVE, Pattern, Point, Rect, Run, RunWriter, State};

/// How near two cells must be to belong together.
#[derive(Clone, Copy)]
pub enum Contact {
    /// They share a side.
    Sides,
    /// They are at most so many cells apart, across and down.
    Within(i64),
}

/// Disjoint sets of the numbers below some count, also known as union-find.
///
/// Each number holds its parent, which is never greater than itself. So a group is named by its least member.
#[derive(Clone)]
pub struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The name of a member's group. It shortens the path there as it goes.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Merges the groups of two members. Returns whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let first = self.find(a);
        let second = self.find(b);
        self.0[first.max(second)] = first.min(second) as u32;
        first != second
    }

    /// Each member's group, with the groups numbered from 0 in order, and how many there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
            // A parent comes before its members, so it has been given its number already.
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += u32::from(parent == member);
        }
        (self.0, count as usize)
    }

    /// Sorts an item for each member into a list for each group, keeping their order.
    pub fn split<T>(self, items: Vec<T>) -> Vec<Vec<T>> {
        let (numbers, count) = self.numbered();
        let mut lists: Vec<Vec<T>> = std::iter::repeat_with(Vec::new).take(count).collect();
        for (item, number) in items.into_iter().zip(numbers) {
            lists[number as usize].push(item);
        }
        lists
    }
}

pub fn runs_of(cells: &Pattern) -> Vec<Run> {
    let mut runs = Vec::new();
    cells.for_each_run(|run| runs.push(run));
    runs
}

/// Groups the runs that are in contact, by their indices. The runs must be in reading order.
pub fn connected(runs: &[Run], contact: Contact) -> Groups {
    let mut groups = Groups::new(runs.len());
    let last_x = |run: &Run| run.start.x + run.length - 1;
    let (reach_up, reach_across) = match contact {
        Contact::Sides => (1, 0),
        Contact::Within(reach) => (reach, reach),
    };
    // Each pass joins every run to those a fixed number of rows above it.
    for rows_up in 0..=reach_up {
        let reach = if rows_up == 0 { reach_across.max(1) } else { reach_across };
        let mut first_near = 0;
        for (index, run) in runs.iter().enumerate() {
            let row = run.start.y - rows_up;
            while (runs[first_near].start.y, last_x(&runs[first_near])) < (row, run.start.x - reach) {
                first_near += 1;
            }
            let near = runs[first_near..index]
                .iter()
                .take_while(|other| other.start.y == row && other.start.x <= last_x(run) + reach);
            for other in first_near..first_near + near.count() {
                groups.join(other, index);
            }
        }
    }
    groups
}

/// The group of runs that holds a cell, with all of its cells live. It is empty if no run holds the cell.
fn group_at(runs: &[Run], cell: Point, contact: Contact) -> Pattern {
    let Some(start) = runs.iter().position(|run| run.area().contains(cell)) else {
        return Pattern::default();
    };
    let (groups, _) = connected(runs, contact).numbered();
    let mut writer = RunWriter::default();
    for (run, &group) in runs.iter().zip(&groups) {
        if group == groups[start] {
            writer.push(Run { state: LIVE, ..*run });
        }
    }
    writer.finish()
}

/// The cells that could act on this one, and those that could act on them in turn.
pub fn object_at(cells: &Pattern, cell: Point, range: i64) -> Pattern {
    group_at(&runs_of(cells), cell, Contact::Within(2 * range))
}

pub fn state_at(cells: &Pattern, cell: Point) -> State {
    let is_set = |plane: &Pattern| plane.tile(cell)[(cell.y & 63) as usize] >> (cell.x & 63) & 1 == 1;
    let age: State =
        cells.ages().iter().enumerate().map(|(bit, plane)| State::from(is_set(plane)) << bit).sum();
    if is_set(cells) { LIVE + age } else { DEAD }
}

/// The cells of `area` in the same state as this one that can be reached from it through their sides.
pub fn flooded(cells: &Pattern, area: Rect, cell: Point) -> Pattern {
    let runs = match state_at(cells, cell) {
        DEAD => {
            let mut gaps = super::shapes::rectangle(area, true);
            gaps.blend(cells, super::Blend::Erase);
            runs_of(&gaps)
        }
        state => runs_of(cells).into_iter().filter(|run| run.state == state).collect(),
    };
    group_at(&runs, cell, Contact::Sides)
}

/// The cells on and inside a closed path, by the even-odd rule.
pub fn enclosed(corners: &[Point]) -> Pattern {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    // Where each edge crosses each row, as y and x.
    let mut crossings: Vec<(i64, i64)> = Vec::new();
    for (a, b) in edges() {
        let across =
            |y: i64| a.x + (i128::from(b.x - a.x) * i128::from(y - a.y) / i128::from(b.y - a.y)) as i64;
        crossings.extend((a.y.min(b.y)..a.y.max(b.y)).map(|y| (y, across(y))));
    }
    crossings.sort_unstable();
    let mut writer = RunWriter::default();
    for [(y, from), (_, to)] in crossings.as_chunks().0.iter().copied() {
        writer.push(Run { start: Point::new(from, y), length: to - from + 1, state: LIVE });
    }
    for (&a, &b) in edges() {
        for start in super::shapes::line(a, b) {
            writer.push(Run { start, length: 1, state: LIVE });
        }
    }
    writer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Soup, shapes};

    #[test]
    fn objects_are_what_a_search_from_cell_to_cell_finds() {
        for seed in 0..20 {
            let cells = Soup::new(Rect::centred(70, 30), 0.13, seed).pattern();
            let mut rest = cells.points();
            let mut found = Vec::new();
            let mut waiting = vec![rest.swap_remove(seed as usize)];
            while let Some(cell) = waiting.pop() {
                waiting.extend(rest.extract_if(.., |other| other.distance(cell) <= 2));
                found.push(cell);
            }
            assert_eq!(object_at(&cells, found[0], 1), found.into_iter().collect());
        }
    }

    #[test]
    fn a_flood_stays_inside_a_diagonal_line_and_a_lasso_holds_its_inside() {
        let corners = [Point::new(0, -5), Point::new(5, 0), Point::new(0, 5), Point::new(-5, 0)];
        let diamond = |most: i64| {
            Rect::centred(11, 11).points().filter(move |cell| cell.x.abs() + cell.y.abs() <= most)
        };
        assert_eq!(enclosed(&corners), diamond(5).collect());
        let outline = (0..4).flat_map(|side| shapes::line(corners[side], corners[(side + 1) % 4])).collect();
        assert_eq!(flooded(&outline, Rect::centred(20, 20), Point::default()), diamond(4).collect());
    }
}
