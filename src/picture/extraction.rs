//! Finds a few colours that stand for many.

use rustc_hash::{FxHashMap, FxHashSet};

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

impl ColourCluster {
    fn new(colours: Vec<WeightedColour>) -> Self {
        let weighted_sum = |term: &dyn Fn(&[f32; 3]) -> f32| {
            colours.iter().map(|colour| f64::from(term(&colour.lab) * colour.weight)).sum::<f64>() as f32
        };
        let total_weight = weighted_sum(&|_| 1.0).max(1.0);
        let mean = [0, 1, 2].map(|axis| weighted_sum(&|lab| lab[axis]) / total_weight);
        let spread = [0, 1, 2].map(|axis| weighted_sum(&|lab| (lab[axis] - mean[axis]).powi(2)));
        Self { colours, mean, spread }
    }

    fn error(&self) -> f32 {
        if self.colours.len() > 1 { self.spread.iter().sum() } else { 0.0 }
    }

    fn squared_distance(&self, lab: &[f32; 3]) -> f32 {
        (0..3).map(|axis| (lab[axis] - self.mean[axis]).powi(2)).sum()
    }

    /// Cuts across the widest axis, then lets each colour move to the nearer half, three times over.
    fn split(self) -> [Self; 2] {
        let widest = (0..3).max_by(|&a, &b| self.spread[a].total_cmp(&self.spread[b])).unwrap_or_default();
        let mut halves = self.partition(|lab| lab[widest] < self.mean[widest]);
        for _ in 0..3 {
            let [first, second] = halves;
            halves = self.partition(|lab| first.squared_distance(lab) < second.squared_distance(lab));
        }
        halves
    }

    fn partition(&self, is_in_first: impl Fn(&[f32; 3]) -> bool) -> [Self; 2] {
        let (first, second) = self.colours.iter().copied().partition(|colour| is_in_first(&colour.lab));
        [Self::new(first), Self::new(second)]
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
