//! Von Neumann's 29 states, and the two rules of 32 that Nobili and Hutton made of them.

use std::sync::{Arc, OnceLock};

use super::RuleTable;
use super::diagram::{self, Diagram, MIDDLE, Surroundings};
use super::style::{Icons, Style};
use crate::life::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum VonNeumann {
    #[strum(to_string = "JvN29", serialize = "JvN-29")]
    JvN29,
    #[strum(to_string = "Nobili32", serialize = "JvN-32")]
    Nobili32,
    #[strum(to_string = "Hutton32", serialize = "modJvN-32")]
    Hutton32,
}

/// The places to the east, north, west and south, which are directions 0 to 3.
const SIDES: [usize; 4] = [5, 1, 3, 7];
const FIRST_ARROW: State = 9;
const CONFLUENT: State = 25;
/// What the states up to 8 become, without a hit and with one.
const BUILDING: [[State; 2]; 9] =
    [[0, 1], [2, 3], [4, 5], [6, 7], [8, 11], [12, 17], [18, 19], [20, 25], [9, 10]];

#[derive(Clone, Copy)]
struct Arrow {
    direction: usize,
    is_excited: bool,
    is_special: bool,
}

impl Arrow {
    fn of(state: State) -> Option<Self> {
        let code = state.checked_sub(FIRST_ARROW).filter(|&code| code < 16)?;
        Some(Self { direction: usize::from(code % 4), is_excited: code & 4 != 0, is_special: code & 8 != 0 })
    }

    fn state(self) -> State {
        FIRST_ARROW
            + (self.direction % 4) as State
            + 4 * State::from(self.is_excited)
            + 8 * State::from(self.is_special)
    }

    /// The arrow on this side of a cell, if it points at the cell.
    fn inward(state: State, side: usize) -> Option<Self> {
        Self::of(state).filter(|arrow| arrow.direction == (side + 2) % 4)
    }
}

fn emits(state: State, side: usize) -> bool {
    matches!(state, 27 | 28 | 31) || state == 29 + (side % 2) as State
}

/// A cell's four neighbours, by direction.
#[derive(Clone, Copy)]
struct Neighbours([State; 4]);

impl Neighbours {
    fn inward(self) -> impl Iterator<Item = Arrow> {
        // Hutton's rule looks in this order.
        [2, 3, 0, 1].into_iter().filter_map(move |side| Arrow::inward(self.0[side], side))
    }

    fn ordinary(self) -> impl Iterator<Item = Arrow> {
        self.inward().filter(|arrow| !arrow.is_special)
    }

    fn is_hit_by(self, is_special: bool) -> bool {
        self.inward().any(|arrow| arrow.is_excited && arrow.is_special == is_special)
    }

    fn has_outward(self, side: usize) -> bool {
        Arrow::of(self.0[side]).is_some() && Arrow::inward(self.0[side], side).is_none()
    }

    fn feed(self, arrow: Arrow) -> bool {
        (0..4).filter(|&side| side != arrow.direction).any(|side| {
            let hits = |other: Arrow| other.is_excited && other.is_special == arrow.is_special;
            emits(self.0[side], side) || Arrow::inward(self.0[side], side).is_some_and(hits)
        })
    }

    fn crossing(self) -> State {
        let is_hit =
            |axis: usize| self.ordinary().any(|arrow| arrow.is_excited && arrow.direction % 2 == axis);
        [CONFLUENT, 29, 30, 31][usize::from(is_hit(0)) + 2 * usize::from(is_hit(1))]
    }
}

impl VonNeumann {
    pub fn states(self) -> u16 {
        if self == Self::JvN29 { 29 } else { 32 }
    }

    pub fn table(self) -> Arc<RuleTable> {
        static TABLES: [OnceLock<Arc<RuleTable>>; 3] = [const { OnceLock::new() }; _];
        let make = || RuleTable {
            coloured: None,
            name: self.to_string(),
            diagram: Arc::new(self.diagram()),
            neighbourhood: super::Neighbourhood::Moore,
            style: self.style(),
            text: None,
            path: None,
        };
        TABLES[self as usize].get_or_init(|| Arc::new(make())).clone()
    }

    pub(super) fn next(self, cells: &Surroundings) -> State {
        let cell = cells[MIDDLE];
        let around = Neighbours(SIDES.map(|place| cells[place]));
        match Arrow::of(cell) {
            Some(arrow) => {
                let building = (self == Self::Hutton32).then(|| hutton_arrow(arrow, around)).flatten();
                let usual = Arrow { is_excited: around.feed(arrow), ..arrow };
                building.unwrap_or(if around.is_hit_by(!arrow.is_special) { 0 } else { usual.state() })
            }
            None if cell >= CONFLUENT => self.confluent(cell, around),
            None if self == Self::Hutton32 => hutton_building(cell, around),
            None => BUILDING[usize::from(cell)][usize::from(around.inward().any(|arrow| arrow.is_excited))],
        }
    }

    fn confluent(self, cell: State, around: Neighbours) -> State {
        let is_on = around.ordinary().count() > 0 && around.ordinary().all(|arrow| arrow.is_excited);
        let crosses = match self {
            Self::JvN29 => false,
            Self::Nobili32 => (0..2).all(|axis| {
                around.ordinary().any(|arrow| arrow.direction % 2 == axis)
                    && (around.has_outward(axis) || around.has_outward(axis + 2))
            }),
            Self::Hutton32 => {
                let is_among_arrows = around.0.into_iter().all(|state| Arrow::of(state).is_some());
                cell >= 29 || cell == CONFLUENT && is_among_arrows && around.inward().count() == 2
            }
        };
        if around.is_hit_by(true) {
            0
        } else if crosses {
            around.crossing()
        } else if self == Self::Nobili32 && !is_on && !(0..4).any(|side| around.has_outward(side)) {
            if cell >= 29 { CONFLUENT } else { cell }
        } else {
            CONFLUENT + State::from(is_on) + 2 * State::from(matches!(cell, 26 | 28))
        }
    }

    fn diagram(self) -> Diagram {
        let read = |cells: &Surroundings, place: usize, state: State| {
            let mut cells = *cells;
            cells[place] = match SIDES.iter().position(|&side| side == place) {
                // Only an arrow's target matters in more ways than these.
                Some(side) if Arrow::of(cells[MIDDLE]).is_none_or(|arrow| arrow.direction != side) => {
                    match Arrow::of(state) {
                        Some(_) if Arrow::inward(state, side).is_some() => state,
                        Some(_) => FIRST_ARROW + side as State,
                        None => 27 * State::from(emits(state, side)),
                    }
                }
                _ => state,
            };
            cells
        };
        diagram::of_summaries(self.states(), &[&[MIDDLE], &SIDES[..]].concat(), [0; 9], read, |cells| {
            self.next(cells)
        })
    }

    fn style(self) -> Style {
        let describe = |state: State| match Arrow::of(state) {
            Some(Arrow { direction, is_excited, is_special }) => {
                let kind = usize::from(is_excited) + 2 * usize::from(is_special);
                let name = ["Ordinary", "Ordinary, excited", "Special", "Special, excited"][kind];
                (
                    format!("{name}, {}", ["east", "north", "west", "south"][direction]),
                    [0x5a78f0, 0x5ae88a, 0xe5484d, 0xff8ae8][kind],
                )
            }
            None if state == 0 => ("Ground".to_owned(), 0),
            None if state < FIRST_ARROW => {
                (format!("Being built, {state:b}"), 0xff7a20 + 0x000e00 * u32::from(state))
            }
            None => {
                let index = usize::from(state - CONFLUENT);
                let name = [
                    "quiet",
                    "about to emit",
                    "emitting",
                    "emitting twice",
                    "across",
                    "up and down",
                    "both ways",
                ][index];
                (
                    format!("Confluent, {name}"),
                    [0xd9923a, 0xf5c84a, 0xf5f06a, 0xffffff, 0x7ae8f0, 0x7ac0ff, 0xc8fff8][index],
                )
            }
        };
        let states: Vec<(String, u32)> = (0..self.states() as State).map(describe).collect();
        let icons = Icons::drawn(self.states(), |state, x, y| match Arrow::of(state) {
            Some(arrow) => {
                let (ahead, aside) = [(x, y), (-y, x), (-x, y), (y, x)][arrow.direction];
                if ahead < 0.0 {
                    ahead > -0.9 && aside.abs() < 0.24
                } else {
                    aside.abs() < 0.85 * (0.92 - ahead)
                }
            }
            None if state >= CONFLUENT => x.abs() + y.abs() < 0.95,
            None => x.hypot(y) < 0.7,
        });
        Style {
            icons: vec![icons],
            ..Style::listing(states.iter().map(|(name, colour)| (&**name, Some(*colour))))
        }
    }
}

/// Where Hutton's arrows differ from von Neumann's: at the tip of a path that is being built.
fn hutton_arrow(arrow: Arrow, around: Neighbours) -> Option<State> {
    let target = around.0[arrow.direction];
    let is_fed = around.feed(arrow);
    let is_struck = around.is_hit_by(false);
    if arrow.is_special {
        let ordinary = Arrow { is_special: false, ..arrow };
        return match target {
            _ if !arrow.is_excited => None,
            0 => Some(Arrow { is_excited: around.is_hit_by(true), ..arrow }.state()),
            _ if around.ordinary().count() == 0 => None,
            1..=4 => Some(if is_struck { ordinary } else { arrow }.state()),
            5..=8 => Some(if is_struck { 0 } else { Arrow { is_excited: false, ..ordinary }.state() }),
            _ => None,
        };
    }
    match (target, arrow.is_excited, is_fed) {
        _ if around.is_hit_by(true) => None,
        (8 | 17..=20, _, true) | (4, true, true) | (5, false, true) => Some(0),
        (7, true, _) => Some(is_fed.into()),
        (0..=3, true, false) => Some(Arrow { is_special: true, ..arrow }.state()),
        _ => None,
    }
}

fn hutton_building(cell: State, around: Neighbours) -> State {
    let Some(first) = around.inward().find(|arrow| arrow.is_excited) else {
        return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(cell)];
    };
    let quiet = |is_special: bool, turns: usize| {
        Arrow { direction: first.direction + turns, is_excited: false, is_special }.state()
    };
    match (cell, around.is_hit_by(false)) {
        (0 | 8, false) => quiet(false, 0),
        (4, true) => quiet(false, 2),
        (5, false) => quiet(false, 3),
        (5, true) if first.is_special => CONFLUENT + first.direction as State,
        (5, true) => quiet(true, 0),
        (6, is_struck) => quiet(true, 1 + usize::from(is_struck)),
        (7, false) => quiet(true, 3),
        (8, true) => quiet(false, 1),
        (_, is_struck) => BUILDING[usize::from(cell)][usize::from(is_struck)],
    }
}
