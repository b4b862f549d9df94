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

    /// Whether a state is a live cell, and not a trail, a mark on the ground or a wall.
    pub fn is_live(self, state: State) -> bool {
        let live = if self.is_by_parity() { ODD } else { ALWAYS_COUNTED };
        live.unbounded_shr(state.into()) & 1 == 1
    }

    /// Whether a state only tells that a cell once lived.
    pub fn is_trail(self, state: State) -> bool {
        self.is_by_parity() && matches!(state, 2 | 10 | 12)
    }

    /// A cell that is made live or dead by hand, and keeps its mark. It leaves no trail.
    pub fn with_life(self, state: State, lives: bool) -> State {
        match state {
            _ if self.is_live(state) == lives => state,
            4 | 8 if lives && self.is_by_parity() => state - 1,
            _ if lives => 1,
            3 | 5 if self.is_by_parity() => 4,
            7 if self.is_by_parity() => 8,
            _ => 0,
        }
    }

    /// What a paste makes of a cell that is filled in both. As under the base rule, a trail or a mark erases no life,
    /// and with `flips` two live cells cancel. A mark outlasts a plain cell and a trail.
    pub fn pasted(self, old: State, new: State, flips: bool) -> State {
        let is_plain = |state: State| state == 1 || self.is_trail(state);
        if !self.is_by_parity() || new == Self::WALL {
            return if flips { 0 } else { new };
        }
        let lives = if flips {
            self.is_live(old) != self.is_live(new)
        } else {
            self.is_live(old) || self.is_live(new)
        };
        self.with_life(if is_plain(new) { old } else { new }, lives)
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

/// The colours are those of Golly and LifeViewer, since the forum names the states by them. The theme colours the dead.
const SUPER: [(&str, Option<u32>); 26] = [
    ("Dead", None),
    ("Live (green)", Some(0x00ff00)),
    ("Once live (blue)", Some(0x0000a0)),
    ("Marked, live (white)", Some(0xf0fff0)),
    ("Marked, dead (red)", Some(0xff0000)),
    ("Start, live (yellow)", Some(0xffff00)),
    ("Wall (grey)", Some(0x606060)),
    ("Mark 3, live", Some(0xff69b4)),
    ("Mark 3, dead", Some(0x800080)),
    ("Mark 4, live", Some(0x00bfff)),
    ("Mark 4, dead", Some(0x004080)),
    ("Mark 5, live", Some(0x40e0d0)),
    ("Mark 5, dead", Some(0x008040)),
    ("Label 1, live", Some(0xffffff)),
    ("Erasing", Some(0xff6347)),
    ("Label 2, live", Some(0xfa8072)),
    ("Erased when touched", Some(0xdb7093)),
    ("Label 3, live", Some(0xffa500)),
    ("Cycle 1", Some(0xf5deb3)),
    ("Label 4, live", Some(0x00ffff)),
    ("Cycle 3", Some(0xc0c0c0)),
    ("Label 5, live", Some(0xc0ff80)),
    ("Cycle 2", Some(0xffb6c1)),
    ("Label 6, live", Some(0x00ff7f)),
    ("Cycles when touched", Some(0x010101)),
    ("Label 7, live", Some(0xff007f)),
];

const INVESTIGATOR: [(&str, Option<u32>); 21] = [
    ("Dead", None),
    ("Live", Some(0x00ec5b)),
    ("Kills, live", Some(0x00c0fe)),
    ("Kills, dead", Some(0xfe0000)),
    ("Fixed, live", Some(0xfefefe)),
    ("Fixed, dead", Some(0x4b4b4b)),
    ("Kills, blinks, live", Some(0xe929fe)),
    ("Kills, blinks, dead", Some(0x400080)),
    ("Feeds, live", Some(0xfee600)),
    ("Feeds, dead", Some(0x968000)),
    ("Blinks, live", Some(0x82c800)),
    ("Blinks, dead", Some(0x007828)),
    ("Feeds, blinks, live", Some(0xfe8c00)),
    ("Feeds, blinks, dead", Some(0x8c4600)),
    ("Flips its neighbours", Some(0x0000fe)),
    ("Live, but no sole parent", Some(0xc0c0c0)),
    ("Kills, and no sole parent", Some(0x808080)),
    ("Live for births", Some(0xfe708c)),
    ("Live for survival", Some(0xae00a8)),
    ("Blinks, live for births", Some(0x00987f)),
    ("Blinks, live for survival", Some(0x00493b)),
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
        } else if base.halves().is_some() {
            Err(format!("lifelens does not run {marks} over two rules that alternate"))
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
