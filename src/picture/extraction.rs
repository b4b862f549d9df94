//! Finds a few colours that stand for many.

use rustc_hash::{FxHashMap, FxHashSet};

use super::colour::squared_distance;
use super::{Colour, Palette, Rgba};

/// Enough pixels to judge a picture by.
const MAX_SAMPLES: usize = 1 << 16;
/// A cluster whose squared error is no more than this is one colour already.
const NEGLIGIBLE_ERROR: f32 = 0.1;

impl Palette {
    /// The colours that show, in the order they are met, if a palette can hold them.
    pub fn distinct(pixels: &[Rgba]) -> Option<Self> {
        let mut seen = FxHashSet::default();
        let mut colours = Vec::new();
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0][3] > 0) {
            let colour = Colour::of(run[0]);
            let is_new = seen.insert(colour);
            if is_new {
                colours.push(colour);
                if colours.len() > Self::MOST_COLOURS {
                    return None;
                }
            }
        }
        Self::try_from(colours).ok()
    }

    /// At most `count` colours, from dark to light. The cluster that fits worst is split until there are enough.
    pub fn extracted(pixels: &[Rgba], count: usize) -> Self {
        let mut clusters = vec![ColourCluster::new(sample_colours(pixels))];
        while clusters.len() < count.min(Self::MOST_COLOURS) {
            clusters.sort_by(|a, b| a.error().total_cmp(&b.error()));
            let Some(worst) = clusters.pop_if(|cluster| cluster.error() > NEGLIGIBLE_ERROR) else { break };
            clusters.extend(worst.split());
        }
        clusters.sort_by(|a, b| a.mean[0].total_cmp(&b.mean[0]));
        let mut colours: Vec<Colour> =
            clusters.iter().map(|cluster| Colour::from_lab(cluster.mean)).collect();
        colours.dedup();
        Self::try_from(colours).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct WeightedColour {
    lab: [f32; 3],
    /// How many of the sampled pixels have this colour.
    weight: f32,
}

/// The distinct colours of a sample of the pixels that are not wholly transparent, in a fixed order.
fn sample_colours(pixels: &[Rgba]) -> Vec<WeightedColour> {
    // An odd stride does not keep to the same few columns.
    let stride = (pixels.len() / MAX_SAMPLES) | 1;
    let mut weights = FxHashMap::<[u8; 3], f32>::default();
    for &pixel in pixels.iter().step_by(stride).filter(|pixel| pixel[3] > 0) {
        *weights.entry(Colour::of(pixel).0).or_default() += 1.0;
    }
    let mut weights: Vec<_> = weights.into_iter().collect();
    weights.sort_unstable_by_key(|&(channels, _)| channels);
    weights
        .into_iter()
        .map(|(channels, weight)| WeightedColour { lab: Colour(channels).lab(), weight })
        .collect()
}

/// Colours for which one entry of the palette, their mean, will stand.
struct ColourCluster {
    colours: Vec<WeightedColour>,
    mean: [f32; 3],
    /// The squared error along each axis of Lab.
    spread: [f32; 3],
}

/// Adds colours up for their mean.
#[derive(Clone, Copy, Default)]
struct ColourSum {
    lab: [f64; 3],
    weight: f64,
}

impl ColourSum {
    fn add(&mut self, colour: &WeightedColour) {
        for axis in 0..3 {
            self.lab[axis] += f64::from(colour.lab[axis] * colour.weight);
        }
        self.weight += f64::from(colour.weight);
    }

    fn mean(self) -> [f32; 3] {
        self.lab.map(|sum| sum as f32 / (self.weight as f32).max(1.0))
    }
}

impl ColourCluster {
    fn new(colours: Vec<WeightedColour>) -> Self {
        let mut sum = ColourSum::default();
        for colour in &colours {
            sum.add(colour);
        }
        let mean = sum.mean();
        let mut spread = [0.0; 3];
        for colour in &colours {
            for axis in 0..3 {
                spread[axis] += f64::from((colour.lab[axis] - mean[axis]).powi(2) * colour.weight);
            }
        }
        Self { colours, mean, spread: spread.map(|sum| sum as f32) }
    }

    fn error(&self) -> f32 {
        if self.colours.len() > 1 { self.spread.iter().sum() } else { 0.0 }
    }

    /// Cuts across the widest axis, then lets each colour move to the nearer half, three times over.
    fn split(self) -> [Self; 2] {
        let widest = (0..3).max_by(|&a, &b| self.spread[a].total_cmp(&self.spread[b])).unwrap_or_default();
        let is_nearer_first = |[first, second]: [[f32; 3]; 2], lab: [f32; 3]| {
            squared_distance(lab, first) < squared_distance(lab, second)
        };
        let mut means = self.means_of_halves(|lab| lab[widest] < self.mean[widest]);
        for _ in 0..2 {
            means = self.means_of_halves(|lab| is_nearer_first(means, lab));
        }
        let (first, second) = self.colours.into_iter().partition(|colour| is_nearer_first(means, colour.lab));
        [Self::new(first), Self::new(second)]
    }

    fn means_of_halves(&self, is_in_first: impl Fn([f32; 3]) -> bool) -> [[f32; 3]; 2] {
        let mut sums = [ColourSum::default(); 2];
        for colour in &self.colours {
            sums[usize::from(!is_in_first(colour.lab))].add(colour);
        }
        sums.map(ColourSum::mean)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extraction_finds_the_colours_under_noise_and_ignores_what_is_transparent() {
        let inks = [[20, 30, 90], [200, 40, 40], [240, 230, 120]];
        let mut random = fastrand::Rng::with_seed(1);
        let mut pixels = vec![[0, 255, 0, 0]; 500];
        pixels.extend(
            (0..3000).map(|n| Colour(inks[n % 3].map(|channel| channel + random.u8(..9) - 4)).opaque()),
        );
        let found = Palette::extracted(&pixels, 3);
        assert_eq!(found.colours().len(), 3);
        for (found, ink) in found.colours().iter().zip(inks) {
            assert!((0..3).all(|n| found.0[n].abs_diff(ink[n]) <= 1), "{found} for {ink:?}");
        }
        assert_eq!(Palette::distinct(&pixels), None);
        assert_eq!(Palette::extracted(&[[9, 8, 7, 255]; 4], 16).colours(), [Colour([9, 8, 7])]);
    }
}
