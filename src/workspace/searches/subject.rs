//! What the window and the workspace say to each other about searches.

use std::sync::Arc;

use crate::analysis::{SearchTotals, Soups};
use crate::life::{Rule, SoupSymmetry};

/// What a search belongs to. The rule is one that `Soups::searched_rule` has given.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchSubject {
    pub rule: Rule,
    pub symmetry: SoupSymmetry,
}

impl SearchSubject {
    pub fn of(soups: &Soups) -> Self {
        Self { rule: soups.rule().clone(), symmetry: soups.symmetry() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SearchCommand {
    /// Puts this search in the status.
    Show(SearchSubject),
    /// Goes on with this search, and pauses any other.
    Start(SearchSubject),
    Pause,
    /// Deletes all that this search has found.
    Forget(SearchSubject),
}

/// What a search had found a moment ago.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchFinds {
    pub soups: Soups,
    pub totals: Arc<SearchTotals>,
    /// Why its file could not be read. It cannot be started then, since that would replace the file.
    pub fault: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchStatus {
    pub shown: Option<SearchFinds>,
    /// The search that is running, and its soups a second.
    pub running: Option<(SearchSubject, u64)>,
}
