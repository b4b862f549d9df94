//! Rule strings: a transition rule and the grid that it runs on.

mod coloured;
mod coloured_name;
pub mod diagram;
pub mod explore;
mod foreign;
mod hensel;
mod larger;
mod life_like;
mod map;
mod marked;
pub mod names;
mod near;
mod rule_table;
mod states;
pub mod style;
pub mod table;
#[cfg(test)]
mod tests;
mod transition;
mod von_neumann;

use std::fmt;
use std::str::FromStr;

pub use coloured::Coloured;
pub use hensel::arrangements;
pub use larger::{Larger, Totals};
pub use life_like::LifeLike;
pub use marked::{Marked, Marks};
pub use names::{Preset, RuleName};
pub use near::{Near, Neighbourhood};
pub use rule_table::RuleTable;
pub use states::MOST_STATES;
pub use transition::{Fading, Transition};
pub use von_neumann::VonNeumann;

use super::Topology;

const UNKNOWN_NAME: &str = "the name is unknown; write counts, such as B3/S23";
/// A weighted neighbourhood can take pages.
const LONGEST_QUOTE: usize = 120;

/// Not every transition runs on every grid: join parts of unknown origin with `Rule::new`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub transition: Transition,
    pub topology: Topology,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot use the rule '{text}': {cause}")]
pub struct RuleError {
    text: String,
    cause: String,
}

impl RuleError {
    pub fn new(text: &str, cause: impl Into<String>) -> Self {
        let text = text.trim();
        let cause = cause.into();
        let shown = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
        Self { text: format!("{shown}{}", if shown.len() < text.len() { "…" } else { "" }), cause }
    }

    /// Whether the text is not even a faulty notation.
    pub fn is_unknown_name(&self) -> bool {
        self.cause == UNKNOWN_NAME
    }
}

impl Rule {
    /// Splits a rule string into the part that names the transition, and the grid.
    pub fn split(text: &str) -> Result<(&str, Topology), RuleError> {
        let is_name = RuleName::find(text).is_some();
        let (name, grid) = text.rsplit_once(':').filter(|_| !is_name).unwrap_or((text, ""));
        let grid: String = grid.split_whitespace().collect();
        Ok((name.trim(), grid.parse::<Topology>().map_err(|cause| RuleError::new(text, cause))?))
    }

    /// As in Golly, a Larger than Life grid is widened to twice the range.
    pub fn new(transition: Transition, topology: Topology) -> Result<Self, RuleError> {
        let refuse = |cause: &str| Err(RuleError::new(&format!("{transition}{topology}"), cause));
        let is_larger = matches!(transition, Transition::Larger(_));
        let is_endless = if is_larger { topology == Topology::Unbounded } else { topology.grid().is_none() };
        if is_endless && transition.stirs_empty_space() {
            return refuse(
                "empty space comes alive under it (B0), which needs a bounded grid, such as :T100,100",
            );
        } else if !is_larger {
            return Ok(Self { transition, topology });
        }
        let [width, height] = topology.sides().map(|side| side.max(2 * transition.range()));
        let topology = match topology {
            Topology::Unbounded => topology,
            Topology::Torus { .. } | Topology::Tube { walled: false, .. } => {
                Topology::Torus { width, height }
            }
            Topology::Walled { .. } | Topology::Tube { walled: true, .. } => {
                Topology::Walled { width, height }
            }
            _ => {
                return refuse(
                    "Larger than Life runs only unbounded, on a plain torus (:T) or between walls (:P)",
                );
            }
        };
        Ok(Self { transition, topology })
    }

    /// A Life-like rule on the plane, a torus or between walls: what the fastest engines are made for.
    pub fn plain(&self) -> Option<LifeLike> {
        let is_plain =
            matches!(self.topology, Topology::Unbounded | Topology::Torus { .. } | Topology::Walled { .. });
        self.transition.life_like().filter(|_| is_plain)
    }
}

/// Reads the notations and the well-known names. `formats::find_rule` also looks for rule files.
impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (name, topology) = Self::split(text)?;
        let transition = RuleName::meaning_of(name).map_or_else(|| name.parse(), Ok);
        Self::new(transition.map_err(|cause| RuleError::new(text, cause))?, topology)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.transition, self.topology)
    }
}
