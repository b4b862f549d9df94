//! Two-state rules that depend on how many of the eight neighbours live.

use std::fmt;
use std::str::FromStr;

/// Bit n of each mask stands for n live neighbours. Birth on none (B0) is never set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LifeLike {
    birth: u16,
    survival: u16,
}

impl LifeLike {
    pub const LIFE: Self = Self::of(b"3", b"23");
    pub const NAMED: [(&str, Self); 10] = [
        ("Life", Self::LIFE),
        ("HighLife", Self::of(b"36", b"23")),
        ("Day & Night", Self::of(b"3678", b"34678")),
        ("Seeds", Self::of(b"2", b"")),
        ("Life without Death", Self::of(b"3", b"012345678")),
        ("Maze", Self::of(b"3", b"12345")),
        ("Coral", Self::of(b"3", b"45678")),
        ("Diamoeba", Self::of(b"35678", b"5678")),
        ("Morley", Self::of(b"368", b"245")),
        ("Replicator", Self::of(b"1357", b"1357")),
    ];

    const fn of(birth: &[u8], survival: &[u8]) -> Self {
        Self { birth: mask(birth), survival: mask(survival) }
    }

    pub fn next(self, live: bool, neighbours: u32) -> bool {
        (if live { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }

    /// The same, from the count of all nine cells. `None` where that count cannot occur.
    pub fn next_by_total(self, live: bool, total: u32) -> Option<bool> {
        let neighbours = total.checked_sub(live.into()).filter(|&neighbours| neighbours <= 8)?;
        Some(self.next(live, neighbours))
    }

    #[cfg(test)]
    pub fn random(random: &mut fastrand::Rng) -> Self {
        Self { birth: random.u16(..512) & !1, survival: random.u16(..512) }
    }
}

const fn mask(digits: &[u8]) -> u16 {
    match digits {
        [] => 0,
        [first, rest @ ..] => 1 << (*first - b'0') | mask(rest),
    }
}

impl Default for LifeLike {
    fn default() -> Self {
        Self::LIFE
    }
}

impl FromStr for LifeLike {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let simplified = |name: &str| name.to_ascii_lowercase().replace('&', "and").replace(' ', "");
        let text = simplified(text);
        if let Some((_, rule)) = Self::NAMED.iter().find(|(name, _)| simplified(name) == text) {
            return Ok(*rule);
        }
        let Some((birth, survival)) = halves(&text) else {
            return Err(match other_family(&text) {
                Some(family) => format!("{family} rules are not supported; only B/S rules such as B3/S23 are"),
                None => "the name is unknown; write birth and survival counts, such as B3/S23".to_owned(),
            });
        };
        if text.contains('9') {
            return Err("a cell has 8 neighbours, so 9 cannot be a count".to_owned());
        }
        if birth.contains('0') {
            return Err("birth with no neighbours (B0) is not supported".to_owned());
        }
        Ok(Self::of(birth.as_bytes(), survival.as_bytes()))
    }
}

/// The birth and survival digits. Without letters, survival comes first.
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
    let (birth, survival) = (birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival));
    birth.bytes().chain(survival.bytes()).all(|byte| byte.is_ascii_digit()).then_some((birth, survival))
}

fn other_family(text: &str) -> Option<&'static str> {
    let has_counts = text.contains(|c: char| c.is_ascii_digit());
    if text.starts_with("map") {
        Some("MAP")
    } else if !has_counts {
        None
    } else if text.contains(',') {
        Some("Larger than Life")
    } else if text.matches('/').count() == 2 {
        Some("Generations")
    } else if text.strip_suffix('h').and_then(halves).is_some() {
        Some("hexagonal")
    } else if text.strip_suffix('v').and_then(halves).is_some() {
        Some("von Neumann")
    } else {
        halves(&text.replace(|c: char| "-cekainyqjrtwz".contains(c), "")).map(|_| "non-totalistic")
    }
}

impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = |live: bool| -> String {
            (0..=8u8).filter(|&count| self.next(live, count.into())).map(|count| char::from(b'0' + count)).collect()
        };
        write!(f, "B{}/S{}", digits(false), digits(true))
    }
}
