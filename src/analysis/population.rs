//! Population over time.

use anyhow::Result;

use crate::engine::{Backend, Cancel};
use crate::life::{Generation, Population};
use crate::sim::{Player, Replay};

pub type Sample = (Generation, Population);

/// A graph has about so many points across.
const POINTS: u128 = 600;

/// The generations that were counted, in order, and thinned evenly as they pile up.
#[derive(Default)]
pub struct PopulationSeries {
    samples: Vec<Sample>,
}

impl PopulationSeries {
    pub fn add(&mut self, sample: Sample) {
        match self.samples.binary_search_by_key(&sample.0, |&(generation, _)| generation) {
            Ok(place) => self.samples[place] = sample,
            Err(place) => self.samples.insert(place, sample),
        }
        if self.samples.len() as u128 > 8 * POINTS {
            let (first, bucket) = (self.samples[0].0.0, self.span().div_ceil(4 * POINTS));
            self.samples.dedup_by_key(|(generation, _)| (generation.0 - first) / bucket);
        }
    }

    pub fn forget_after(&mut self, last: Generation) {
        self.samples.truncate(self.samples.partition_point(|&(generation, _)| generation <= last));
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    fn span(&self) -> u128 {
        self.samples.first().zip(self.samples.last()).map_or(0, |(first, last)| last.0.0 - first.0.0)
    }

    /// The runs of samples that are close enough for a line between them to invent nothing that could be seen.
    pub fn stretches(&self) -> impl Iterator<Item = &[Sample]> {
        let gap = 2 * self.span().div_ceil(POINTS) - u128::from(self.span() > 0);
        self.samples.chunk_by(move |a, b| b.0.0 - a.0.0 <= gap)
    }
}

pub const CSV_HEADER: &str = "generation,population";

/// Counts the cells at the start of a replay, at even steps along it, and at its end.
pub fn measure(
    replay: Replay,
    backend: &Backend,
    cancel: &Cancel,
    mut report: impl FnMut(Sample, f32),
) -> Result<()> {
    let (total, mut done) = (replay.generations(), 0);
    // An odd step does not hide that the population oscillates.
    let (step, mut player) = ((total / (2 * POINTS)) | 1, Player::new(replay, backend)?);
    player.make_edits()?;
    while !cancel.is_set() {
        let universe = player.universe();
        report((universe.generation(), universe.stats()?.population), done as f32 / total.max(1) as f32);
        if done == total {
            break;
        }
        player.play(step.min(total - done), cancel)?;
        done = total.min(done + step);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_crosses_a_jump() {
        let mut series = PopulationSeries::default();
        for generation in (0..50).chain([100_000, 100_001]).chain([20]) {
            series.add((Generation(generation), Population(5)));
        }
        assert_eq!(series.stretches().map(<[_]>::len).collect::<Vec<_>>(), [50, 2]);
    }
}
