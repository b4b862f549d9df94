//! Sizes the slices of a run, so that input stays live between them.

use std::time::Duration;

/// Chooses how many generations to ask of a steady engine at once, from the speed of its last slice.
///
/// The owner asks for a size, steps, and reports the time to `record`. Sizes start small and grow only a few times
/// over from one slice to the next, since a short slice is timed badly. A `stride` is the generations in one pass
/// of the engine, whose multiples are fastest.
#[derive(Default)]
pub struct Slicer {
    generations_per_second: f64,
    last_generations: u64,
}

impl Slicer {
    /// The seconds that a slice should take while a window waits.
    pub const SLICE: f64 = 0.008;
    /// A slice may take this long, if it makes one whole pass of the engine.
    const MAX_SLICE_SECONDS: f64 = 0.05;
    pub const MOST_GENERATIONS: u64 = 1 << 24;

    /// The generations of the next slice, while a window waits. A pass that would stall the window is split.
    pub fn slice(&self, stride: u64) -> u64 {
        let max_growth = self.last_generations.saturating_mul(4);
        let wanted = self.generations_in(Self::SLICE).min(max_growth).min(Self::MOST_GENERATIONS);
        if wanted >= stride {
            wanted - wanted % stride
        } else {
            self.generations_in(Self::MAX_SLICE_SECONDS).clamp(1, stride)
        }
    }

    /// The generations of the next slice of work that nobody watches, where a pass is never split.
    pub fn whole_passes(&self, stride: u64, seconds: f64) -> u64 {
        let wanted = self.generations_in(seconds).min(self.last_generations.saturating_mul(2));
        (wanted - wanted % stride).max(stride)
    }

    pub fn record(&mut self, generations: u64, time: Duration) {
        self.generations_per_second = generations as f64 / time.as_secs_f64().max(1e-7);
        self.last_generations = generations;
    }

    fn generations_in(&self, seconds: f64) -> u64 {
        (self.generations_per_second * seconds) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_are_whole_passes_unless_a_pass_would_stall_the_window() {
        let slice_after = |generations, milliseconds| {
            let mut slicer = Slicer::default();
            slicer.record(generations, Duration::from_millis(milliseconds));
            slicer.slice(16)
        };
        assert_eq!(Slicer::default().slice(16), 1);
        assert_eq!([slice_after(100, 4), slice_after(16, 20), slice_after(16, 300)], [192, 16, 2]);
    }
}
