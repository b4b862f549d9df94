//! The view, and its smooth movements.

use std::ops::Range;

use crate::life::{Point, Rect};
use crate::picture::{Blocks, Place, Size, Tiling, Viewport};

/// The closest that fitting a pattern zooms in, in pixels a cell on a display of the usual density.
const CLOSEST_FIT: f64 = 24.0;
/// The least zoom at which digits are shown in cells, in the same unit.
const LEAST_ZOOM_FOR_DIGITS: f64 = 12.0;
/// Between these zooms, a fit takes a whole ratio of cells to pixels. Any closer, cells are crisp anyway. Any farther,
/// no detail of single cells is left to save.
const DETAILED_ZOOMS: Range<f64> = 0.125..4.0;
/// At these zooms every cell already shows by itself, and 1:1 would make a small pattern much harder to see.
const ENLARGING_ZOOMS: Range<f64> = 1.5..2.0;
/// A fit leaves a margin, and gives up this much of it to reach the next whole ratio.
const FIT_SLACK: f64 = 1.03;
/// A movement does about two thirds of what is left in this time.
const LAG_SECONDS: f64 = 0.05;
/// Two zooms count as the same once the logarithm of their ratio is below this.
const ZOOM_TOLERANCE: f64 = 0.004;

/// A zoom that is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Zooming {
    goal: f64,
    /// The pixel that stays in place.
    anchor: [f64; 2],
}

/// A view of the plane, with where it is heading.
///
/// Dragging and jumping change the `view` at once. Zooming and following only set a goal, towards which `glide`
/// moves on each frame. Any move by the user ends both following and keeping an area in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub view: Viewport,
    /// Whole pixels to a point, so that cells stay equal in size.
    pub density: f64,
    /// Whether `glide` keeps the whole pattern in view.
    pub is_following: bool,
    /// The cells that `track` moves the view by for each generation.
    pub drift: Option<[f64; 2]>,
    prefers_whole_ratios: bool,
    zooming: Option<Zooming>,
    /// The cells that are kept in view as the window changes size, until the user moves the camera.
    sight: Option<Rect>,
}

impl Camera {
    /// A camera that will fit these cells into view once it is given a size.
    pub fn looking_at(sight: Option<Rect>) -> Self {
        Self {
            view: Viewport::new([1, 1]),
            density: 1.0,
            is_following: false,
            drift: None,
            prefers_whole_ratios: false,
            zooming: None,
            sight,
        }
    }

    /// A camera at a place that was stored. `zoom` is in pixels a cell on a display of this density.
    pub fn at(centre: [Place; 2], zoom: f64, density: f64) -> Self {
        let zoom = zoom.clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
        let view = Viewport { centre: centre.map(|place| place.moved(0.0)), zoom, ..Viewport::new([1, 1]) };
        Self { view, density: density.max(1.0), ..Self::looking_at(None) }
    }

    /// The cells that the camera keeps in view as the window changes size.
    pub fn sight(&self) -> Option<Rect> {
        self.sight
    }

    /// Takes the place and the zoom of this view at once.
    pub fn fly_to(&mut self, view: Viewport) {
        self.stop_following();
        self.zooming = None;
        self.view = Viewport { centre: view.centre, zoom: view.zoom, ..self.view };
    }

    /// Fits these cells into view, and keeps them there. With nothing to look at, goes back to the origin.
    pub fn look_at(&mut self, sight: Option<Rect>) {
        self.sight = sight;
        self.drift = None;
        self.zooming = None;
        self.view = match sight {
            Some(sight) => self.resting_fit(sight),
            None => {
                let mut origin = Viewport::new(self.view.size);
                origin.zoom *= self.density;
                origin.on_tiling(self.view.tiling)
            }
        };
    }

    /// Cells keep their size in points as the window moves to another display.
    pub fn set_scale(&mut self, pixels_a_point: f32) {
        let density = f64::from(pixels_a_point).floor().max(1.0);
        if density != self.density {
            self.view.zoom = (self.view.zoom * density / self.density)
                .clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
            self.density = density;
        }
    }

    /// Whether cells are large enough to hold digits.
    pub fn shows_digits(&self) -> bool {
        self.view.zoom >= LEAST_ZOOM_FOR_DIGITS * self.density
    }

    pub fn set_tiling(&mut self, tiling: Tiling) {
        if tiling != self.view.tiling {
            self.view.tiling = tiling;
            self.refit();
        }
    }

    /// Sets whether a fit gives up some size so that cells fall on whole pixels. A photo or a bounded grid is better
    /// off filling the view.
    pub fn prefer_whole_ratios(&mut self, prefers: bool) {
        if prefers != self.prefers_whole_ratios {
            self.prefers_whole_ratios = prefers;
            self.refit();
        }
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.view.size {
            self.view.size = size;
            self.refit();
        }
    }

    /// Centres the view on a cell. It zooms in no further than it takes to see single cells.
    pub fn go_to(&mut self, cell: Point) {
        self.stop_following();
        self.zooming = None;
        self.view.centre = [cell.x, cell.y].map(|cell| Place::at(cell).moved(0.5));
        self.view.zoom = self.view.zoom.max(4.0 * self.density);
    }

    /// Drifts along with so many generations, which are negative on the way back.
    pub fn track(&mut self, generations: f64) {
        if let Some(drift) = self.drift {
            self.view.centre = [0, 1].map(|axis| self.view.centre[axis].moved(drift[axis] * generations));
        }
    }

    pub fn drag(&mut self, pixels: [f64; 2]) {
        self.stop_following();
        self.view.pan(pixels);
    }

    /// Starts a zoom about the pixel `anchor`, or the middle. The factor builds on a zoom that is still under way.
    pub fn zoom_by(&mut self, factor: f64, anchor: Option<[f64; 2]>) {
        self.stop_following();
        let goal = self.zooming.map_or(self.view.zoom, |zooming| zooming.goal) * factor;
        let middle = self.view.size.map(|side| f64::from(side) / 2.0);
        self.zooming = Some(Zooming {
            goal: goal.clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM),
            anchor: anchor.unwrap_or(middle),
        });
    }

    pub fn zoom_to(&mut self, zoom: f64) {
        self.zooming = None;
        self.zoom_by(zoom / self.view.zoom, None);
    }

    /// Moves on by a frame of so many seconds. Returns whether the view moved, and so wants another frame.
    pub fn glide(&mut self, seconds: f64, pattern: Option<Rect>) -> bool {
        let share = 1.0 - (-seconds / LAG_SECONDS).exp();
        if let Some(zooming) = self.zooming {
            self.continue_zoom(zooming, share);
            return true;
        }
        match pattern {
            Some(pattern) if self.is_following => self.follow(pattern, share),
            _ => false,
        }
    }

    fn continue_zoom(&mut self, Zooming { goal, anchor }: Zooming, share: f64) {
        let ratio = goal / self.view.zoom;
        if ratio.ln().abs() < ZOOM_TOLERANCE {
            self.view.zoom_at(anchor, goal);
            self.zooming = None;
        } else {
            self.view.zoom_at(anchor, self.view.zoom * ratio.powf(share));
        }
    }

    /// Moves towards the view that fits `pattern`, at half the pace of a zoom. Returns whether it had to move.
    fn follow(&mut self, pattern: Rect, share: f64) -> bool {
        let goal = self.fitted(pattern.grown(4));
        let offset = self.view.pixels_in([0, 1].map(|axis| goal.centre[axis].minus(self.view.centre[axis])));
        let ratio = goal.zoom / self.view.zoom;
        let is_centred = offset.iter().all(|pixels| pixels.abs() < 0.5);
        if is_centred && ratio.ln().abs() < ZOOM_TOLERANCE {
            return false;
        }
        self.view.pan(offset.map(|pixels| -pixels * share / 2.0));
        self.view.zoom *= ratio.powf(share / 2.0);
        true
    }

    /// Leaves the view to the user: the camera neither follows the pattern nor keeps its sight.
    fn stop_following(&mut self) {
        self.sight = None;
        self.is_following = false;
        self.drift = None;
    }

    fn refit(&mut self) {
        if let Some(sight) = self.sight {
            self.view = self.resting_fit(sight);
        }
    }

    /// The fit for a camera that stands still. One that follows a pattern must not jump from ratio to ratio.
    fn resting_fit(&self, area: Rect) -> Viewport {
        let view = self.fitted(area);
        let has_detail = DETAILED_ZOOMS.contains(&view.zoom) && view.tiling == Tiling::Squares;
        if self.prefers_whole_ratios && has_detail { at_whole_ratio(view) } else { view }
    }

    fn fitted(&self, area: Rect) -> Viewport {
        Viewport::fitted(
            self.view.size,
            [area.left, area.top],
            [area.right, area.bottom],
            CLOSEST_FIT * self.density,
        )
        .on_tiling(self.view.tiling)
    }
}

/// Zooms out until a cell is a whole number of pixels, or a pixel is one block, and lines the two up. No pixel then
/// blends two blocks, which is what smears fine detail.
fn at_whole_ratio(mut view: Viewport) -> Viewport {
    let most = view.zoom * FIT_SLACK;
    if ENLARGING_ZOOMS.contains(&most) {
        return view;
    }
    view.zoom = if most >= 1.0 { most.floor() } else { most.log2().floor().exp2() };
    let blocks = Blocks::of(&view);
    let corner = view.corner_of([0, 1].map(|axis| blocks.span(axis).0));
    view.pan(corner.map(|pixels| pixels.round() - pixels));
    view
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted_view(area: Rect, prefers_whole_ratios: bool) -> Viewport {
        let mut camera = Camera::looking_at(Some(area));
        camera.resize([1001, 700]);
        camera.prefer_whole_ratios(prefers_whole_ratios);
        camera.view
    }

    #[test]
    fn a_fit_takes_a_whole_ratio_where_single_cells_still_count() {
        for (width, zoom) in [(100, 9.0), (350, 2.0), (975, 1.0), (1251, 0.5), (2500, 0.25), (7000, 0.125)] {
            let area = Rect::new(-8_000_000_003, 5, width, 11);
            let view = fitted_view(area, true);
            assert_eq!(view.zoom, zoom, "{width}");
            let [first, last] = view.cells_shown();
            assert!(first[0] <= area.left && last[0] >= area.right, "{width}");
            if zoom < 4.0 {
                assert_eq!(view.corner_of([-8_000_000_000, 8]).map(f64::fract), [0.0; 2], "{width}");
            }
        }
    }

    #[test]
    fn a_photo_a_vast_pattern_and_one_that_would_shrink_by_half_fill_the_view() {
        for (width, prefers_whole_ratios) in [(1251, false), (90_000, true), (520, true)] {
            let view = fitted_view(Rect::new(0, 0, width, 11), prefers_whole_ratios);
            assert_eq!((view.zoom * width as f64).round(), 961.0);
        }
    }
}
