//! The edges by which a selection is resized.

use crate::life::{Point, Rect, Selection};
use crate::picture::Viewport;

/// For each axis: -1 for the edge at its start, 1 for that at its end, and 0 for neither.
pub type Edges = [i8; 2];

/// Those of a rectangular selection that lie under the pointer, if any do.
pub fn edges_at(selection: &Selection, pixel: [f64; 2], view: &Viewport, density: f64) -> Option<Edges> {
    let Rect { left, top, right, bottom } = selection.area;
    let (start, end, reach) = (view.corner_of([left, top]), view.corner_of([right, bottom]), 3.0 * density);
    let edge = |axis: usize| match pixel[axis] {
        at if at < start[axis] - reach || at > end[axis] + reach => None,
        // A small one must leave something to grab it by.
        at if end[axis] - start[axis] < 6.0 * reach && (start[axis]..end[axis]).contains(&at) => Some(0),
        at => Some(i8::from(at > end[axis] - reach) - i8::from(at < start[axis] + reach)),
    };
    Some([edge(0)?, edge(1)?])
        .filter(|&edges| edges != [0; 2] && selection.mask().is_none() && !view.is_hexagonal)
}

/// With those edges moved as far as the pointer has.
pub fn resized(area: Rect, edges: Edges, by: Point) -> Rect {
    let moved = |axis: usize, edge: i8| if edges[axis] == edge { [by.x, by.y][axis] } else { 0 };
    let first = area.corner().offset(moved(0, -1), moved(1, -1));
    Rect::spanning(first, Point::new(area.right - 1 + moved(0, 1), area.bottom - 1 + moved(1, 1)))
}
