//! What a rule does to a cell, whatever the grid.

use std::fmt;
use std::str::FromStr;

use super::{Larger, LifeLike, Near, Neighbourhood};

/// With more than two states, only state 1 counts as live. A cell that fails to survive passes through
/// the higher states, one each generation, and can be born again once it is back at 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    Near(Near),
    Larger(Larger),
}

impl Transition {
    /// The dead state included.
    pub fn states(&self) -> u16 {
        match self {
            Self::Near(near) => near.states(),
            Self::Larger(larger) => larger.states(),
        }
    }

    /// How many bits the age of a dying cell takes. See `Pattern::ages`.
    pub fn age_bits(&self) -> usize {
        (u16::BITS - (self.states() - 2).leading_zeros()) as usize
    }

    /// How far a cell sees, and so how far anything can travel in a generation.
    pub fn range(&self) -> u32 {
        match self {
            Self::Near(_) => 1,
            Self::Larger(larger) => larger.range(),
        }
    }

    pub fn near(&self) -> Option<&Near> {
        match self {
            Self::Near(near) => Some(near),
            Self::Larger(_) => None,
        }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.near().is_some_and(|near| near.neighbourhood() == Neighbourhood::Hexagonal)
    }

    pub fn life_like(&self) -> Option<LifeLike> {
        self.near()?.life_like()
    }

    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        self.near().map(Near::stored_tables).is_some_and(|[even, odd]| even != odd)
    }

    /// Another rule with the same neighbourhood and states.
    pub fn reshuffled(&self, random: &mut fastrand::Rng) -> Self {
        match self {
            Self::Near(near) => Self::Near(near.reshuffled(random)),
            Self::Larger(larger) => Self::Larger(larger.reshuffled(random)),
        }
    }
}

impl Default for Transition {
    fn default() -> Self {
        LifeLike::LIFE.into()
    }
}

impl From<LifeLike> for Transition {
    fn from(rule: LifeLike) -> Self {
        Self::Near(rule.into())
    }
}

/// Reads the notations. The names of presets are known to `Rule`.
impl FromStr for Transition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains(',') { text.parse().map(Self::Larger) } else { text.parse().map(Self::Near) }
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Near(near) => near.fmt(f),
            Self::Larger(larger) => larger.fmt(f),
        }
    }
}
