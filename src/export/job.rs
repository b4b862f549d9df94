//! Writes a picture or a film. Frames are paced by generation and never by the clock, so the window and
//! `render` write the same file.

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};

use super::filming::{Filming, Setup};
use super::frames::timecode;
use super::framing::{Framed, Scouting};
use super::looping::{self, Loop, Looping};
use super::recording::{Playback, Recording};
use super::schedule::{Run, Schedule};
use super::{photos, svg};
use crate::document::{Document, Photo};
use crate::engine::{Backend, Cancel};
use crate::life::grouped;
use crate::media::{Medium, Reel};
use crate::picture::{Image, Size, Viewport};
use crate::render::{Chain, Look, motion};
use crate::sim::{Player, Replay};

/// What is exported. It is a copy, so the document may change meanwhile.
pub enum Subject {
    /// The way to the first frame's generation. Ages and trails need the steps before it.
    Cells(Box<Replay>),
    Photo(Photo),
    Recording(Recording),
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
    pub frames_a_second: u16,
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
    pub const USUAL_FRAMES_A_SECOND: u16 = 30;
    pub const MOST_FRAMES: u32 = 1_000_000;
    pub const MOST_FRAMES_A_SECOND: u16 = 240;

    pub fn still(path: PathBuf, look: Look, size: Size) -> Self {
        Self {
            path,
            look,
            size,
            framed: Framed::Whole,
            frames: 1,
            step: 1,
            speed: None,
            frames_a_second: Self::USUAL_FRAMES_A_SECOND,
            seconds: 0.0,
            looping: Looping::Off,
            is_transparent: false,
            recording: None,
        }
    }

    /// A film of a look with keys is as long as they are.
    pub fn usual_frames(look: &Look, frames_a_second: u16) -> u32 {
        let of_keys = (motion::length(look) * f64::from(frames_a_second)).round().max(1.0) as u32;
        if motion::has_keys(look) { of_keys } else { Self::USUAL_FRAMES }
    }

    /// A photo, or cells from so many generations after the document's present one.
    pub fn subject(&self, document: &Document, generations: u128) -> Result<Subject> {
        if let Some(recording) = &self.recording {
            return Ok(Subject::Recording(recording.clone()));
        }
        if let Some(photo) = document.photo() {
            return Ok(Subject::Photo(photo.clone()));
        }
        let timeline = document.simulation().context("there is nothing to export")?.timeline();
        let lead_in = u128::from(self.step.max(1)).saturating_mul(self.memory_steps().into());
        let replay = timeline.replay_to(timeline.history().now(), lead_in);
        Ok(Subject::Cells(Box::new(replay.then_run(generations))))
    }

    /// `progress` hears the share that is done. Returns what the user should be told, if anything.
    pub fn write(
        &self,
        subject: Subject,
        backend: &Backend,
        cancel: &Cancel,
        progress: &dyn Fn(f32),
    ) -> Result<Option<String>> {
        let setup = self.setup(backend, cancel);
        match subject {
            Subject::Cells(replay) => self.of_cells(*replay, setup, progress),
            Subject::Photo(photo) => self.of_photo(&photo, setup, progress),
            Subject::Recording(recording) => self.of_recording(&recording, setup, progress).map(|()| None),
        }
    }

    /// The first frame, in no file.
    pub fn picture(&self, subject: Subject, backend: &Backend, cancel: &Cancel) -> Result<Image> {
        Image::check_size(self.size).map_err(anyhow::Error::msg)?;
        match subject {
            Subject::Cells(replay) => self.run(*replay, self.setup(backend, cancel))?.draw(&|_| {}),
            Subject::Photo(photo) => Chain::new(backend.compute.as_ref())?.filter(
                &self.look,
                &photo.image,
                self.size,
                self.seconds,
            ),
            Subject::Recording(_) => bail!("a recording is a film"),
        }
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
        let Self { step, speed, frames_a_second, seconds, .. } = *self;
        let pace = [speed.unwrap_or(frames_a_second), frames_a_second].map(u64::from);
        let look = self.look.clone();
        Schedule { look, view, step, pace, frames_a_second, seconds, warm_up: 0, ship: None, period: None }
    }

    fn of_cells(&self, replay: Replay, setup: Setup<'_>, progress: &dyn Fn(f32)) -> Result<Option<String>> {
        let mut reel = self.reel(self.frames)?;
        if Medium::of(&self.path)? == Medium::Svg {
            return self.of_shapes(replay, setup).map(|()| None);
        }
        if self.looping == Looping::Off {
            let mut run = self.run(replay, setup)?;
            reel.notes = run.notes();
            return self.save(&reel, progress, |_, lead_in| run.draw(lead_in)).map(|()| None);
        }
        let mut filming = Filming::new(replay, self.step.max(1).into(), Setup { moves: false, ..setup })?;
        let (player, ahead) = filming.player();
        let mut film = Loop::new(self, player, ahead, setup)?;
        (reel.frames, reel.notes) = (film.frames, film.run.notes());
        self.save(&reel, progress, |_, lead_in| film.draw(lead_in))?;
        Ok(film.remark)
    }

    fn of_shapes(&self, replay: Replay, setup: Setup<'_>) -> Result<()> {
        let Run { schedule, mut filming, .. } = self.run(replay, setup)?;
        let ((player, ahead), pace) = (filming.player(), u128::from(self.step.max(1)));
        let timecode = timecode(player.universe(), &self.look, self.seconds)?;
        let look = &motion::look_at(&self.look, timecode);
        let view = motion::view_at(look, schedule.view, timecode);
        let picture = svg::Picture { look, view, has_background: !self.is_transparent };
        picture.save(&self.path, player, (ahead / pace) as u32, pace, setup.cancel)
    }

    fn of_photo(&self, photo: &Photo, setup: Setup<'_>, progress: &dyn Fn(f32)) -> Result<Option<String>> {
        let loops = self.looping != Looping::Off && photo.film.is_none();
        let looped = loops.then(|| looping::of_still(self)).transpose()?;
        photos::write(looped.as_ref().unwrap_or(self), photo, setup.backend, setup.cancel, progress)?;
        let losses = photo.film.iter().flat_map(|film| photos::losses(film, self));
        Ok(losses.reduce(|first, second| format!("{first}; {second}")))
    }

    fn of_recording(&self, recording: &Recording, setup: Setup<'_>, progress: &dyn Fn(f32)) -> Result<()> {
        let setup = Setup { memory_steps: recording.memory_steps(), moves: true, ..setup };
        let mut playback = Playback::new(recording, self.size, setup);
        let reel = self.reel(recording.frames(self.frames_a_second))?;
        // It has many looks, so the encoder must not rely on the palette of one.
        self.save(&Reel { look: &Look::default(), ..reel }, progress, |number, _| {
            playback.draw(f64::from(number) / f64::from(self.frames_a_second))
        })
    }

    fn run<'a>(&self, replay: Replay, setup: Setup<'a>) -> Result<Run<'a>> {
        let mut filming = Filming::new(replay, self.step.max(1).into(), setup)?;
        let (player, ahead) = filming.player();
        Ok(Run::new(self.schedule(player, ahead, setup.cancel)?, filming))
    }

    /// `draw` is given the number of a frame, and what hears of the lead-in.
    fn save(
        &self,
        reel: &Reel<'_>,
        progress: &dyn Fn(f32),
        mut draw: impl FnMut(u32, &dyn Fn(f32)) -> Result<Image>,
    ) -> Result<()> {
        // A step of the lead-in is not drawn, and takes a small part of a frame's time.
        let lead_in = self.memory_steps() as f32 / 10.0;
        let (all, mut numbers) = (lead_in + reel.frames as f32, 0..);
        reel.save(&self.path, &mut || {
            let number = numbers.next().unwrap_or_default();
            let picture = draw(number, &|share| progress(share * lead_in / all))?;
            progress((lead_in + number as f32) / all);
            Ok(picture)
        })
    }

    fn memory_steps(&self) -> u32 {
        motion::at_greatest(&self.look).memory_steps()
    }

    fn setup<'a>(&self, backend: &'a Backend, cancel: &'a Cancel) -> Setup<'a> {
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
    fn reel(&self, frames: u32) -> Result<Reel<'_>> {
        let Self { size, speed, frames_a_second, is_transparent, .. } = *self;
        let reel = Reel { has_alpha: is_transparent, ..Reel::new(size, frames, frames_a_second, &self.look) };
        let medium = reel.check(&self.path)?;
        ensure!(frames <= Self::MOST_FRAMES, "a film has at most {} frames", grouped(Self::MOST_FRAMES));
        ensure!(
            speed <= Some(frames_a_second),
            "a film of {frames_a_second} frames a second shows no more steps than that; take longer steps"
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
