//! How the cell states of a file become live and dead.

use crate::life::LIVE;

const WALL: u32 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Family {
    #[default]
    TwoState,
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
        (Self::TwoState, text.to_owned())
    }

    fn highest_state(self) -> u32 {
        match self {
            Self::TwoState => 1,
            Self::History => 6,
            Self::Super => 25,
            Self::Foreign => 255,
        }
    }
}

#[derive(Default)]
pub struct States {
    pub family: Family,
    met_others: bool,
    met_wall: bool,
}

impl States {
    pub fn is_live(&mut self, state: u32) -> Result<bool, String> {
        let highest = self.family.highest_state();
        if state > highest {
            return Err(format!("cell state {state} is too high for the rule, whose highest is {highest}"));
        }
        self.met_others |= state > u32::from(LIVE);
        self.met_wall |= state == WALL;
        Ok(if self.family == Family::Foreign { state == u32::from(LIVE) } else { state % 2 == 1 })
    }

    /// Flattening that changes how the pattern runs.
    pub fn warning(&self) -> Option<&'static str> {
        match self.family {
            Family::Foreign if self.met_others => Some("cells in states above 1 were read as dead"),
            Family::History | Family::Super if self.met_wall => {
                Some("wall cells (state 6) were read as dead, so the pattern may run differently")
            }
            _ => None,
        }
    }
}
