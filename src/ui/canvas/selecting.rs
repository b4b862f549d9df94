//! The edges by which a selection is resized.

use crate::life::{Point, Rect, Selection};
use crate::picture::Viewport;

/// For each axis: -1 for the edge at its start, 1 for that at its end, and 0 for neither.
pub type GrabbedEdges = [i8; 2];

/// The edges of a rectangular selection that lie under `pixel`, if any do. `density` is in pixels a point.
pub fn edges_at(
    selection: &Selection,
    pixel: [f64; 2],
    view: &Viewport,
    density: f64,
) -> Option<GrabbedEdges> {
    let Rect { left, top, right, bottom } = selection.area;
    let start = view.corner_of([left, top]);
    let end = view.corner_of([right, bottom]);
    let reach = 3.0 * density;
    let edge = |axis: usize| match pixel[axis] {
        at if at < start[axis] - reach || at > end[axis] + reach => None,
        // The inside of a small selection is no edge, or there would be nothing to carry it by.
        at if end[axis] - start[axis] < 6.0 * reach && (start[axis]..end[axis]).contains(&at) => Some(0),
        at => Some(i8::from(at > end[axis] - reach) - i8::from(at < start[axis] + reach)),
    };
    let edges = [edge(0)?, edge(1)?];
    let is_resizable = selection.mask().is_none() && !view.is_hexagonal();
    (is_resizable && edges != [0; 2]).then_some(edges)
}

/// `area` with the grabbed edges moved `by` so many cells.
pub fn resized(area: Rect, edges: GrabbedEdges, by: Point) -> Rect {
    let moved = |axis: usize, edge: i8| if edges[axis] == edge { [by.x, by.y][axis] } else { 0 };
    let first = area.corner().offset(moved(0, -1), moved(1, -1));
    let last = Point::new(area.right - 1 + moved(0, 1), area.bottom - 1 + moved(1, 1));
    Rect::spanning(first, last)
}
