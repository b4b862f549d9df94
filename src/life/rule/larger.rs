//! Larger than Life and HROT: rules that count the live cells within some range.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use super::states::read_states;

/// The least and the greatest of some consecutive counts.
pub type Span = [u32; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outline {
    Square,
    Diamond,
    Disc,
}

impl Outline {
    const LETTERS: [(&str, Self); 3] = [("M", Self::Square), ("N", Self::Diamond), ("C", Self::Disc)];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Larger {
    range: u32,
    outline: Outline,
    states: u16,
    /// Whether a live cell is among its own neighbours.
    counts_itself: bool,
    birth: &'static [Span],
    survival: &'static [Span],
}

impl Larger {
    const LONGEST_RANGE: u32 = 500;

    pub fn range(&self) -> u32 {
        self.range
    }

    pub fn states(&self) -> u16 {
        self.states
    }

    /// How far the neighbourhood reaches to each side, `away` rows from its centre. Columns are the same.
    pub fn reach(&self, away: u32) -> u32 {
        match self.outline {
            Outline::Square => self.range,
            Outline::Diamond => self.range - away,
            Outline::Disc => (self.range * (self.range + 1) - away * away).isqrt(),
        }
    }

    /// The cells of the neighbourhood, its centre included.
    pub fn size(&self) -> u32 {
        (0..=2 * self.range).map(|row| 2 * self.reach(row.abs_diff(self.range)) + 1).sum()
    }

    /// The totals, the centre included, at which a cell lives next.
    pub fn totals(&self, live: bool) -> impl Iterator<Item = Span> + use<> {
        let (spans, uncounted) =
            if live { (self.survival, !self.counts_itself) } else { (self.birth, false) };
        spans.iter().map(move |span| span.map(|count| count + u32::from(uncounted)))
    }

    pub fn next(&self, live: bool, total: u32) -> bool {
        self.totals(live).any(|[least, most]| (least..=most).contains(&total))
    }

    /// Random limits, near the shares of the neighbourhood at which gliding blobs occur.
    pub(super) fn reshuffled(&self, random: &mut fastrand::Rng) -> Self {
        let mut count = |percent| (self.size() * random.u32(percent)).div_ceil(100);
        let (birth, survival) = ([count(22..31), count(34..42)], [count(22..31), count(42..58)]);
        Self { birth: interned(vec![birth]), survival: interned(vec![survival]), ..*self }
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

/// Keeps each list once and for good, so that rules can be copied.
fn interned(spans: Vec<Span>) -> &'static [Span] {
    static KNOWN: Mutex<BTreeSet<&'static [Span]>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = known.get(spans.as_slice()).copied().unwrap_or_else(|| spans.leak());
    known.insert(kept);
    kept
}

/// Sorts and joins counts such as `3`, `6-9` and `34..58`.
fn read_spans(fields: &[&str], size: u32) -> Result<&'static [Span], String> {
    let mut spans = Vec::new();
    for field in fields.iter().filter(|field| !field.is_empty()) {
        let (least, most) =
            field.split_once("..").or_else(|| field.split_once('-')).unwrap_or((field, field));
        match least.parse().ok().zip(most.parse().ok()) {
            None => return Err(format!("'{field}' is neither a count nor a range of counts")),
            Some((least, most)) if least > most => return Err(format!("the counts {field} run backwards")),
            Some((_, most)) if most > size => {
                return Err(format!("the neighbourhood has {size} cells, so {most} cannot be a count"));
            }
            Some(span) => spans.push(Span::from(span)),
        }
    }
    spans.sort_unstable();
    spans.dedup_by(|later, earlier| {
        let touches = later[0] <= earlier[1] + 1;
        earlier[1] = if touches { earlier[1].max(later[1]) } else { earlier[1] };
        touches
    });
    Ok(interned(spans))
}

impl FromStr for Larger {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_uppercase();
        let fields: Vec<&str> = text.split(',').collect();
        if !text.starts_with('R') {
            return Self::of_numbers(&fields);
        }
        // A key's values are its own field and the bare numbers after it.
        let mut groups = fields.chunk_by(|_, next| next.starts_with(|c: char| c.is_ascii_digit())).peekable();
        let mut take = |key: char| {
            let group = groups.next_if(|group| group[0].starts_with(key))?;
            Some([&[&group[0][1..]], &group[1..]].concat())
        };
        let [range, states, middle, survival, birth, outline] = ['R', 'C', 'M', 'S', 'B', 'N'].map(&mut take);
        let (Some(survival), Some(birth), None) = (survival, birth, groups.next()) else {
            return Err(example());
        };
        let single = |values: Option<Vec<&str>>, default: &str| {
            values.map_or(default.to_owned(), |values| values.join(","))
        };
        let range = single(range, "").parse().ok().filter(|range| (1..=Self::LONGEST_RANGE).contains(range));
        let outline = single(outline, "M");
        let known = Outline::LETTERS.into_iter().find(|(letter, _)| *letter == outline);
        let mut rule = Self {
            range: range.ok_or_else(|| format!("the range is from 1 to {}", Self::LONGEST_RANGE))?,
            outline: known
                .ok_or_else(|| format!("the neighbourhood N{outline} is not supported; NM, NN and NC are"))?
                .1,
            states: match &*single(states, "0") {
                "0" | "1" => 2,
                states => read_states(states)?,
            },
            counts_itself: match &*single(middle, "0") {
                "0" => false,
                "1" => true,
                _ => return Err("M is 1 to count the middle cell, or 0".to_owned()),
            },
            birth: &[],
            survival: &[],
        };
        (rule.birth, rule.survival) = (read_spans(&birth, rule.size())?, read_spans(&survival, rule.size())?);
        if rule.birth.len() != 1 || rule.survival.len() != 1 {
            if rule.counts_itself {
                return Err("with M1, S and B take one range of counts each".to_owned());
            } else if rule.next(false, 0) {
                return Err("birth with no neighbours (B0) is not supported with lists of counts".to_owned());
            }
        }
        Ok(rule)
    }
}

impl fmt::Display for Larger {
    /// In the form that every Golly reads where that can hold the rule, else as HROT.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "R{},C{},", self.range, if self.states == 2 { 0 } else { self.states })?;
        let list = |spans: &[Span]| {
            let text = |&[least, most]: &Span| {
                if least == most { least.to_string() } else { format!("{least}-{most}") }
            };
            spans.iter().map(text).collect::<Vec<_>>().join(",")
        };
        match (self.survival, self.birth) {
            ([survival], [birth]) => {
                let middle = u8::from(self.counts_itself);
                write!(f, "M{middle},S{}..{},B{}..{}", survival[0], survival[1], birth[0], birth[1])?;
            }
            (survival, birth) => write!(f, "S{},B{}", list(survival), list(birth))?,
        }
        let mut letters = Outline::LETTERS.into_iter().filter(|(_, outline)| *outline == self.outline);
        letters.try_for_each(|(letter, _)| write!(f, ",N{letter}"))
    }
}
