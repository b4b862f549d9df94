//! What a rule does to a cell, whatever the grid.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::diagram::Diagram;
use super::states::UNLIKE_HALVES;
use super::style::{Rgb, Style};
use super::{Coloured, Larger, LifeLike, Marked, Marks, Near, Neighbourhood, RuleTable, VonNeumann, foreign};
use crate::life::{DEAD, Generation, LIVE, Pattern, State, StateMap};

/// `Near` and `Larger` with more than two states go through them as `states::aged` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Transition {
    Near(Near),
    Larger(Arc<Larger>),
    Marked(Marked),
    Table(Arc<RuleTable>),
}

/// How much of a block a cell fills: `full`, less one of `ages` for each set bit of its age.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fading {
    pub full: u32,
    pub ages: [u32; 8],
}

impl Default for Fading {
    fn default() -> Self {
        Self { full: 1, ages: [0; _] }
    }
}

impl Transition {
    /// The dead state included.
    pub fn states(&self) -> u16 {
        match self {
            Self::Near(near) => near.states(),
            Self::Larger(larger) => larger.states(),
            Self::Marked(marked) => marked.marks().states(),
            Self::Table(table) => table.diagram.states(),
        }
    }

    /// How many bits a state less one takes. See `Pattern::ages`.
    pub fn age_bits(&self) -> usize {
        (u16::BITS - (self.states() - 2).leading_zeros()) as usize
    }

    /// How far a cell sees, and so how far anything can travel in a generation.
    pub fn range(&self) -> u32 {
        if let Self::Larger(larger) = self { larger.shape().reach() } else { 1 }
    }

    pub fn near(&self) -> Option<&Near> {
        if let Self::Near(near) = self { Some(near) } else { None }
    }

    pub fn marks(&self) -> Option<Marks> {
        if let Self::Marked(marked) = self { Some(marked.marks()) } else { None }
    }

    pub fn table(&self) -> Option<&Arc<RuleTable>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn coloured(&self) -> Option<Coloured> {
        self.table()?.coloured
    }

    /// The rule that decides who lives, if this one has colours or could be given some.
    pub fn base_for_colours(&self) -> Option<LifeLike> {
        self.coloured().map(Coloured::base).or_else(|| self.life_like())
    }

    /// The colours that a rule in colours brings with it, from state 1 on. Most leave that to the theme, and have none.
    pub fn own_paints(&self) -> Vec<Rgb> {
        let style = self.coloured().and(self.style());
        style.into_iter().flat_map(|style| style.colours.range(LIVE..)).map(|(_, &colour)| colour).collect()
    }

    pub fn style(&self) -> Option<&Style> {
        self.table().map(|table| &table.style).or(self.marks().map(Marks::style))
    }

    /// The kind of neighbourhood that the rule names, at any range. Every other shape counts as Moore.
    pub fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::Near(near) => near.neighbourhood(),
            Self::Larger(larger) if larger.shape().is_hexagonal() => Neighbourhood::Hexagonal,
            Self::Larger(larger) if larger.shape().is_von_neumann() => Neighbourhood::VonNeumann,
            Self::Larger(_) => Neighbourhood::Moore,
            Self::Marked(marked) => marked.base().neighbourhood(),
            Self::Table(table) => table.neighbourhood,
        }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.neighbourhood() == Neighbourhood::Hexagonal
    }

    pub fn is_triangular(&self) -> bool {
        matches!(self, Self::Larger(larger) if larger.shape().is_triangular())
    }

    /// Whether every cell sees the same ones of the eight around it, and no others.
    pub fn is_adjacent(&self) -> bool {
        self.range() == 1 && !self.is_triangular()
    }

    pub fn life_like(&self) -> Option<LifeLike> {
        self.near()?.life_like()
    }

    /// Whether even and odd generations are stepped differently.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Near(near) => matches!(near.stored_tables(), [even, odd] if even != odd),
            Self::Larger(larger) => matches!(larger.stored_totals(), [even, odd] if even != odd),
            Self::Marked(_) | Self::Table(_) => false,
        }
    }

    /// Refuses to give cells another generation's number if they would then go on differently.
    pub fn check_renumbering(&self, from: Generation, to: Generation) -> Result<(), &'static str> {
        if self.alternates() && from.0 % 2 != to.0 % 2 {
            return Err(
                "under a rule that has B0 or alternates, an odd generation must stay odd and an even one even",
            );
        }
        Ok(())
    }

    /// Whether cells that are moved so far go on to do the same. Moved by an odd number of triangles, they point
    /// the other way.
    pub fn is_alike_after_shift(&self, [dx, dy]: [i64; 2]) -> bool {
        !self.is_triangular() || (dx + dy) % 2 == 0
    }

    pub fn stirs_empty_space(&self) -> bool {
        match self {
            Self::Near(_) | Self::Marked(_) => false,
            Self::Larger(larger) => larger.stirs_empty_space(),
            Self::Table(table) => table.diagram.next(&[DEAD; 9]) != DEAD,
        }
    }

    /// For a rule that `is_adjacent`.
    pub fn diagram(&self, is_odd: bool) -> Arc<Diagram> {
        match self {
            Self::Near(near) => {
                let table = near.stored_tables()[usize::from(is_odd)];
                Near::diagram_of(table, &near.neighbourhood().places(), near.states()).into()
            }
            Self::Larger(larger) => larger.diagram(&larger.stored_totals()[usize::from(is_odd)]).into(),
            Self::Marked(marked) => marked.diagram().into(),
            Self::Table(table) => table.diagram.clone(),
        }
    }

    /// In blocks of `2^level` cells a side. A block of one cell tells its state.
    pub fn fading(&self, level: u32) -> Fading {
        let by_age = Fading { full: (self.states() - 1).into(), ages: std::array::from_fn(|bit| 1 << bit) };
        match self {
            _ if level > 0 && self.coloured().is_some() => Fading::default(),
            Self::Marked(marked) if level > 0 && marked.marks().is_by_parity() => {
                Fading { full: 8, ages: [7, 0, 0, 0, 0, 0, 0, 0] }
            }
            Self::Marked(_) | Self::Table(_) if level > 0 => Fading { full: 2 * by_age.full - 1, ..by_age },
            _ => by_age,
        }
    }

    /// The cells without those that are only a trail, a mark or a wall. Under a rule without marks, that is all.
    pub fn without_marked_ground(&self, cells: Pattern) -> Pattern {
        match self.marks() {
            Some(marks) => cells.with_states(|state| marks.is_live(state)),
            None => cells,
        }
    }

    /// The same rule with other marks, or with none. It has no colours.
    pub fn with_marks(&self, marks: Option<Marks>) -> Result<Self, String> {
        let base = match self {
            Self::Near(near) => *near,
            Self::Marked(marked) => marked.base(),
            _ if let Some(coloured) = self.coloured() => coloured.base().into(),
            _ => return Err(
                "History, Super and Investigator follow only rules of two states and range 1, such as B3/S23"
                    .to_owned(),
            ),
        };
        match marks {
            Some(marks) => Marked::new(base, marks).map(Self::Marked),
            None => Ok(Self::Near(base)),
        }
    }

    /// What becomes of its cells under another rule, or `None` if they stay as they are. Marked cells keep
    /// their life where the marks would mean something else.
    pub fn states_under(&self, other: &Self) -> Option<StateMap> {
        if let Some(coloured) = self.coloured() {
            // Every colour stays alive, as one of those that the other rule has.
            let kept = if other.table().is_some() { usize::from(other.states()) - 1 } else { 1 };
            let state =
                |state: usize| state.checked_sub(1).map_or(DEAD, |colour| (colour % kept + 1) as State);
            return (kept < coloured.colours().into()).then(|| std::array::from_fn(state));
        }
        let is_by_parity = |rule: &Self| rule.marks().is_some_and(Marks::is_by_parity);
        let kept = match self.marks() {
            _ if other.coloured().is_some() && self.table().is_none() => 2,
            Some(_) if other.table().is_none() && self.marks() != other.marks() => {
                if is_by_parity(self) && is_by_parity(other) { other.states() } else { 2 }
            }
            _ => other.states(),
        };
        let state = |state: usize| match state as State {
            state if u16::from(state) < kept => state,
            state if is_by_parity(self) => state & LIVE,
            _ => DEAD,
        };
        (kept < self.states()).then(|| std::array::from_fn(state))
    }

    /// Another rule with the same neighbourhood and states. A table has none.
    pub fn reshuffled(&self, random: &mut fastrand::Rng) -> Option<Self> {
        match self {
            Self::Near(near) => Some(Self::Near(near.reshuffled(random))),
            Self::Larger(larger) => Some(Self::Larger(larger.reshuffled(random).into())),
            Self::Marked(marked) => {
                Self::Near(marked.base().reshuffled(random)).with_marks(self.marks()).ok()
            }
            Self::Table(_) => None,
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

/// Reads the notations, and the few names that no rule file can take over.
impl FromStr for Transition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text: String = text.split_whitespace().collect();
        let (base, marks) = Marks::split(&text).map_or((&*text, None), |(base, marks)| (base, Some(marks)));
        let rule = match base.split_once('|') {
            Some((even, odd)) => {
                Self::of_one_notation(even)?.alternating_with(&Self::of_one_notation(odd)?)?
            }
            None => Self::of_one_notation(base)?,
        };
        if marks.is_some() { rule.with_marks(marks) } else { Ok(rule) }
    }
}

impl Transition {
    fn of_one_notation(text: &str) -> Result<Self, String> {
        if let Ok(rule) = text.parse::<VonNeumann>() {
            return Ok(Self::Table(rule.table()));
        }
        if text.eq_ignore_ascii_case("Life") {
            return Ok(Self::default());
        }
        if text.contains('|') {
            return Err("lifelens does not run more than two rules in turn".to_owned());
        }
        let larger = foreign::triangular(text).or_else(|| text.contains(',').then(|| text.parse()));
        let rule = match larger {
            Some(larger) => larger.map(|larger| Self::Larger(Arc::new(larger))),
            None => text.parse().map(Self::Near),
        };
        rule.map_err(|cause| match foreign::family_not_run(text) {
            Some(family) => format!("lifelens does not run this kind of rule. It is {family}"),
            None => cause,
        })
    }

    /// This rule in even generations, and the other in odd ones.
    pub fn alternating_with(&self, odd: &Self) -> Result<Self, String> {
        match (self, odd) {
            (Self::Near(even), Self::Near(odd)) => even.alternating_with(*odd).map(Self::Near),
            (Self::Larger(even), Self::Larger(odd)) => Ok(Self::Larger(even.alternating_with(odd)?.into())),
            _ => Err(UNLIKE_HALVES.to_owned()),
        }
    }
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Near(near) => near.fmt(f),
            Self::Larger(larger) => larger.fmt(f),
            Self::Marked(marked) => marked.fmt(f),
            Self::Table(table) => f.write_str(&table.name),
        }
    }
}
