//! Rule strings: a transition rule and the grid that it runs on.

mod life_like;

use std::fmt;
use std::str::FromStr;

pub use life_like::LifeLike;

use super::Topology;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub transition: LifeLike,
    pub topology: Topology,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot use the rule '{text}': {cause}")]
pub struct RuleError {
    text: String,
    cause: String,
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let compact: String = text.split_whitespace().collect();
        let (transition, topology) = compact.split_once(':').unwrap_or((&compact, ""));
        let refuse = |cause: String| RuleError { text: text.trim().to_owned(), cause };
        Ok(Self { transition: transition.parse().map_err(refuse)?, topology: topology.parse().map_err(refuse)? })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.transition, self.topology)
    }
}

#[cfg(test)]
mod tests {
    use super::Rule;

    #[test]
    fn every_spelling_is_written_back_as_golly_writes_it() {
        for (text, written) in [
            ("b3s23", "B3/S23"),
            ("S23/B3", "B3/S23"),
            ("s23b3", "B3/S23"),
            ("23/3", "B3/S23"),
            ("3/23", "B23/S3"),
            ("B633/S32", "B36/S23"),
            ("B2/S", "B2/S"),
            ("B3", "B3/S"),
            ("/3", "B3/S"),
            ("S23", "B/S23"),
            ("B3/23", "B3/S23"),
            ("23/B3", "B3/S23"),
            ("life", "B3/S23"),
            ("Day & Night", "B3678/S34678"),
            ("B3/S23:t10", "B3/S23:T10,10"),
            ("B3/S23:P4,7", "B3/S23:P4,7"),
            ("B3/S23:T0,0", "B3/S23"),
            ("B3/S23:T", "B3/S23"),
            ("B3/S23:", "B3/S23"),
        ] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), written, "{text}");
        }
    }

    #[test]
    fn other_rules_are_refused_by_name_and_cause() {
        for (text, cause) in [
            ("B39/S23", "9"),
            ("B03/S23", "B0"),
            ("B2/S34H", "hexagonal"),
            ("B1/S1V", "von Neumann"),
            ("B3/S2-i34q", "non-totalistic"),
            ("345/2/4", "Generations"),
            ("B2/S/C3", "Generations"),
            ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
            ("MAPARYXfhZofugWaH7oaIDogA", "MAP"),
            ("WireWorld", "unknown"),
            ("B3/B3", "unknown"),
            ("23", "unknown"),
            ("", "unknown"),
            ("B3/S23:K10,8", "Klein"),
            ("B3/S23:T30+5,20", "shifted"),
            ("B3/S23:T0,20", "endless"),
            ("B3/S23:T9999999999,1", "2,000,000,000"),
            ("B3/S23:é", "no kind of grid"),
        ] {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(text) && message.replacen(text, "", 1).contains(cause), "{message}");
        }
    }
}
