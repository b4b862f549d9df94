//! Changes to the cells other than stepping.

use std::sync::Arc;

use super::{Blend, Pattern, Rect, Soup};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Cells(Arc<Pattern>, Blend),
    Clear(Rect),
    /// Replaces everything in the soup's area.
    Soup(Soup),
}

impl Edit {
    pub fn add(cells: Pattern) -> Self {
        Self::Cells(Arc::new(cells), Blend::Add)
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + if let Self::Cells(cells, _) = self { cells.memory() } else { 0 }
    }

    /// Where the edit may bring cells to life.
    pub fn births(&self) -> Option<Rect> {
        match self {
            Self::Cells(_, Blend::Erase) | Self::Clear(_) => None,
            Self::Cells(cells, _) => cells.stats().bounds,
            Self::Soup(soup) => Some(soup.area),
        }
    }
}
