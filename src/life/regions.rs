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

/// Disjoint sets of the numbers up to some count. Each is named by its least member.
#[derive(Clone)]
pub struct Groups(Vec<u32>);

impl Groups {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b) as u32;
        a != b
    }

    /// Each member's group, with the groups numbered from 0 in order, and how many there are.
    pub fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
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

/// Of runs in reading order.
pub fn connected(runs: &[Run], contact: Contact) -> Groups {
    let (mut groups, end) = (Groups::new(runs.len()), |run: &Run| run.start.x + run.length - 1);
    let (rows, reach) = match contact {
        Contact::Sides => (1, 0),
        Contact::Within(reach) => (reach, reach),
    };
    for up in 0..=rows {
        let (reach, mut first) = (if up == 0 { reach.max(1) } else { reach }, 0);
        for (index, run) in runs.iter().enumerate() {
            let row = run.start.y - up;
            while (runs[first].start.y, end(&runs[first])) < (row, run.start.x - reach) {
                first += 1;
            }
            let near = runs[first..index]
                .iter()
                .take_while(|other| other.start.y == row && other.start.x <= end(run) + reach);
            for other in first..first + near.count() {
                groups.join(other, index);
            }
        }
    }
    groups
}

/// The group of runs that holds a cell. It is empty if none does.
fn group_at(runs: &[Run], cell: Point, contact: Contact) -> Pattern {
    let holds =
        |run: &Run| run.start.y == cell.y && (run.start.x..run.start.x + run.length).contains(&cell.x);
    let (Some(start), mut writer) = (runs.iter().position(holds), RunWriter::default()) else {
        return Pattern::default();
    };
    let (groups, _) = connected(runs, contact).numbered();
    for (run, _) in runs.iter().zip(&groups).filter(|(_, group)| **group == groups[start]) {
        writer.push(Run { state: LIVE, ..*run });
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
    edges()
        .flat_map(|(&a, &b)| super::shapes::line(a, b))
        .for_each(|start| writer.push(Run { start, length: 1, state: LIVE }));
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
            let (mut rest, mut found) = (cells.points(), Vec::new());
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
