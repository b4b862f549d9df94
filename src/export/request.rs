//! What an export is asked to make, and what follows from that alone.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::filming::Setup;
use super::framing::{Framed, Scouting};
use super::schedule::Schedule;
use crate::document::Recording;
use crate::engine::{Backend, Cancel};
use crate::life::grouped;
use crate::media::EncodeSettings;
use crate::picture::{Size, Viewport};
use crate::render::{Look, motion};
use crate::sim::Player;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Looping {
    #[default]
    Off,
    /// One period, or as many as the look's motion takes to come round.
    Shortest,
    /// The whole number of periods that is nearest to the frames asked for.
    Nearest,
}

impl Looping {
    pub fn of(loops: bool, has_frames: bool) -> Self {
        match (loops, has_frames) {
            (false, _) => Self::Off,
            (true, false) => Self::Shortest,
            (true, true) => Self::Nearest,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub path: PathBuf,
    pub look: Look,
    pub size: Size,
    pub framed: Framed,
    pub frames: u32,
    /// Generations from one step to the next.
    pub step: u64,
    /// Steps a second. Without it, each frame is a step.
    pub speed: Option<u16>,
    pub frames_per_second: u16,
    /// The clock of the look at the first frame.
    pub seconds: f64,
    pub looping: Looping,
    pub is_transparent: bool,
    /// In place of the document. It brings its own looks, views and length.
    pub recording: Option<Recording>,
}

impl Export {
    pub const USUAL_SIZE: Size = [1920, 1080];
    pub const USUAL_FRAMES: u32 = 120;
    pub const USUAL_FRAMES_PER_SECOND: u16 = 30;
    pub const MOST_FRAMES: u32 = 1_000_000;
    pub const MOST_FRAMES_PER_SECOND: u16 = 240;

    pub fn still(path: PathBuf, look: Look, size: Size) -> Self {
        Self {
            path,
            look,
            size,
            framed: Framed::Whole,
            frames: 1,
            step: 1,
            speed: None,
            frames_per_second: Self::USUAL_FRAMES_PER_SECOND,
            seconds: 0.0,
            looping: Looping::Off,
            is_transparent: false,
            recording: None,
        }
    }

    /// A film of a look with keys is as long as they are.
    pub fn usual_frames(look: &Look, frames_per_second: u16) -> u32 {
        let of_keys = (motion::length(look) * f64::from(frames_per_second)).round().max(1.0) as u32;
        if motion::has_keys(look) { of_keys } else { Self::USUAL_FRAMES }
    }

    /// The first frame is `ahead` generations on from the player.
    pub(super) fn schedule(&self, player: &mut Player, ahead: u128, cancel: &Cancel) -> Result<Schedule> {
        let schedule = self.schedule_in(Viewport::new(self.size));
        let [steps, frames] = schedule.pace;
        let count = (u64::from(self.frames - 1) * steps).div_ceil(frames) + 1;
        let scouting = Scouting { player, ahead, count, step: self.step, ship: None, cancel };
        Ok(self.schedule_in(self.framed.view(self.size, &self.look, scouting)?))
    }

    pub(super) fn schedule_in(&self, view: Viewport) -> Schedule {
        let Self { step, speed, frames_per_second, seconds, .. } = *self;
        let pace = [speed.unwrap_or(frames_per_second), frames_per_second].map(u64::from);
        let look = self.look.clone();
        Schedule { look, view, step, pace, frames_per_second, seconds, warm_up: 0, ship: None, period: None }
    }

    pub(super) fn memory_steps(&self) -> u32 {
        motion::at_greatest(&self.look).memory_steps()
    }

    pub(super) fn setup<'a>(&self, backend: &'a Backend, cancel: &'a Cancel) -> Setup<'a> {
        let moves = self.look.has_motion() && (self.frames > 1 || self.looping != Looping::Off);
        Setup {
            backend,
            cancel,
            is_transparent: self.is_transparent,
            memory_steps: self.memory_steps(),
            moves,
        }
    }

    /// Finds what is wrong before any work is done.
    pub(super) fn reel(&self, frames: u32) -> Result<EncodeSettings<'_>> {
        let Self { size, speed, frames_per_second, is_transparent, .. } = *self;
        let reel = EncodeSettings {
            has_alpha: is_transparent,
            ..EncodeSettings::new(size, frames, frames_per_second, &self.look)
        };
        let medium = reel.check(&self.path)?;
        ensure!(frames <= Self::MOST_FRAMES, "a film has at most {} frames", grouped(Self::MOST_FRAMES));
        ensure!(
            speed <= Some(frames_per_second),
            "a film of {frames_per_second} frames a second shows no more steps than that; take longer steps"
        );
        ensure!(
            !is_transparent || medium.has_alpha(),
            "a .{} file has no transparency; use .png, .svg, .gif, .apng or .webm",
            medium.extensions()[0]
        );
        ensure!(
            self.looping == Looping::Off || medium.is_film(),
            "a loop is a film; use .gif, .apng, .mp4 or .webm"
        );
        Ok(reel)
    }
}
