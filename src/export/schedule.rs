//! What each frame of a film shows, as a function of its number.

use anyhow::Result;

use super::filming::{Filming, Setup, Shot};
use crate::picture::{Image, Viewport};
use crate::render::{Look, motion};
use crate::sim::{Change, Replay};

#[derive(Clone)]
pub struct Schedule {
    pub look: Look,
    pub view: Viewport,
    /// Generations in a step.
    pub step: u64,
    /// So many steps take so many frames, which are no fewer.
    pub pace: [u64; 2],
    pub frames_per_second: u16,
    /// The clock at the first frame.
    pub seconds: f64,
    /// The generations that are played before the first frame.
    pub warm_up: u128,
    pub ship: Option<Ship>,
    /// The frames of a loop. Those before its first are then its last.
    pub period: Option<u32>,
}

/// What the view follows.
#[derive(Clone, Copy)]
pub struct Ship {
    /// The generation from which it flies.
    pub after: u128,
    pub period: u64,
    pub displacement: [i64; 2],
}

impl Ship {
    /// How far it has flown.
    pub fn shift(self, generations: u128, fade: f64) -> [f64; 2] {
        let (flown, period) = (generations.saturating_sub(self.after), u128::from(self.period));
        let part = ((flown % period) as f64 + fade) / period as f64;
        self.displacement.map(|cells| cells as f64 * ((flown / period) as f64 + part))
    }
}

impl Schedule {
    /// The generations up to a frame, and its share of the way to the next step.
    pub fn position(&self, frame: i64) -> (u128, f64) {
        let [steps, frames] = self.pace.map(i128::from);
        let done = i128::from(frame) * steps;
        let generations = self.warm_up.saturating_add_signed(done.div_euclid(frames) * i128::from(self.step));
        (generations, done.rem_euclid(frames) as f64 / frames as f64)
    }

    pub fn shot(&self, frame: i64, is_first: bool) -> Shot {
        let (generations, fade) = self.position(frame);
        let passed = if is_first { 0 } else { generations - self.position(frame - 1).0 };
        let time = self.period.filter(|_| frame < 0).map_or(frame, |period| frame.rem_euclid(period.into()));
        Shot {
            changes: (passed > 0).then_some(Change::Advance(passed)).into_iter().collect(),
            look: self.look.clone(),
            view: self.view,
            shift: self.ship.map(|ship| ship.shift(generations, fade * self.step as f64)),
            seconds: self.seconds + time as f64 / f64::from(self.frames_per_second),
            // Across a longer step, the next generation is not where the fade should end.
            fade: if self.step == 1 { fade } else { 0.0 },
        }
    }
}

/// A schedule under way.
pub struct Run<'a> {
    pub schedule: Schedule,
    pub filming: Filming<'a>,
    first: i64,
    next: i64,
}

impl<'a> Run<'a> {
    /// `filming` is about to draw the schedule's first frame.
    pub fn new(schedule: Schedule, filming: Filming<'a>) -> Self {
        Self { schedule, filming, first: 0, next: 0 }
    }

    /// The schedule begins at the end of `replay`.
    pub fn from_frame(frame: i64, schedule: Schedule, replay: &Replay, setup: Setup<'a>) -> Result<Self> {
        // Echoes of a picture that moves can only be had by drawing the frames before.
        let has_moving_echoes = schedule.period.is_some() && (setup.moves || schedule.look.is_animated());
        let [steps, frames] = schedule.pace;
        let echoes = if has_moving_echoes { motion::at_greatest(&schedule.look).echo_steps() } else { 0 };
        let first = frame - (u64::from(echoes) * frames).div_ceil(steps) as i64;
        let replay = replay.clone().then_run(schedule.position(first).0);
        let filming = Filming::new(replay, schedule.step.max(1).into(), setup)?;
        let mut run = Self { schedule, filming, first, next: first };
        while run.next < frame {
            run.draw(&|_| {})?;
        }
        Ok(run)
    }

    /// For a PNG file, before the first frame is drawn.
    pub fn notes(&mut self) -> Vec<(&'static str, String)> {
        let (player, ahead) = self.filming.player();
        let generation = player.universe().generation().after(ahead);
        vec![("Rule", player.last_rule().to_string()), ("Generation", generation.0.to_string())]
    }

    /// The next frame. `progress` hears the share of the lead-in that is done.
    pub fn draw(&mut self, progress: &dyn Fn(f32)) -> Result<Image> {
        let shot = self.schedule.shot(self.next, self.next == self.first);
        self.next += 1;
        self.filming.draw(&shot, progress)
    }
}
