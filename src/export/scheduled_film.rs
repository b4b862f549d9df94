//! Draws the frames of a schedule in order.

use anyhow::Result;

use super::filming::{Filming, FilmingSetup};
use super::shot_schedule::ShotSchedule;
use crate::picture::Image;
use crate::render::motion;
use crate::sim::Replay;

/// A schedule that is being filmed: each call of `draw` gives its next frame.
///
/// The cells only go forwards, so starting at another frame takes another film. It has no end of its own; the
/// caller stops asking.
pub struct ScheduledFilm<'a> {
    pub schedule: ShotSchedule,
    pub filming: Filming<'a>,
    /// The frame at which `filming` began. It is negative where a loop draws its end first, for the echoes.
    first_frame: i64,
    next_frame: i64,
}

impl<'a> ScheduledFilm<'a> {
    /// `filming` must be about to draw the schedule's first frame.
    pub fn new(schedule: ShotSchedule, filming: Filming<'a>) -> Self {
        Self { schedule, filming, first_frame: 0, next_frame: 0 }
    }

    /// A film whose next frame is `frame`, of a schedule that begins at the end of `replay`.
    pub fn from_frame(
        frame: i64,
        schedule: ShotSchedule,
        replay: &Replay,
        setup: FilmingSetup<'a>,
    ) -> Result<Self> {
        // Echoes of a picture that moves can only be had by drawing the frames before.
        let has_moving_echoes =
            schedule.loop_frames.is_some() && (setup.view_moves || schedule.look.is_animated());
        let echo_steps = if has_moving_echoes { motion::at_greatest(&schedule.look).echo_steps() } else { 0 };
        let echo_frames = (u64::from(echo_steps) * schedule.rate.frames).div_ceil(schedule.rate.steps);
        let first_frame = frame - echo_frames as i64;
        let replay = replay.clone().then_run(schedule.generations_at(first_frame));
        let filming = Filming::new(replay, schedule.step.max(1).into(), setup)?;
        let mut film = Self { schedule, filming, first_frame, next_frame: first_frame };
        while film.next_frame < frame {
            film.draw(&|_| {})?;
        }
        Ok(film)
    }

    /// The rule and the generation of the first frame, for a PNG file. Call it before that frame is drawn.
    pub fn notes(&mut self) -> Vec<(&'static str, String)> {
        let (player, ahead) = self.filming.player();
        let generation = player.universe().generation().after(ahead);
        vec![("Rule", player.last_rule().to_string()), ("Generation", generation.0.to_string())]
    }

    /// Draws the next frame. `progress` is told the share of the lead-in that is done.
    pub fn draw(&mut self, progress: &dyn Fn(f32)) -> Result<Image> {
        let is_first = self.next_frame == self.first_frame;
        let shot = self.schedule.shot(self.next_frame, is_first);
        self.next_frame += 1;
        self.filming.draw(&shot, progress)
    }
}
