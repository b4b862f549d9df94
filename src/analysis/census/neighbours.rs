//! Finds the live cells around each of a series of places.

use super::shape::{Cell, CellList};
use crate::life::table::Arrangement;

/// Three cursors into a list of cells, for the rows above, at and below a place. They only move forwards, so the places
/// must come in reading order, and all of them together cost three passes over the list.
pub struct Neighbours<'a> {
    cells: &'a [Cell],
    cursors: [usize; 3],
}

impl<'a> Neighbours<'a> {
    pub fn in_list(cells: &'a CellList) -> Self {
        Self { cells: &cells.0, cursors: [0; 3] }
    }

    /// Calls `found` for each live cell at or beside this place, with its index in the list and its bit in the place's
    /// arrangement.
    pub fn visit(&mut self, (y, x): Cell, mut found: impl FnMut(usize, Arrangement)) {
        for (row, cursor) in (y - 1..).zip(&mut self.cursors) {
            while *cursor < self.cells.len() && self.cells[*cursor] < (row, x - 1) {
                *cursor += 1;
            }
            let mut index = *cursor;
            while index < self.cells.len() && self.cells[index] <= (row, x + 1) {
                let place = 3 * (row - y + 1) + self.cells[index].1 - x + 1;
                found(index, 256 >> place);
                index += 1;
            }
        }
    }
}
