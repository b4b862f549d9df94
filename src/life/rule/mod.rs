//! Rule strings: a transition rule and the grid that it runs on.

mod hensel;
mod larger;
mod life_like;
mod map;
mod near;
mod presets;
mod states;
pub mod table;
#[cfg(test)]
mod tests;
mod transition;

use std::fmt;
use std::str::FromStr;

pub use larger::Larger;
pub use life_like::LifeLike;
pub use near::{Near, Neighbourhood};
pub use presets::Preset;
pub use states::MOST_STATES;
pub use transition::Transition;

use super::Topology;

/// Not every transition runs on every grid: join parts of unknown origin with `Rule::new`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl Rule {
    /// As in Golly, a Larger than Life grid is widened to twice the range.
    pub fn new(transition: Transition, topology: Topology) -> Result<Self, RuleError> {
        let Transition::Larger(larger) = transition else { return Ok(Self { transition, topology }) };
        let refuse =
            |cause: &str| Err(RuleError { text: format!("{transition}{topology}"), cause: cause.to_owned() });
        let [width, height] = topology.sides().map(|side| side.max(2 * larger.range()));
        let topology = match topology {
            Topology::Unbounded if larger.next(false, 0) => {
                return refuse("in Larger than Life, birth with no neighbours (B0) needs a bounded grid");
            }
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

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let compact: String = text.split_whitespace().collect();
        let (transition, topology) = compact.split_once(':').unwrap_or((&compact, ""));
        let refuse = |cause: String| RuleError { text: text.trim().to_owned(), cause };
        let transition = match Preset::named(transition) {
            Some(preset) => preset.transition(),
            None => transition.parse().map_err(refuse)?,
        };
        let rule = Self::new(transition, topology.parse().map_err(refuse)?);
        rule.map_err(|error| refuse(error.cause))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.transition, self.topology)
    }
}
