//! Which soups a search runs.

use anyhow::{Result, ensure};

use crate::analysis::census;
use crate::life::{Generation, Marks, Pattern, Rule, SmallPattern, SoupSymmetry, Topology, catagolue};
use crate::sim::Snapshot;

/// Catagolue's soups of one symmetry, under one rule. The id of each is the root followed by its index, from 0 on.
///
/// The rule has two states and range 1, and its grid is the plane. The root has only letters, digits and underscores.
#[derive(Clone, Debug, PartialEq)]
pub struct Soups {
    rule: Rule,
    symmetry: SoupSymmetry,
    root: String,
}

impl Soups {
    const MAX_ROOT_LENGTH: usize = 64;

    pub fn new(rule: &Rule, symmetry: SoupSymmetry, root: String) -> Result<Self> {
        ensure!(
            rule.topology == Topology::Unbounded,
            "soups are searched on the endless plane, and {rule} has a bounded grid"
        );
        ensure!(
            root.len() <= Self::MAX_ROOT_LENGTH
                && root.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            "a root has up to {} letters, digits and underscores, as a link to its soups must",
            Self::MAX_ROOT_LENGTH
        );
        Ok(Self { rule: Self::searched_rule(rule)?, symmetry, root })
    }

    /// The rule under which to search for a tab that has this one: the same on the plane, without marks that only record.
    pub fn searched_rule(rule: &Rule) -> Result<Rule> {
        let transition = match rule.transition.marks() {
            Some(Marks::History) => rule.transition.with_marks(None).map_err(anyhow::Error::msg)?,
            _ => {
                rule.transition.coloured().map_or(rule.transition.clone(), |coloured| coloured.base().into())
            }
        };
        ensure!(
            census::has_objects(&transition),
            "a search needs a two-state rule of range 1 on squares or hexagons, and {transition} is not one"
        );
        Ok(Rule { transition, topology: Topology::Unbounded })
    }

    /// A root that nobody has used, in the form that Catagolue's own searchers give theirs.
    pub fn random_root() -> String {
        let letters: String = std::iter::repeat_with(fastrand::alphabetic).take(12).collect();
        format!("k_{letters}")
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn symmetry(&self) -> SoupSymmetry {
        self.symmetry
    }

    pub fn root(&self) -> &str {
        &self.root
    }

    pub fn id(&self, index: u64) -> String {
        [&self.root, itoa::Buffer::new().format(index)].concat()
    }

    pub fn link(&self, index: u64) -> String {
        catagolue::soup_link(&self.id(index), self.symmetry, &self.rule.transition)
    }

    pub fn cells(&self, index: u64) -> Pattern {
        catagolue::soup_pattern(&self.id(index), self.symmetry)
    }

    pub(super) fn small_cells(&self, index: u64) -> SmallPattern {
        catagolue::soup(&self.id(index), self.symmetry)
    }

    pub fn start(&self, index: u64) -> Snapshot {
        Snapshot::of_cells(self.rule.clone(), Generation::default(), self.cells(index))
    }
}
