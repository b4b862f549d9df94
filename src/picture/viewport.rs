//! Which part of the plane a picture shows.

use super::{Place, Size};

/// The map between the pixels of a picture and the cells of the plane.
///
/// Pixels are counted from the picture's top-left corner, and pairs are always x and then y. Only distances from the
/// centre are ever floats, so the map stays exact however far from the origin it looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub size: Size,
    /// What lies under the middle of the picture.
    pub centre: [Place; 2],
    /// The width of a column of cells, in pixels.
    pub zoom: f64,
    pub tiling: Tiling,
}

/// The shapes that cells are drawn as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tiling {
    #[default]
    Squares,
    /// Each row lies half a cell to the left of the one above, so that a cell touches six others.
    Hexagons,
    /// Each is two columns wide at its base. One whose coordinates have an even sum points down, unless they are flipped.
    Triangles { are_flipped: bool },
}

impl Tiling {
    /// The distance between rows, in widths of a column.
    fn row_pitch(self) -> f64 {
        match self {
            Self::Squares => 1.0,
            Self::Hexagons => HEXAGON_PITCH,
            Self::Triangles { .. } => 2.0 * HEXAGON_PITCH,
        }
    }

    /// The columns by which each row lies to the left of the one above.
    fn slant(self) -> f64 {
        if self == Self::Hexagons { 0.5 } else { 0.0 }
    }

    /// Whether a cell is a triangle that points down. `None` if it is no triangle.
    pub fn points_down(self, [x, y]: [i64; 2]) -> Option<bool> {
        let Self::Triangles { are_flipped } = self else { return None };
        Some(((x ^ y) & 1 == 0) != are_flipped)
    }
}

/// The distance between rows of hexagons one unit wide.
const HEXAGON_PITCH: f64 = 0.866_025_403_784_438_6;

impl Viewport {
    pub const FARTHEST_ZOOM: f64 = 1.0 / (1u64 << 53) as f64;
    pub const CLOSEST_ZOOM: f64 = 256.0;

    pub fn new(size: Size) -> Self {
        Self { size, centre: Default::default(), zoom: 8.0, tiling: Tiling::Squares }
    }

    /// Shows all of the cells from `start` up to `end`, with a little room around them, at a zoom of at most `closest`.
    pub fn fitted(size: Size, start: [i64; 2], end: [i64; 2], closest: f64) -> Self {
        let room = |axis: usize| 0.96 * f64::from(size[axis]) / (end[axis] - start[axis]) as f64;
        let zoom = room(0).min(room(1)).clamp(Self::FARTHEST_ZOOM, closest);
        Self {
            size,
            centre: [0, 1].map(|axis| Place::between(start[axis], end[axis])),
            // Whole pixels make cells of equal size.
            zoom: if zoom >= 4.0 { zoom.floor() } else { zoom },
            tiling: Tiling::Squares,
        }
    }

    /// A view of squares on another tiling. Slanted or taller rows take more room, so it zooms out.
    pub fn on_tiling(self, tiling: Tiling) -> Self {
        let [width, height] = self.size.map(f64::from);
        let shrinking = match tiling {
            Tiling::Squares => 1.0,
            _ if self.tiling != Tiling::Squares => 1.0,
            Tiling::Hexagons => width / (width + height / 2.0),
            Tiling::Triangles { .. } => 1.0 / tiling.row_pitch(),
        };
        Self { tiling, zoom: (self.zoom * shrinking).max(Self::FARTHEST_ZOOM), ..self }
    }

    pub fn is_hexagonal(&self) -> bool {
        self.tiling == Tiling::Hexagons
    }

    /// A move over the picture, in columns and rows of cells.
    pub fn cells_in(&self, pixels: [f64; 2]) -> [f64; 2] {
        let [x, y] = pixels.map(|pixels| pixels / self.zoom);
        let rows = y / self.tiling.row_pitch();
        [x + rows * self.tiling.slant(), rows]
    }

    /// The inverse of `cells_in`.
    pub fn pixels_in(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x - y * self.tiling.slant(), y * self.tiling.row_pitch()].map(|widths| widths * self.zoom)
    }

    /// What lies under a position, measured in pixels from the picture's top-left corner.
    pub fn places(&self, pixel: [f64; 2]) -> [Place; 2] {
        let cells = self.cells_in([0, 1].map(|axis| pixel[axis] - f64::from(self.size[axis]) / 2.0));
        [0, 1].map(|axis| self.centre[axis].moved(cells[axis]))
    }

    /// One axis of `places`. It holds only on the square lattice, where the other coordinate does not matter.
    pub fn place(&self, axis: usize, pixel: f64) -> Place {
        self.centre[axis].moved((pixel - f64::from(self.size[axis]) / 2.0) / self.zoom)
    }

    pub fn cell_at(&self, pixel: [f64; 2]) -> [i64; 2] {
        let [x, y] = self.places(pixel);
        if let Some(points_down) = self.tiling.points_down([x.cell, y.cell]) {
            // Towards its tip a triangle leaves the sides of its column to its neighbours.
            let half_width = if points_down { 1.0 - y.fraction } else { y.fraction };
            let from_middle = x.fraction - 0.5;
            return [
                x.cell + if from_middle.abs() > half_width { from_middle.signum() as i64 } else { 0 },
                y.cell,
            ];
        }
        if !self.is_hexagonal() {
            return [x.cell, y.cell];
        }
        // A hexagon trades two corners of its slanted square for parts of four of its neighbours'. So the cell is
        // whichever of those five has the nearest middle.
        let distance = |[dx, dy]: [i64; 2]| {
            let [across, down] = self.pixels_in([x.fraction - 0.5 - dx as f64, y.fraction - 0.5 - dy as f64]);
            across.hypot(down)
        };
        let mut nearest = [0, 0];
        for step in [[1, 0], [0, 1], [-1, 0], [0, -1]] {
            if distance(step) < distance(nearest) {
                nearest = step;
            }
        }
        [x.cell + nearest[0], y.cell + nearest[1]]
    }

    /// The column and row under the picture's top-left corner, and those under its bottom-right corner.
    pub fn cells_shown(&self) -> [[i64; 2]; 2] {
        let corners = [[0.0; 2], self.size.map(f64::from)];
        corners.map(|pixel| self.places(pixel).map(|place| place.cell))
    }

    /// Where a point of a cell is drawn, given from 0 to 1 along its row and its column.
    pub fn pixel_of(&self, cell: [i64; 2], fraction: [f64; 2]) -> [f64; 2] {
        let from_centre = [0, 1].map(|axis| Place::at(cell[axis]).minus(self.centre[axis]) + fraction[axis]);
        let pixels = self.pixels_in(from_centre);
        [0, 1].map(|axis| pixels[axis] + f64::from(self.size[axis]) / 2.0)
    }

    /// Where a cell's top-left corner is drawn.
    pub fn corner_of(&self, cell: [i64; 2]) -> [f64; 2] {
        self.pixel_of(cell, [0.0; 2])
    }

    /// Drags the picture by some pixels.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let cells = self.cells_in(pixels);
        self.centre = [0, 1].map(|axis| self.centre[axis].moved(-cells[axis]));
    }

    /// Changes the zoom, keeping what lies under `pixel` in place.
    pub fn zoom_at(&mut self, pixel: [f64; 2], zoom: f64) {
        let from_centre = [0, 1].map(|axis| pixel[axis] - f64::from(self.size[axis]) / 2.0);
        self.pan(from_centre.map(|distance| -distance));
        self.zoom = zoom.clamp(Self::FARTHEST_ZOOM, Self::CLOSEST_ZOOM);
        self.pan(from_centre);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_cell_under_the_pointer_even_far_from_the_origin() {
        let far = 999_999_999_999_999_999;
        let mut view = Viewport::fitted([801, 600], [far - 50, -far], [far, 30 - far], 32.0);
        let pointer = [123.5, 456.5];
        let cell = view.cell_at(pointer);
        for zoom in [0.01, 1.7, 200.0, 9.0] {
            view.zoom_at(pointer, zoom);
            assert_eq!(view.cell_at(pointer), cell);
        }
        let corner = view.corner_of(cell);
        assert!((0..2).all(|axis| (0.0..9.0).contains(&(pointer[axis] - corner[axis]))));
    }
}
