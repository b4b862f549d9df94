//! A small set of live cells with its top-left corner at the origin, and its step under any table.

use crate::life::table::{Arrangement, TruthTable};
use crate::life::{Point, Rect};

/// As a row and a column, so that sorting gives reading order.
pub type Cell = (i32, i32);

/// Cells in reading order, counted from some corner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(pub Vec<Cell>);

impl Shape {
    /// Left, top, right and bottom are 0 for no cells.
    pub fn bounds(&self) -> Rect {
        let (Some(first), Some(last)) = (self.0.first(), self.0.last()) else { return Rect::new(0, 0, 0, 0) };
        let (left, right) =
            self.0.iter().fold((i32::MAX, i32::MIN), |(left, right), &(_, x)| (left.min(x), right.max(x)));
        Rect::spanning(Point::new(left.into(), first.0.into()), Point::new(right.into(), last.0.into()))
    }

    /// How far the other is from this one, if that is all that differs.
    pub fn offset_to(&self, other: &Self) -> Option<Cell> {
        let (first, moved) = (self.0.first()?, other.0.first()?);
        let (dy, dx) = (moved.0 - first.0, moved.1 - first.1);
        other.0.iter().copied().eq(self.0.iter().map(|&(y, x)| (y + dy, x + dx))).then_some((dy, dx))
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
        let stirred = seen.into_iter().enumerate().filter(|&(_, cells)| cells != 0);
        stirred.map(|(index, cells)| (cell(index), cells)).collect()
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

    /// Under one of the eight symmetries of the square, moved to the origin.
    pub fn oriented(&self, symmetry: u8) -> Self {
        let mut turned = Self(self.0.iter().map(|&cell| turned(cell, symmetry)).collect());
        turned.0.sort_unstable();
        let corner = turned.bounds().corner();
        Self(turned.0.iter().map(|&(y, x)| (y - corner.y as i32, x - corner.x as i32)).collect())
    }

    /// The part of an apgcode after its prefix, for cells at the origin.
    pub fn strips(&self) -> String {
        const DIGITS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyz";
        let area = self.bounds();
        let mut columns = vec![vec![0; area.right as usize]; (area.bottom as usize).div_ceil(5)];
        self.0.iter().for_each(|&(y, x)| columns[y as usize / 5][x as usize] |= 1 << (y % 5));
        let strip = |columns: Vec<usize>| {
            let (mut text, mut gap) = (String::new(), 0);
            for column in columns {
                while column != 0 && gap > 0 {
                    let part = gap.min(39);
                    text += ["0", "w", "x"].get(part - 1).unwrap_or(&"y");
                    text.extend(part.checked_sub(4).map(|more| char::from(DIGITS[more])));
                    gap -= part;
                }
                if column == 0 { gap += 1 } else { text.push(DIGITS[column].into()) }
            }
            text
        };
        columns.into_iter().map(strip).collect::<Vec<_>>().join("z")
    }
}

pub fn turned((y, x): Cell, symmetry: u8) -> Cell {
    let (y, x) = if symmetry & 4 == 0 { (y, x) } else { (x, y) };
    (if symmetry & 2 == 0 { y } else { -y }, if symmetry & 1 == 0 { x } else { -x })
}

/// The places of an arrangement, from its highest bit down.
pub fn places() -> impl Iterator<Item = (Cell, Arrangement)> {
    (0..9).map(|place| ((place / 3 - 1, place % 3 - 1), 256 >> place))
}

pub fn turned_arrangement(cells: Arrangement, symmetry: u8) -> Arrangement {
    let bit = |(y, x): Cell| 256 >> (3 * (y + 1) + x + 1);
    places().filter(|&(_, bit)| cells & bit != 0).map(|(cell, _)| bit(turned(cell, symmetry))).sum()
}
