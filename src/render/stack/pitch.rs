//! How a row of pixels is divided into squares.

/// So many `squares` take so many `pixels`, which are no fewer.
///
/// Where the one does not divide the other, some squares are a pixel wider than the rest. `kernels/passes.cl` has the
/// twins of `square_of` and `start_of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pitch {
    pub pixels: u32,
    pub squares: u32,
}

impl Pitch {
    /// Below this many pixels, squares of unequal size are plain to see, and beat against a dither.
    const LEAST_UNEVEN_SIDE: u32 = 6;

    /// Squares that all have this side.
    pub fn whole(side: u32) -> Self {
        Self { pixels: side, squares: 1 }
    }

    /// Exactly `count` squares in a length, or one for each pixel if that has fewer.
    pub fn exact(count: f32, length: u32) -> Self {
        let pixels = length.max(1);
        Self { pixels, squares: (count.round() as u32).clamp(1, pixels) }
    }

    /// As `exact`, but small squares are kept equal, so there may be more or fewer.
    pub fn even_if_small(count: f32, length: u32) -> Self {
        let exact = Self::exact(count, length);
        if exact.pixels >= Self::LEAST_UNEVEN_SIDE * exact.squares {
            exact
        } else {
            Self::whole(exact.side().round() as u32)
        }
    }

    /// The mean side of a square.
    pub fn side(self) -> f32 {
        self.pixels as f32 / self.squares as f32
    }

    /// Whether a square is more than one pixel.
    pub fn is_coarse(self) -> bool {
        self.pixels > self.squares
    }

    pub fn square_of(self, pixel: usize) -> usize {
        pixel * self.squares as usize / self.pixels as usize
    }

    /// The first pixel of a square.
    pub fn start_of(self, square: usize) -> usize {
        let pixels = square * self.pixels as usize;
        // Every blur shrinks by whole squares, which are spared the division.
        if self.squares == 1 { pixels } else { pixels.div_ceil(self.squares as usize) }
    }

    /// The squares that cover a length. The last may be cut short.
    pub fn count_in(self, length: u32) -> u32 {
        length.checked_sub(1).map_or(0, |last| self.square_of(last as usize) as u32 + 1)
    }
}
