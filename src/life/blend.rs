//! The ways to lay cells over others.

/// How a pattern's cells meet those already there. `Toggle` empties a cell that is filled in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Add,
    Erase,
    Toggle,
}

impl Blend {
    /// Blends 64 cells at once, a bit for each.
    pub fn apply(self, old: u64, cells: u64) -> u64 {
        match self {
            Self::Add => old | cells,
            Self::Erase => old & !cells,
            Self::Toggle => old ^ cells,
        }
    }
}
