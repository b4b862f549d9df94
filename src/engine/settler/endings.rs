//! What a settler says of its universes. `kernels/settler.cl` writes the same words.

use bytemuck::{Pod, Zeroable};

use super::ShapeId;
use crate::life::SmallPattern;

/// Cells that repeat by themselves, and that nothing else in their universe will ever act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remnant<'a> {
    Known(ShapeId),
    /// Cells of an even generation that come back after two, and that the table lacks.
    Unknown(&'a SmallPattern),
}

/// The remnants of one universe. Each is the number of its shape, or else `NO_SHAPE` followed by its rows.
#[derive(Clone, Copy)]
pub struct Report<'a>(pub &'a [u32]);

impl Report<'_> {
    pub const NO_SHAPE: u32 = u32::MAX;
}

impl<'a> Iterator for Report<'a> {
    type Item = Remnant<'a>;

    #[inline]
    fn next(&mut self) -> Option<Remnant<'a>> {
        let &shape = self.0.split_off_first()?;
        if shape != Self::NO_SHAPE {
            return Some(Remnant::Known(shape));
        }
        let (rows, rest) = self.0.split_first_chunk::<{ SmallPattern::SIDE as usize }>()?;
        self.0 = rest;
        Some(Remnant::Unknown(bytemuck::cast_ref(rows)))
    }
}

/// How one universe has ended.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Ending {
    /// The generation by which it had settled, or `u32::MAX` if it was given up.
    pub generation: u32,
    /// Where its report is among the words of all.
    pub first_word: u32,
    pub words: u32,
}

impl Ending {
    pub const GIVEN_UP: Self = Self { generation: u32::MAX, first_word: 0, words: 0 };
}

/// How a list of universes has ended. Its memory serves one list after another.
#[derive(Default)]
pub struct Endings {
    pub(in crate::engine) list: Vec<Ending>,
    pub(in crate::engine) words: Vec<u32>,
}

impl Endings {
    /// For each universe in turn, a generation by which it had settled, and what it left. `None` if it was given up.
    pub fn iter(&self) -> impl Iterator<Item = Option<(u32, Report<'_>)>> {
        self.list.iter().map(|&Ending { generation, first_word, words }| {
            let report = Report(&self.words[first_word as usize..][..words as usize]);
            (generation != Ending::GIVEN_UP.generation).then_some((generation, report))
        })
    }
}
