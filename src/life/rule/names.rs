//! Well-known rules by name, from `assets/rule-names.tsv`.

use std::sync::LazyLock;

use super::{Marks, Transition};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RuleName {
    pub name: &'static str,
    rule: &'static str,
    /// What some other programs mean by the name, if that differs.
    elsewhere: &'static str,
    pub preset: Option<Preset>,
}

/// What the window says of a rule that it lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub family: &'static str,
    /// The side and the density of a soup that shows the rule off.
    pub soup: (u32, f64),
    pub description: &'static str,
}

impl RuleName {
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<RuleName>> = LazyLock::new(|| {
            let lines = include_str!("../../../assets/rule-names.tsv").lines();
            lines.filter(|line| !line.starts_with('#')).map(RuleName::of_line).collect()
        });
        &ALL
    }

    fn of_line(line: &'static str) -> Self {
        let mut columns = line.split('\t');
        let [name, rule, elsewhere, family, side, density, description] =
            [(); _].map(|()| columns.next().unwrap_or_default());
        let soup = side.parse().ok().zip(density.parse().ok());
        Self { name, rule, elsewhere, preset: soup.map(|soup| Preset { family, soup, description }) }
    }

    pub fn presets() -> impl Iterator<Item = (&'static Self, Preset)> {
        Self::all().iter().filter_map(|name| Some((name, name.preset?)))
    }

    /// Case, spaces and apostrophes matter only where they tell two names apart.
    pub fn find(name: &str) -> Option<&'static Self> {
        static SIMPLIFIED: LazyLock<Vec<String>> =
            LazyLock::new(|| RuleName::all().iter().map(|known| simplified(known.name)).collect());
        let wanted = simplified(name);
        let exact = Self::all().iter().find(|known| known.name == name);
        exact
            .or_else(|| SIMPLIFIED.iter().position(|known| *known == wanted).map(|place| &Self::all()[place]))
    }

    /// The rule of a well-known name, which may have the suffix of some marks.
    pub fn meaning_of(name: &str) -> Option<Transition> {
        if let Some((even, odd)) = name.split_once('|').filter(|(_, odd)| !odd.contains('|')) {
            let half = |half: &str| Self::meaning_of(half.trim()).or_else(|| half.parse().ok());
            return half(even)?.alternating_with(&half(odd)?).ok();
        }
        Self::find(name).map(Self::transition).or_else(|| {
            let (base, marks) = Marks::split(name)?;
            Self::find(base)?.transition().with_marks(Some(marks)).ok()
        })
    }

    /// The preset with this rule.
    pub fn of(transition: &Transition) -> Option<&'static Self> {
        static RULES: LazyLock<Vec<Transition>> =
            LazyLock::new(|| RuleName::presets().map(|(name, _)| name.transition()).collect());
        Self::presets().zip(&*RULES).find(|(_, rule)| *rule == transition).map(|((name, _), _)| name)
    }

    pub fn transition(&self) -> Transition {
        self.rule.parse().expect("a test reads every name's rule")
    }

    pub fn warning(&self) -> Option<String> {
        let Self { name, rule, elsewhere, .. } = self;
        (!elsewhere.is_empty())
            .then(|| format!("'{name}' means {rule} here, but {elsewhere} in some other programs"))
    }
}

/// A hyphen inside a name only joins words, but one at the end or after a plus is a minus.
pub fn simplified(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace('&', "and").replace([' ', '\t', '\'', '’', '_'], "");
    let (words, signs) = name.split_at(name.find('+').unwrap_or(name.trim_end_matches('-').len()));
    words.replace('-', "") + signs
}

/// The one of `known` that `name` is likeliest to be a slip for.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.6;
    let name = simplified(&name[..name.floor_char_boundary(100)]);
    let scored =
        known.map(|other| (strsim::normalized_damerau_levenshtein(&name, &simplified(other)), other));
    let best = scored.reduce(|best, other| if other.0 > best.0 { other } else { best })?;
    (best.0 >= LEAST_LIKENESS).then_some(best.1)
}
