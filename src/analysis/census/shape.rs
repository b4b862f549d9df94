//! A small set of live cells, and its step under any truth table.

use crate::life::table::{Arrangement, TruthTable};
use crate::life::{Point, Rect};

/// A row and a column, in that order, so that sorting gives reading order.
pub type Cell = (i32, i32);

/// The live cells of one small object, as a list that must be in reading order.
///
/// Stepping keeps the origin, so phases can be compared to see how an object has moved. `oriented` moves the
/// top-left corner to the origin, for comparing objects wherever they are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellList(pub Vec<Cell>);

impl CellList {
    /// The box around the cells. With no cells, it is empty and at the origin.
    pub fn bounds(&self) -> Rect {
        let (Some(&(top, _)), Some(&(bottom, _))) = (self.0.first(), self.0.last()) else {
            return Rect::new(0, 0, 0, 0);
        };
        let mut left = i32::MAX;
        let mut right = i32::MIN;
        for &(_, x) in &self.0 {
            left = left.min(x);
            right = right.max(x);
        }
        Rect::spanning(Point::new(left.into(), top.into()), Point::new(right.into(), bottom.into()))
    }

    /// How far the other is from this one, if that is all that differs.
    pub fn offset_to(&self, other: &Self) -> Option<Cell> {
        let &(y, x) = self.0.first()?;
        let &(moved_y, moved_x) = other.0.first()?;
        let dy = moved_y - y;
        let dx = moved_x - x;
        let moved = self.0.iter().map(|&(y, x)| (y + dy, x + dx));
        other.0.iter().copied().eq(moved).then_some((dy, dx))
    }

    /// Each cell that lives or has a live neighbour, in reading order, with its surroundings.
    pub fn surroundings(&self) -> Vec<(Cell, Arrangement)> {
        /// Beyond so many places for each live cell, sorting the cells is quicker than going through their box.
        const SPARSE: f64 = 100.0;
        let area = self.bounds().grown(1);
        if area.area() > SPARSE * self.0.len() as f64 {
            return self.surroundings_by_sorting();
        }
        let width = area.width() as usize;
        let mut seen: Vec<Arrangement> = vec![0; width * area.height() as usize];
        for &(y, x) in &self.0 {
            let corner = (y - area.top as i32 - 1) as usize * width + (x - area.left as i32 - 1) as usize;
            for place in 0..9 {
                seen[corner + place / 3 * width + place % 3] |= 1 << place;
            }
        }
        let cell = |index: usize| {
            (area.top as i32 + (index / width) as i32, area.left as i32 + (index % width) as i32)
        };
        let near_life = seen.into_iter().enumerate().filter(|&(_, cells)| cells != 0);
        near_life.map(|(index, cells)| (cell(index), cells)).collect()
    }

    fn surroundings_by_sorting(&self) -> Vec<(Cell, Arrangement)> {
        let mut sightings = Vec::with_capacity(9 * self.0.len());
        for ((dy, dx), bit) in places() {
            sightings.extend(self.0.iter().map(|&(y, x)| ((y - dy, x - dx), bit)));
        }
        // The stable sort is quick on a few runs that are each in order.
        sightings.sort_by_key(|&(cell, _)| cell);
        let by_cell = sightings.chunk_by(|a, b| a.0 == b.0);
        by_cell.map(|bits| (bits[0].0, bits.iter().map(|&(_, bit)| bit).sum())).collect()
    }

    pub fn next(&self, table: &TruthTable) -> Self {
        let living = self.surroundings().into_iter().filter(|&(_, cells)| table.at(cells));
        Self(living.map(|(cell, _)| cell).collect())
    }

    /// The cells under one of the eight symmetries of the square, with their top-left corner moved to the origin.
    pub fn oriented(&self, symmetry: u8) -> Self {
        let mut turned = Self(self.0.iter().map(|&cell| turned(cell, symmetry)).collect());
        turned.0.sort_unstable();
        let corner = turned.bounds().corner();
        Self(turned.0.iter().map(|&(y, x)| (y - corner.y as i32, x - corner.x as i32)).collect())
    }

    /// The part of an apgcode after its prefix, for the cells under one of the eight symmetries of the square. It lists
    /// strips of five rows.
    pub fn strips(&self, symmetry: u8) -> String {
        let area = self.bounds();
        let [first, last] = [(area.top, area.left), (area.bottom - 1, area.right - 1)]
            .map(|(y, x)| turned((y as i32, x as i32), symmetry));
        let top = first.0.min(last.0);
        let left = first.1.min(last.1);
        let height = first.0.abs_diff(last.0) as usize + 1;
        let width = first.1.abs_diff(last.1) as usize + 1;
        let mut columns = vec![0_u8; width * height.div_ceil(5)];
        for &cell in &self.0 {
            let (y, x) = turned(cell, symmetry);
            let row = (y - top) as usize;
            columns[row / 5 * width + (x - left) as usize] |= 1 << (row % 5);
        }
        columns.chunks(width).map(strip_code).collect::<Vec<_>>().join("z")
    }
}

/// One strip in extended Wechsler format: a digit for each column's five bits. Gaps are shortened, and one at the
/// end is left out.
fn strip_code(columns: &[u8]) -> String {
    const DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";
    let mut text = String::new();
    let mut gap = 0;
    for &column in columns {
        if column == 0 {
            gap += 1;
            continue;
        }
        while gap > 0 {
            let part = gap.min(39);
            match part {
                1 => text.push('0'),
                2 => text.push('w'),
                3 => text.push('x'),
                _ => {
                    text.push('y');
                    text.push(DIGITS[part - 4].into());
                }
            }
            gap -= part;
        }
        text.push(DIGITS[usize::from(column)].into());
    }
    text
}

/// A cell under one of the eight symmetries of the square. In `symmetry`, 4 swaps the axes, and then 2 reverses y
/// and 1 reverses x.
pub fn turned((y, x): Cell, symmetry: u8) -> Cell {
    let (y, x) = if symmetry & 4 == 0 { (y, x) } else { (x, y) };
    (if symmetry & 2 == 0 { y } else { -y }, if symmetry & 1 == 0 { x } else { -x })
}

/// The nine places of an arrangement, as offsets from its centre with their bits, from the highest bit down.
pub fn places() -> impl Iterator<Item = (Cell, Arrangement)> {
    (0..9).map(|place| ((place / 3 - 1, place % 3 - 1), 256 >> place))
}

pub fn turned_arrangement(cells: Arrangement, symmetry: u8) -> Arrangement {
    let bit = |(y, x): Cell| 256 >> (3 * (y + 1) + x + 1);
    places().filter(|&(_, bit)| cells & bit != 0).map(|(cell, _)| bit(turned(cell, symmetry))).sum()
}
