//! The cells of a settler's universe.

use super::window::Window;
use crate::engine::settler::{BOARD_SIDE, WINDOW_SIDE};
use crate::engine::simd::lanes::BitVector;
use crate::life::{Point, Rect};

/// The words that hold every eighth row of a strip. The extra ones keep the eight lines in different cache sets.
const LINE_WORDS: usize = BOARD_SIDE as usize / 8 + 8;
const STRIP_WORDS: usize = 8 * LINE_WORDS;

/// A square of bits, from which a window can be read at any place.
///
/// It is cut into upright strips that are one word wide. Within a strip, rows that are eight apart lie side by side, as
/// they do in a window's vectors.
pub struct Board {
    words: Vec<u64>,
}

impl Board {
    /// A window can be placed around any cell in here.
    pub const ROOM: Rect = Rect::new(0, 0, BOARD_SIDE, BOARD_SIDE).grown(-2 * WINDOW_SIDE);

    pub fn new() -> Self {
        Self { words: vec![0; STRIP_WORDS * (BOARD_SIDE / 64) as usize] }
    }

    /// Where the left part of one of a window's vectors starts. Its right part is one strip further.
    #[inline(always)]
    fn first_word(corner: Point, line: usize) -> usize {
        let y = corner.y as usize + line;
        corner.x as usize / 64 * STRIP_WORDS + y % 8 * LINE_WORDS + y / 8
    }

    #[inline(always)]
    pub fn read<V: BitVector>(&self, corner: Point) -> Window<V> {
        let shift = corner.x as i32 & 63;
        let mut rows = [V::zeroed(); 8];
        for (line, row) in rows.iter_mut().enumerate() {
            let words = &self.words[Self::first_word(corner, line)..][..STRIP_WORDS + 8];
            *row = V::read(words).shr(shift) | V::read(&words[STRIP_WORDS..]).shl(1).shl(63 - shift);
        }
        Window(rows)
    }

    /// Flips the board's cells wherever the window has a live one.
    #[inline(always)]
    pub fn toggle<V: BitVector>(&mut self, corner: Point, cells: Window<V>) {
        let shift = corner.x as i32 & 63;
        for (line, row) in cells.0.into_iter().enumerate() {
            let words = &mut self.words[Self::first_word(corner, line)..][..STRIP_WORDS + 8];
            let (left, right) = words.split_at_mut(STRIP_WORDS);
            (V::read(left) ^ row.shl(shift)).write(left);
            (V::read(right) ^ row.shr(1).shr(63 - shift)).write(right);
        }
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }
}
