//! The smallest square of a quadtree.

/// Row y lies at `[y % 8][y / 8]`, which is how SIMD steps it. The lowest bit is the leftmost cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub struct Leaf(pub [[u32; 4]; 8]);

impl Leaf {
    pub const SIDE: usize = 32;
    pub const EMPTY: Self = Self([[0; 4]; 8]);

    #[inline]
    pub fn from_rows(row: impl Fn(usize) -> u32) -> Self {
        Self(std::array::from_fn(|offset| std::array::from_fn(|band| row(8 * band + offset))))
    }

    #[inline]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 8][y / 8]
    }
}
