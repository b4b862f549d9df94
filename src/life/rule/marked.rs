//! History, Super and Investigator: two-state rules with further states for marks, trails and walls.

use std::fmt;
use std::sync::LazyLock;

use super::diagram::{self, Diagram, MIDDLE};
use super::style::Style;
use super::table::TruthTable;
use super::{LifeLike, Near};
use crate::life::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Marks {
    History,
    Super,
    Investigator,
}

/// A bit for each state that some neighbour is in.
pub type Touched = u32;

const fn set<const N: usize>(states: [u32; N]) -> Touched {
    let mut set = 0;
    let mut index = 0;
    while index < N {
        set |= 1 << states[index];
        index += 1;
    }
    set
}

const ODD: Touched = 0xaaaa_aaaa;
/// The live states of Super that offspring inherit as a label.
const LABELS: Touched = ODD & !0 << 13;
const KILLERS: Touched = set([2, 3, 6, 7, 14, 16]);
const FEEDERS: Touched = set([8, 9, 12, 13, 14]);
const ALWAYS_COUNTED: Touched = set([1, 2, 4, 6, 8, 10, 12, 15, 16]);

impl Marks {
    pub const WALL: State = 6;

    /// Splits `LifeHistory` into `Life` and its suffix.
    pub fn split(name: &str) -> Option<(&str, Self)> {
        <Self as strum::VariantArray>::VARIANTS.iter().find_map(|&marks| {
            let suffix = marks.to_string();
            let (base, end) = name.split_at_checked(name.len().checked_sub(suffix.len())?)?;
            end.eq_ignore_ascii_case(&suffix).then_some((base, marks))
        })
    }

    pub fn states(self) -> u16 {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    /// Whether the odd states are the live ones.
    pub fn is_by_parity(self) -> bool {
        self != Self::Investigator
    }

    /// Whether the base rule sees `other` as live when it decides about `cell`.
    pub fn counts(self, cell: State, other: State) -> bool {
        let live = match (self, cell) {
            (Self::Investigator, 0) => ALWAYS_COUNTED | set([17, 19]),
            (Self::Investigator, _) => ALWAYS_COUNTED | set([18, 20]),
            _ => ODD,
        };
        live >> other & 1 == 1
    }

    /// `lives` is what the base rule decides.
    pub fn next(self, cell: State, lives: bool, touched: Touched) -> State {
        let touches = |states: Touched| touched & states != 0;
        if self == Self::Investigator {
            return match cell {
                0 => (touches(FEEDERS) || lives && (touches(set([1])) || !touches(set([15, 16])))).into(),
                1 => (lives && !touches(KILLERS)).into(),
                6 | 10 | 12 | 19 => cell + 1,
                7 | 11 | 13 | 20 => cell - 1,
                _ => cell,
            };
        }
        let is_live = cell % 2 == 1;
        let is_by_wall = touches(1 << Self::WALL);
        match cell {
            Self::WALL => cell,
            7 | 8 | 13.. if is_by_wall => 0,
            _ if is_live && lives && !is_by_wall => cell,
            5 => 4,
            1 | 3 | 7 | 9 | 11 => cell + 1,
            _ if is_live => 0,
            4 | 8 if lives => cell - 1,
            _ if lives && self == Self::History => 1,
            _ if lives => offspring(touched & ODD),
            14 => 0,
            16 if touches(ODD | set([14])) => 14,
            24 if touches(ODD | set([14, 18])) => 18,
            18 if touches(set([22])) => 22,
            20 if touches(set([18])) => 18,
            22 if touches(set([20])) => 20,
            _ => cell,
        }
    }

    /// Forgets what can no longer matter, which keeps the making of a diagram short.
    fn essence(self, cell: State, touched: Touched, may_live: bool) -> Touched {
        if self == Self::Investigator {
            return touched & [FEEDERS | set([1, 15, 16]), KILLERS].get(usize::from(cell)).unwrap_or(&0);
        }
        let is_born_anew = self == Self::Super && cell.is_multiple_of(2) && !matches!(cell, 4 | 6 | 8);
        let parents = match touched & ODD {
            _ if !is_born_anew => 0,
            parents if parents & set([1, 5]) != 0 || parents != 0 && !may_live => set([1]),
            parents if (parents & LABELS).count_ones() > 1 => parents & !LABELS | set([13, 15]),
            parents => parents,
        };
        let others = match cell {
            16 | 24 => set([6, 14, 18]),
            18 => set([6, 22]),
            20 => set([6, 18]),
            22 => set([6, 20]),
            _ => set([6]),
        };
        parents | touched & others
    }

    pub fn style(self) -> &'static Style {
        static STYLES: LazyLock<[Style; 3]> = LazyLock::new(|| {
            [Style::listing(SUPER[..7].iter().copied()), Style::listing(SUPER), Style::listing(INVESTIGATOR)]
        });
        &STYLES[self as usize]
    }
}

fn offspring(parents: Touched) -> State {
    let alone = |states: Touched| (states.count_ones() == 1).then(|| states.trailing_zeros() as State);
    let beside = |partner: u32| alone(parents & !(1 << partner)).filter(|_| parents >> partner & 1 == 1);
    let inherited = alone(parents).filter(|&state| state >= 9);
    let inherited = inherited.or(beside(3).filter(|&state| state >= 13));
    let inherited = inherited.or(beside(7).filter(|state| matches!(state, 9 | 11)));
    inherited.unwrap_or(if parents & set([1, 3, 5, 9, 11]) == 0 { 13 } else { 1 })
}

/// The theme colours the states that have no colour here.
const SUPER: [(&str, Option<u32>); 26] = [
    ("Dead", None),
    ("Live", None),
    ("Once live", None),
    ("Marked, live", Some(0xfff3b0)),
    ("Marked, dead", Some(0xe5484d)),
    ("Start, live", Some(0xffc53d)),
    ("Wall", Some(0x70757f)),
    ("Mark 3, live", Some(0xff8ad8)),
    ("Mark 3, dead", Some(0x8e3b78)),
    ("Mark 4, live", Some(0x8fb8ff)),
    ("Mark 4, dead", Some(0x34508c)),
    ("Mark 5, live", Some(0xffa366)),
    ("Mark 5, dead", Some(0x8a4a22)),
    ("Label 1, live", Some(0xe8e8f0)),
    ("Erasing", Some(0xb04a3a)),
    ("Label 2, live", Some(0x9be564)),
    ("Erased when touched", Some(0x4f7a3a)),
    ("Label 3, live", Some(0x4fe0e8)),
    ("Cycle 1", Some(0x2a7a86)),
    ("Label 4, live", Some(0xc9a0ff)),
    ("Cycle 3", Some(0x63479a)),
    ("Label 5, live", Some(0xff7a8a)),
    ("Cycle 2", Some(0x96414f)),
    ("Label 6, live", Some(0xf0e060)),
    ("Cycles when touched", Some(0x857a30)),
    ("Label 7, live", Some(0x5aa0ff)),
];

const INVESTIGATOR: [(&str, Option<u32>); 21] = [
    ("Dead", None),
    ("Live", None),
    ("Kills, live", Some(0xff6b6b)),
    ("Kills, dead", Some(0xa02a2a)),
    ("Fixed, live", Some(0xf0f0f0)),
    ("Fixed, dead", Some(0x70757f)),
    ("Kills, blinks, live", Some(0xffa366)),
    ("Kills, blinks, dead", Some(0x9a5220)),
    ("Feeds, live", Some(0x9be564)),
    ("Feeds, dead", Some(0x3f7a2a)),
    ("Blinks, live", Some(0xffe066)),
    ("Blinks, dead", Some(0x8a7a28)),
    ("Feeds, blinks, live", Some(0x4fe0e8)),
    ("Feeds, blinks, dead", Some(0x22767e)),
    ("Flips its neighbours", Some(0xff5ad8)),
    ("Live, but no sole parent", Some(0x8fb8ff)),
    ("Kills, and no sole parent", Some(0x3a5ad0)),
    ("Live for births", Some(0xc9a0ff)),
    ("Live for survival", Some(0x7a4fd0)),
    ("Blinks, live for births", Some(0xffb8c8)),
    ("Blinks, live for survival", Some(0xb0607a)),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marked {
    base: Near,
    marks: Marks,
}

impl Marked {
    pub fn new(base: Near, marks: Marks) -> Result<Self, String> {
        let [even, odd] = base.stored_tables();
        if base.states() > 2 {
            Err(format!("{marks} follows only rules of two states"))
        } else if even != odd {
            Err(format!("with B0, {marks} needs survival with every neighbour live"))
        } else {
            Ok(Self { base, marks })
        }
    }

    pub fn base(&self) -> Near {
        self.base
    }

    pub fn marks(&self) -> Marks {
        self.marks
    }

    pub fn table(&self) -> TruthTable {
        self.base.stored_tables()[0]
    }

    pub fn diagram(&self) -> Diagram {
        let marks = self.marks;
        let places = self.base.neighbourhood().places();
        let table = self.table();
        let base = Near::diagram_of(table, &places, 2);
        let entries = base.entries();
        // A node of the base rule under which no cell lives has no use for parents.
        let mut may_live = vec![false; entries.len()];
        mark_living(entries, 0, places.len(), &mut may_live);
        diagram::of_summaries(
            marks.states(),
            &places,
            (0, 0, 0),
            |&(cell, node, touched): &(State, u32, Touched), place, state| {
                let (cell, touched) = if place == MIDDLE { (state, 0) } else { (cell, touched | 1 << state) };
                let entry = node as usize + usize::from(marks.counts(cell, state));
                (cell, entries[entry], marks.essence(cell, touched, may_live[entry]))
            },
            |&(cell, lives, touched)| marks.next(cell, lives == 1, touched),
        )
    }
}

/// Marks the entries of a two-state diagram from which a live result can be reached.
fn mark_living(entries: &[u32], node: usize, levels: usize, marks: &mut [bool]) -> bool {
    for entry in [node, node + 1] {
        let child = entries[entry] as usize;
        marks[entry] = if levels == 1 { child == 1 } else { mark_living(entries, child, levels - 1, marks) };
    }
    marks[node] || marks[node + 1]
}

impl fmt::Display for Marked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.base == LifeLike::LIFE.into() {
            f.write_str("Life")?
        } else {
            self.base.fmt(f)?
        }
        self.marks.fmt(f)
    }
}
