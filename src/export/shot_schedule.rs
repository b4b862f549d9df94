//! What each frame of a film shows, as a function of its number.

use super::filming::Shot;
use crate::picture::Viewport;
use crate::render::Look;
use crate::sim::Change;
pub use crate::sim::StepRate;

/// The plan of a film of cells: the generation, the view and the clock of each frame.
///
/// It holds no cells and never changes while it is filmed. Any frame can be asked for, also one before frame 0, so
/// a loop can compare its two ends.
#[derive(Clone)]
pub struct ShotSchedule {
    pub look: Look,
    pub view: Viewport,
    /// Generations in a step.
    pub step: u64,
    pub rate: StepRate,
    pub frames_per_second: u16,
    /// The clock at the first frame.
    pub seconds: f64,
    /// The generations that are played before the first frame.
    pub warm_up: u128,
    pub ship: Option<Ship>,
    /// The length of the film, if it is a loop. Frames before its first then have the clock of its last ones.
    pub loop_frames: Option<u32>,
}

/// The motion of a spaceship or a puffer, which the view follows.
#[derive(Clone, Copy)]
pub struct Ship {
    /// The generation from which it flies.
    pub after: u128,
    pub period: u64,
    /// The cells that it moves in one period.
    pub displacement: [i64; 2],
}

impl Ship {
    /// How many cells it has flown after so many whole `generations` and `fade` more.
    pub fn shift(self, generations: u128, fade: f64) -> [f64; 2] {
        let flown = generations.saturating_sub(self.after);
        let period = u128::from(self.period);
        let part_of_period = ((flown % period) as f64 + fade) / period as f64;
        let periods = (flown / period) as f64 + part_of_period;
        self.displacement.map(|cells| cells as f64 * periods)
    }
}

impl ShotSchedule {
    /// The generations that are played up to a frame, with those of the warm-up.
    pub fn generations_at(&self, frame: i64) -> u128 {
        self.warm_up.saturating_add_signed(self.rate.steps_at(frame) * i128::from(self.step))
    }

    /// What a frame shows. The first one that is drawn changes no cells, because filming begins at its generation.
    pub fn shot(&self, frame: i64, is_first: bool) -> Shot {
        let generations = self.generations_at(frame);
        let fade = self.rate.fade_at(frame);
        let passed = if is_first { 0 } else { generations - self.generations_at(frame - 1) };
        let clock_frame = match self.loop_frames {
            Some(length) if frame < 0 => frame.rem_euclid(length.into()),
            _ => frame,
        };
        Shot {
            changes: if passed > 0 { vec![Change::Advance(passed)] } else { Vec::new() },
            look: self.look.clone(),
            view: self.view,
            shift: self.ship.map(|ship| ship.shift(generations, fade * self.step as f64)),
            seconds: self.seconds + clock_frame as f64 / f64::from(self.frames_per_second),
            // Across a longer step, the next generation is not where the fade should end.
            fade: if self.step == 1 { fade } else { 0.0 },
        }
    }
}
