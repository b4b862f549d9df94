//! Golly's algorithms. Here they choose no engine: scripts only see their names and their usual rules and steps.

use anyhow::{Context as _, Result};
use strum::{Display, VariantArray};

use crate::life::{Rule, Transition, VonNeumann};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
pub enum Algorithm {
    QuickLife,
    HashLife,
    Generations,
    #[strum(to_string = "Larger than Life")]
    Larger,
    JvN,
    Super,
    RuleLoader,
}

impl Algorithm {
    pub fn named(name: &str) -> Result<Self> {
        // RuleLoader replaced these two, and Golly still takes their names.
        if ["RuleTable", "RuleTree"].contains(&name) {
            return Ok(Self::RuleLoader);
        }
        let found = Self::VARIANTS.iter().find(|known| known.to_string().eq_ignore_ascii_case(name));
        found.copied().with_context(|| format!("there is no algorithm '{name}'"))
    }

    /// The first of Golly's algorithms that runs the rule.
    pub fn of(rule: &Rule) -> Self {
        match &rule.transition {
            Transition::Near(_) if rule.transition.states() == 2 => Self::QuickLife,
            Transition::Near(_) => Self::Generations,
            Transition::Larger(_) => Self::Larger,
            Transition::Table(table)
                if VonNeumann::VARIANTS.iter().any(|own| own.to_string() == table.name) =>
            {
                Self::JvN
            }
            Transition::Marked(_) => Self::Super,
            Transition::Table(_) => Self::RuleLoader,
        }
    }

    pub fn runs(self, rule: &Rule) -> bool {
        match (self, Self::of(rule)) {
            (Self::HashLife, Self::QuickLife) => !rule.transition.alternates(),
            (Self::RuleLoader, Self::QuickLife) => rule.transition == Transition::default(),
            (_, first) => self == first,
        }
    }

    pub fn usual_rule(self) -> &'static str {
        match self {
            Self::QuickLife | Self::HashLife | Self::RuleLoader => "B3/S23",
            Self::Generations => "12/34/3",
            Self::Larger => "R1,C0,M0,S2..3,B3..3,NM",
            Self::JvN => "JvN29",
            Self::Super => "LifeSuper",
        }
    }

    /// The base of the step, which is a power of it, when the algorithm has just been chosen.
    pub fn usual_base(self) -> u32 {
        if matches!(self, Self::QuickLife | Self::Larger) { 10 } else { 8 }
    }
}
