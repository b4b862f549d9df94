//! Finds a few colours that stand for many.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Colour, Palette, Rgba};

/// Enough pixels to judge a picture by.
const MOST_SAMPLES: usize = 1 << 16;

/// A colour in Lab, and how much it counts.
type Sample = ([f32; 3], f32);

impl Palette {
    /// The colours that show, in the order they are met, if a palette can hold them.
    pub fn distinct(pixels: &[Rgba]) -> Option<Self> {
        let (mut seen, mut colours) = (FxHashSet::default(), Vec::new());
        for run in pixels.chunk_by(|a, b| a == b).filter(|run| run[0][3] > 0) {
            if seen.insert(Colour::of(run[0])) {
                colours.push(Colour::of(run[0]));
                if colours.len() > Self::MOST_COLOURS {
                    return None;
                }
            }
        }
        Self::try_from(colours).ok()
    }

    /// At most `count` colours, from dark to light. The group that fits worst is split until there are enough.
    pub fn extracted(pixels: &[Rgba], count: usize) -> Self {
        // An odd stride does not keep to the same few columns.
        let shown = pixels.iter().step_by((pixels.len() / MOST_SAMPLES) | 1).filter(|pixel| pixel[3] > 0);
        let mut tally = FxHashMap::<[u8; 3], f32>::default();
        shown.for_each(|&pixel| *tally.entry(Colour::of(pixel).0).or_default() += 1.0);
        let mut tally: Vec<_> = tally.into_iter().collect();
        tally.sort_unstable_by_key(|entry| entry.0);
        let mut groups =
            vec![Group::new(tally.iter().map(|&(colour, weight)| (Colour(colour).lab(), weight)).collect())];
        while groups.len() < count.min(Self::MOST_COLOURS) {
            groups.sort_by(|a, b| a.error().total_cmp(&b.error()));
            let Some(worst) = groups.pop_if(|group| group.error() > 0.1) else { break };
            groups.extend(worst.split());
        }
        groups.sort_by(|a, b| a.mean[0].total_cmp(&b.mean[0]));
        let mut colours: Vec<Colour> = groups.iter().map(|group| Colour::from_lab(group.mean)).collect();
        colours.dedup();
        Self::try_from(colours).unwrap_or_default()
    }
}

struct Group {
    samples: Vec<Sample>,
    mean: [f32; 3],
    /// The squared error along each axis.
    spread: [f32; 3],
}

impl Group {
    fn new(samples: Vec<Sample>) -> Self {
        let sum = |term: &dyn Fn(&[f32; 3]) -> f32| {
            samples.iter().map(|(lab, weight)| f64::from(term(lab) * weight)).sum::<f64>() as f32
        };
        let weight = sum(&|_| 1.0).max(1.0);
        let mean = [0, 1, 2].map(|axis| sum(&|lab| lab[axis]) / weight);
        let spread = [0, 1, 2].map(|axis| sum(&|lab| (lab[axis] - mean[axis]).powi(2)));
        Self { samples, mean, spread }
    }

    fn error(&self) -> f32 {
        if self.samples.len() > 1 { self.spread.iter().sum() } else { 0.0 }
    }

    /// Cuts across the widest axis, then lets each colour move to the nearer half.
    fn split(self) -> [Self; 2] {
        let halves = |is_first: &dyn Fn(&[f32; 3]) -> bool| {
            <[Vec<Sample>; 2]>::from(
                self.samples.iter().partition::<Vec<Sample>, _>(|sample| is_first(&sample.0)),
            )
            .map(Self::new)
        };
        let widest = (0..3).max_by(|&a, &b| self.spread[a].total_cmp(&self.spread[b])).unwrap_or_default();
        let distance =
            |from: &[f32; 3], to: &Self| (0..3).map(|axis| (from[axis] - to.mean[axis]).powi(2)).sum::<f32>();
        (0..3).fold(halves(&|lab| lab[widest] < self.mean[widest]), |[first, second], _| {
            halves(&|lab| distance(lab, &first) < distance(lab, &second))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extraction_finds_the_colours_under_noise_and_ignores_what_is_transparent() {
        let (inks, mut random) =
            ([[20, 30, 90], [200, 40, 40], [240, 230, 120]], fastrand::Rng::with_seed(1));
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
