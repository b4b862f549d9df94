//! Population over time.

use crate::life::{Generation, Population};

const MOST_SAMPLES: usize = 1200;

/// The generations that were counted, thinned evenly as they pile up.
#[derive(Default)]
pub struct PopulationSeries {
    samples: Vec<(Generation, Population)>,
}

impl PopulationSeries {
    /// Later samples go, since going back may change what follows.
    pub fn add(&mut self, generation: Generation, population: Population) {
        self.samples.truncate(self.samples.partition_point(|&(earlier, _)| earlier < generation));
        self.samples.push((generation, population));
        if self.samples.len() > MOST_SAMPLES {
            let first = self.samples[0].0.0;
            let bucket = (generation.0 - first).div_ceil(MOST_SAMPLES as u128 / 2);
            self.samples.dedup_by_key(|(generation, _)| (generation.0 - first) / bucket);
        }
    }

    pub fn samples(&self) -> &[(Generation, Population)] {
        &self.samples
    }
}
