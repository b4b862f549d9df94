//! The twin of `kernels/shapes.cl`.

use rayon::prelude::*;

use crate::picture::Rgba;
use crate::picture::saturate::within;
use crate::render::drawing::{Drawing, LINES, Line};
use crate::render::lattice::{FRACTION_BITS, Lattice, ONE};
use crate::render::outline::Outline;
use crate::render::stack::native::maths::{length, max};
use crate::render::stack::native::pixels::{BAND, BATCH, byte, channel, gather_pairs, word, words};

pub fn draw(colours: &[Rgba], drawing: &Drawing, lattice: &Lattice, outline: &Outline, picture: &mut [Rgba]) {
    let (columns, rows) = lattice.places.split_at(drawing.size[0] as usize);
    picture.par_chunks_mut(columns.len()).zip(rows).with_min_len(BAND).for_each(|(pixels, row)| {
        for (pixels, columns) in pixels.chunks_mut(BATCH).zip(columns.chunks(BATCH)) {
            let (mut xs, mut batch) = ([row[0] + columns[0][0]; BATCH], [[0; 4]; BATCH]);
            xs.iter_mut().zip(columns).for_each(|(x, column)| *x = row[0] + column[0]);
            draw_batch(colours, drawing, lattice.grid, outline, &xs, row[1], &mut batch);
            pixels.copy_from_slice(&batch[..pixels.len()]);
        }
    });
}

vectorised! {
    fn draw_batch(colours: &[Rgba], drawing: &Drawing, grid: [i32; 4], outline: &Outline, xs: &[i32; BATCH], y: i32, pixels: &mut [Rgba; BATCH]) {
        let (width, row) = (drawing.blocks[0] as i32, y >> FRACTION_BITS);
        let mut places = [0; BATCH];
        for (place, x) in places.iter_mut().zip(xs) {
            *place = (row * width + (x >> FRACTION_BITS)) as u32;
        }
        let mut pairs = [[[[0; 4]; 2]; BATCH]; 2];
        gather_pairs(colours, &places, &mut pairs[0]);
        gather_pairs(&colours[width as usize..], &places, &mut pairs[1]);
        let inks = [Line::None, Line::Fine, Line::Outside].map(|line| word(drawing.inks[LINES + line as usize]));
        let first = [xs[0] >> FRACTION_BITS, row];
        let is_inside = first[0] >= grid[0] && row >= grid[1] && first[0] + BATCH as i32 + 1 < grid[2] && row + 1 < grid[3];
        let mut differences = 0;
        for &pair in pairs.as_flattened() {
            differences |= (words(pair).0 ^ inks[0]) | (words(pair).1 ^ inks[0]);
        }
        // Empty space needs no outlines.
        if is_inside && differences << 8 == 0 && outline.tile[2] == 0.0 {
            return pixels.fill(inks[0].to_le_bytes());
        }
        if outline.blob[1] > 0.0 {
            shade::<true>(&pairs, grid, outline, inks, xs, y, pixels);
        } else {
            shade::<false>(&pairs, grid, outline, inks, xs, y, pixels);
        }
    }
}

#[inline(always)]
fn shade<const IS_BLOB: bool>(
    [upper, lower]: &[[[Rgba; 2]; BATCH]; 2],
    [left, top, right, bottom]: [i32; 4],
    &Outline {
        lattice: [cos, sin, tan, zoom],
        tile: [straight, radius, line_strength, _],
        blob: [per_reach, level],
    }: &Outline,
    [background, fine, outside]: [u32; 3],
    xs: &[i32; BATCH],
    y: i32,
    pixels: &mut [Rgba; BATCH],
) {
    let down = (y & (ONE - 1)) as f32 / ONE as f32;
    for n in 0..BATCH {
        let (across, corners) = ((xs[n] & (ONE - 1)) as f32 / ONE as f32, [words(upper[n]), words(lower[n])]);
        let (mut least, mut nearest, mut way, mut step) = (f32::MAX, 0, [0.0; 2], [0; 2]);
        let (mut field, mut rest, mut slope, mut live, mut dead) = (0.0, 1e-4, [0.0; 2], [0.0; 3], [0.0; 3]);
        for (i, j, colour) in
            [(0, 0, corners[0].0), (1, 0, corners[0].1), (0, 1, corners[1].0), (1, 1, corners[1].1)]
        {
            let (x, y) = (across - i as f32 - cos * (down - j as f32), sin * (down - j as f32));
            let square = x * x + y * y;
            if square < least {
                (least, nearest, way, step) = (square, colour, [x.abs(), y.abs()], [i, j]);
            }
            if IS_BLOB {
                let room = max(1.0 - square * per_reach, 0.0);
                let (live_room, dead_room) = if colour >= 0xff00_0000 { (room, 0.0) } else { (0.0, room) };
                (field, rest) = (field + live_room * room, rest + dead_room * room);
                slope = [slope[0] + live_room * x, slope[1] + live_room * y];
                for number in 0..3 {
                    live[number] += live_room * room * channel(colour, number);
                    dead[number] += dead_room * room * channel(colour, number);
                }
            }
        }
        let other = way[0] * cos + way[1] * sin;
        let along = if other > way[0] { (way[0] * sin - way[1] * cos).abs() } else { way[1] };
        let apothem = max(way[0], other);
        let past = [apothem - straight, max(along - straight * tan, 0.0)];
        let distance = if IS_BLOB {
            (level - field) / max(4.0 * per_reach * length(slope[0], slope[1]), 1e-3)
        } else {
            (if past[0] > 0.0 { length(past[0], past[1]) } else { past[0] }) - radius
        };
        let cover = within(0.5 - distance * zoom, 0.0, 1.0);
        let line = line_strength * within(1.0 - (0.5 - apothem) * zoom, 0.0, 1.0);
        let (column, row) = ((xs[n] >> FRACTION_BITS) + step[0], (y >> FRACTION_BITS) + step[1]);
        let is_inside = (column >= left) & (column < right) & (row >= top) & (row < bottom);
        let (per_field, per_rest, mut packed) = (1.0 / max(field, 1e-6), 1.0 / rest, 0xff00_0000);
        for number in 0..3 {
            let ground = channel(background, number);
            let under = if IS_BLOB { (dead[number] + 1e-4 * ground) * per_rest } else { ground };
            let under = if is_inside {
                under + (channel(fine, number) - under) * line
            } else {
                channel(outside, number)
            };
            let over = if IS_BLOB {
                live[number] * per_field
            } else if is_inside {
                channel(nearest, number)
            } else {
                under
            };
            packed |= byte((under * under + (over * over - under * under) * cover).sqrt()) << (8 * number);
        }
        pixels[n] = packed.to_le_bytes();
    }
}
