//! Cells that have been copied: a rectangle of them that can be turned and put down.

use std::sync::Arc;

use super::{Blend, Pattern, Point, Rect, TILE, Transition, Turn};

/// Cells with the rectangle around them, as on a clipboard. Clones share the cells.
///
/// The rectangle may have empty margins, and its size is what counts when the clip is turned or placed. Where it
/// lies is incidental: `cells_from` puts its top-left corner anywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    cells: Arc<Pattern>,
    area: Rect,
    /// The rule that its states mean something under, where that is known.
    origin: Option<Transition>,
}

impl Clip {
    /// `area` holds all of the cells, and any margins.
    pub fn new(cells: Pattern, area: Rect) -> Self {
        Self { cells: Arc::new(cells), area, origin: None }
    }

    /// Notes the rule that the cells came from.
    pub fn under(self, origin: Option<Transition>) -> Self {
        Self { origin, ..self }
    }

    pub fn origin(&self) -> Option<&Transition> {
        self.origin.as_ref()
    }

    /// A clip with no margins. `None` where nothing lives.
    pub fn tight(cells: Pattern) -> Option<Self> {
        let area = cells.stats().bounds?;
        Some(Self::new(cells, area))
    }

    pub fn cells(&self) -> &Pattern {
        &self.cells
    }

    pub fn area(&self) -> Rect {
        self.area
    }

    /// The cells, moved so that the area's top-left corner is at `corner`.
    pub fn cells_from(&self, corner: Point) -> Pattern {
        self.cells.translated(corner.x - self.area.left, corner.y - self.area.top)
    }

    /// Turns the clip about the top-left corner of the cell at the origin.
    pub fn turned(&self, turn: Turn) -> Self {
        let cells = self.cells.rearranged(|plane| {
            let mut turned = Pattern::default();
            for (at, tile) in plane.tiles() {
                let corner = turn.about_origin(Rect::new(at.x, at.y, TILE, TILE)).corner();
                turned.blend_tile(corner, &turn.of_tile(tile), Blend::Add);
            }
            turned
        });
        Self::new(cells, turn.about_origin(self.area)).under(self.origin.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_move_each_cell_as_on_paper() {
        let mut random = fastrand::Rng::with_seed(2);
        let width = 131;
        let height = 70;
        let cells: Pattern =
            (0..900).map(|_| Point::new(random.i64(0..width), random.i64(0..height))).collect();
        let clip = Clip::new(cells.translated(-77, 5), Rect::new(-77, 5, width, height));
        for turn in [Turn::Clockwise, Turn::Anticlockwise, Turn::FlipLeftRight, Turn::FlipTopBottom] {
            let moved = cells.points().into_iter().map(|Point { x, y }| match turn {
                Turn::Clockwise => Point::new(height - 1 - y, x),
                Turn::Anticlockwise => Point::new(y, width - 1 - x),
                Turn::FlipLeftRight => Point::new(width - 1 - x, y),
                Turn::FlipTopBottom => Point::new(x, height - 1 - y),
            });
            assert_eq!(clip.turned(turn).cells_from(Point::default()), moved.collect(), "{turn:?}");
            assert_eq!(turn.of_area(turn.of_area(clip.area())), clip.area());
        }
    }
}
