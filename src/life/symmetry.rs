//! Repeating what is drawn in mirrors, or around a centre.

use super::{Blend, Clip, Pattern, Point, Turn};

/// The ways in which a drawing can be repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mirrors {
    #[default]
    None,
    LeftRight,
    TopBottom,
    Both,
    HalfTurn,
    QuarterTurn,
    Kaleidoscope,
}

impl Mirrors {
    pub const NAMED: [(&str, Self); 7] = [
        ("No symmetry", Self::None),
        ("Mirror left and right", Self::LeftRight),
        ("Mirror top and bottom", Self::TopBottom),
        ("Mirror both ways", Self::Both),
        ("Half turn", Self::HalfTurn),
        ("Quarter turn", Self::QuarterTurn),
        ("Kaleidoscope", Self::Kaleidoscope),
    ];

    /// The moves that make the symmetry, each a sequence of turns. Each move adds an image of all that there is so far.
    fn doublings(self) -> &'static [&'static [Turn]] {
        const HALF: &[Turn] = &[Turn::FlipLeftRight, Turn::FlipTopBottom];
        match self {
            Self::None => &[],
            Self::LeftRight => &[&[Turn::FlipLeftRight]],
            Self::TopBottom => &[&[Turn::FlipTopBottom]],
            Self::Both => &[&[Turn::FlipLeftRight], &[Turn::FlipTopBottom]],
            Self::HalfTurn => &[HALF],
            Self::QuarterTurn => &[HALF, &[Turn::Clockwise]],
            Self::Kaleidoscope => &[HALF, &[Turn::Clockwise], &[Turn::FlipLeftRight]],
        }
    }
}

/// The symmetry that the drawing tools keep: how a drawing is repeated, and around which point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    pub mirrors: Mirrors,
    pub centre: Point,
    /// The centre is the cell's top-left corner and not its middle, as on a grid with even sides.
    pub at_corner: bool,
}

impl Symmetry {
    /// The cells with all of their images.
    pub fn complete(self, cells: Pattern) -> Pattern {
        if self.mirrors == Mirrors::None {
            return cells;
        }
        let mut all = cells.translated(-self.centre.x, -self.centre.y);
        for turns in self.mirrors.doublings() {
            let image = turns.iter().fold(all.clone(), |cells, &turn| self.image(cells, turn));
            all.blend(&image, Blend::Add);
        }
        all.translated(self.centre.x, self.centre.y)
    }

    /// Turns cells about the centre, which the caller has moved to the origin.
    fn image(self, cells: Pattern, turn: Turn) -> Pattern {
        let Some(clip) = Clip::tight(cells) else { return Pattern::default() };
        // A clip turns about the cell's top-left corner. To turn about its middle, the image moves on by one cell.
        let shift = i64::from(!self.at_corner);
        let (dx, dy) = if turn == Turn::FlipTopBottom { (0, shift) } else { (shift, 0) };
        clip.turned(turn).cells().translated(dx, dy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_has_the_images_that_each_symmetry_promises() {
        let images = |mirrors, at_corner| {
            let symmetry = Symmetry { mirrors, centre: Point::new(100, -50), at_corner };
            let all = symmetry.complete([Point::new(103, -49)].into_iter().collect());
            all.points().iter().map(|point| (point.x - 100, point.y + 50)).collect::<Vec<_>>()
        };
        assert_eq!(images(Mirrors::None, false), [(3, 1)]);
        assert_eq!(images(Mirrors::LeftRight, false), [(-3, 1), (3, 1)]);
        assert_eq!(images(Mirrors::LeftRight, true), [(-4, 1), (3, 1)]);
        assert_eq!(images(Mirrors::TopBottom, false), [(3, -1), (3, 1)]);
        assert_eq!(images(Mirrors::Both, false), [(-3, -1), (3, -1), (-3, 1), (3, 1)]);
        assert_eq!(images(Mirrors::HalfTurn, false), [(-3, -1), (3, 1)]);
        assert_eq!(images(Mirrors::QuarterTurn, false), [(1, -3), (-3, -1), (3, 1), (-1, 3)]);
        assert_eq!(images(Mirrors::QuarterTurn, true), [(1, -4), (-4, -2), (3, 1), (-2, 3)]);
        assert_eq!(images(Mirrors::Kaleidoscope, false).len(), 8);
    }
}
