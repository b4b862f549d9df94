//! Carries a view over to a picture of another size or shape.

use crate::life::{Rect, Rule};
use crate::picture::{Size, Viewport};
use crate::render::Look;
use crate::render::stages::warp::Warp;

/// Says what a view means under a look, and so how to get the same picture at another size.
///
/// On the plane, a view is a rectangle of cells. Where a warp wraps a whole bounded grid around a shape, the view's
/// zoom magnifies that shape and its pan turns it, each measured against the view that fits the grid. The default is
/// for the plane.
#[derive(Clone, Copy, Default)]
pub struct Reframing {
    wrapped_grid: Option<Rect>,
}

impl Reframing {
    pub fn under(look: &Look, rule: &Rule) -> Self {
        let wraps = look.active::<Warp>().next().is_some_and(Warp::wraps_a_map);
        Self { wrapped_grid: rule.topology.grid().filter(|_| wraps) }
    }

    /// The view that shows a wrapped grid whole and unturned, if the look wraps one.
    pub fn whole_shape(self, size: Size) -> Option<Viewport> {
        let grid = self.wrapped_grid?;
        Some(Viewport::fitted(size, [grid.left, grid.top], [grid.right, grid.bottom], Viewport::CLOSEST_ZOOM))
    }

    /// A view of another size that shows all that `view` does.
    pub fn resized(self, view: Viewport, size: Size) -> Viewport {
        if view.size == size {
            return view;
        }
        let Some((old_fit, new_fit)) = self.whole_shape(view.size).zip(self.whole_shape(size)) else {
            let growth = [0, 1].map(|axis| f64::from(size[axis]) / f64::from(view.size[axis]));
            let zoom = (view.zoom * growth[0].min(growth[1])).max(Viewport::FARTHEST_ZOOM);
            return Viewport { size, zoom, ..view };
        };
        let turn_per_cell = |fit: Viewport| fit.zoom / f64::from(fit.size[0].min(fit.size[1]));
        let pan_factor = turn_per_cell(old_fit) / turn_per_cell(new_fit);
        let pan = [0, 1].map(|axis| view.centre[axis].minus(old_fit.centre[axis]) * pan_factor);
        let centre = [0, 1].map(|axis| new_fit.centre[axis].moved(pan[axis]));
        Viewport { size, centre, zoom: view.zoom * new_fit.zoom / old_fit.zoom, ..view }
    }

    /// The view of this size that shows a part of `view`. The part has the shape of `size`, and lies from `start` to
    /// `end` in the view's pixels.
    pub fn cropped(self, view: Viewport, [start, end]: [[f64; 2]; 2], size: Size) -> Viewport {
        let centre = view.places([0, 1].map(|axis| start[axis].midpoint(end[axis])));
        let part = [0, 1].map(|axis| end[axis] - start[axis]);
        if self.wrapped_grid.is_none() {
            let growth = [0, 1].map(|axis| f64::from(size[axis]) / part[axis]);
            return Viewport { size, centre, zoom: view.zoom * growth[0].min(growth[1]), ..view };
        }
        // The largest part shows the shape as the whole view does, and a smaller one magnifies it.
        let closeness = [0, 1].map(|axis| f64::from(view.size[axis]) / part[axis]);
        let zoom = view.zoom * closeness[0].min(closeness[1]);
        self.resized(Viewport { centre, zoom, ..view }, size)
    }
}
