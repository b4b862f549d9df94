//! How the cell states of a file become those of the rule in use.

use crate::life::{DEAD, LIVE, Rule, State};

const WALL: u32 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    /// The states are the rule's own.
    #[default]
    Plain,
    History,
    Super,
    /// A rule that is unsupported, and that the caller has replaced.
    Foreign,
}

impl Family {
    /// Splits `LifeHistory:T9,9` into its family and `Life:T9,9`.
    pub fn of_rule(text: &str) -> (Self, String) {
        let (name, grid) = text.split_at(text.find(':').unwrap_or(text.len()));
        let lower = name.trim_end().to_ascii_lowercase();
        for (suffix, family) in [("history", Self::History), ("super", Self::Super)] {
            if let Some(base) = lower.strip_suffix(suffix) {
                return (family, format!("{}{grid}", &name[..base.len()]));
            }
        }
        (Self::Plain, text.to_owned())
    }
}

pub struct States {
    pub family: Family,
    /// How many the file's rule has, and how many the rule in use has.
    pub in_file: u16,
    in_use: u16,
    dropped_some: bool,
    met_wall: bool,
}

impl Default for States {
    fn default() -> Self {
        Self::of(Rule::default())
    }
}

impl States {
    pub fn of(rule: Rule) -> Self {
        let states = rule.transition.states();
        Self { family: Family::Plain, in_file: states, in_use: states, dropped_some: false, met_wall: false }
    }

    pub fn translate(&mut self, state: u32) -> Result<State, String> {
        let (highest, kept) = match self.family {
            Family::Plain => (u32::from(self.in_file) - 1, u32::from(self.in_use)),
            Family::History => (6, u32::MAX),
            Family::Super => (25, u32::MAX),
            Family::Foreign => (State::MAX.into(), 2),
        };
        if state > highest {
            return Err(format!("cell state {state} is too high for the rule, whose highest is {highest}"));
        }
        self.dropped_some |= state >= kept;
        self.met_wall |= state == WALL;
        Ok(match self.family {
            Family::History | Family::Super => state as State & LIVE,
            _ if state < kept => state as State,
            _ => DEAD,
        })
    }

    /// Flattening that changes how the pattern runs.
    pub fn warning(&self) -> Option<String> {
        let highest = if self.family == Family::Foreign { 1 } else { self.in_use - 1 };
        match self.family {
            Family::History | Family::Super if self.met_wall => {
                Some("wall cells (state 6) were read as dead, so the pattern may run differently".to_owned())
            }
            _ => self.dropped_some.then(|| format!("cells in states above {highest} were read as dead")),
        }
    }
}
