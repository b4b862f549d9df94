//! The symmetries of Catagolue's soups.

use std::fmt;
use std::str::FromStr;

use super::{Pattern, Point, Rect, Soup};

/// One of the eight ways to map a square onto itself. The axes are swapped first, and then reversed.
#[derive(Clone, Copy)]
struct SquareMap {
    swaps_axes: bool,
    reverses_x: bool,
    reverses_y: bool,
}

const SAME: SquareMap = SquareMap { swaps_axes: false, reverses_x: false, reverses_y: false };
const FLIP_X: SquareMap = SquareMap { reverses_x: true, ..SAME };
const FLIP_Y: SquareMap = SquareMap { reverses_y: true, ..SAME };
const HALF_TURN: SquareMap = SquareMap { reverses_x: true, reverses_y: true, ..SAME };
const DIAGONAL: SquareMap = SquareMap { swaps_axes: true, ..SAME };
const ANTIDIAGONAL: SquareMap = SquareMap { swaps_axes: true, ..HALF_TURN };
const RIGHT_TURN: SquareMap = SquareMap { swaps_axes: true, ..FLIP_X };
const LEFT_TURN: SquareMap = SquareMap { swaps_axes: true, ..FLIP_Y };

impl SquareMap {
    /// Where a cell goes in a box of this width and height, counted from its top-left corner.
    fn apply(self, cell: Point, width: i64, height: i64) -> Point {
        let Point { x, y } = if self.swaps_axes { Point::new(cell.y, cell.x) } else { cell };
        Point {
            x: if self.reverses_x { width - 1 - x } else { x },
            y: if self.reverses_y { height - 1 - y } else { y },
        }
    }
}

const C2: &[SquareMap] = &[SAME, HALF_TURN];
const C4: &[SquareMap] = &[SAME, HALF_TURN, RIGHT_TURN, LEFT_TURN];
const D4_PLUS: &[SquareMap] = &[SAME, HALF_TURN, FLIP_Y, FLIP_X];
const D4_CROSS: &[SquareMap] = &[SAME, HALF_TURN, DIAGONAL, ANTIDIAGONAL];
const D8: &[SquareMap] = &[SAME, HALF_TURN, FLIP_Y, FLIP_X, DIAGONAL, ANTIDIAGONAL, RIGHT_TURN, LEFT_TURN];

/// What a symmetry needs of a side. The middle of an odd side is on a cell, and that of an even one between two.
#[derive(Clone, Copy)]
enum SideParity {
    Any,
    Odd,
    Even,
}

impl SideParity {
    /// The longest side of this parity that is no longer than `side`.
    fn trimmed(self, side: i64) -> i64 {
        match self {
            Self::Any => side,
            Self::Odd => side - (side + 1) % 2,
            Self::Even => side - side % 2,
        }
    }
}

struct NamedSymmetry {
    name: &'static str,
    maps: &'static [SquareMap],
    width: SideParity,
    height: SideParity,
}

const SYMMETRIES: [NamedSymmetry; 16] = {
    use SideParity::{Any, Even, Odd};
    [
        NamedSymmetry { name: "C1", maps: &[SAME], width: Any, height: Any },
        NamedSymmetry { name: "C2_1", maps: C2, width: Odd, height: Odd },
        NamedSymmetry { name: "C2_2", maps: C2, width: Odd, height: Even },
        NamedSymmetry { name: "C2_4", maps: C2, width: Even, height: Even },
        NamedSymmetry { name: "C4_1", maps: C4, width: Odd, height: Odd },
        NamedSymmetry { name: "C4_4", maps: C4, width: Even, height: Even },
        NamedSymmetry { name: "D2_+1", maps: &[SAME, FLIP_Y], width: Any, height: Odd },
        NamedSymmetry { name: "D2_+2", maps: &[SAME, FLIP_Y], width: Any, height: Even },
        NamedSymmetry { name: "D2_x", maps: &[SAME, DIAGONAL], width: Any, height: Any },
        NamedSymmetry { name: "D4_+1", maps: D4_PLUS, width: Odd, height: Odd },
        NamedSymmetry { name: "D4_+2", maps: D4_PLUS, width: Odd, height: Even },
        NamedSymmetry { name: "D4_+4", maps: D4_PLUS, width: Even, height: Even },
        NamedSymmetry { name: "D4_x1", maps: D4_CROSS, width: Odd, height: Odd },
        NamedSymmetry { name: "D4_x4", maps: D4_CROSS, width: Even, height: Even },
        NamedSymmetry { name: "D8_1", maps: D8, width: Odd, height: Odd },
        NamedSymmetry { name: "D8_4", maps: D8, width: Even, height: Even },
    ]
};

/// A symmetry that a soup can be given, written as Catagolue names it. The default is none, which it calls C1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SoupSymmetry(usize);

impl SoupSymmetry {
    const LONGEST_SIDE: i64 = 4096;

    pub fn all() -> impl Iterator<Item = Self> {
        (0..SYMMETRIES.len()).map(Self)
    }

    pub fn name(self) -> &'static str {
        SYMMETRIES[self.0].name
    }

    /// The soup, made symmetric.
    ///
    /// A side is cut by one cell where the symmetry needs the other parity, and to the shorter where it needs a square.
    pub fn cells(self, soup: &Soup) -> Result<Pattern, String> {
        let symmetry = &SYMMETRIES[self.0];
        let area = soup.area;
        if area.width().max(area.height()) > Self::LONGEST_SIDE {
            return Err(format!("a symmetric soup is at most {} cells a side", Self::LONGEST_SIDE));
        }
        let needs_square = symmetry.maps.iter().any(|map| map.swaps_axes);
        let shorter_side = area.width().min(area.height());
        let width = symmetry.width.trimmed(if needs_square { shorter_side } else { area.width() });
        let height = symmetry.height.trimmed(if needs_square { shorter_side } else { area.height() });
        // All the images of a cell take their state from the first of them in reading order.
        let lives = |&cell: &Point| {
            let images = symmetry.maps.iter().map(|map| map.apply(cell, width, height));
            let first = images.min_by_key(|image| (image.y, image.x)).unwrap_or(cell);
            soup.bits(area.left + first.x, area.top + first.y) & 1 == 1
        };
        let live_cells = Rect::new(0, 0, width, height).points().filter(lives);
        Ok(live_cells.map(|cell| cell.offset(area.left, area.top)).collect())
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for SoupSymmetry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = SYMMETRIES.map(|symmetry| symmetry.name);
        let index = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        index.map(Self).ok_or_else(|| format!("choose from {}", names.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::life::{Clip, Turn};

    #[test]
    fn each_symmetry_has_the_order_and_the_centre_of_its_name() {
        let soup = Soup::new(Rect::centred(16, 16), 0.5, 3);
        for symmetry in SoupSymmetry::all() {
            let name = symmetry.to_string();
            let mut clip = Clip::tight(symmetry.cells(&soup).unwrap()).unwrap();
            let area = clip.area();
            let start = clip.cells_from(Point::default());
            let mut order = 0;
            for orientation in 0..8 {
                clip = clip.turned(if orientation % 4 == 0 { Turn::FlipLeftRight } else { Turn::Clockwise });
                if clip.cells_from(Point::default()) == start {
                    order += 1;
                }
            }
            assert_eq!(order.to_string(), name[1..2], "{name}");
            if name.len() > 2 && !name.starts_with("D2") {
                let cells_at_centre = (2 - area.width() % 2) * (2 - area.height() % 2);
                assert!(name.ends_with(&cells_at_centre.to_string()), "{name}");
            }
        }
    }
}
