//! Larger than Life and HROT: rules that count the live cells within some range.

mod shape;

use std::fmt;
use std::str::FromStr;

pub use shape::NeighbourhoodShape;

use super::diagram::{self, Diagram, MIDDLE};
use super::near::Neighbourhood;
use super::states::{HALF_WITH_B0, UNLIKE_HALVES, aged, read_states};
use crate::life::{LIVE, State};

/// The least and the greatest of some consecutive counts.
pub type Span = [u32; 2];

/// The totals at which a dead cell and a live one live next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Totals(pub [Vec<Span>; 2]);

impl Totals {
    pub fn favour(&self, live: bool, total: i32) -> bool {
        total.try_into().is_ok_and(|total| holds(&self.0[usize::from(live)], total))
    }
}

fn holds(spans: &[Span], count: u32) -> bool {
    spans.iter().any(|&[least, most]| (least..=most).contains(&count))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Larger {
    shape: NeighbourhoodShape,
    states: u16,
    /// Whether the rule has `M1`, under which a live cell adds 1 to its own total.
    counts_itself: bool,
    birth: Vec<Span>,
    survival: Vec<Span>,
    /// The rule for odd generations, under two rules that alternate.
    odd: Option<Box<Larger>>,
}

impl Larger {
    pub fn shape(&self) -> &NeighbourhoodShape {
        &self.shape
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// This rule in even generations, and the other in odd ones.
    pub fn alternating_with(&self, odd: &Self) -> Result<Self, String> {
        if (&self.shape, self.states) != (&odd.shape, odd.states) {
            return Err(UNLIKE_HALVES.to_owned());
        }
        if [self, odd].iter().any(|half| holds(&half.birth, 0) || half.stirs_empty_space()) {
            return Err(HALF_WITH_B0.to_owned());
        }
        Ok(Self { odd: (self != odd).then(|| Box::new(odd.clone())), ..self.clone() })
    }

    /// For even and odd generations, with the centre weighed as `NeighbourhoodShape::weight` has it. Under B0 two-state
    /// cells are kept as `Near::stored_tables` says.
    pub fn stored_totals(&self) -> [Totals; 2] {
        let own = i64::from(!self.shape.weighs_centre());
        let most = i64::from(self.shape.limits()[1]) - own;
        let moved = |spans: &[Span], by: i64, most: i64| -> Vec<Span> {
            let ends = spans
                .iter()
                .map(|span| [(i64::from(span[0]) + by).max(0), (i64::from(span[1]) + by).min(most)]);
            ends.filter(|[first, last]| first <= last).map(|span| span.map(|end| end as u32)).collect()
        };
        let added_by_m1 = i64::from(self.counts_itself && self.shape.heeds_m1());
        let birth = moved(&self.birth, 0, most);
        let survival = moved(&self.survival, -added_by_m1, most);
        let totals =
            |birth: Vec<Span>, survival: Vec<Span>| Totals([birth, moved(&survival, own, most + own)]);
        if let Some(odd) = &self.odd {
            let [odd_totals, _] = odd.stored_totals();
            return [totals(birth, survival), odd_totals];
        }
        if self.states > 2 || self.shape.empty_total() != 0 || !holds(&birth, 0) {
            return [(); 2].map(|()| totals(birth.clone(), survival.clone()));
        }
        let most = most as u32;
        let mirrored = |spans: &[Span]| {
            spans.iter().rev().map(|span| [most - span[1], most - span[0]]).collect::<Vec<_>>()
        };
        let others = |spans: &[Span]| {
            let starts = [0].into_iter().chain(spans.iter().map(|span| span[1] + 1));
            let ends = spans.iter().map(|span| span[0]).chain([most + 1]);
            starts.zip(ends).filter(|(start, end)| start < end).map(|(start, end)| [start, end - 1]).collect()
        };
        if holds(&survival, most) {
            [(); 2].map(|()| totals(others(&mirrored(&survival)), others(&mirrored(&birth))))
        } else {
            [totals(others(&birth), others(&survival)), totals(mirrored(&survival), mirrored(&birth))]
        }
    }

    pub fn stirs_empty_space(&self) -> bool {
        self.stored_totals().iter().any(|totals| totals.favour(false, self.shape.empty_total()))
    }

    /// For a rule that sees only the adjacent cells, and the same ones from every cell.
    pub fn diagram(&self, totals: &Totals) -> Diagram {
        diagram::of_summaries(
            self.states,
            &Neighbourhood::Moore.places(),
            (0, 0),
            |&(cell, total): &(State, i32), place, state| {
                let cell = if place == MIDDLE { state } else { cell };
                let weight = self.shape.weight(place as i32 % 3 - 1, place as i32 / 3 - 1);
                (cell, if cell > LIVE { 0 } else { total + weight * self.shape.state_weight(state) })
            },
            |&(cell, total)| aged(cell, totals.favour(cell == LIVE, total), self.states),
        )
    }

    /// Random limits, near the shares of the neighbourhood at which gliding blobs occur.
    pub(super) fn reshuffled(&self, random: &mut fastrand::Rng) -> Self {
        let size = self.shape.limits()[1] as u64;
        let mut count = |percent| (size * u64::from(random.u32(percent))).div_ceil(100) as u32;
        let birth = [count(22..31), count(34..42)];
        let survival = [count(22..31), count(42..58)];
        Self { birth: vec![birth], survival: vec![survival], odd: None, ..self.clone() }
    }

    /// With one end of its first counts for birth or survival moved by one.
    pub(super) fn nudged(&self, random: &mut fastrand::Rng) -> Self {
        let mut next = self.clone();
        let most = self.shape.limits()[1].cast_unsigned();
        let spans = if random.bool() { &mut next.birth } else { &mut next.survival };
        let ceiling = spans.get(1).map_or(most, |second| second[0] - 2);
        let [least, last] = spans.first().copied().unwrap_or([most / 3 + 1; 2]);
        let choices = [
            [least.saturating_sub(1), last],
            [least + 1, last],
            [least, last.saturating_sub(1)],
            [least, last + 1],
        ];
        let fitting: Vec<Span> = choices
            .into_iter()
            .filter(|&[least, last]| (1..=last).contains(&least) && last <= ceiling)
            .collect();
        if let Some(span) = random.choice(fitting) {
            spans.splice(..spans.len().min(1), [span]);
        }
        next
    }

    /// Kellie Evans's `5,34,45,34,58`.
    fn of_numbers(fields: &[&str]) -> Result<Self, String> {
        let [range, least_birth, most_birth, least_survival, most_survival] = fields else {
            return Err(example());
        };
        format!("R{range},C0,M1,S{least_survival}..{most_survival},B{least_birth}..{most_birth},NM").parse()
    }
}

fn example() -> String {
    "a rule with commas is written like R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8".to_owned()
}

/// Sorts and joins counts such as `3`, `6-9` and `34..58`.
fn read_spans(fields: &[&str], size: u32) -> Result<Vec<Span>, String> {
    let mut spans = Vec::new();
    for field in fields.iter().filter(|field| !field.is_empty()) {
        let (least, most) =
            field.split_once("..").or_else(|| field.split_once('-')).unwrap_or((field, field));
        match least.parse().ok().zip(most.parse().ok()) {
            None => return Err(format!("'{field}' is neither a count nor a range of counts")),
            Some((least, most)) if least > most => return Err(format!("the counts {field} run backwards")),
            Some((_, most)) if most > size => {
                return Err(format!("the neighbourhood adds up to {size}, so {most} cannot be a count"));
            }
            Some(span) => spans.push(Span::from(span)),
        }
    }
    spans.sort_unstable();
    spans.dedup_by(|later, earlier| {
        let touches = later[0] <= earlier[1] + 1;
        if touches {
            earlier[1] = earlier[1].max(later[1]);
        }
        touches
    });
    Ok(spans)
}

impl FromStr for Larger {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_uppercase();
        let (text, shape) = text.split_once(",N").unwrap_or((&text, "M"));
        let fields: Vec<&str> = text.split(',').collect();
        if !text.starts_with('R') {
            return if shape == "M" { Self::of_numbers(&fields) } else { Err(example()) };
        }
        // A key's values are its own field and the bare numbers after it.
        let mut groups = fields.chunk_by(|_, next| next.starts_with(|c: char| c.is_ascii_digit())).peekable();
        let mut take = |key: char| {
            let group = groups.next_if(|group| group[0].starts_with(key))?;
            Some([&[&group[0][1..]], &group[1..]].concat())
        };
        let [range, states, middle, survival, birth] = ['R', 'C', 'M', 'S', 'B'].map(&mut take);
        let (Some(survival), Some(birth), None) = (survival, birth, groups.next()) else {
            return Err(example());
        };
        let single = |values: Option<Vec<&str>>, default: &str| {
            values.map_or(default.to_owned(), |values| values.join(","))
        };
        let states = match &*single(states, "0") {
            "0" | "1" => 2,
            states => read_states(states)?,
        };
        let shape = NeighbourhoodShape::new(single(range, "").parse().unwrap_or(0), shape, states)?;
        let counts_itself = match &*single(middle, "0") {
            "0" => false,
            "1" => true,
            _ => return Err("M is 1 to count the middle cell, or 0".to_owned()),
        };
        // The limits of the other shapes already include 1 for the middle cell.
        let size = shape.limits()[1] as u32 + u32::from(counts_itself && shape.weighs_centre());
        let birth = read_spans(&birth, size)?;
        let survival = read_spans(&survival, size)?;
        if counts_itself && (birth.len() != 1 || survival.len() != 1) {
            return Err("with M1, S and B take one range of counts each".to_owned());
        }
        Ok(Self { shape, states, counts_itself, birth, survival, odd: None })
    }
}

impl fmt::Display for Larger {
    /// In the form that every Golly reads where that can hold the rule, else as HROT.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "R{},C{},", self.shape.radius(), if self.states == 2 { 0 } else { self.states })?;
        let list = |spans: &[Span]| {
            let text = |&[least, most]: &Span| {
                if least == most { least.to_string() } else { format!("{least}-{most}") }
            };
            spans.iter().map(text).collect::<Vec<_>>().join(",")
        };
        match (&self.survival[..], &self.birth[..]) {
            ([survival], [birth]) => {
                let middle = u8::from(self.counts_itself);
                write!(f, "M{middle},S{}..{},B{}..{}", survival[0], survival[1], birth[0], birth[1])?;
            }
            (survival, birth) => write!(f, "S{},B{}", list(survival), list(birth))?,
        }
        write!(f, ",N{}", self.shape.text())?;
        match &self.odd {
            Some(odd) => write!(f, "|{odd}"),
            None => Ok(()),
        }
    }
}
