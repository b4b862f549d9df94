//! Population over time.

use anyhow::Result;

use crate::engine::{Backend, Cancel};
use crate::life::{Generation, Population};
use crate::sim::{Player, Replay};

pub type Sample = (Generation, Population);

/// A graph has about so many points across.
const POINTS: u128 = 600;

/// The populations that have been counted, for a graph.
///
/// Samples may be added in any order, and are kept in order of generation, one for each. They are thinned evenly as
/// they pile up, so the memory is bounded however long the run.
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
            let (first, _) = self.samples[0];
            let generations_per_sample = self.span().div_ceil(4 * POINTS);
            self.samples.dedup_by_key(|(generation, _)| (generation.0 - first.0) / generations_per_sample);
        }
    }

    pub fn forget_after(&mut self, last: Generation) {
        self.samples.truncate(self.samples.partition_point(|&(generation, _)| generation <= last));
    }

    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The generations from the first sample to the last.
    fn span(&self) -> u128 {
        match (self.samples.first(), self.samples.last()) {
            (Some((first, _)), Some((last, _))) => last.0 - first.0,
            _ => 0,
        }
    }

    /// The runs of samples that are close enough for a line between them to invent nothing that could be seen.
    pub fn stretches(&self) -> impl Iterator<Item = &[Sample]> {
        // Just under two points of the graph.
        let max_gap = (2 * self.span().div_ceil(POINTS)).saturating_sub(1);
        self.samples.chunk_by(move |(earlier, _), (later, _)| later.0 - earlier.0 <= max_gap)
    }
}

pub const CSV_HEADER: &str = "generation,population";

/// Counts the cells at the start of a replay, at even steps along it, and at its end. `report` gets each sample,
/// with the share of the work that is done.
pub fn measure(
    replay: Replay,
    backend: &Backend,
    cancel: &Cancel,
    mut report: impl FnMut(Sample, f32),
) -> Result<()> {
    let total = replay.generations();
    // An odd step does not hide that the population oscillates.
    let step = (total / (2 * POINTS)) | 1;
    let mut player = Player::new(replay, backend)?;
    player.make_edits()?;
    let mut done = 0;
    while !cancel.is_set() {
        let universe = player.universe();
        let sample = (universe.generation(), universe.stats()?.population);
        report(sample, done as f32 / total.max(1) as f32);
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
