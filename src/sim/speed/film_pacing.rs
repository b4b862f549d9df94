//! The one function from the time in a film to its generation.

use std::ops::RangeInclusive;

use super::Speed;
use crate::life::Generation;

/// So many steps take so many frames. It is kept as a fraction, so that no film drifts and a loop closes exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepRate {
    pub steps: u64,
    pub frames: u64,
}

impl StepRate {
    /// The whole steps that are done at a frame. They are negative before frame 0.
    pub fn steps_at(self, frame: i64) -> i128 {
        (i128::from(frame) * i128::from(self.steps)).div_euclid(self.frames.into())
    }

    /// A frame's share of the way to the next step.
    pub fn fade_at(self, frame: i64) -> f64 {
        let remainder = (i128::from(frame) * i128::from(self.steps)).rem_euclid(self.frames.into());
        remainder as f64 / self.frames as f64
    }
}

/// Which generation a film shows at each time.
///
/// The window's playhead and the frames of an export both count their steps with `StepRate::steps_at`, so they show
/// the same cells at the same time. An export gets its rate from `rate_at`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FilmPacing {
    /// The generation at 0 seconds.
    pub start: Generation,
    pub steps_per_second: u32,
    /// The generations in a step.
    pub step_size: u128,
}

impl FilmPacing {
    /// The window's playhead counts as a film with a frame each nanosecond.
    const TICKS_PER_SECOND: u64 = 1_000_000_000;
    /// The last time of a step is this share of the way to the next.
    const END_OF_STEP: f64 = 0.999;

    /// A film needs a steady speed, so flat out counts as the fastest notch that has one.
    pub fn new(start: Generation, speed: Speed, step_size: u128) -> Self {
        Self { start, steps_per_second: speed.steady_rate(), step_size }
    }

    /// The rate of a film with so many frames a second.
    pub fn rate_at(self, frames_per_second: u64) -> StepRate {
        StepRate { steps: self.steps_per_second.into(), frames: frames_per_second }
    }

    /// The generations from one frame to the next that differs from it, to the nearest step.
    pub fn generations_in_frame(self, frames_per_second: u16) -> u128 {
        let steps = (f64::from(self.steps_per_second) / f64::from(frames_per_second)).round().max(1.0);
        self.step_size.saturating_mul(steps as u128)
    }

    pub fn generation_at(self, seconds: f64) -> Generation {
        // The extra tick keeps a time such as a third of a second from falling just short of its step.
        let tick = (seconds * Self::TICKS_PER_SECOND as f64).round() + 1.0;
        let steps = self.rate_at(Self::TICKS_PER_SECOND).steps_at(tick as i64).max(0);
        let generations = self.step_size.saturating_mul(steps as u128);
        let latest = self.start.max(Generation::LATEST_START);
        Generation(self.start.0.saturating_add(generations)).min(latest)
    }

    /// The times at which the film shows a generation. One before the film's start counts as being at 0 seconds.
    pub fn times_of(self, generation: Generation) -> RangeInclusive<f64> {
        let Some(generations) = generation.0.checked_sub(self.start.0) else { return 0.0..=0.0 };
        let steps = (generations / self.step_size) as f64;
        let rate = f64::from(self.steps_per_second);
        steps / rate..=(steps + Self::END_OF_STEP) / rate
    }

    /// The share of the way to the next generation at a time. Across a longer step there is no fade.
    pub fn fade_at(self, seconds: f64) -> f64 {
        if self.step_size > 1 {
            return 0.0;
        }
        let step_began = *self.times_of(self.generation_at(seconds)).start();
        ((seconds - step_began) * f64::from(self.steps_per_second)).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_playhead_and_the_frames_of_a_film_agree_at_every_speed() {
        for notch in 0..=Speed::FLAT_OUT.notch() {
            for (frames_per_second, step_size) in [(7, 1), (24, 3), (30, 1), (60, 1 << 70)] {
                let pacing = FilmPacing::new(Generation(17), Speed::at(notch), step_size);
                let rate = pacing.rate_at(frames_per_second);
                for frame in (0..200).chain(25_000..25_200) {
                    let seconds = frame as f64 / frames_per_second as f64;
                    let generation = pacing.generation_at(seconds);
                    assert_eq!(generation.0, 17 + rate.steps_at(frame) as u128 * step_size);
                    let times = pacing.times_of(generation);
                    assert!(times.contains(&seconds), "{seconds} s at notch {notch}");
                    assert_eq!(pacing.generation_at(*times.end()), generation);
                }
            }
        }
    }
}
