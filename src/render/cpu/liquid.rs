//! The twin of `kernels/liquid.cl`.
//!
//! The splines are summed along each row of blocks once, and each row of pixels then only mixes three such rows.

use rayon::prelude::*;

use super::conways::{BlockMemories, Columns, draw_lines};
use crate::picture::saturate::within;
use crate::picture::{Colour, Rgba};
use crate::render::drawing::{DrawingPlan, LINES, STATES, TRAILS};
use crate::render::liquid::{LIVE_RECENCY, Liquid, PLACES_PER_CELL, TERRACE_STEP};
use crate::render::stack::native::maths::max;
use crate::render::stack::native::pixels::{BAND, BATCH, Floats, byte, word};
use crate::render::taps::Tap;

/// The places of the sums that are kept for each pixel. The weighted colour takes three.
const LIFE: usize = 0;
const RECENCY: usize = 1;
const PAINT_WEIGHT: usize = 2;
const PAINT: usize = 3;
/// The slopes of life and recency along the row.
const SLOPES: usize = 6;
const SUMS: usize = 8;

/// The sums of one row of blocks under a batch of pixels. `None` where they are all zero.
type BatchSums = Option<[Floats; SUMS]>;

/// A spline at one column or row of pixels.
#[derive(Clone, Copy)]
struct Spline {
    /// The first of the three blocks that it weighs.
    first: usize,
    weights: [f32; 3],
    slopes: [f32; 3],
}

impl Spline {
    fn of(tap: &Tap) -> Self {
        let part = (f32::from(tap.share) + 0.5) / PLACES_PER_CELL as f32;
        let before = 0.5 * (1.0 - part) * (1.0 - part);
        let after = 0.5 * part * part;
        Self {
            first: usize::from(tap.block.max(1)) - 1,
            weights: [before, 1.0 - before - after, after],
            slopes: [part - 1.0, 1.0 - 2.0 * part, part],
        }
    }
}

pub fn draw(blocks: &BlockMemories, drawing: &DrawingPlan, liquid: &Liquid, picture: &mut [Rgba]) {
    let width = drawing.size[0] as usize;
    let (across, down) = drawing.taps.split_at(width);
    let splines: Vec<Spline> = across.iter().map(Spline::of).collect();
    let columns = Columns::new(drawing);
    let background = drawing.inks[LINES];
    let band = 4 * BAND;
    picture.par_chunks_mut(band * width).zip(down.par_chunks(band)).for_each(|(pixels, taps)| {
        // A row of blocks is kept at its number modulo 3.
        let mut rows: [Vec<BatchSums>; 3] = std::array::from_fn(|_| vec![None; width.div_ceil(BATCH)]);
        let mut numbers = [usize::MAX; 3];
        for (pixels, tap) in pixels.chunks_mut(width).zip(taps) {
            let spline = Spline::of(tap);
            for number in spline.first..spline.first + 3 {
                if numbers[number % 3] != number {
                    numbers[number % 3] = number;
                    sum_along(
                        &sources_in_row(blocks, drawing, liquid, number),
                        &splines,
                        &mut rows[number % 3],
                    );
                }
            }
            for (index, pixels) in pixels.chunks_mut(BATCH).enumerate() {
                let sums = [0, 1, 2].map(|row| &rows[(spline.first + row) % 3][index]);
                let mut batch = [background; BATCH];
                if sums.iter().any(|sums| sums.is_some()) {
                    draw_batch(sums, &spline, liquid, Colour::of(background).channels(), &mut batch);
                }
                pixels.copy_from_slice(&batch[..pixels.len()]);
            }
            draw_lines(&columns, *tap, word(drawing.inks[LINES + usize::from(tap.line)]), pixels);
        }
    });
}

/// What each block of a row adds to the sums. The places of the slopes hold life and recency again.
fn sources_in_row(
    blocks: &BlockMemories,
    drawing: &DrawingPlan,
    liquid: &Liquid,
    row: usize,
) -> Vec<[f32; SUMS]> {
    let length = drawing.blocks[0] as usize;
    let source = |(&memory, &colour): (&u32, &Rgba)| {
        let state = (memory & 0xff) as usize;
        let recency = match (memory >> 8).checked_sub(TRAILS as u32) {
            _ if state == 0 => 0.0,
            None => LIVE_RECENCY,
            Some(steps_dead) => max(1.0 - steps_dead as f32 * liquid.fading, 0.0),
        };
        let life = f32::from(colour[3]) * (1.0 / 255.0);
        let weight = if life > 0.0 { life } else { liquid.trail_weight * recency };
        let colour = if life > 0.0 { colour } else { drawing.inks[STATES + state] };
        let [red, green, blue] = Colour::of(colour).channels().map(|channel| weight * channel);
        [life, recency, weight, red, green, blue, life, recency]
    };
    blocks.memory[row * length..][..length].iter().zip(&blocks.colours[row * length..]).map(source).collect()
}

vectorised! {
    fn sum_along(sources: &[[f32; SUMS]], splines: &[Spline], row: &mut [BatchSums]) {
        for (splines, batch) in splines.chunks(BATCH).zip(row) {
            let reached = &sources[splines[0].first..splines[splines.len() - 1].first + 3];
            if reached.iter().all(|source| source[LIFE] == 0.0 && source[RECENCY] == 0.0) {
                *batch = None;
                continue;
            }
            let planes = batch.get_or_insert([[0.0; BATCH]; SUMS]);
            for (n, spline) in splines.iter().enumerate() {
                let mut sums = [0.0; SUMS];
                for (block, source) in sources[spline.first..][..3].iter().enumerate() {
                    let mut weights = [spline.weights[block]; SUMS];
                    weights[SLOPES..].fill(spline.slopes[block]);
                    sums = std::array::from_fn(|sum| sums[sum] + weights[sum] * source[sum]);
                }
                for sum in 0..SUMS {
                    planes[sum][n] = sums[sum];
                }
            }
        }
    }
}

vectorised! {
    fn draw_batch(rows: [&BatchSums; 3], spline: &Spline, liquid: &Liquid, background: [f32; 3], pixels: &mut [Rgba; BATCH]) {
        static NOTHING: [Floats; SUMS] = [[0.0; BATCH]; SUMS];
        let [above, middle, below] = rows.map(|row| row.as_ref().unwrap_or(&NOTHING));
        let Liquid { zoom, level, terraces, .. } = *liquid;
        let Spline { weights, slopes, .. } = *spline;
        let mut sums = [[0.0; BATCH]; SUMS];
        for sum in 0..SUMS {
            for n in 0..BATCH {
                sums[sum][n] = weights[0] * above[sum][n] + weights[1] * middle[sum][n] + weights[2] * below[sum][n];
            }
        }
        // How many pixels it takes each field to rise by 1.
        let mut runs = [[0.0; BATCH]; 2];
        for field in [LIFE, RECENCY] {
            for n in 0..BATCH {
                let across = sums[SLOPES + field][n];
                let down = slopes[0] * above[field][n] + slopes[1] * middle[field][n] + slopes[2] * below[field][n];
                runs[field][n] = zoom / (across * across + down * down + 1e-4).sqrt();
            }
        }
        let mut terraced = [[0.0; BATCH]; 4];
        for (terrace, rise) in terraces.iter().enumerate() {
            let edge = (terrace + 1) as f32 * TERRACE_STEP;
            for n in 0..BATCH {
                let cover = within(0.5 + (sums[RECENCY][n] - edge) * runs[RECENCY][n], 0.0, 1.0);
                for channel in 0..4 {
                    terraced[channel][n] += cover * rise[channel];
                }
            }
        }
        for n in 0..BATCH {
            let cover = within(0.5 + (sums[LIFE][n] - level) * runs[LIFE][n], 0.0, 1.0);
            let per_weight = 1.0 / max(sums[PAINT_WEIGHT][n], 1e-6);
            let mut packed = 0xff00_0000;
            for channel in 0..3 {
                let over = sums[PAINT + channel][n] * per_weight;
                let under = background[channel] + terraced[channel][n] + terraced[3][n] * (over - background[channel]);
                // Squares stand for light, which is what a soft edge mixes.
                packed |= byte((under * under + (over * over - under * under) * cover).sqrt()) << (8 * channel);
            }
            pixels[n] = packed.to_le_bytes();
        }
    }
}
