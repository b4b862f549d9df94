//! Life-like rules whose live cells have colours.

use std::fmt;

use super::{LifeLike, RuleName, Transition};

/// A Life-like rule in several colours. State 0 is dead, and each further state is a live cell of one colour.
///
/// Colours never decide who lives. A survivor keeps its colour, and a newborn takes the commonest among its parents. In
/// a tie it takes that of the first tied parent, clockwise from the north, which favours no colour. Only QuadLife
/// differs: three unlike parents give the fourth colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coloured {
    base: LifeLike,
    colours: u8,
}

impl Coloured {
    pub const MOST_COLOURS: u8 = 16;
    pub const IMMIGRATION: Self = Self { base: LifeLike::LIFE, colours: 2 };
    pub const QUADLIFE: Self = Self { base: LifeLike::LIFE, colours: 4 };
    /// The places of the neighbours in a cell's surroundings, clockwise from the north.
    pub const PARENT_ORDER: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];

    /// The number of colours is brought into the range that there are rules for.
    pub fn new(base: LifeLike, colours: u8) -> Self {
        Self { base, colours: colours.clamp(2, Self::MOST_COLOURS) }
    }

    /// Reads a name such as `QuadLife` or `B36S23-Colours8`. `None` if the name is not of this kind.
    pub fn named(name: &str) -> Option<Result<Self, String>> {
        let name = name.to_ascii_lowercase();
        match name.as_str() {
            "immigration" => return Some(Ok(Self::IMMIGRATION)),
            "quadlife" => return Some(Ok(Self::QUADLIFE)),
            _ => {}
        }
        let (base, count) = name.rsplit_once("-colours").or_else(|| name.rsplit_once("-colors"))?;
        let count: u64 = count.parse().ok()?;
        let base: Transition = RuleName::meaning_of(base).or_else(|| base.parse().ok())?;
        if !(2..=Self::MOST_COLOURS.into()).contains(&count) {
            return Some(Err(format!("a rule has 2 to {} colours", Self::MOST_COLOURS)));
        }
        let refusal = || "colours follow only Life-like rules, such as B36/S23".to_owned();
        Some(base.life_like().map(|base| Self::new(base, count as u8)).ok_or_else(refusal))
    }

    pub fn base(self) -> LifeLike {
        self.base
    }

    pub fn colours(self) -> u8 {
        self.colours
    }

    /// The numbers of parents with which a cell is born.
    pub fn birth_counts(self) -> Vec<u32> {
        (1..=8).filter(|&count| self.base.next(false, count)).collect()
    }
}

impl fmt::Display for Coloured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::IMMIGRATION => f.write_str("Immigration"),
            Self::QUADLIFE => f.write_str("QuadLife"),
            Self { base: LifeLike::LIFE, colours } => write!(f, "Life-Colours{colours}"),
            // Golly takes the name for that of a file, so it has no slash.
            Self { base, colours } => {
                write!(f, "{}-Colours{colours}", Transition::from(base).to_string().replace('/', ""))
            }
        }
    }
}
