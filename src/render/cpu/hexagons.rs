//! The twin of `kernels/hexagons.cl`.

use rayon::prelude::*;

use crate::picture::Rgba;
use crate::render::drawing::{DrawingPlan, GridLine, LINES};
use crate::render::lattice::{Borders, FRACTION_BITS, Lattice, ONE};
use crate::render::stack::native::pixels::{BAND, blend, mix_light, word};

/// Draws blocks of these `colours` as plain hexagons or triangles.
pub fn draw(colours: &[Rgba], drawing: &DrawingPlan, lattice: &Lattice, picture: &mut [Rgba]) {
    let (columns, rows) = lattice.places.split_at(drawing.size[0] as usize);
    picture.par_chunks_mut(columns.len()).zip(rows).with_min_len(BAND).for_each(|(pixels, row)| {
        draw_row(colours, drawing, lattice, *row, pixels);
    });
}

vectorised! {
    fn draw_row(
        colours: &[Rgba],
        drawing: &DrawingPlan,
        lattice: &Lattice,
        row: [i32; 2],
        pixels: &mut [Rgba],
    ) {
        let [fine, edge, outside] = [GridLine::Fine, GridLine::Edge, GridLine::Outside]
            .map(|line| word(drawing.inks[LINES + line as usize]));
        let &Lattice { grid: [left, top, right, bottom], line_strength, borders, .. } = lattice;
        let width = drawing.blocks[0] as i32;
        let sharpness = (128 << 16) / lattice.pixel;
        let Some(last) = colours.len().checked_sub(1) else { return };
        let is_inside = |[x, y]: [i32; 2]| (x >= left) & (x < right) & (y >= top) & (y < bottom);
        let colour = |block: [i32; 2]| {
            let index = (block[1] * width + block[0]) as u32 as usize;
            let colour = word(colours[index.min(last)]);
            if is_inside(block) { colour } else { outside }
        };
        for (pixel, column) in pixels.iter_mut().zip(&lattice.places) {
            let (nearest, second, gap) = match borders {
                Borders::Hexagons => two_nearest(row[0] + column[0], row[1]),
                _ => two_nearest_triangles(row[0] + column[0], row[1], borders),
            };
            // How far the pixel's middle is from the border, out of 256 for a pixel.
            let depth = ((gap.min(2 * lattice.pixel) * sharpness) >> 16) as u32;
            let mixed = mix_light(colour(nearest), colour(second), 128u32.saturating_sub(depth));
            let (ink, strength) = match (is_inside(nearest), is_inside(second)) {
                (true, true) => (fine, line_strength),
                (false, false) => (outside, 0),
                _ => (edge, 256),
            };
            *pixel = blend(mixed, ink, (strength * (256 - depth)) >> 8).to_le_bytes();
        }
    }
}

/// The centre of a block near a point.
#[derive(Clone, Copy)]
struct HexagonCentre {
    /// The squared distance to the point, less that of the first centre.
    distance: i32,
    block: [i32; 2],
}

/// The blocks with the nearest centres, and twice the distance to the border between them.
#[inline(always)]
fn two_nearest(x: i32, y: i32) -> ([i32; 2], [i32; 2], i32) {
    let column = x >> FRACTION_BITS;
    let row = y >> FRACTION_BITS;
    let u = x & (ONE - 1);
    let v = y & (ONE - 1);
    // The point lies in a triangle of centres, and the nearest two are among its corners.
    let first = HexagonCentre { distance: 0, block: [column, row] };
    let last = HexagonCentre { distance: ONE - u - v, block: [column + 1, row + 1] };
    let side = if u > v {
        HexagonCentre { distance: ONE - 2 * u + v, block: [column + 1, row] }
    } else {
        HexagonCentre { distance: ONE - 2 * v + u, block: [column, row + 1] }
    };
    let (near, far) = if first.distance <= last.distance { (first, last) } else { (last, first) };
    let (nearest, second) = if side.distance < near.distance {
        (side, near)
    } else {
        (near, if side.distance < far.distance { side } else { far })
    };
    (nearest.block, second.block, second.distance - nearest.distance)
}

/// As `two_nearest`, among triangles.
#[inline(always)]
fn two_nearest_triangles(x: i32, y: i32, borders: Borders) -> ([i32; 2], [i32; 2], i32) {
    let column = x >> FRACTION_BITS;
    let row = (y + ONE / 2) >> FRACTION_BITS;
    let below_middle = y - (row << FRACTION_BITS);
    // 1 if the block in `column` points down, -1 if it points up, and 0 for a rectangle.
    let direction =
        if borders == Borders::Rectangles { 0 } else { 1 - 2 * ((column + row + borders as i32) & 1) };
    let past_border = (x & (ONE - 1)) - (ONE / 2 - direction * below_middle);
    let is_right = i32::from(past_border >= 0);
    let nearest = [column + is_right, row];
    let to_base = if is_right == 1 { direction } else { -direction };
    // A slanted side is nearer than along the row by the sine of 60 degrees, which is 222 out of 256.
    let side_gap = (past_border.abs() * 222) >> 7;
    let base_gap = ((ONE / 2 - to_base * below_middle) * 222) >> 6;
    if base_gap < side_gap {
        (nearest, [nearest[0], row + to_base], base_gap)
    } else {
        (nearest, [column + 1 - is_right, row], side_gap)
    }
}
