//! The twin of `kernels/hexagons.cl`.

use rayon::prelude::*;

use crate::picture::Rgba;
use crate::render::drawing::{Drawing, LINES, Line};
use crate::render::lattice::{FRACTION_BITS, Lattice, ONE};
use crate::render::stack::native::pixels::{BAND, blend, mix_light, word};

pub fn draw(colours: &[Rgba], drawing: &Drawing, plan: &Lattice, picture: &mut [Rgba]) {
    let (columns, rows) = plan.places.split_at(drawing.size[0] as usize);
    picture.par_chunks_mut(columns.len()).zip(rows).with_min_len(BAND).for_each(|(pixels, row)| {
        draw_row(colours, drawing, plan, *row, pixels);
    });
}

vectorised! {
    fn draw_row(colours: &[Rgba], drawing: &Drawing, plan: &Lattice, row: [i32; 2], pixels: &mut [Rgba]) {
        let [fine, edge, outside] =
            [Line::Fine, Line::Edge, Line::Outside].map(|line| word(drawing.inks[LINES + line as usize]));
        let &Lattice { grid: [left, top, right, bottom], line_strength, .. } = plan;
        let width = drawing.blocks[0] as i32;
        let (Some(last), sharpness) = (colours.len().checked_sub(1), (128 << 16) / plan.pixel) else { return };
        let is_inside = |[x, y]: [i32; 2]| (x >= left) & (x < right) & (y >= top) & (y < bottom);
        let colour = |block: [i32; 2]| {
            let colour = word(colours[((block[1] * width + block[0]) as u32 as usize).min(last)]);
            if is_inside(block) { colour } else { outside }
        };
        for (pixel, column) in pixels.iter_mut().zip(&plan.places) {
            let (nearest, second, gap) = two_nearest(row[0] + column[0], row[1]);
            // How far the pixel's middle is from the border, out of 256 for a pixel.
            let depth = ((gap.min(2 * plan.pixel) * sharpness) >> 16) as u32;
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

/// The blocks with the nearest centres, and twice the distance to the border between them.
#[inline(always)]
fn two_nearest(x: i32, y: i32) -> ([i32; 2], [i32; 2], i32) {
    let (column, row, u, v) = (x >> FRACTION_BITS, y >> FRACTION_BITS, x & (ONE - 1), y & (ONE - 1));
    // They are two corners of a triangle. Each has its squared distance, less the first corner's.
    let (first, last) = ((0, [column, row]), (ONE - u - v, [column + 1, row + 1]));
    let side =
        if u > v { (ONE - 2 * u + v, [column + 1, row]) } else { (ONE - 2 * v + u, [column, row + 1]) };
    let (near, far) = if first.0 <= last.0 { (first, last) } else { (last, first) };
    let (nearest, second) =
        if side.0 < near.0 { (side, near) } else { (near, if side.0 < far.0 { side } else { far }) };
    (nearest.1, second.1, second.0 - nearest.0)
}
