//! The twin of `kernels/hexagons.cl`.

use rayon::prelude::*;

use crate::picture::Rgba;
use crate::render::drawing::{DrawingPlan, GridLine, LINES};
use crate::render::lattice::{FRACTION_BITS, Lattice, ONE};
use crate::render::stack::native::pixels::{BAND, blend, mix_light, word};

/// Draws blocks of these `colours` as plain hexagons.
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
        let &Lattice { grid: [left, top, right, bottom], line_strength, .. } = lattice;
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
            let (nearest, second, gap) = two_nearest(row[0] + column[0], row[1]);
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
