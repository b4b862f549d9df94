//! A whole universe's cells, in whichever form they came.

use std::sync::Arc;

use super::quadtree::{self, Squares as _};
use super::{Pattern, Quadtree, StateMap, Stats};

/// All the cells of a universe, as tiles or as a quadtree. Clones share them.
///
/// They stay in the form in which they came. `expanded` gives tiles in either case, and refuses a tree that is too
/// large for that. Equality compares the form too.
#[derive(Clone, Debug, PartialEq)]
pub enum Cells {
    Tiles(Arc<Pattern>),
    /// A tree may stand for more tiles than any memory holds.
    Tree(Arc<Quadtree>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "written out one by one, those cells would pass the limit of 1 GB; only HashLife and macrocell (.mc) files hold them"
)]
pub struct TooManyCells;

impl Cells {
    /// Refuses so many tiles if a `Pattern` of them would take more than 1 GB.
    pub fn check_expansion(tiles: f64) -> Result<(), TooManyCells> {
        if tiles * Pattern::BYTES_PER_TILE as f64 > 1e9 { Err(TooManyCells) } else { Ok(()) }
    }

    pub fn stats(&self) -> Stats {
        match self {
            Self::Tiles(pattern) => pattern.stats(),
            Self::Tree(tree) => tree.stats(),
        }
    }

    pub fn memory(&self) -> usize {
        match self {
            Self::Tiles(pattern) => pattern.memory(),
            Self::Tree(tree) => tree.memory(),
        }
    }

    /// The bytes that the cells would take as tiles, or `usize::MAX` if that is more.
    pub fn memory_when_expanded(&self) -> usize {
        match self {
            Self::Tiles(pattern) => pattern.memory(),
            Self::Tree(tree) => (tree.tiles() * Pattern::BYTES_PER_TILE as f64) as usize,
        }
    }

    pub fn mapped(&self, map: &StateMap) -> Self {
        match self {
            Self::Tiles(pattern) => pattern.mapped(map).into(),
            Self::Tree(tree) => {
                let mut builder = quadtree::Builder::new(tree.form());
                let root = quadtree::converted(&**tree, &mut builder, tree.root(), |tile| tile.mapped(map));
                let root = root.shrunk(&mut builder);
                Quadtree::new(&builder, root).into()
            }
        }
    }

    pub fn to_pattern(&self) -> Result<Pattern, TooManyCells> {
        self.expanded().map(Arc::unwrap_or_clone)
    }

    pub fn expanded(&self) -> Result<Arc<Pattern>, TooManyCells> {
        match self {
            Self::Tiles(pattern) => Ok(pattern.clone()),
            Self::Tree(tree) => {
                Self::check_expansion(tree.tiles())?;
                Ok(Arc::new(quadtree::expanded(&**tree, tree.root().square())))
            }
        }
    }
}

impl Default for Cells {
    fn default() -> Self {
        Pattern::default().into()
    }
}

impl From<Pattern> for Cells {
    fn from(pattern: Pattern) -> Self {
        Self::Tiles(Arc::new(pattern))
    }
}

impl From<Quadtree> for Cells {
    fn from(tree: Quadtree) -> Self {
        Self::Tree(Arc::new(tree))
    }
}

#[cfg(test)]
impl PartialEq<Pattern> for Cells {
    fn eq(&self, pattern: &Pattern) -> bool {
        self.expanded().is_ok_and(|cells| *cells == *pattern)
    }
}
