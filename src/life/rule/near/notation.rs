//! The spellings of a rule of range 1.

use std::fmt;
use std::str::FromStr;

use super::{Near, Neighbourhood, Spelling};
use crate::life::rule::states::read_states;
use crate::life::rule::table::{Arrangement, CENTRE, TruthTable};
use crate::life::rule::{LifeLike, UNKNOWN_NAME, hensel, map};

impl Neighbourhood {
    fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }
}

impl Near {
    /// Each row follows from the one above, and live cells stay.
    fn wolfram(number: u8) -> Self {
        let table = TruthTable::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
        Self { table, ..LifeLike::LIFE.into() }
    }

    fn list(&self, centre: Arrangement) -> Option<String> {
        let arrangements = TruthTable::from_fn(|cells| self.table.at(cells & !CENTRE | centre));
        let stays_a_map = self.spelling.is_map && self.neighbourhood == Neighbourhood::Hexagonal;
        hensel::write(arrangements, self.neighbourhood)
            .filter(|list| !(stays_a_map && list.contains(char::is_alphabetic)))
    }
}

impl FromStr for Near {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase().replace('_', "/");
        if lower.starts_with("map") {
            let (table, neighbourhood, states) = map::read(&text[3..])?;
            let rule = Self::new(table, neighbourhood, states_or_two(states)?)?;
            return Ok(Self { spelling: Spelling { is_map: true }, ..rule });
        }
        if let Some(number) = lower.strip_prefix('w').filter(|number| is_number(number)) {
            let even = number.parse().ok().filter(|number| number % 2 == 0);
            return Ok(Self::wolfram(even.ok_or("a one-dimensional rule has an even number from 0 to 254")?));
        }
        let (lists, neighbourhood) = match (lower.strip_suffix('h'), lower.strip_suffix('v')) {
            (Some(lists), _) => (lists, Neighbourhood::Hexagonal),
            (_, Some(lists)) => (lists, Neighbourhood::VonNeumann),
            _ => (&*lower, Neighbourhood::Moore),
        };
        let (lists, states) = without_states(lists);
        let (birth, survival) = halves(lists).ok_or(UNKNOWN_NAME)?;
        let birth = hensel::read(birth, neighbourhood)?;
        let survival = hensel::read(survival, neighbourhood)?;
        let live = TruthTable::from_fn(|cells| cells & CENTRE != 0);
        Self::new(birth & !live | survival & live, neighbourhood, states_or_two(states)?)
    }
}

/// Reads the number of states, which is 2 where the rule gives none.
fn states_or_two(text: Option<&str>) -> Result<u16, String> {
    match text {
        Some(text) => read_states(text),
        None => Ok(2),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Takes the number of states out of `345/2/4`, `b2/s345/c4`, `b2s345g4` or `g4b2s345`.
fn without_states(text: &str) -> (&str, Option<&str>) {
    let leading = || {
        let rest = text.strip_prefix('g')?;
        let (states, lists) = rest.split_at(rest.find(['b', 's', '/'])?);
        Some((lists.strip_prefix('/').unwrap_or(lists), states))
    };
    let third = || {
        let (lists, states) = text.rsplit_once('/').filter(|(lists, _)| lists.contains('/'))?;
        Some((lists, states.strip_prefix(['c', 'g']).unwrap_or(states)))
    };
    leading()
        .or_else(third)
        .or_else(|| text.rsplit_once('g'))
        .map_or((text, None), |(lists, states)| (lists, Some(states)))
}

/// The birth and survival lists. Without letters, survival comes first.
fn halves(text: &str) -> Option<(&str, &str)> {
    let (first, second) = match text.split_once('/') {
        Some(parts) => parts,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |index| index + 1))
        }
        None => return None,
    };
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    (hensel::is_list(birth) && hensel::is_list(survival)).then_some((birth, survival))
}

impl fmt::Display for Near {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some([even, odd]) = self.halves() {
            return write!(f, "{even}|{odd}");
        }
        let suffix = self.neighbourhood.suffix();
        let states = self.states;
        let number = (0..8).map(|above| u8::from(self.table.at(above << 6)) << above).sum();
        match self.list(0).zip(self.list(CENTRE)) {
            Some((birth, survival)) if states == 2 => write!(f, "B{birth}/S{survival}{suffix}"),
            Some((birth, survival)) => write!(f, "{survival}/{birth}/{states}{suffix}"),
            None if number % 2 == 0 && *self == Self::wolfram(number) => write!(f, "W{number}"),
            None if states == 2 => f.write_str(&map::write(self.table, self.neighbourhood)),
            None => write!(f, "{}/{states}", map::write(self.table, self.neighbourhood)),
        }
    }
}
