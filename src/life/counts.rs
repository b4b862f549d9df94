//! Numbers that outgrow a machine word.

use std::fmt::Display;

use serde::Serialize;

use super::Rect;

/// The number of a generation. HashLife takes it far past what a `u64` holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Generation(pub u128);

impl Generation {
    /// Files may start this late, which leaves room for any run that follows.
    pub const LATEST_START: Self = Self(10u128.pow(38));

    /// A count of generations as a user writes it: 1,000,000, 10^12, 1e12, 2^40 or 30*46+7.
    pub fn parse_count(text: &str) -> Result<u128, &'static str> {
        super::arithmetic::evaluate(text)
            .and_then(|count| u128::try_from(count).ok())
            .filter(|&count| count <= Self::LATEST_START.0)
            .ok_or("write a whole number up to 10^38, such as 1000, 2^20 or 1e12")
    }

    pub fn after(self, generations: u128) -> Self {
        Self(self.0 + generations)
    }
}

/// A count of cells that are not dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Population(pub u128);

/// How many cells live, and the smallest rectangle around them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub population: Population,
    pub bounds: Option<Rect>,
}

/// The greatest common divisor.
pub fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple.
pub fn lcm(a: u128, b: u128) -> u128 {
    a / gcd(a, b) * b
}

impl Stats {
    /// Whether every cell lies where input may place one. See `Rect::REACH`.
    pub fn is_within_reach(self) -> bool {
        self.bounds.is_none_or(|bounds| Rect::WITHIN_REACH.encloses(bounds))
    }

    /// The stats of consecutive 64-cell rows, whose lowest bits lie in column `left`.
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
        let population = count_bits(rows);
        Self { population: Population(population.into()), bounds: Some(bounds) }
    }

    /// The stats of two sets of cells that have none in common.
    pub fn merged(self, other: Self) -> Self {
        let bounds = match (self.bounds, other.bounds) {
            (Some(ours), Some(theirs)) => Some(ours.union(theirs)),
            (ours, theirs) => ours.or(theirs),
        };
        Self { population: Population(self.population.0 + other.population.0), bounds }
    }
}

vectorised! {
    fn count_bits(words: &[u64]) -> u64 {
        words.iter().map(|word| u64::from(word.count_ones())).sum()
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
    use super::{Generation, grouped};

    #[test]
    fn counts_may_be_powers_but_not_fractions_or_too_large() {
        let counts = ["1,000", "2^70", "3e12", "10^38"].map(|text| Generation::parse_count(text).unwrap());
        assert_eq!(counts, [1000, 1 << 70, 3_000_000_000_000, 10u128.pow(38)]);
        for text in ["", "-1", "1.5", "1.25e1", "2^127", "2^999", "1e-2", "e"] {
            assert!(Generation::parse_count(text).is_err(), "{text}");
        }
    }

    #[test]
    fn commas_part_thousands_but_not_the_sign() {
        assert_eq!([0, 999, 1000, -100, -1234567].map(grouped), ["0", "999", "1,000", "-100", "-1,234,567"]);
    }
}
