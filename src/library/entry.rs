//! One pattern of the library, and how a search finds it.

use super::Claim;
use crate::formats::PatternFile;

/// A heading under which the library lists patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Group {
    StillLife,
    Oscillator,
    Spaceship,
    Gun,
    /// Eaters, reflectors and conduits.
    Part,
    Puffer,
    Methuselah,
    /// Patterns under rule tables, and not under Life.
    Table,
    /// The user's own files.
    Own,
}

impl Group {
    pub const ALL: [Self; 9] = [
        Self::StillLife,
        Self::Oscillator,
        Self::Spaceship,
        Self::Gun,
        Self::Part,
        Self::Puffer,
        Self::Methuselah,
        Self::Table,
        Self::Own,
    ];

    pub(super) fn of(claim: Claim) -> Self {
        match claim {
            claim if claim.is_part() => Self::Part,
            Claim::StillLife => Self::StillLife,
            Claim::Period(_) => Self::Oscillator,
            Claim::Spaceship(_) => Self::Spaceship,
            Claim::Gun(_) => Self::Gun,
            Claim::Puffer(_) => Self::Puffer,
            Claim::Settles(_) | Claim::Vanishes(_) => Self::Methuselah,
            _ => Self::Table,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::StillLife => "Still lifes",
            Self::Oscillator => "Oscillators",
            Self::Spaceship => "Spaceships",
            Self::Gun => "Guns",
            Self::Part => "Parts of circuits",
            Self::Puffer => "Puffers",
            Self::Methuselah => "Methuselahs",
            Self::Table => "Other rules",
            Self::Own => "Folders",
        }
    }
}

/// Where a search has found its words, from the best place to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    WholeName,
    StartOfName,
    Name,
    Text,
}

impl Match {
    /// Looks for every word of a query in a pattern's name and text. All three must be in lower case.
    pub(super) fn of(query: &str, name: &str, text: &str) -> Option<Self> {
        let mut words = query.split_whitespace();
        if name == query {
            Some(Self::WholeName)
        } else if name.starts_with(query) {
            Some(Self::StartOfName)
        } else if words.clone().all(|word| name.contains(word)) {
            Some(Self::Name)
        } else if words.all(|word| name.contains(word) || text.contains(word)) {
            Some(Self::Text)
        } else {
            None
        }
    }
}

/// A pattern that has been read, with what the library shows of it. The name, the description and the credit come
/// from the file's comments.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub group: Group,
    pub description: String,
    /// Who found it, and when.
    pub credit: Option<String>,
    /// Only built-in patterns have one.
    pub claim: Option<Claim>,
    pub pattern: PatternFile,
}

impl Entry {
    pub(super) fn new(pattern: PatternFile, fallback_name: &str, claim: Option<Claim>) -> Self {
        let (credits, others): (Vec<String>, Vec<String>) =
            pattern.comments.iter().cloned().partition(|line| line.starts_with("#O "));
        Self {
            name: pattern.name().unwrap_or(fallback_name).to_owned(),
            group: claim.map_or(Group::Own, Group::of),
            description: PatternFile::description(&others),
            credit: (!credits.is_empty()).then(|| PatternFile::description(&credits).replace('\n', "; ")),
            claim,
            pattern,
        }
    }

    /// Looks for every word of the query in what is shown of the entry, in any case.
    pub fn search(&self, query: &str) -> Option<Match> {
        Match::of(&query.trim().to_lowercase(), &self.name.to_lowercase(), &self.searched_text())
    }

    /// All that a search looks at, in lower case.
    pub(super) fn searched_text(&self) -> String {
        let claim = self.claim.map(|claim| format!("{}\n{claim}", self.group.label())).unwrap_or_default();
        let credit = self.credit.as_deref().unwrap_or_default();
        [&self.name, &claim, credit, &self.description].join("\n").to_lowercase()
    }
}

#[cfg(test)]
mod tests {
    use crate::library::built_in;

    #[test]
    fn a_search_needs_every_word_and_ignores_case() {
        let entries = built_in();
        let found = |query: &str| -> Vec<&str> {
            let hits = entries.iter().filter(|entry| entry.search(query).is_some());
            hits.map(|entry| entry.name.as_str()).collect()
        };
        assert_eq!(found(" GUN gosper 1970"), ["Gosper glider gun"]);
        assert_eq!(found("2c/7"), ["Weekender"]);
        assert_eq!(found("lwss"), ["Lightweight spaceship"]);
        assert_eq!(found("").len(), entries.len());
        assert!(found("glider zebra").is_empty());
    }
}
