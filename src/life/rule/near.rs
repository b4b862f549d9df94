//! Rules that look only at the adjacent cells: Life-like, Hensel, MAP and Wolfram, and their Generations.

use std::fmt;
use std::str::FromStr;

use super::table::{ALL, Arrangement, CENTRE, E, N, NE, S, SW, Table, W};
use super::{LifeLike, hensel, map, read_states};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbourhood {
    Moore,
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    pub fn cells(self) -> Arrangement {
        match self {
            Self::Moore => ALL ^ CENTRE,
            Self::Hexagonal => ALL ^ CENTRE ^ NE ^ SW,
            Self::VonNeumann => N | E | S | W,
        }
    }

    pub fn size(self) -> u32 {
        self.cells().count_ones()
    }

    pub fn count(self, cells: Arrangement) -> u32 {
        (cells & self.cells()).count_ones()
    }

    /// The arrangements with this many live neighbours.
    pub fn with_count(self, count: u32) -> Table {
        Table::from_fn(|cells| self.count(cells) == count)
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Near {
    /// Whether the centre lives next, as the rule is written.
    table: Table,
    neighbourhood: Neighbourhood,
    states: u16,
}

impl Near {
    /// The table must ignore the cells outside the neighbourhood.
    pub fn new(table: Table, neighbourhood: Neighbourhood, states: u16) -> Result<Self, String> {
        if states > 2 && table.at(0) {
            return Err("birth with no neighbours (B0) needs a rule of two states".to_owned());
        }
        Ok(Self { table, neighbourhood, states })
    }

    pub fn table(&self) -> Table {
        self.table
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// Whether a dead or a live cell with so many live neighbours lives next, unless their places matter.
    pub fn outcome(&self, live: bool, count: u32) -> Option<bool> {
        let cases = self.cases(live, count);
        [(self.table, false), (!self.table, true)]
            .into_iter()
            .find(|(other, _)| (cases & *other).is_empty())
            .map(|(_, lives)| lives)
    }

    pub fn with_outcome(&self, live: bool, count: u32, lives: bool) -> Result<Self, String> {
        let cases = self.cases(live, count);
        Self::new(
            if lives { self.table | cases } else { self.table & !cases },
            self.neighbourhood,
            self.states,
        )
    }

    /// Keeps the counts that apply in some arrangement and that the new neighbourhood has.
    pub fn with_neighbourhood(&self, neighbourhood: Neighbourhood) -> Result<Self, String> {
        let counts = |live| (0..=8).map(|count| self.outcome(live, count) != Some(false)).collect::<Vec<_>>();
        let counts = [false, true].map(counts);
        let table = Table::from_fn(|cells| {
            counts[usize::from(cells & CENTRE != 0)][neighbourhood.count(cells) as usize]
        });
        Self::new(table, neighbourhood, self.states)
    }

    /// Random counts. Birth on fewer than two neighbours is left out, as it only explodes or flashes.
    pub(super) fn reshuffled(&self, random: &mut fastrand::Rng) -> Self {
        let first_birth = if self.neighbourhood == Neighbourhood::Moore && self.states == 2 { 3 } else { 2 };
        let counts = [(random.u16(..) & random.u16(..) | 1) << first_birth, random.u16(..)];
        let lives =
            |cells| counts[usize::from(cells & CENTRE != 0)] >> self.neighbourhood.count(cells) & 1 == 1;
        Self { table: Table::from_fn(lives), ..*self }
    }

    fn cases(&self, live: bool, count: u32) -> Table {
        Table::from_fn(|cells| (cells & CENTRE != 0) == live && self.neighbourhood.count(cells) == count)
    }

    /// The tables that step even and odd generations. Under B0 the background would come to life, so, as
    /// in Golly, every generation in which it does is kept with its colours reversed.
    pub fn stored_tables(&self) -> [Table; 2] {
        let of_reversed = Table::from_fn(|cells| self.table.at(ALL ^ cells));
        match (self.table.at(0), self.table.at(ALL)) {
            (false, _) => [self.table; 2],
            (true, true) => [!of_reversed; 2],
            (true, false) => [!self.table, of_reversed],
        }
    }

    /// The rule without B0 that steps the stored cells, if counting all eight neighbours is enough.
    pub fn life_like(&self) -> Option<LifeLike> {
        let [even, odd] = self.stored_tables();
        let mask = |centre: Arrangement| {
            (0..=ALL)
                .filter(|&cells| cells & CENTRE == centre && even.at(cells))
                .fold(0, |mask, cells| mask | 1 << (cells & !CENTRE).count_ones())
        };
        let rule = LifeLike { birth: mask(0), survival: mask(CENTRE) };
        (self.states == 2 && even == odd && Self::from(rule).table == even).then_some(rule)
    }

    /// Each row follows from the one above, and live cells stay.
    fn wolfram(number: u8) -> Self {
        let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
        Self { table, neighbourhood: Neighbourhood::Moore, states: 2 }
    }

    fn list(&self, centre: Arrangement) -> Option<String> {
        hensel::write(Table::from_fn(|cells| self.table.at(cells & !CENTRE | centre)), self.neighbourhood)
    }
}

impl From<LifeLike> for Near {
    fn from(rule: LifeLike) -> Self {
        let neighbourhood = Neighbourhood::Moore;
        let table = Table::from_fn(|cells| rule.next(cells & CENTRE != 0, neighbourhood.count(cells)));
        Self { table, neighbourhood, states: 2 }
    }
}

impl FromStr for Near {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase().replace('_', "/");
        if lower.starts_with("map") {
            let (table, neighbourhood, states) = map::read(&text[3..])?;
            return Self::new(table, neighbourhood, states.map_or(Ok(2), read_states)?);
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
        let (birth, survival) = halves(lists)
            .ok_or("the name is unknown, and rule tables are not supported; write counts, such as B3/S23")?;
        let (birth, survival) = (hensel::read(birth, neighbourhood)?, hensel::read(survival, neighbourhood)?);
        let live = Table::from_fn(|cells| cells & CENTRE != 0);
        Self::new(birth & !live | survival & live, neighbourhood, states.map_or(Ok(2), read_states)?)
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
    let (birth, survival) =
        (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    (hensel::is_list(birth) && hensel::is_list(survival)).then_some((birth, survival))
}

impl fmt::Display for Near {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (suffix, states) = (self.neighbourhood.suffix(), self.states);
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
