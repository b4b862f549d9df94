//! The shape of the universe, written as the suffix of a rule.

use std::fmt;
use std::str::FromStr;

use super::{Rect, grouped};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    #[default]
    Unbounded,
    Torus { width: u32, height: u32 },
    /// Everything outside is dead for ever.
    Walled { width: u32, height: u32 },
}

impl Topology {
    /// Golly's limit too.
    pub const LONGEST_SIDE: u32 = 2_000_000_000;

    pub fn grid(self) -> Option<Rect> {
        match self {
            Self::Unbounded => None,
            Self::Torus { width, height } | Self::Walled { width, height } => {
                Some(Rect::centred(width.into(), height.into()))
            }
        }
    }

    pub fn is_walled(self) -> bool {
        matches!(self, Self::Walled { .. })
    }
}

impl FromStr for Topology {
    type Err = String;

    /// Reads what follows the colon.
    fn from_str(text: &str) -> Result<Self, String> {
        let unsupported = |what: &str| Err(format!("{what} is not supported; use :T (torus) or :P (walls)"));
        let mut characters = text.chars();
        let walled = match characters.next().map(|letter| letter.to_ascii_uppercase()) {
            None => return Ok(Self::Unbounded),
            Some('T') => false,
            Some('P') => true,
            Some('K') => return unsupported("the Klein bottle"),
            Some('C') => return unsupported("the cross-surface"),
            Some('S') => return unsupported("the sphere"),
            Some(other) => return Err(format!("'{other}' is no kind of grid; write :T100,80 or :P100,80")),
        };
        let sides = characters.as_str();
        if sides.contains(['+', '-']) {
            return unsupported("a shifted edge");
        }
        let (width, height) = sides.split_once(',').filter(|(_, height)| !height.is_empty()).unwrap_or_else(|| {
            let both = sides.trim_end_matches(',');
            (both, both)
        });
        match (side(width)?, side(height)?) {
            (0, 0) => Ok(Self::Unbounded),
            (0, _) | (_, 0) => unsupported("a grid with one endless side"),
            (width, height) if walled => Ok(Self::Walled { width, height }),
            (width, height) => Ok(Self::Torus { width, height }),
        }
    }
}

fn side(text: &str) -> Result<u32, String> {
    if text.is_empty() {
        return Ok(0);
    }
    let longest = Topology::LONGEST_SIDE;
    text.parse()
        .ok()
        .filter(|&side| side <= longest)
        .ok_or_else(|| format!("a grid's side is a whole number up to {}, not '{text}'", grouped(longest)))
}

impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unbounded => Ok(()),
            Self::Torus { width, height } => write!(f, ":T{width},{height}"),
            Self::Walled { width, height } => write!(f, ":P{width},{height}"),
        }
    }
}
