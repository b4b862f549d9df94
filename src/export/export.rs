//! What an export is asked to make, and what follows from that alone.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::annotations::Annotations;
use super::filming::FilmingSetup;
use super::framed::{Framed, Scouting};
use super::shot_schedule::{ShotSchedule, StepRate};
use crate::document::Recording;
use crate::engine::{Backend, Cancel};
use crate::life::{Generation, grouped};
use crate::media::EncodeSettings;
use crate::picture::{Size, Viewport};
use crate::render::{Look, motion};
use crate::sim::{Player, Replay};

/// Whether a film is made to repeat without a jump, and how long it then is.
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

/// Everything that the user has chosen for one picture or film.
///
/// The window, the command line and scripts each fill one in, and give it to `write`. It holds no cells, which come
/// as a `ExportSubject`. Its fields are not checked against each other until the export runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Export {
    pub path: PathBuf,
    pub look: Look,
    pub size: Size,
    /// The dots to an inch that the file says it has. Without it, a photo keeps its own.
    pub dpi: Option<u16>,
    pub framed: Framed,
    /// The generation at which the document's film starts, to film that and not what follows the present one.
    pub film_start: Option<Generation>,
    pub frames: u32,
    /// Generations from one step to the next.
    pub step: u64,
    /// Steps a second. Without it, each frame is a step.
    pub speed: Option<u32>,
    pub frames_per_second: u16,
    /// The clock of the look at the first frame.
    pub seconds: f64,
    pub looping: Looping,
    /// Whether the background of the cells is left out.
    pub is_transparent: bool,
    /// What is drawn over a still of cells. A film has none.
    pub annotations: Annotations,
    /// The ticks of an opened film that are kept, if not all are.
    pub trim: Option<Range<u64>>,
    /// A recording to film in place of the document. It brings its own looks, views and length.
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
            dpi: None,
            framed: Framed::Whole,
            film_start: None,
            frames: 1,
            step: 1,
            speed: None,
            frames_per_second: Self::USUAL_FRAMES_PER_SECOND,
            seconds: 0.0,
            looping: Looping::Off,
            is_transparent: false,
            annotations: Annotations::default(),
            trim: None,
            recording: None,
        }
    }

    /// This film with so many steps a second, each of so many generations. Steps that come evenly between two frames
    /// are joined into one.
    pub fn at_speed(self, steps_per_second: u32, step: u128) -> Self {
        let rate = u32::from(self.frames_per_second);
        let is_even = steps_per_second.is_multiple_of(rate);
        let joined = if is_even { steps_per_second / rate } else { 1 };
        let speed = (!is_even).then_some(steps_per_second);
        let step = u64::try_from(step.saturating_mul(joined.into())).unwrap_or(u64::MAX);
        Self { speed, step, ..self }
    }

    /// The frames that last most nearly so many seconds. There is at least one.
    pub fn frames_in(seconds: f64, frames_per_second: u16) -> u32 {
        (seconds * f64::from(frames_per_second)).round().max(1.0) as u32
    }

    /// The length of a film for which none is given. With a look that has keys, it is as long as they are.
    pub fn usual_frames(look: &Look, frames_per_second: u16) -> u32 {
        let of_keys = Self::frames_in(motion::length(look), frames_per_second);
        if motion::has_keys(look) { of_keys } else { Self::USUAL_FRAMES }
    }

    /// The schedule, with a view that suits all its frames. The first is `ahead` generations on from the player.
    pub(super) fn schedule(&self, player: &mut Player, ahead: u128, cancel: &Cancel) -> Result<ShotSchedule> {
        let StepRate { steps, frames } = self.step_rate();
        let stride = self.steps_in_frame();
        let count = (u64::from(self.frames - 1) * steps).div_ceil(frames * stride) + 1;
        let step = self.step.saturating_mul(stride);
        let scouting = Scouting { player, ahead, count, step, ship: None, cancel };
        let view = self.framed.view(self.size, &self.look, scouting)?;
        Ok(self.schedule_in(view))
    }

    /// As `schedule`, for a film in which the cells are edited. The first frame is at the end of `replay`.
    pub(super) fn schedule_with_edits(
        &self,
        replay: &Replay,
        setup: FilmingSetup<'_>,
    ) -> Result<ShotSchedule> {
        let mut player = Player::new(replay.clone().then_run(self.generations()), setup.backend)?;
        self.schedule(&mut player, replay.generations(), setup.cancel)
    }

    /// The generations that pass during the film.
    pub(super) fn generations(&self) -> u128 {
        let steps = self.step_rate().steps_at(self.frames.into()).unsigned_abs();
        steps.saturating_mul(self.step.into())
    }

    pub(super) fn schedule_in(&self, view: Viewport) -> ShotSchedule {
        ShotSchedule {
            look: self.look.clone(),
            view,
            step: self.step,
            rate: self.step_rate(),
            frames_per_second: self.frames_per_second,
            seconds: self.seconds,
            warm_up: 0,
            ship: None,
            loop_frames: None,
        }
    }

    fn step_rate(&self) -> StepRate {
        let steps_per_second = self.speed.unwrap_or(self.frames_per_second.into());
        StepRate { steps: steps_per_second.into(), frames: self.frames_per_second.into() }
    }

    /// The steps from one frame to the next that differs from it, to the nearest.
    fn steps_in_frame(&self) -> u64 {
        let StepRate { steps, frames } = self.step_rate();
        ((steps + frames / 2) / frames).max(1)
    }

    /// The generations in a step of the lead-in. Cells that are filmed standing still have a past too, so it is not 0.
    pub(super) fn lead_in_step(&self) -> u128 {
        (u128::from(self.step) * u128::from(self.steps_in_frame())).max(1)
    }

    /// How many steps build up the ages, trails and echoes, where the look's motion makes them longest.
    pub(super) fn memory_steps(&self) -> u32 {
        motion::at_greatest(&self.look).memory_steps()
    }

    pub(super) fn setup<'a>(&self, backend: &'a Backend, cancel: &'a Cancel) -> FilmingSetup<'a> {
        let view_moves = self.look.has_motion() && (self.frames > 1 || self.looping != Looping::Off);
        FilmingSetup {
            backend,
            cancel,
            is_transparent: self.is_transparent,
            memory_steps: self.memory_steps(),
            view_moves,
        }
    }

    /// The settings for the encoder. It refuses choices that do not go together, so call it before any long work.
    pub(super) fn encode_settings(&self, frames: u32) -> Result<EncodeSettings<'_>> {
        let Self { size, frames_per_second, is_transparent, .. } = *self;
        let settings = EncodeSettings {
            has_alpha: is_transparent,
            dpi: self.dpi.map(|dpi| [dpi.into(); 2]),
            ..EncodeSettings::new(size, frames, frames_per_second, &self.look)
        };
        let medium = settings.check(&self.path)?;
        ensure!(frames <= Self::MOST_FRAMES, "a film has at most {} frames", grouped(Self::MOST_FRAMES));
        ensure!(
            !is_transparent || medium.has_alpha(),
            "a .{} file has no transparency; use .png, .svg, .gif, .apng or .webm",
            medium.extensions()[0]
        );
        ensure!(
            self.looping == Looping::Off || medium.is_film(),
            "a loop is a film; use .gif, .apng, .mp4 or .webm"
        );
        Ok(settings)
    }
}
