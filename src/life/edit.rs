//! Changes to the cells other than stepping.

use std::sync::Arc;

use super::{Blend, Pattern, Rect, Soup};

/// One change to the cells, in the form that engines apply and history keeps.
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
        match self {
            Self::Cells(cells, _) => size_of::<Self>() + cells.memory(),
            Self::Clear(_) | Self::Soup(_) => size_of::<Self>(),
        }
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
