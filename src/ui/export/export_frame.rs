//! Where the export's frame lies.

use egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::picture::{Size, Viewport};

/// The part of the pane, or of a photo, that an export holds.
///
/// It is kept as shares of that extent, so it stays in place as the window changes size, and cells can be panned and
/// zoomed beneath it. Its shape is not stored: `area` gives it whichever the export has, so trying another shape and
/// going back loses nothing.
#[derive(Clone, Copy)]
pub struct ExportFrame {
    shares: Rect,
    /// Set while the export chooses its own view, to hold the whole pattern. It is where the camera was last put to
    /// show that view; once the camera is anywhere else, the user has taken over.
    fitted_camera: Option<Viewport>,
}

/// What decides where the frame lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    View,
    Pattern,
    ByHand,
}

const WHOLE: Rect = Rect { min: Pos2::ZERO, max: pos2(1.0, 1.0) };

impl Default for ExportFrame {
    /// The largest frame that there is room for.
    fn default() -> Self {
        Self { shares: WHOLE, fitted_camera: None }
    }
}

impl ExportFrame {
    /// The largest frame, around the whole pattern. `camera` is where the camera is now.
    pub fn around_pattern(camera: Viewport) -> Self {
        Self { shares: WHOLE, fitted_camera: Some(camera) }
    }

    pub fn fit(&self) -> Fit {
        if self.fitted_camera.is_some() {
            Fit::Pattern
        } else if self.shares == WHOLE {
            Fit::View
        } else {
            Fit::ByHand
        }
    }

    /// Stops fitting the pattern if the user has moved the camera.
    pub fn note_camera(&mut self, camera: Viewport) {
        let is_in_place = |fitted: &Viewport| fitted.centre == camera.centre && fitted.zoom == camera.zoom;
        self.fitted_camera = self.fitted_camera.filter(is_in_place);
    }

    /// The frame in the pixels of `extent`. With a `shape`, it is the smallest of that shape around what was placed,
    /// as far as there is room. Without one, it lies on whole pixels.
    pub fn area(&self, extent: Size, shape: Option<Size>) -> Rect {
        let room = vector(extent);
        let placed = Rect::from_min_max(scaled(self.shares.min, room), scaled(self.shares.max, room));
        let Some(shape) = shape.map(vector) else {
            let size = placed.size().round().clamp(Vec2::splat(1.0), room);
            return moved_within(Rect::from_min_size(placed.min.round(), size), room);
        };
        let scale = (placed.size() / shape).max_elem().min((room / shape).min_elem());
        moved_within(Rect::from_center_size(placed.center(), shape * scale), room)
    }

    /// Puts the frame on these pixels of `extent`.
    pub fn place(&mut self, area: Rect, extent: Size) {
        let per_pixel = Vec2::splat(1.0) / vector(extent);
        self.shares = Rect::from_min_max(scaled(area.min, per_pixel), scaled(area.max, per_pixel));
        self.fitted_camera = None;
    }
}

pub fn vector(size: Size) -> Vec2 {
    vec2(size[0] as f32, size[1] as f32)
}

/// The area, moved as little as it takes to lie between the origin and `room`.
pub fn moved_within(area: Rect, room: Vec2) -> Rect {
    let corner = area.min.min((room - area.size()).to_pos2()).max(Pos2::ZERO);
    Rect::from_min_size(corner, area.size())
}

fn scaled(point: Pos2, factors: Vec2) -> Pos2 {
    (point.to_vec2() * factors).to_pos2()
}
