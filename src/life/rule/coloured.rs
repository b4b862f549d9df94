//! Life-like rules whose live cells have colours.

use super::LifeLike;

/// A Life-like rule in several colours. State 0 is dead, and each further state is a live cell of one colour.
///
/// Colours never decide who lives. A survivor keeps its colour, and a newborn takes the commonest among its parents. In
/// a tie it takes that of the first tied parent, clockwise from the north, which favours no colour. Only QuadLife
/// differs: three unlike parents give the fourth colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coloured {
    pub(super) base: LifeLike,
    pub(super) colours: u8,
}

impl Coloured {
    pub const MOST_COLOURS: u8 = 16;
    /// Why another rule cannot be given colours.
    pub const NOT_LIFE_LIKE: &str = "colours follow only Life-like rules, such as B36/S23";
    pub const IMMIGRATION: Self = Self { base: LifeLike::LIFE, colours: 2 };
    pub const QUADLIFE: Self = Self { base: LifeLike::LIFE, colours: 4 };
    /// The places of the neighbours in a cell's surroundings, clockwise from the north.
    pub const PARENT_ORDER: [usize; 8] = [1, 2, 5, 8, 7, 6, 3, 0];

    /// The number of colours is brought into the range that there are rules for.
    pub fn new(base: LifeLike, colours: u8) -> Self {
        Self { base, colours: colours.clamp(2, Self::MOST_COLOURS) }
    }

    pub fn base(self) -> LifeLike {
        self.base
    }

    pub fn colours(self) -> u8 {
        self.colours
    }

    /// The numbers of parents with which a cell is born.
    pub fn birth_counts(self) -> Vec<u32> {
        (1..=8).filter(|&count| self.base.next(false, count)).collect()
    }
}
