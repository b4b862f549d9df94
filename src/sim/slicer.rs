//! Sizes the slices of a run, so that input stays live between them.

use std::time::Duration;

/// Who is waiting for the generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Someone who watches them go by.
    Watched,
    /// Someone at a window who wants only the last.
    Skipping,
    /// A command with no window to keep live.
    Batch,
}

impl Pace {
    /// How long a leg may keep everything else waiting.
    pub fn leg_seconds(self) -> f64 {
        if self == Self::Batch { 0.1 } else { Slicer::SLICE }
    }
}

#[derive(Default)]
pub struct Slicer {
    generations_a_second: f64,
    last: u64,
}

impl Slicer {
    pub const SLICE: f64 = 0.008;
    /// A slice may take this long, if it makes one whole pass of the engine.
    const LONGEST_SLICE: f64 = 0.05;
    pub const MOST_GENERATIONS: u64 = 1 << 24;

    pub fn slice(&self, stride: u64) -> u64 {
        let within = |seconds: f64| (self.generations_a_second * seconds) as u64;
        let wanted = within(Self::SLICE).min(self.last.saturating_mul(4)).min(Self::MOST_GENERATIONS);
        if wanted >= stride { wanted - wanted % stride } else { within(Self::LONGEST_SLICE).clamp(1, stride) }
    }

    /// For work that nobody watches, where a pass is never split.
    pub fn whole_passes(&self, stride: u64, seconds: f64) -> u64 {
        let wanted = ((self.generations_a_second * seconds) as u64).min(self.last.saturating_mul(2));
        (wanted - wanted % stride).max(stride)
    }

    pub fn took(&mut self, generations: u64, time: Duration) {
        *self = Self {
            generations_a_second: generations as f64 / time.as_secs_f64().max(1e-7),
            last: generations,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slices_are_whole_passes_unless_a_pass_would_stall_the_window() {
        let slice_after = |generations, milliseconds| {
            let mut slicer = Slicer::default();
            slicer.took(generations, Duration::from_millis(milliseconds));
            slicer.slice(16)
        };
        assert_eq!(Slicer::default().slice(16), 1);
        assert_eq!([slice_after(100, 4), slice_after(16, 20), slice_after(16, 300)], [192, 16, 2]);
    }
}
