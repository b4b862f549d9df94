//! The symmetries of Catagolue's soups.

use std::fmt;
use std::str::FromStr;

use super::{Pattern, Point, Rect, Soup};

/// Whether x and y change places, and then whether each is reversed.
type Image = (bool, bool, bool);

const SAME: Image = (false, false, false);
const HALF_TURN: Image = (false, true, true);
const FLIPS: [Image; 2] = [(false, false, true), (false, true, false)];
const DIAGONALS: [Image; 2] = [(true, false, false), (true, true, true)];
const TURNS: [Image; 2] = [(true, true, false), (true, false, true)];

const C2: &[Image] = &[SAME, HALF_TURN];
const C4: &[Image] = &[SAME, HALF_TURN, TURNS[0], TURNS[1]];
const D4_PLUS: &[Image] = &[SAME, HALF_TURN, FLIPS[0], FLIPS[1]];
const D4_CROSS: &[Image] = &[SAME, HALF_TURN, DIAGONALS[0], DIAGONALS[1]];
const D8: &[Image] = &[SAME, HALF_TURN, FLIPS[0], FLIPS[1], DIAGONALS[0], DIAGONALS[1], TURNS[0], TURNS[1]];

/// The name, the images, and the parities that the width and the height must have, if any.
type Kind = (&'static str, &'static [Image], [Option<i64>; 2]);
const KINDS: [Kind; 16] = [
    ("C1", &[SAME], [None; 2]),
    ("C2_1", C2, [Some(1); 2]),
    ("C2_2", C2, [Some(1), Some(0)]),
    ("C2_4", C2, [Some(0); 2]),
    ("C4_1", C4, [Some(1); 2]),
    ("C4_4", C4, [Some(0); 2]),
    ("D2_+1", &[SAME, FLIPS[0]], [None, Some(1)]),
    ("D2_+2", &[SAME, FLIPS[0]], [None, Some(0)]),
    ("D2_x", &[SAME, DIAGONALS[0]], [None; 2]),
    ("D4_+1", D4_PLUS, [Some(1); 2]),
    ("D4_+2", D4_PLUS, [Some(1), Some(0)]),
    ("D4_+4", D4_PLUS, [Some(0); 2]),
    ("D4_x1", D4_CROSS, [Some(1); 2]),
    ("D4_x4", D4_CROSS, [Some(0); 2]),
    ("D8_1", D8, [Some(1); 2]),
    ("D8_4", D8, [Some(0); 2]),
];

/// The default is none, which Catagolue calls C1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoupSymmetry(usize);

impl SoupSymmetry {
    const LONGEST_SIDE: i64 = 4096;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..KINDS.len()).map(Self)
    }

    /// A side is cut by one cell where the symmetry needs the other parity, and to the shorter where it needs a square.
    pub fn cells(self, soup: &Soup) -> Result<Pattern, String> {
        let ((_, images, parities), area) = (KINDS[self.0], soup.area);
        if area.width().max(area.height()) > Self::LONGEST_SIDE {
            return Err(format!("a symmetric soup is at most {} cells a side", Self::LONGEST_SIDE));
        }
        let is_square = images.iter().any(|image| image.0);
        let sides =
            if is_square { [area.width().min(area.height()); 2] } else { [area.width(), area.height()] };
        let [width, height] =
            [0, 1].map(|axis| sides[axis] - parities[axis].map_or(0, |parity| (sides[axis] + parity) % 2));
        let lives = |cell: &Point| {
            let image = |&(swaps, across, down): &Image| {
                let (x, y) = if swaps { (cell.y, cell.x) } else { (cell.x, cell.y) };
                (if down { height - 1 - y } else { y }, if across { width - 1 - x } else { x })
            };
            images
                .iter()
                .map(image)
                .min()
                .is_some_and(|(y, x)| soup.bits(area.left + x, area.top + y) & 1 == 1)
        };
        Ok(Rect::new(0, 0, width, height)
            .points()
            .filter(lives)
            .map(|cell| cell.offset(area.left, area.top))
            .collect())
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(KINDS[self.0].0)
    }
}

impl FromStr for SoupSymmetry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let place = KINDS.iter().position(|kind| kind.0.eq_ignore_ascii_case(text));
        place.map(Self).ok_or_else(|| format!("choose from {}", KINDS.map(|kind| kind.0).join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Clip, Turn};

    #[test]
    fn each_symmetry_has_the_order_and_the_centre_of_its_name() {
        for symmetry in SoupSymmetry::all() {
            let (name, soup) = (symmetry.to_string(), Soup::new(Rect::centred(16, 16), 0.5, 3));
            let mut clip = Clip::tight(symmetry.cells(&soup).unwrap()).unwrap();
            let (area, start) = (clip.area(), clip.cells_from(Point::default()));
            let same = (0..8).filter(|image| {
                clip = clip.turned(if image % 4 == 0 { Turn::FlipLeftRight } else { Turn::Clockwise });
                clip.cells_from(Point::default()) == start
            });
            assert_eq!(same.count().to_string(), name[1..2], "{name}");
            if name.len() > 2 && !name.starts_with("D2") {
                assert!(
                    name.ends_with(&((2 - area.width() % 2) * (2 - area.height() % 2)).to_string()),
                    "{name}"
                );
            }
        }
    }
}
