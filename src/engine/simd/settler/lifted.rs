//! The ships and oscillators that a settler follows in its table.

use crate::engine::settler::{CONTACT, MAX_LIFTED, PASS, ShapeId, ShapeTable, Track};
use crate::life::{Point, Rect};

/// A shape, and where the corner of its box is.
#[derive(Clone, Copy)]
pub struct PlacedShape {
    pub shape: ShapeId,
    pub corner: Point,
}

impl PlacedShape {
    #[inline(always)]
    pub fn track(self, shapes: &ShapeTable) -> &Track {
        &shapes.tracks()[self.shape as usize]
    }

    #[inline(always)]
    pub fn span(self, shapes: &ShapeTable) -> Rect {
        self.track(shapes).span().translated(self.corner.x, self.corner.y)
    }
}

/// The shapes that are off the board. None of them will ever touch another, or a cell that stays as it is on the board.
#[derive(Default)]
pub struct LiftedShapes(pub Vec<PlacedShape>);

impl LiftedShapes {
    /// Moves each shape on by a pass.
    #[inline(always)]
    pub fn advance(&mut self, shapes: &ShapeTable) {
        for placed in &mut self.0 {
            let Track { next, shift: [dx, dy], .. } = *placed.track(shapes);
            *placed = PlacedShape { shape: next, corner: placed.corner.offset(dx.into(), dy.into()) };
        }
    }

    /// Whether there is room for one more, and it would never touch the others.
    #[inline(always)]
    pub fn can_take(&self, new: PlacedShape, shapes: &ShapeTable) -> bool {
        let meets = |other: &PlacedShape| {
            let heading = new.track(shapes).heading_seen_from(other.track(shapes));
            is_in_the_way(other.span(shapes), new.span(shapes), heading)
        };
        self.0.len() < MAX_LIFTED && !self.0.iter().any(meets)
    }

    /// Takes out a shape that would some day touch this area.
    #[inline(always)]
    pub fn take_one_bound_for(&mut self, area: Rect, shapes: &ShapeTable) -> Option<PlacedShape> {
        let is_bound_for_it =
            |placed: &PlacedShape| is_in_the_way(area, placed.span(shapes), placed.track(shapes).stride());
        let index = self.0.iter().position(is_bound_for_it)?;
        Some(self.0.swap_remove(index))
    }

    /// For each shape, the populations that it goes through again and again from the present on.
    pub fn population_cycles(&self, shapes: &ShapeTable) -> impl Iterator<Item = Vec<u64>> {
        self.0.iter().map(|placed| {
            let mut cycle = Vec::new();
            let mut shape = placed.shape;
            loop {
                cycle
                    .extend(shapes.populations(shape)[..PASS as usize].iter().map(|&count| u64::from(count)));
                shape = shapes.tracks()[shape as usize].next;
                if shape == placed.shape {
                    return cycle;
                }
            }
        })
    }
}

/// Whether a box that moves for ever along this heading comes into contact with the obstacle. The two stay apart if a
/// line parts them that is upright, level or along the heading.
#[inline(always)]
fn is_in_the_way(obstacle: Rect, moving: Rect, [dx, dy]: [i64; 2]) -> bool {
    // These are the moves after which the two overlap.
    let left = obstacle.left - moving.right - CONTACT;
    let right = obstacle.right - moving.left + CONTACT;
    let top = obstacle.top - moving.bottom - CONTACT;
    let bottom = obstacle.bottom - moving.top + CONTACT;
    if (dx >= 0 && right <= 0) || (dx <= 0 && left >= 0) || (dy >= 0 && bottom <= 0) || (dy <= 0 && top >= 0)
    {
        return false;
    }
    // The distance of their middle from the line of the heading, against their own width across it.
    let offset = dx * (top + bottom) - dy * (left + right);
    offset.abs() <= dx.abs() * (bottom - top) + dy.abs() * (right - left)
}
