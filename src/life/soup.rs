//! Random cells as a function of seed and position, so that any engine can make any part of them.
//!
//! A seed gives the same cells in every release. `kernels/grid.cl` holds the twin of `word`.

use super::{Blend, Pattern, Point, Rect, StateTile, bit_span};

/// The recipe for a rectangle of random cells. It holds none of them, so its area may be of any size.
///
/// Each cell is a hash of the seed and its place from the area's top-left corner. Moving the area moves the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Soup {
    pub area: Rect,
    pub seed: u64,
    /// The chance of life, out of `CERTAIN`.
    pub chance: u32,
}

impl Soup {
    pub const CHANCE_BITS: u32 = 16;
    pub const CERTAIN: u32 = 1 << Self::CHANCE_BITS;

    /// `density` is the chance of life, from 0 to 1.
    pub fn new(area: Rect, density: f64, seed: u64) -> Self {
        let chance = (density.clamp(0.0, 1.0) * f64::from(Self::CERTAIN)).round() as u32;
        Self { area, seed, chance }
    }

    pub fn pattern(&self) -> Pattern {
        let Rect { left, top, right, bottom } = self.area;
        let mut cells = Pattern::default();
        for y in (top & !63..bottom).step_by(64) {
            for x in (left & !63..right).step_by(64) {
                let tile = std::array::from_fn(|row| self.bits(x, y + row as i64));
                cells.blend_tile(Point::new(x, y), &tile, Blend::Add);
            }
        }
        cells
    }

    /// The same cells, each in one of so many colours. All colours are as likely, and the seed decides them too.
    pub fn in_colours(&self, colours: u8) -> Pattern {
        // From the last colour down, each takes its share of the cells that are left.
        let shares: Vec<(u8, Self)> = (1..=colours)
            .rev()
            .map(|state| {
                (state, Self::new(self.area, 1.0 / f64::from(state), mix(self.seed) ^ u64::from(state)))
            })
            .collect();
        let mut coloured = Pattern::default();
        for (corner, filled) in self.pattern().tiles() {
            let mut ages = vec![[0; 64]; colours.next_power_of_two().ilog2() as usize];
            for (row, mut left) in filled.iter().copied().enumerate() {
                for (state, share) in &shares {
                    let taken = left & share.bits(corner.x, corner.y + row as i64);
                    left &= !taken;
                    for (bit, plane) in ages.iter_mut().enumerate() {
                        plane[row] |= taken * u64::from((state - 1) >> bit & 1);
                    }
                }
            }
            coloured.add_tile(corner, &StateTile { filled: *filled, ages });
        }
        coloured
    }

    /// The 64 cells from (x, y) rightward, lowest bit first. Those outside the area are dead.
    pub fn bits(&self, x: i64, y: i64) -> u64 {
        let inside = bit_span(self.area.left - x, self.area.right - x);
        if inside == 0 || !(self.area.top..self.area.bottom).contains(&y) {
            return 0;
        }
        let column = (x - self.area.left) >> 6;
        let shift = (x - self.area.left) & 63;
        let row = y - self.area.top;
        let next = if shift == 0 { 0 } else { self.word(column + 1, row) << (64 - shift) };
        (self.word(column, row) >> shift | next) & inside
    }

    /// The 64 cells of a row from `64 * column` on, counted from the area's corner.
    ///
    /// Each binary digit of the chance folds in one more random word, so 50% costs a single hash.
    fn word(&self, column: i64, row: i64) -> u64 {
        if self.chance >= Self::CERTAIN {
            return u64::MAX;
        }
        let key = mix(mix(self.seed).wrapping_add(row as u64)).wrapping_add((column as u64) << 4);
        (self.chance.trailing_zeros()..Self::CHANCE_BITS).fold(0, |word, digit| {
            let random = mix(key.wrapping_add(digit.into()));
            if self.chance >> digit & 1 == 1 { word | random } else { word & random }
        })
    }
}

/// The SplitMix64 output function.
fn mix(counter: u64) -> u64 {
    let mut z = counter.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mix_is_splitmix64() {
        assert_eq!([mix(0), mix(1)], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn density_is_what_was_asked() {
        for density in [0.0, 0.01, 0.37, 0.5, 0.9, 1.0] {
            let soup = Soup::new(Rect::new(0, 0, 1024, 1024), density, 7);
            let live: u32 = (0..16 * 1024).map(|i| soup.bits(i % 16 * 64, i / 16).count_ones()).sum();
            assert!((f64::from(live) / soup.area.area() - density).abs() < 0.002, "{density}: {live}");
        }
    }

    #[test]
    fn colours_share_the_plain_soups_cells_evenly() {
        let soup = Soup::new(Rect::new(-70, 3, 500, 400), 0.5, 3);
        for colours in [2, 3, 16] {
            let cells = soup.in_colours(colours);
            assert_eq!(cells.in_state(1), soup.pattern());
            for state in 1..=colours {
                let count = cells.with_states(|other| other == state).stats().population.0 as f64;
                let share = count / cells.stats().population.0 as f64;
                assert!((share * f64::from(colours) - 1.0).abs() < 0.05, "{state} of {colours}: {share}");
            }
        }
    }

    #[test]
    fn any_window_shows_the_same_cells() {
        let soup = Soup::new(Rect::new(-70, 3, 150, 2), 0.37, 1);
        for x in -140..90 {
            let singly = (0..64).fold(0, |word, bit| word | (soup.bits(x + bit, 4) & 1) << bit);
            assert_eq!(soup.bits(x, 4), singly);
        }
    }
}
