//! The twin of `kernels/shapes.cl`.

#![expect(clippy::needless_range_loop, reason = "an index over several planes is what vectorises")]

use rayon::prelude::*;

use crate::picture::saturate::within;
use crate::picture::{Arithmetic, Rgba};
use crate::render::drawing::{DrawingPlan, GridLine, LINES};
use crate::render::lattice::{FRACTION_BITS, Lattice, ONE};
use crate::render::outline::CellOutline;
use crate::render::stack::native::maths::{length, max};
use crate::render::stack::native::pixels::{BAND, BATCH, Floats, Words, byte, channel, planes_at, word};
use crate::render::taps::CELLS_PER_BOLD_LINE;

/// Draws blocks of these `colours` as rounded tiles, dots or blobs.
pub fn draw(
    colours: &[Rgba],
    drawing: &DrawingPlan,
    lattice: &Lattice,
    outline: &CellOutline,
    picture: &mut [Rgba],
) {
    let (columns, rows) = lattice.places.split_at(drawing.size[0] as usize);
    picture.par_chunks_mut(columns.len()).zip(rows).with_min_len(BAND).for_each(|(pixels, row)| {
        for (pixels, columns) in pixels.chunks_mut(BATCH).zip(columns.chunks(BATCH)) {
            // A short batch repeats its last column.
            let mut xs = [row[0] + columns[columns.len() - 1][0]; BATCH];
            for (x, column) in xs.iter_mut().zip(columns) {
                *x = row[0] + column[0];
            }
            let mut batch = [[0; 4]; BATCH];
            draw_batch(colours, drawing, lattice, outline, &xs, row[1], &mut batch);
            pixels.copy_from_slice(&batch[..pixels.len()]);
        }
    });
}

vectorised! {
    /// Draws the pixels at the places `xs` and `y` of the lattice, each from the four cells around it.
    fn draw_batch(
        colours: &[Rgba],
        drawing: &DrawingPlan,
        lattice: &Lattice,
        outline: &CellOutline,
        xs: &[i32; BATCH],
        y: i32,
        pixels: &mut [Rgba; BATCH],
    ) {
        let &Lattice { grid, bold_phase, .. } = lattice;
        let width = drawing.blocks[0] as i32;
        let row = y >> FRACTION_BITS;
        let mut places = [0; BATCH];
        for (place, x) in places.iter_mut().zip(xs) {
            *place = (row * width + (x >> FRACTION_BITS)) as u32;
        }
        let upper = planes_at::<2, 1>(colours, &places);
        let lower = planes_at::<2, 1>(&colours[width as usize..], &places);
        let corners = [&upper[0], &upper[1], &lower[0], &lower[1]];
        let [background, fine, bold, outside] = [GridLine::None, GridLine::Fine, GridLine::Bold, GridLine::Outside]
            .map(|line| word(drawing.inks[LINES + line as usize]));
        let [first, last] = [xs[0], xs[BATCH - 1]].map(|x| x >> FRACTION_BITS);
        let [left, top, right, bottom] = grid;
        let is_inside = first >= left && row >= top && last + 1 < right && row + 1 < bottom;
        let has_lines = outline.line_strength > 0.0;
        let mut differences = 0;
        for n in 0..BATCH {
            differences |= (upper[0][n] ^ background)
                | (upper[1][n] ^ background)
                | (lower[0][n] ^ background)
                | (lower[1][n] ^ background);
        }
        // Empty space needs no outlines. The shift drops the alpha.
        let is_empty = differences << 8 == 0;
        if is_inside && is_empty && !has_lines {
            pixels.fill((background | 0xff00_0000).to_le_bytes());
            return;
        }
        let arithmetic = arithmetic!();
        let is_blob = outline.blob_level > 0.0;
        let mut across = [0.0; BATCH];
        for n in 0..BATCH {
            across[n] = (xs[n] & (ONE - 1)) as f32 * (1.0 / ONE as f32);
        }
        let down = (y & (ONE - 1)) as f32 / ONE as f32;
        let mut layers =
            ShapeLayers { under: [[0.0; BATCH]; 3], over: [[0.0; BATCH]; 3], cover: [0.0; BATCH] };
        if is_blob {
            layers.draw_blobs(arithmetic, corners, outline, background, &across, down);
        }
        if !is_blob || has_lines || !is_inside {
            let nearest = NearestCells::find(corners, outline, &across, down);
            if !is_blob {
                layers.draw_tiles(&nearest, outline, background);
            }
            if has_lines {
                layers.draw_lines(&nearest, outline, fine);
            }
            if outline.bold_strength > 0.0 {
                layers.draw_bold_lines(&nearest, xs, y, bold_phase, outline, bold);
            }
            if !is_inside {
                layers.crop(&nearest, grid, xs, row, outside, is_blob);
            }
        }
        for n in 0..BATCH {
            let mut packed = 0xff00_0000;
            for number in 0..3 {
                let under = layers.under[number][n];
                let over = layers.over[number][n];
                // Squares stand for light, which is what a soft edge mixes.
                let contrast = arithmetic.mul_add(over, over, -under * under);
                let light = arithmetic.mul_add(contrast, layers.cover[n], under * under);
                packed |= byte(light.sqrt()) << (8 * number);
            }
            pixels[n] = packed.to_le_bytes();
        }
    }
}

/// The offset of a pixel from the centre of one of the four cells around it.
#[inline(always)]
fn offset_from(
    corner: usize,
    &CellOutline { cos, sin, .. }: &CellOutline,
    across: f32,
    down: f32,
) -> [f32; 2] {
    let i = (corner % 2) as f32;
    let j = (corner / 2) as f32;
    [across - (i + cos * (down - j)), sin * (down - j)]
}

/// How much of a pixel a bold line covers, along one axis. A line lies halfway between the places of two cells.
#[inline(always)]
fn bold_cover(place: i32, phase: i32, zoom: f32) -> f32 {
    let is_bold = ((place >> FRACTION_BITS) + phase) % CELLS_PER_BOLD_LINE as i32 == 0;
    let part = (place & (ONE - 1)) as f32 * (1.0 / ONE as f32);
    if is_bold { within(1.0 - (part - 0.5).abs() * zoom, 0.0, 1.0) } else { 0.0 }
}

/// The cell that each pixel lies in.
struct NearestCells {
    colour: Words,
    /// Which of the four cells it is, in reading order.
    corner: Words,
    /// How far the pixel is from the cell's centre, towards the nearest side.
    apothem: Floats,
    /// How far the pixel is from the middle of that side, along it.
    along: Floats,
}

impl NearestCells {
    #[inline(always)]
    fn find(corners: [&Words; 4], outline: &CellOutline, across: &Floats, down: f32) -> Self {
        let mut nearest =
            Self { colour: [0; BATCH], corner: [0; BATCH], apothem: [0.0; BATCH], along: [0.0; BATCH] };
        let &CellOutline { cos, sin, .. } = outline;
        for n in 0..BATCH {
            let mut least = f32::MAX;
            let mut offset = [0.0; 2];
            let mut colour = 0;
            let mut chosen = 0;
            for corner in 0..4 {
                let [x, y] = offset_from(corner, outline, across[n], down);
                let corner_colour = corners[corner][n];
                let square = x * x + y * y;
                if square < least {
                    least = square;
                    offset = [x, y];
                    colour = corner_colour;
                    chosen = corner as u32;
                }
            }
            let x = offset[0].abs();
            let y = offset[1].abs();
            let other = x * cos + y * sin;
            nearest.along[n] = if other > x { (x * sin - y * cos).abs() } else { y };
            nearest.apothem[n] = max(x, other);
            nearest.colour[n] = colour;
            nearest.corner[n] = chosen;
        }
        nearest
    }
}

/// The colour around a shape, that of the shape, and how much of each pixel the shape covers.
struct ShapeLayers {
    under: [Floats; 3],
    over: [Floats; 3],
    cover: Floats,
}

impl ShapeLayers {
    /// Gives each pixel the tile of its own cell, over the background.
    #[inline(always)]
    fn draw_tiles(&mut self, nearest: &NearestCells, outline: &CellOutline, background: u32) {
        let &CellOutline { half_tan, zoom, straight, radius, .. } = outline;
        for n in 0..BATCH {
            let past = [nearest.apothem[n] - straight, max(nearest.along[n] - straight * half_tan, 0.0)];
            let distance = (if past[0] > 0.0 { length(past[0], past[1]) } else { past[0] }) - radius;
            self.cover[n] = within(0.5 - distance * zoom, 0.0, 1.0);
            for number in 0..3 {
                self.under[number][n] = channel(background, number);
                self.over[number][n] = channel(nearest.colour[n], number);
            }
        }
    }

    /// Merges the four cells into a blob. Live cells colour its inside, and the trails of dead ones its outside.
    #[inline(always)]
    fn draw_blobs(
        &mut self,
        arithmetic: Arithmetic,
        corners: [&Words; 4],
        outline: &CellOutline,
        background: u32,
        across: &Floats,
        down: f32,
    ) {
        let &CellOutline { zoom, inverse_square_reach: per_reach, blob_level: level, .. } = outline;
        // For the live cells and the dead ones, each corner's share of the colour.
        let mut shares = [[[0.0; BATCH]; 4]; 2];
        let mut background_share = [0.0; BATCH];
        for n in 0..BATCH {
            let mut field = 0.0;
            // The background has a tiny weight, so that it shows where no dead cell reaches.
            let mut dead_field = 1e-4;
            let mut slope = [0.0; 2];
            let mut bells = [[0.0; 2]; 4];
            for corner in 0..4 {
                let [x, y] = offset_from(corner, outline, across[n], down);
                let room = max(arithmetic.mul_add(x * x, -per_reach, 1.0 - y * y * per_reach), 0.0);
                let alpha = channel(corners[corner][n], 3);
                let live = if alpha == 255.0 { room } else { room * alpha * (1.0 / 256.0) };
                bells[corner] = [live * room, (room - live) * room];
                field += bells[corner][0];
                dead_field += bells[corner][1];
                slope = [arithmetic.mul_add(live, x, slope[0]), arithmetic.mul_add(live, y, slope[1])];
            }
            let distance = (level - field) / max(4.0 * per_reach * length(slope[0], slope[1]), 1e-3);
            let scales = [1.0 / max(field, 1e-6), 1.0 / dead_field];
            self.cover[n] = within(0.5 - distance * zoom, 0.0, 1.0);
            background_share[n] = 1e-4 * scales[1];
            for corner in 0..4 {
                shares[0][corner][n] = bells[corner][0] * scales[0];
                shares[1][corner][n] = bells[corner][1] * scales[1];
            }
        }
        for n in 0..BATCH {
            for number in 0..3 {
                let mut over = 0.0;
                let mut under = background_share[n] * channel(background, number);
                for corner in 0..4 {
                    let value = channel(corners[corner][n], number);
                    over = arithmetic.mul_add(shares[0][corner][n], value, over);
                    under = arithmetic.mul_add(shares[1][corner][n], value, under);
                }
                self.over[number][n] = over;
                self.under[number][n] = under;
            }
        }
    }

    #[inline(always)]
    fn draw_lines(&mut self, nearest: &NearestCells, outline: &CellOutline, ink: u32) {
        let mut strengths = [0.0; BATCH];
        for n in 0..BATCH {
            let pixels_from_side = (0.5 - nearest.apothem[n]) * outline.zoom;
            strengths[n] = outline.line_strength * within(1.0 - pixels_from_side, 0.0, 1.0);
        }
        self.lay_ink(nearest, outline, ink, &strengths);
    }

    /// Draws every tenth line over the fine ones, for the pixels at the places `xs` and `y`.
    #[inline(always)]
    fn draw_bold_lines(
        &mut self,
        nearest: &NearestCells,
        xs: &[i32; BATCH],
        y: i32,
        phase: [i32; 2],
        outline: &CellOutline,
        ink: u32,
    ) {
        let down = bold_cover(y, phase[1], outline.zoom);
        let mut strengths = [0.0; BATCH];
        for n in 0..BATCH {
            strengths[n] = outline.bold_strength * max(bold_cover(xs[n], phase[0], outline.zoom), down);
        }
        self.lay_ink(nearest, outline, ink, &strengths);
    }

    /// Lays a line's ink under the live shapes. It lies over the tiles of dead cells, which would hide it where they touch.
    #[inline(always)]
    fn lay_ink(&mut self, nearest: &NearestCells, outline: &CellOutline, ink: u32, strengths: &Floats) {
        let is_tile = outline.blob_level == 0.0;
        for n in 0..BATCH {
            let is_dead_tile = is_tile & (nearest.colour[n] >> 24 == 0);
            let on_top = if is_dead_tile { strengths[n] } else { 0.0 };
            for number in 0..3 {
                self.under[number][n] += (channel(ink, number) - self.under[number][n]) * strengths[n];
                self.over[number][n] += (channel(ink, number) - self.over[number][n]) * on_top;
            }
        }
    }

    /// Paints what lies off the grid. A blob may bulge over that.
    #[inline(always)]
    fn crop(
        &mut self,
        nearest: &NearestCells,
        [left, top, right, bottom]: [i32; 4],
        xs: &[i32; BATCH],
        row: i32,
        ink: u32,
        is_blob: bool,
    ) {
        for n in 0..BATCH {
            let x = (xs[n] >> FRACTION_BITS) + (nearest.corner[n] % 2) as i32;
            let y = row + (nearest.corner[n] / 2) as i32;
            let is_inside = (x >= left) & (x < right) & (y >= top) & (y < bottom);
            self.cover[n] = if is_inside | is_blob { self.cover[n] } else { 0.0 };
            for number in 0..3 {
                self.under[number][n] = if is_inside { self.under[number][n] } else { channel(ink, number) };
            }
        }
    }
}
