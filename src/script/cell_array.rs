//! Golly's cell arrays: x and y for each cell or, where the length is odd, x, y and a state.

use anyhow::{Result, ensure};
use mlua::{FromLua, IntoLua, Lua, Value};

use super::cell_buffer::CellBuffer;
use super::values::{Int, Numbers, checked_point};
use crate::life::{Cells, LIVE, Pattern, Point, State, grouped};

/// A Lua array of more cells would pass the limit on memory.
const MAX_CELLS: u128 = 30_000_000;

/// A list of cells that a script has given or is to get. Lua holds it as a flat array of numbers.
///
/// The cells are in the script's order, and one may be there twice. Their states have not been checked against a rule.
#[derive(Default)]
pub struct CellArray {
    pub cells: Vec<(Point, State)>,
    /// Whether the array in Lua has three numbers for each cell, and not two.
    pub has_states: bool,
}

impl CellArray {
    pub fn of_pattern(pattern: &Pattern, has_states: bool) -> Result<Self> {
        let mut cells = Vec::with_capacity(check_count(pattern.stats().population.0)?);
        pattern.for_each_run(|run| {
            cells.extend((0..run.length).map(|dx| (run.start.offset(dx, 0), run.state)));
        });
        Ok(Self { cells, has_states })
    }

    fn of_numbers(numbers: &[i64]) -> Result<Self> {
        let has_states = numbers.len() % 2 == 1;
        let cell = |cell: &[i64]| {
            let state = match cell.get(2) {
                Some(&state) => Int(state).within(0, 255, "a state")?,
                None => LIVE,
            };
            Ok((checked_point(cell[0].into(), cell[1].into())?, state))
        };
        let cells = numbers.chunks_exact(2 + usize::from(has_states)).map(cell).collect::<Result<_>>()?;
        Ok(Self { cells, has_states })
    }

    /// Reads the body of RLE or, if the text has a star, rows of dots and stars. Other characters are passed over, as
    /// in Golly.
    pub fn parse(text: &str) -> Result<Self> {
        let is_drawn = text.contains('*');
        let body = text.split('!').next().unwrap_or_default();
        let has_states = !is_drawn && body.contains(|letter| matches!(letter, '.' | 'A'..='X' | 'p'..='y'));
        let mut cells = Vec::new();
        let mut at = Point::default();
        let mut digits = 0_i64;
        let mut letters = text.bytes().peekable();
        while let Some(letter) = letters.next() {
            if letter.is_ascii_digit() && !is_drawn {
                digits = digits.saturating_mul(10).saturating_add((letter - b'0').into());
                continue;
            }
            let count = digits.max(1);
            digits = 0;
            let state = match (letter, is_drawn) {
                (b'\n', true) if at.x == 0 => continue,
                (b'\n', true) | (b'$', false) => {
                    at = checked_point(0, i128::from(at.y) + i128::from(count))?;
                    continue;
                }
                (b'!', false) => break,
                (b'.', _) | (b'b', false) => 0,
                (b'*', true) | (b'o', false) => 1,
                (b'A'..=b'X', false) => i64::from(letter - b'A') + 1,
                (b'p'..=b'y', false) => match letters.next_if(|next| (b'A'..=b'X').contains(next)) {
                    Some(next) => 24 * (i64::from(letter - b'p') + 1) + i64::from(next - b'A') + 1,
                    None => 1,
                },
                _ => continue,
            };
            let end = checked_point(i128::from(at.x) + i128::from(count), at.y.into())?;
            if state > 0 {
                let state = Int(state).within(0, 255, "a state")?;
                check_count(cells.len() as u128 + count as u128)?;
                cells.extend((0..count).map(|dx| (at.offset(dx, 0), state)));
            }
            at = end;
        }
        Ok(Self { cells, has_states })
    }

    pub fn transformed(mut self, Affine([x, y, xx, xy, yx, yy]): Affine) -> Result<Self> {
        for (cell, _) in &mut self.cells {
            let sum = |offset: i64, across: i64, down: i64| {
                i128::from(offset)
                    + i128::from(cell.x) * i128::from(across)
                    + i128::from(cell.y) * i128::from(down)
            };
            *cell = checked_point(sum(x, xx, xy), sum(y, yx, yy))?;
        }
        Ok(self)
    }

    /// The cells as a pattern. Where a cell is given twice, the later state holds.
    pub fn pattern(&self) -> Result<Pattern> {
        let mut buffer = CellBuffer::default();
        for &(cell, state) in &self.cells {
            buffer.set(cell, state);
            Cells::check_expansion(buffer.tile_count() as f64)?;
        }
        let (_erased, added) = buffer.into_changes();
        Ok(added)
    }
}

fn check_count(cells: u128) -> Result<usize> {
    ensure!(
        cells <= MAX_CELLS,
        "a cell array holds at most {} cells, and not {}",
        grouped(MAX_CELLS),
        grouped(cells)
    );
    Ok(cells as usize)
}

impl FromLua for CellArray {
    fn from_lua(value: Value, lua: &Lua) -> mlua::Result<Self> {
        Ok(Self::of_numbers(&Numbers::from_lua(value, lua)?.0)?)
    }
}

impl IntoLua for CellArray {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let width = 2 + usize::from(self.has_states);
        let mut numbers = Vec::with_capacity(width * self.cells.len() + 1);
        for (cell, state) in self.cells {
            numbers.extend(&[cell.x, cell.y, state.into()][..width]);
        }
        // Only an odd length tells a script that the array has states.
        if self.has_states && !numbers.is_empty() && numbers.len() % 2 == 0 {
            numbers.push(0_i64);
        }
        numbers.into_lua(lua)
    }
}

/// A shift, and then a matrix by rows.
#[derive(Clone, Copy)]
pub struct Affine([i64; 6]);

impl Affine {
    const IDENTITY: [i64; 6] = [0, 0, 1, 0, 0, 1];

    /// A number that the script leaves out is that of the identity.
    pub fn of(given: [Option<Int>; 6]) -> Self {
        Self(std::array::from_fn(|index| given[index].map_or(Self::IDENTITY[index], |number| number.0)))
    }
}
