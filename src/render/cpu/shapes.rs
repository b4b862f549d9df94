//! The twin of `kernels/shapes.cl`.

#![expect(clippy::needless_range_loop, reason = "an index over several planes is what vectorises")]

use rayon::prelude::*;

use crate::picture::saturate::within;
use crate::picture::{Arithmetic, Rgba};
use crate::render::drawing::{Drawing, LINES, Line};
use crate::render::lattice::{FRACTION_BITS, Lattice, ONE};
use crate::render::outline::Outline;
use crate::render::stack::native::maths::{length, max};
use crate::render::stack::native::pixels::{BAND, BATCH, Lanes, Words, byte, channel, planes_at, word};

pub fn draw(colours: &[Rgba], drawing: &Drawing, lattice: &Lattice, outline: &Outline, picture: &mut [Rgba]) {
    let (columns, rows) = lattice.places.split_at(drawing.size[0] as usize);
    picture.par_chunks_mut(columns.len()).zip(rows).with_min_len(BAND).for_each(|(pixels, row)| {
        for (pixels, columns) in pixels.chunks_mut(BATCH).zip(columns.chunks(BATCH)) {
            let (mut xs, mut batch) = ([row[0] + columns[columns.len() - 1][0]; BATCH], [[0; 4]; BATCH]);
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
        let (upper, lower) = (planes_at::<2, 1>(colours, &places), planes_at::<2, 1>(&colours[width as usize..], &places));
        let corners = [&upper[0], &upper[1], &lower[0], &lower[1]];
        let [background, fine, outside] = [Line::None, Line::Fine, Line::Outside].map(|line| word(drawing.inks[LINES + line as usize]));
        let [first, last] = [xs[0], xs[BATCH - 1]].map(|x| x >> FRACTION_BITS);
        let is_inside = first >= grid[0] && row >= grid[1] && last + 1 < grid[2] && row + 1 < grid[3];
        let (has_lines, mut differences) = (outline.tile[2] > 0.0, 0);
        for n in 0..BATCH {
            differences |= (upper[0][n] ^ background) | (upper[1][n] ^ background) | (lower[0][n] ^ background) | (lower[1][n] ^ background);
        }
        // Empty space needs no outlines.
        if is_inside && differences << 8 == 0 && !has_lines {
            return pixels.fill((background | 0xff00_0000).to_le_bytes());
        }
        let (with, is_blob, mut across) = (arithmetic!(), outline.blob[1] > 0.0, [0.0; BATCH]);
        for n in 0..BATCH {
            across[n] = (xs[n] & (ONE - 1)) as f32 * (1.0 / ONE as f32);
        }
        let down = (y & (ONE - 1)) as f32 / ONE as f32;
        let mut layers = Layers { under: [[0.0; BATCH]; 3], over: [[0.0; BATCH]; 3], cover: [0.0; BATCH] };
        if is_blob {
            layers.blob(with, corners, outline, background, &across, down);
        }
        if !is_blob || has_lines || !is_inside {
            let nearest = Nearest::find(corners, outline, &across, down);
            if !is_blob {
                layers.tile(&nearest, outline, background);
            }
            if has_lines {
                layers.rule(&nearest, outline, fine);
            }
            if !is_inside {
                layers.crop(&nearest, grid, xs, row, outside, is_blob);
            }
        }
        for n in 0..BATCH {
            let mut packed = 0xff00_0000;
            for number in 0..3 {
                let (under, over) = (layers.under[number][n], layers.over[number][n]);
                let light = with.mul_add(with.mul_add(over, over, -under * under), layers.cover[n], under * under);
                packed |= byte(light.sqrt()) << (8 * number);
            }
            pixels[n] = packed.to_le_bytes();
        }
    }
}

/// From the centre of one of the four cells around a pixel.
#[inline(always)]
fn way_from(
    corner: usize,
    &Outline { lattice: [cos, sin, ..], .. }: &Outline,
    across: f32,
    down: f32,
) -> [f32; 2] {
    let (i, j) = ((corner % 2) as f32, (corner / 2) as f32);
    [across - (i + cos * (down - j)), sin * (down - j)]
}

/// The cell that each pixel lies in.
struct Nearest {
    colour: Words,
    corner: Words,
    /// From its centre towards the nearest side, and along that.
    apothem: Lanes,
    along: Lanes,
}

impl Nearest {
    #[inline(always)]
    fn find(corners: [&Words; 4], outline: &Outline, across: &Lanes, down: f32) -> Self {
        let mut nearest =
            Self { colour: [0; BATCH], corner: [0; BATCH], apothem: [0.0; BATCH], along: [0.0; BATCH] };
        let [cos, sin, ..] = outline.lattice;
        for n in 0..BATCH {
            let (mut least, mut way, mut colour, mut chosen) = (f32::MAX, [0.0; 2], 0, 0);
            for corner in 0..4 {
                let ([x, y], own) = (way_from(corner, outline, across[n], down), corners[corner][n]);
                if x * x + y * y < least {
                    (least, way, colour, chosen) = (x * x + y * y, [x, y], own, corner as u32);
                }
            }
            let (x, y) = (way[0].abs(), way[1].abs());
            let other = x * cos + y * sin;
            nearest.along[n] = if other > x { (x * sin - y * cos).abs() } else { y };
            (nearest.apothem[n], nearest.colour[n], nearest.corner[n]) = (max(x, other), colour, chosen);
        }
        nearest
    }
}

/// The colour around a shape, that of the shape, and how much of each pixel the shape covers.
struct Layers {
    under: [Lanes; 3],
    over: [Lanes; 3],
    cover: Lanes,
}

impl Layers {
    #[inline(always)]
    fn tile(&mut self, nearest: &Nearest, outline: &Outline, background: u32) {
        let &Outline { lattice: [_, _, tan, zoom], tile: [straight, radius, ..], .. } = outline;
        for n in 0..BATCH {
            let past = [nearest.apothem[n] - straight, max(nearest.along[n] - straight * tan, 0.0)];
            let distance = (if past[0] > 0.0 { length(past[0], past[1]) } else { past[0] }) - radius;
            self.cover[n] = within(0.5 - distance * zoom, 0.0, 1.0);
            for number in 0..3 {
                (self.under[number][n], self.over[number][n]) =
                    (channel(background, number), channel(nearest.colour[n], number));
            }
        }
    }

    #[inline(always)]
    fn blob(
        &mut self,
        with: Arithmetic,
        corners: [&Words; 4],
        outline: &Outline,
        background: u32,
        across: &Lanes,
        down: f32,
    ) {
        let &Outline { lattice: [.., zoom], blob: [per_reach, level], .. } = outline;
        // For the live cells and the dead ones, each corner's share of the colour.
        let (mut shares, mut ground) = ([[[0.0; BATCH]; 4]; 2], [0.0; BATCH]);
        for n in 0..BATCH {
            let (mut field, mut rest, mut slope, mut bells) = (0.0, 1e-4, [0.0; 2], [[0.0; 2]; 4]);
            for corner in 0..4 {
                let [x, y] = way_from(corner, outline, across[n], down);
                let room = max(with.mul_add(x * x, -per_reach, 1.0 - y * y * per_reach), 0.0);
                let alpha = channel(corners[corner][n], 3);
                let live = if alpha == 255.0 { room } else { room * alpha * (1.0 / 256.0) };
                bells[corner] = [live * room, (room - live) * room];
                (field, rest) = (field + bells[corner][0], rest + bells[corner][1]);
                slope = [with.mul_add(live, x, slope[0]), with.mul_add(live, y, slope[1])];
            }
            let distance = (level - field) / max(4.0 * per_reach * length(slope[0], slope[1]), 1e-3);
            let scales = [1.0 / max(field, 1e-6), 1.0 / rest];
            (self.cover[n], ground[n]) = (within(0.5 - distance * zoom, 0.0, 1.0), 1e-4 * scales[1]);
            for corner in 0..4 {
                (shares[0][corner][n], shares[1][corner][n]) =
                    (bells[corner][0] * scales[0], bells[corner][1] * scales[1]);
            }
        }
        for n in 0..BATCH {
            for number in 0..3 {
                let (mut over, mut under) = (0.0, ground[n] * channel(background, number));
                for corner in 0..4 {
                    let value = channel(corners[corner][n], number);
                    (over, under) = (
                        with.mul_add(shares[0][corner][n], value, over),
                        with.mul_add(shares[1][corner][n], value, under),
                    );
                }
                (self.over[number][n], self.under[number][n]) = (over, under);
            }
        }
    }

    /// Draws the grid lines.
    #[inline(always)]
    fn rule(&mut self, nearest: &Nearest, outline: &Outline, ink: u32) {
        for n in 0..BATCH {
            let line =
                outline.tile[2] * within(1.0 - (0.5 - nearest.apothem[n]) * outline.lattice[3], 0.0, 1.0);
            for number in 0..3 {
                self.under[number][n] += (channel(ink, number) - self.under[number][n]) * line;
            }
        }
    }

    /// Paints what lies off the grid. A blob may bulge over that.
    #[inline(always)]
    fn crop(
        &mut self,
        nearest: &Nearest,
        [left, top, right, bottom]: [i32; 4],
        xs: &[i32; BATCH],
        row: i32,
        ink: u32,
        is_blob: bool,
    ) {
        for n in 0..BATCH {
            let (x, y) = (
                (xs[n] >> FRACTION_BITS) + (nearest.corner[n] % 2) as i32,
                row + (nearest.corner[n] / 2) as i32,
            );
            let is_inside = (x >= left) & (x < right) & (y >= top) & (y < bottom);
            self.cover[n] = if is_inside | is_blob { self.cover[n] } else { 0.0 };
            for number in 0..3 {
                self.under[number][n] = if is_inside { self.under[number][n] } else { channel(ink, number) };
            }
        }
    }
}
