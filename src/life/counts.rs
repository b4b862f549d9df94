//! Numbers that outgrow a machine word.

use std::fmt::Display;

use serde::Serialize;

use super::Rect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Generation(pub u128);

impl Generation {
    /// Files may start this late, which leaves room for any run that follows.
    pub const LATEST_START: Self = Self(10u128.pow(38));

    pub fn after(self, generations: u64) -> Self {
        Self(self.0 + u128::from(generations))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Population(pub u128);

/// How many cells live, and the smallest rectangle around them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    pub population: Population,
    pub bounds: Option<Rect>,
}

impl Census {
    /// The cells in consecutive 64-cell rows, whose lowest bits lie in column `left`.
    #[inline]
    pub fn of_rows(left: i64, top: i64, rows: &[u64]) -> Self {
        let columns = rows.iter().fold(0, |all, row| all | row);
        if columns == 0 {
            return Self::default();
        }
        let empty = |row: &&u64| **row == 0;
        let bounds = Rect {
            left: left + i64::from(columns.trailing_zeros()),
            right: left + 64 - i64::from(columns.leading_zeros()),
            top: top + rows.iter().take_while(empty).count() as i64,
            bottom: top + (rows.len() - rows.iter().rev().take_while(empty).count()) as i64,
        };
        let population: u32 = rows.iter().map(|row| row.count_ones()).sum();
        Self { population: Population(population.into()), bounds: Some(bounds) }
    }

    pub fn merged(self, other: Self) -> Self {
        Self {
            population: Population(self.population.0 + other.population.0),
            bounds: self.bounds.into_iter().chain(other.bounds).reduce(Rect::union),
        }
    }
}

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let plain = number.to_string();
    let mut text = String::new();
    for (index, character) in plain.char_indices() {
        if (plain.len() - index).is_multiple_of(3) && text.ends_with(|last: char| last.is_ascii_digit()) {
            text.push(',');
        }
        text.push(character);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::grouped;

    #[test]
    fn commas_part_thousands_but_not_the_sign() {
        assert_eq!([0, 999, 1000, -100, -1234567].map(grouped), ["0", "999", "1,000", "-100", "-1,234,567"]);
    }
}
