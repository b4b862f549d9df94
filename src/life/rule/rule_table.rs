//! A rule that is known by its name and not by a notation, and how its states are shown.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::diagram::Diagram;
use super::style::Style;
use super::{Coloured, Neighbourhood};

pub struct RuleTable {
    pub name: String,
    pub diagram: Arc<Diagram>,
    /// The one that its `@TABLE` declares. Trees, rows of cells and built-in rules count as Moore.
    pub neighbourhood: Neighbourhood,
    pub style: Style,
    /// The rule in colours that the table spells out, if it is one.
    pub coloured: Option<Coloured>,
    /// A whole rule file that makes it again. `None` for a rule that lifelens and Golly both have.
    pub text: Option<String>,
    /// The file that it was read from, if it had one to itself.
    pub path: Option<PathBuf>,
}

impl PartialEq for RuleTable {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.text == other.text
    }
}

impl Eq for RuleTable {}

impl fmt::Debug for RuleTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
