//! A truth table over the 512 arrangements of a cell and its eight neighbours.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// An arrangement has a bit for each live cell, in the order of MAP rules: `NW` is the highest.
pub type Arrangement = u16;

pub const NW: Arrangement = 256;
pub const N: Arrangement = 128;
pub const NE: Arrangement = 64;
pub const W: Arrangement = 32;
pub const CENTRE: Arrangement = 16;
pub const E: Arrangement = 8;
pub const SW: Arrangement = 4;
pub const S: Arrangement = 2;
pub const SE: Arrangement = 1;
pub const ALL: Arrangement = 511;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TruthTable(pub [u64; 8]);

impl TruthTable {
    pub fn from_fn(entry: impl Fn(Arrangement) -> bool) -> Self {
        let mut table = Self::default();
        for cells in 0..=ALL {
            table.0[usize::from(cells / 64)] |= u64::from(entry(cells)) << (cells % 64);
        }
        table
    }

    pub fn at(&self, cells: Arrangement) -> bool {
        self.0[usize::from(cells / 64)] >> (cells % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0 == [0; 8]
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for TruthTable {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|word| self.0[word].$method(other.0[word])))
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for TruthTable {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}
