//! Floyd and Steinberg's dither, which has no kernel.

use rayon::prelude::*;
use wide::f32x4;

use super::nearest_cache::NearestCache;
use super::targets::{PaletteEntry, Targets};
use crate::picture::Arithmetic;
use crate::render::stack::native::batch::{HalfPixel, half, of_half};
use crate::render::stack::native::pixels::{BATCH, channel};

/// About so many pixels are prepared and finished on other threads, while one thread dithers as many.
const BAND_PIXELS: usize = 1 << 17;

/// The pixels of a band that one thread prepares or finishes at a time.
const PIECE: usize = 1 << 15;

/// A pixel's light, and then the share of its error that each of 16 parts has.
type Sample = [f32; 4];

/// Dithers `source` into `target`, along each row in turn and back along the next. A channel times `scale` runs to 255.
///
/// Each row starts where the one above has ended, so only one pixel can be chosen at a time. All that does not depend
/// on the choices is done beside that, for the band below and for the band above.
pub fn diffuse(targets: &Targets, source: &[HalfPixel], target: &mut [HalfPixel], width: usize, scale: f32) {
    let band_pixels = BAND_PIXELS.div_ceil(width) * width;
    let band = |number: Option<usize>| match number {
        Some(number) => source.len().min(number * band_pixels)..source.len().min((number + 1) * band_pixels),
        None => 0..0,
    };
    let mut diffuser = Diffuser::new(targets, width, source.len());
    let [mut samples, mut next_samples] = [Vec::new(), Vec::new()];
    let [mut places, mut last_places] = [Vec::new(), Vec::new()];
    // Inside the pool, the thread that dithers stays the same, and so its cache stays warm.
    rayon::scope(|_| {
        for number in 0..source.len().div_ceil(band_pixels) + 2 {
            let next = &source[band(Some(number))];
            let last = band(number.checked_sub(2));
            next_samples.resize(next.len(), Sample::default());
            rayon::join(
                || diffuser.choose(&samples, &mut places),
                || {
                    let pieces = (next.par_chunks(PIECE), next_samples.par_chunks_mut(PIECE)).into_par_iter();
                    pieces.for_each(|(pixels, samples)| take_samples(targets, scale, pixels, samples));
                    let painted = target[last.clone()].par_chunks_mut(PIECE);
                    let pieces = (last_places.par_chunks(PIECE), source[last].par_chunks(PIECE), painted);
                    pieces.into_par_iter().for_each(|(places, source, target)| {
                        paint(targets, scale, places, source, target);
                    });
                },
            );
            std::mem::swap(&mut samples, &mut next_samples);
            std::mem::swap(&mut places, &mut last_places);
        }
    });
}

#[inline(always)]
fn opacity_of(pixel: HalfPixel, scale: f32) -> f32 {
    of_half(pixel[3].into()) * scale / 255.0
}

vectorised! {
    fn take_samples(targets: &Targets, scale: f32, pixels: &[HalfPixel], samples: &mut [Sample]) {
        for (pixels, samples) in pixels.chunks(BATCH).zip(samples.chunks_mut(BATCH)) {
            let mut batch = [HalfPixel::default(); BATCH];
            batch[..pixels.len()].copy_from_slice(pixels);
            let mut planes = [[0.0; BATCH]; 3];
            let mut weights = [0.0; BATCH];
            for n in 0..BATCH {
                let opacity = opacity_of(batch[n], scale);
                for number in 0..3 {
                    planes[number][n] = (of_half(batch[n][number].into()) * scale / opacity).clamp(0.0, 255.0);
                }
                // What cannot be seen must not tint what can.
                weights[n] = if opacity < 1e-3 { 0.0 } else { targets.strength / 16.0 };
            }
            // The same arithmetic on every processor keeps the same pattern, which one other choice would upset.
            targets.to_light(Arithmetic::PLAIN, &mut planes);
            for (n, sample) in samples.iter_mut().enumerate() {
                *sample = [planes[0][n], planes[1][n], planes[2][n], weights[n]];
            }
        }
    }
}

/// Gives each pixel of `target` the colour at its place in the palette, and the alpha of `source`.
fn paint(targets: &Targets, scale: f32, places: &[u8], source: &[HalfPixel], target: &mut [HalfPixel]) {
    let colours: Vec<u32> = targets.entries.iter().map(PaletteEntry::packed).collect();
    let painted = |colour: u32, pixel: HalfPixel| {
        let opacity = opacity_of(pixel, scale);
        let stored = |number: usize| half(channel(colour, number) * opacity / scale) as u16;
        [stored(0), stored(1), stored(2), pixel[3]]
    };
    // Most pixels have the same alpha as the first, so the colours are worked out once for that.
    let usual: Vec<HalfPixel> = colours.iter().map(|&colour| painted(colour, source[0])).collect();
    for ((target, &pixel), &place) in target.iter_mut().zip(source).zip(places) {
        let place = usize::from(place);
        *target = if pixel[3] == source[0][3] { usual[place] } else { painted(colours[place], pixel) };
    }
}

/// Chooses the colours of one row after another, and carries their errors down.
struct Diffuser<'a> {
    cache: NearestCache<'a>,
    /// The light of each entry.
    lights: Vec<f32x4>,
    /// The errors that the next row inherits. There is a place to spare at each end, so that of pixel `x` is at `x + 1`.
    errors: Vec<f32x4>,
    is_backwards: bool,
}

impl<'a> Diffuser<'a> {
    fn new(targets: &'a Targets, width: usize, pixels: usize) -> Self {
        let light =
            |&PaletteEntry { light: [red, green, blue], .. }| f32x4::from_array([red, green, blue, 0.0]);
        Self {
            cache: NearestCache::new(targets, pixels),
            lights: targets.entries.iter().map(light).collect(),
            errors: vec![f32x4::ZERO; width + 2],
            is_backwards: false,
        }
    }

    /// Fills `places` with the place in the palette for each sample of some whole rows.
    fn choose(&mut self, samples: &[Sample], places: &mut Vec<u8>) {
        let width = self.errors.len() - 2;
        places.resize(samples.len(), 0);
        for (samples, places) in samples.chunks(width).zip(places.chunks_mut(width)) {
            self.choose_row(samples, places);
            self.is_backwards = !self.is_backwards;
        }
    }

    fn choose_row(&mut self, samples: &[Sample], places: &mut [u8]) {
        let width = samples.len();
        // The errors that are owed so far to the next pixel, to the one below the last, and to the one below the next.
        let mut ahead = f32x4::ZERO;
        let mut below_last = f32x4::ZERO;
        let mut below_next = f32x4::ZERO;
        for step in 0..width {
            let x = if self.is_backwards { width - 1 - step } else { step };
            let behind = if self.is_backwards { x + 2 } else { x };
            // Without a bound, a colour that the palette cannot mix would bleed far into its neighbours.
            let unbounded = f32x4::from_array(samples[x]) + (self.errors[x + 1] + ahead);
            let wanted = unbounded.fast_max(f32x4::splat(-1.0)).fast_min(f32x4::splat(1.25));
            let place = self.cache.nearest(unbounded);
            places[x] = place;
            let error = (wanted - self.lights[usize::from(place)]) * samples[x][3];
            ahead = error * 7.0;
            self.errors[behind] = below_last + error * 3.0;
            below_last = below_next + error * 5.0;
            below_next = error;
        }
        self.errors[if self.is_backwards { 1 } else { width }] = below_last;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Colour, Palette};
    use crate::render::stack::choice::Metric;

    #[test]
    fn bands_and_the_cache_choose_as_one_plain_walk_does() {
        let [width, height] = [301, 1000];
        let mut random = fastrand::Rng::with_seed(1);
        let colours: Vec<Colour> = (0..12).map(|_| Colour([0; 3].map(|_| random.u8(..)))).collect();
        let targets = Targets::new(&Palette::try_from(colours.clone()).unwrap(), Metric::Lab, 1.0);
        let stored =
            |[red, green, blue]: [u8; 3]| [red, green, blue, 255].map(|value| half(value.into()) as u16);
        let shade = |index: usize| [(index % width / 2) as u8, (index / width / 4) as u8, random.u8(90..110)];
        let source: Vec<HalfPixel> = (0..width * height).map(shade).map(stored).collect();
        let mut found = vec![HalfPixel::default(); source.len()];
        diffuse(&targets, &source, &mut found, width, 1.0);

        let mut errors = vec![vec![[0.0_f32; 3]; width + 2]; height + 1];
        for y in 0..height {
            for step in 0..width {
                let x = if y % 2 == 0 { step } else { width - 1 - step };
                let (behind, ahead) = if y % 2 == 0 { (x, x + 2) } else { (x + 2, x) };
                let mut light = [0, 1, 2].map(|n| [of_half(source[y * width + x][n].into())]);
                targets.to_light(Arithmetic::PLAIN, &mut light);
                let wanted = [0, 1, 2].map(|n| (light[n][0] + errors[y][x + 1][n]).clamp(-1.0, 1.25));
                let [red, green, blue] = wanted.map(|light| light.clamp(0.0, 1.0));
                let place = usize::from(targets.nearest(f32x4::from_array([red, green, blue, 0.0])));
                assert_eq!(found[y * width + x], stored(colours[place].0), "at {x}, {y}");
                for n in 0..3 {
                    let error = (wanted[n] - targets.entries[place].light[n]) / 16.0;
                    errors[y][ahead][n] += 7.0 * error;
                    errors[y + 1][behind][n] += 3.0 * error;
                    errors[y + 1][x + 1][n] += 5.0 * error;
                    errors[y + 1][ahead][n] += error;
                }
            }
        }
    }
}
