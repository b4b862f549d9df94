//! The twin of `kernels/resample.cl`.

use super::batch::{EMPTY, HostPicture, PixelBatch, Pixels, load, unpremultiply};
use super::maths::{length, max, min};
use super::pixels::{BATCH, Floats};
use super::sampler::add_samples;
use crate::picture::saturate::{small_index, within};
use crate::render::stack::choice::Border;
use crate::render::stack::stages::warp::native::{WarpSpots, trace};
use crate::render::stack::stages::warp::{MOST_SAMPLES, Mapping, SAMPLE_SLACK};

/// One side of the patch of source that each pixel covers.
#[repr(align(64))]
struct FootprintSide {
    /// How many samples each pixel takes along this side.
    samples: Floats,
    /// The step from one sample to the next, across and down the source.
    step: [Floats; 2],
    /// The greatest of `samples`.
    most_samples: u32,
}

impl FootprintSide {
    /// A side of one sample.
    const POINT: Self = Self { samples: [1.0; BATCH], step: [[0.0; BATCH]; 2], most_samples: 1 };
}

/// Resamples two batches at a time, one above the other.
///
/// The patch of source that a pixel covers, its footprint, is measured from where its neighbours look. So `trace`
/// first finds that for both rows, and `fill` then reads the source.
pub struct Resampler {
    /// Where the pixels of the upper and the lower batch look.
    spots: [WarpSpots; 2],
    /// The sides of the footprints, along a row of the output and down a column.
    sides: [FootprintSide; 2],
}

impl Resampler {
    pub const NEW: Self = Self { spots: [WarpSpots::EMPTY; 2], sides: [FootprintSide::POINT; 2] };

    /// Finds where the batches at `left` look, in two rows from `top`. Spots that are `known` from `Traces` only need
    /// the mapping's offset added.
    pub fn trace(&mut self, mapping: &Mapping, [left, top]: [usize; 2], known: Option<&[WarpSpots; 2]>) {
        for (row, spots) in self.spots.iter_mut().enumerate() {
            match known {
                Some(known) => slide(&known[row], mapping.offset, spots),
                None => trace(mapping, [left as f32, (top + row) as f32], spots),
            }
        }
    }

    /// Fills the batches that were last traced. In the last row of a picture there may be only one.
    pub fn fill(&mut self, source: Pixels<'_>, mapping: &Mapping, batches: &mut [PixelBatch]) {
        let Self { spots, sides } = self;
        let untouched = untouched_corner(mapping, spots);
        for (y, batch) in batches.iter_mut().enumerate() {
            if let Some([left, top]) = untouched {
                load(&HostPicture { pixels: source, size: mapping.source }, left, top + y as isize, batch);
            } else {
                if mapping.averages_footprints() && spots[y].is_shown() {
                    measure(mapping, &spots[y], &spots[1 - y], sides);
                }
                average(source, mapping, &spots[y], sides, batch);
                if !mapping.shape.is_flat() || mapping.backdrop[3] > 0.0 {
                    shade(mapping, &spots[y], batch);
                }
            }
            if mapping.is_premultiplied {
                unpremultiply(batch);
            }
        }
    }
}

vectorised! {
    /// Copies `known`, with `offset` added to each point.
    fn slide(known: &WarpSpots, offset: [f32; 2], spots: &mut WarpSpots) {
        *spots = *known;
        for (lanes, offset) in spots.points.iter_mut().zip(offset) {
            for along in lanes {
                *along += offset;
            }
        }
    }
}

vectorised! {
    /// The source pixel at the top left, if these spots show the source's pixels just as they are.
    fn untouched_corner(mapping: &Mapping, rows: &[WarpSpots; 2]) -> Option<[isize; 2]> {
        /// A distance in pixels that is too small to move a channel by a half.
        const SLIP: f32 = 1.0 / 1024.0;
        let corner = [rows[0].points[0][0], rows[0].points[1][0]];
        let [left, top] = corner.map(f32::round_ties_even);
        let [width, height] = mapping.source.map(|side| side as f32);
        let is_inside = left >= 0.0 && top >= 0.0 && left + BATCH as f32 <= width && top + 2.0 <= height;
        if !is_inside || (corner[0] - left).abs() > SLIP || !mapping.shape.is_flat() {
            return None;
        }
        let mut changed = 0;
        for (y, spots) in rows.iter().enumerate() {
            for n in 0..BATCH {
                let slip = (spots.points[0][n] - left - n as i32 as f32).abs()
                    + (spots.points[1][n] - top - y as f32).abs();
                changed |= u32::from(!((slip < SLIP) & (spots.cover[n] == 1.0)));
            }
        }
        (changed == 0).then_some([left as isize, top as isize])
    }
}

vectorised! {
    /// Measures each footprint by the pixel's two neighbours in their square of four.
    fn measure(
        mapping: &Mapping,
        here: &WarpSpots,
        other_row: &WarpSpots,
        sides: &mut [FootprintSide; 2],
    ) {
        let [across, down] = sides;
        let beside = [&swap_pairs(&here.points[0]), &swap_pairs(&here.points[1]), &swap_pairs(&here.cover)];
        measure_side(mapping, here, beside, across);
        measure_side(mapping, here, [&other_row.points[0], &other_row.points[1], &other_row.cover], down);
    }
}

/// Swaps each even lane with the next.
#[inline(always)]
fn swap_pairs(lanes: &Floats) -> Floats {
    let mut pairs: [u64; BATCH / 2] = bytemuck::cast(*lanes);
    for pair in &mut pairs {
        *pair = pair.rotate_left(32);
    }
    bytemuck::cast(pairs)
}

/// `xs`, `ys` and `cover` are those of each pixel's neighbour.
#[inline(always)]
fn measure_side(
    mapping: &Mapping,
    here: &WarpSpots,
    [xs, ys, cover]: [&Floats; 3],
    side: &mut FootprintSide,
) {
    let [width, height] = mapping.source.map(|side| side as f32);
    // Neighbours on the two sides of a map's seam are close together.
    let per_lap =
        [0, 1].map(|axis| f32::from(mapping.borders[axis] == Border::Wrap) / mapping.source[axis] as f32);
    let mut most = 1;
    for n in 0..BATCH {
        let x = xs[n] - here.points[0][n];
        let y = ys[n] - here.points[1][n];
        let x = x - width * (x * per_lap[0]).round_ties_even();
        let y = y - height * (y * per_lap[1]).round_ties_even();
        let span = if min(cover[n], here.cover[n]) > 0.0 { length(x, y) } else { 0.0 };
        let samples = within((span - SAMPLE_SLACK).ceil(), 1.0, MOST_SAMPLES);
        // A sample already spans a pixel, so the samples spread over one less than the side.
        let scale = within(span - 1.0, 0.0, 2.0 * MOST_SAMPLES) / max(span * (samples - 1.0), 1.0);
        side.samples[n] = samples;
        side.step[0][n] = x * scale;
        side.step[1][n] = y * scale;
        most = most.max(small_index(samples, MOST_SAMPLES));
    }
    side.most_samples = most;
}

vectorised! {
    /// The mean of each footprint, times the share of the pixel that the shape covers.
    fn average(
        source: Pixels<'_>,
        mapping: &Mapping,
        spots: &WarpSpots,
        sides: &[FootprintSide; 2],
        sums: &mut PixelBatch,
    ) {
        let [across, down] = sides;
        *sums = EMPTY;
        let count = u32::from(spots.is_shown()) * across.most_samples * down.most_samples;
        let sampler = mapping.sampler();
        if count == 1 {
            add_samples(source, &sampler, &spots.points, &spots.cover, sums);
            return;
        }
        let mut shares = [0.0; BATCH];
        for n in 0..BATCH {
            shares[n] = spots.cover[n] / (across.samples[n] * down.samples[n]);
        }
        for sample in 0..count {
            let column = (sample % across.most_samples) as f32;
            let row = (sample / across.most_samples) as f32;
            let mut points = [[0.0; BATCH]; 2];
            let mut weights = [0.0; BATCH];
            for n in 0..BATCH {
                let columns = across.samples[n];
                let rows = down.samples[n];
                let right = column - (columns - 1.0) * 0.5;
                let below = row - (rows - 1.0) * 0.5;
                points[0][n] = spots.points[0][n] + right * across.step[0][n] + below * down.step[0][n];
                points[1][n] = spots.points[1][n] + right * across.step[1][n] + below * down.step[1][n];
                weights[n] = if (column < columns) & (row < rows) { shares[n] } else { 0.0 };
            }
            add_samples(source, &sampler, &points, &weights, sums);
        }
    }
}

vectorised! {
    /// Adds the polar caps, the lamp, the backdrop and the air.
    fn shade(mapping: &Mapping, spots: &WarpSpots, batch: &mut PixelBatch) {
        let &Mapping { backdrop, haze, caps: [north, south], .. } = mapping;
        for n in 0..BATCH {
            let cap = spots.cap[n];
            let mut colour = [0.0; 4];
            for number in 0..4 {
                let pole = spots.cover[n] * if cap > 0.0 { north[number] } else { south[number] };
                colour[number] = batch[number][n] + (pole - batch[number][n]) * cap.abs();
            }
            let bare = 1.0 - colour[3] * (1.0 / 255.0);
            for number in 0..4 {
                let light = if number < 3 { spots.light[n] } else { 1.0 };
                batch[number][n] =
                    colour[number] * light + backdrop[number] * bare + haze[number] * spots.haze[n];
            }
        }
    }
}
