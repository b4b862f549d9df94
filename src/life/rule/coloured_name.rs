//! The names of rules in colours.

use std::fmt;

use super::{Coloured, LifeLike, RuleName, Transition};

impl Coloured {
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
        let refusal = || Self::NOT_LIFE_LIKE.to_owned();
        Some(base.life_like().map(|base| Self::new(base, count as u8)).ok_or_else(refusal))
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
