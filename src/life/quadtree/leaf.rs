//! The smallest square of a quadtree.

use crate::life::{State, Transition};

/// What the leaves of a store hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafForm {
    /// 32 by 32 cells, live or dead.
    Bits,
    /// 8 by 8 states. They are stepped a cell at a time, so more is gained by meeting a leaf again.
    States,
}

impl LeafForm {
    /// The form for a rule. Only two-state rules with a truth table are stepped on bits.
    pub fn under(transition: &Transition) -> Self {
        if transition.near().is_some_and(|near| near.states() == 2) { Self::Bits } else { Self::States }
    }

    /// A leaf is `2^level` cells a side.
    pub fn level(self) -> u32 {
        if self == Self::Bits { 5 } else { 3 }
    }
}

/// The cells of a smallest square, in the `LeafForm` of its store.
///
/// With bits, row y lies at `[y % 8][y / 8]`, which is how SIMD steps it, and the lowest bit is the leftmost cell.
/// With states, a byte for each cell fills the first half, in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub struct Leaf(pub [[u32; 4]; 8]);

impl Leaf {
    pub const EMPTY: Self = Self([[0; 4]; 8]);

    #[inline]
    pub fn of_states(rows: [[State; 8]; 8]) -> Self {
        Self(bytemuck::cast([rows, [[0; 8]; 8]]))
    }

    #[inline]
    pub fn states(&self) -> &[[State; 8]; 8] {
        &bytemuck::cast_ref::<_, [[[State; 8]; 8]; 2]>(&self.0)[0]
    }
}
