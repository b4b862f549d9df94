//! The view, and its smooth movements.

use crate::life::{Point, Rect};
use crate::picture::{Place, Size, Viewport};

// These two are in pixels a cell, on a display of the usual density.
const CLOSEST_FIT: f64 = 24.0;
const LEAST_ZOOM_FOR_DIGITS: f64 = 12.0;
/// A movement does two thirds of what is left in this many seconds.
const LAG: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub view: Viewport,
    /// Whole pixels to a point, so that cells stay equal in size.
    pub density: f64,
    pub is_following: bool,
    /// A zoom under way: its goal, and the pixel that stays in place.
    zooming: Option<(f64, [f64; 2])>,
    /// Kept in view as the window changes size, until the user moves the camera.
    sight: Option<Rect>,
}

impl Camera {
    pub fn looking_at(sight: Option<Rect>) -> Self {
        Self { view: Viewport::new([1, 1]), density: 1.0, is_following: false, zooming: None, sight }
    }

    /// At a place that was stored, in pixels a cell on a display of this density.
    pub fn at(centre: [Place; 2], zoom: f64, density: f64) -> Self {
        let zoom = zoom.clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM);
        let view = Viewport { centre: centre.map(|place| place.moved(0.0)), zoom, ..Viewport::new([1, 1]) };
        Self { view, density: density.max(1.0), ..Self::looking_at(None) }
    }

    /// What it keeps in view as the window changes size.
    pub fn sight(&self) -> Option<Rect> {
        self.sight
    }

    /// Takes the place and the zoom of this view at once.
    pub fn fly_to(&mut self, view: Viewport) {
        self.take_over();
        self.zooming = None;
        self.view = Viewport { centre: view.centre, zoom: view.zoom, ..self.view };
    }

    /// With nothing to look at, goes back to the origin.
    pub fn look_at(&mut self, sight: Option<Rect>) {
        (self.sight, self.zooming) = (sight, None);
        let mut origin = Viewport::new(self.view.size);
        origin.zoom *= self.density;
        self.view = sight.map_or(origin.on_lattice(self.view.is_hexagonal), |sight| self.fitted(sight));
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

    pub fn shows_digits(&self) -> bool {
        self.view.zoom >= LEAST_ZOOM_FOR_DIGITS * self.density
    }

    pub fn set_lattice(&mut self, is_hexagonal: bool) {
        if is_hexagonal != self.view.is_hexagonal {
            self.view.is_hexagonal = is_hexagonal;
            self.view = self.sight.map_or(self.view, |sight| self.fitted(sight));
        }
    }

    pub fn resize(&mut self, size: Size) {
        if size != self.view.size {
            self.view.size = size;
            self.view = self.sight.map_or(self.view, |sight| self.fitted(sight));
        }
    }

    /// It comes no nearer than it takes to see single cells.
    pub fn go_to(&mut self, cell: Point) {
        self.take_over();
        self.zooming = None;
        self.view.centre = [cell.x, cell.y].map(|cell| Place::at(cell).moved(0.5));
        self.view.zoom = self.view.zoom.max(4.0 * self.density);
    }

    pub fn drag(&mut self, pixels: [f64; 2]) {
        self.take_over();
        self.view.pan(pixels);
    }

    /// About `anchor`, or the middle.
    pub fn zoom_by(&mut self, factor: f64, anchor: Option<[f64; 2]>) {
        self.take_over();
        let goal = self.zooming.map_or(self.view.zoom, |(goal, _)| goal) * factor;
        let middle = self.view.size.map(|side| f64::from(side) / 2.0);
        self.zooming =
            Some((goal.clamp(Viewport::FARTHEST_ZOOM, Viewport::CLOSEST_ZOOM), anchor.unwrap_or(middle)));
    }

    pub fn zoom_to(&mut self, zoom: f64) {
        self.zooming = None;
        self.zoom_by(zoom / self.view.zoom, None);
    }

    /// Moves on by a frame. Returns whether there is further to go.
    pub fn glide(&mut self, seconds: f64, pattern: Option<Rect>) -> bool {
        let share = 1.0 - (-seconds / LAG).exp();
        if let Some((goal, anchor)) = self.zooming {
            let has_arrived = (goal / self.view.zoom).ln().abs() < 0.004;
            self.view.zoom_at(
                anchor,
                if has_arrived { goal } else { self.view.zoom * (goal / self.view.zoom).powf(share) },
            );
            self.zooming = self.zooming.filter(|_| !has_arrived);
            return true;
        }
        let Some(goal) = pattern.filter(|_| self.is_following).map(|pattern| self.fitted(pattern.grown(4)))
        else {
            return false;
        };
        let offset = self.view.pixels_in([0, 1].map(|axis| goal.centre[axis].minus(self.view.centre[axis])));
        if offset.iter().all(|pixels| pixels.abs() < 0.5) && (goal.zoom / self.view.zoom).ln().abs() < 0.004 {
            return false;
        }
        self.view.pan(offset.map(|pixels| -pixels * share / 2.0));
        self.view.zoom *= (goal.zoom / self.view.zoom).powf(share / 2.0);
        true
    }

    fn take_over(&mut self) {
        (self.sight, self.is_following) = (None, false);
    }

    fn fitted(&self, area: Rect) -> Viewport {
        Viewport::fitted(
            self.view.size,
            [area.left, area.top],
            [area.right, area.bottom],
            CLOSEST_FIT * self.density,
        )
        .on_lattice(self.view.is_hexagonal)
    }
}
