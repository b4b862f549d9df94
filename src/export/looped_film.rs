//! Makes a film that repeats without a jump.
//!
//! The period of the cells gives its length. Whether it really closes is then seen from the pictures themselves, and
//! if it does not, its end fades into its start.

use anyhow::{Result, ensure};

use super::export::{Export, Looping};
use super::filming::FilmingSetup;
use super::loop_search::{find_cycle, warmed_up_schedule};
use super::scheduled_film::ScheduledFilm;
use super::shot_schedule::{ShotSchedule, StepRate};
use crate::life::grouped;
use crate::picture::{Image, Rgba, Viewport};
use crate::render::motion;
use crate::sim::{Player, Replay};

/// A film of cells whose first frame follows from its last.
///
/// `new` decides its length, which may differ from the one that was asked for, and `draw` is then called once for
/// each of its `frames`. A loop that does not close by itself begins some frames late, and its end fades into the
/// frames that were skipped.
pub struct LoopedFilm<'a> {
    pub frames: u32,
    /// What the user should be told.
    pub remark: Option<String>,
    pub film: ScheduledFilm<'a>,
    crossfade: Option<Crossfade<'a>>,
    frames_drawn: u32,
}

/// The skipped frames at the start of a loop, which its last frames fade into.
struct Crossfade<'a> {
    frames: u32,
    start: ScheduledFilm<'a>,
}

impl<'a> LoopedFilm<'a> {
    /// `player` is `ahead` generations before the first frame.
    pub fn new(export: &Export, player: &mut Player, ahead: u128, setup: FilmingSetup<'a>) -> Result<Self> {
        let replay = player.rest()?;
        let cycle = find_cycle(player, ahead, export.step, setup)?;
        let wanted_seconds = wanted_seconds(export);
        let schedule = match cycle {
            Some(cycle) => warmed_up_schedule(export, cycle, player, ahead, setup)?,
            None => ShotSchedule { seconds: 0.0, ..export.schedule(player, ahead, setup.cancel)? },
        };
        let setup = FilmingSetup { view_moves: setup.view_moves || schedule.ship.is_some(), ..setup };
        let picture = |frame: u32, schedule: &ShotSchedule| {
            ScheduledFilm::from_frame(frame.into(), schedule.clone(), &replay, setup)?.draw(&|_| {})
        };
        if let Some(cycle) = cycle {
            let (frames, fitted) = fit_to_periods(&schedule, cycle.motion.period, wanted_seconds)?;
            let first = picture(0, &fitted)?;
            let after_last = picture(frames, &fitted)?;
            if are_alike(first, after_last) {
                let after = cycle.motion.after;
                let remark = (after > 0 && !cycle.grows).then(|| {
                    format!("the loop starts once the pattern has settled, after generation {after}")
                });
                let film = ScheduledFilm::from_frame(0, fitted, &replay, setup)?;
                return Ok(Self { frames, remark, film, crossfade: None, frames_drawn: 0 });
            }
        }
        let seconds = if wanted_seconds > 0.0 { wanted_seconds } else { unlooped_seconds(export) };
        let period = cycle.map_or(1, |cycle| cycle.motion.period);
        let (frames, schedule) = fit_to_periods(&schedule, period, seconds)?;
        let cause = match cycle {
            Some(_) => "the picture does not end as it starts",
            None => "the pattern has no period from this generation on",
        };
        Self::crossfaded(frames, schedule, &replay, setup, cause)
    }

    /// The loop of a timeline with edits, whose cells have no period. Its first frame is at the end of `replay`.
    pub fn with_edits(export: &Export, replay: &Replay, setup: FilmingSetup<'a>) -> Result<Self> {
        let schedule = export.schedule_with_edits(replay, setup)?;
        let (frames, schedule) = fit_to_periods(&schedule, 1, unlooped_seconds(export))?;
        Self::crossfaded(frames, schedule, replay, setup, "the cells are edited during the film")
    }

    fn crossfaded(
        frames: u32,
        mut schedule: ShotSchedule,
        replay: &Replay,
        setup: FilmingSetup<'a>,
        cause: &str,
    ) -> Result<Self> {
        let rate = schedule.frames_per_second;
        let overlap = (frames / 4).min(rate.into());
        // The keys must not start again while the end is still fading out.
        if motion::length(&schedule.look) * f64::from(rate) > f64::from(frames - 1) {
            schedule.look.seconds += (overlap + 1) as f32 / f32::from(rate);
        }
        let start = ScheduledFilm::from_frame(0, schedule.clone(), replay, setup)?;
        Ok(Self {
            frames,
            remark: Some(format!("{cause}, so the loop closes with a crossfade of {overlap} frames")),
            film: ScheduledFilm::from_frame(overlap.into(), schedule, replay, setup)?,
            crossfade: Some(Crossfade { frames: overlap, start }),
            frames_drawn: 0,
        })
    }

    /// Draws the next frame. `progress` is told the share of the lead-in that is done.
    pub fn draw(&mut self, progress: &dyn Fn(f32)) -> Result<Image> {
        let mut picture = self.film.draw(progress)?;
        self.frames_drawn += 1;
        if let Some(fade) = &mut self.crossfade
            && self.frames_drawn + fade.frames > self.frames
        {
            let frames_faded = self.frames_drawn + fade.frames - self.frames;
            let share = frames_faded as f32 / (fade.frames + 1) as f32;
            let start_picture = fade.start.draw(&|_| {})?;
            picture.crossfade(&start_picture, share);
        }
        Ok(picture)
    }
}

/// The export with its length and its look fitted to a loop. This is for a photo, where only the look moves.
pub fn loop_of_photo(export: &Export) -> Result<Export> {
    let schedule = export.schedule_in(Viewport::new(export.size));
    let (frames, fitted) = fit_to_periods(&schedule, 1, wanted_seconds(export))?;
    Ok(Export { frames, look: fitted.look, seconds: 0.0, ..export.clone() })
}

/// Says how long a loop has become, if that is not as long as was asked.
pub fn length_remark(export: &Export, frames: u32) -> Option<String> {
    let differs = export.looping == Looping::Nearest && frames != export.frames;
    let seconds = f64::from(frames) / f64::from(export.frames_per_second);
    differs
        .then(|| format!("a loop takes whole periods, so this one lasts {seconds:.2} s, or {frames} frames"))
}

/// About how long the loop should be. It is 0 if one period of the cells will do.
fn wanted_seconds(export: &Export) -> f64 {
    match export.looping {
        Looping::Nearest => unlooped_seconds(export),
        _ => motion::slowest_turn(&export.look).unwrap_or(0.0),
    }
}

fn unlooped_seconds(export: &Export) -> f64 {
    f64::from(export.frames) / f64::from(export.frames_per_second)
}

/// The frames of the whole periods that last about so many seconds, and the schedule with its rate and its look's
/// motion fitted to them.
fn fit_to_periods(schedule: &ShotSchedule, period: u64, seconds: f64) -> Result<(u32, ShotSchedule)> {
    let frames_per_second = f64::from(schedule.frames_per_second);
    let frames_per_step = schedule.rate.frames as f64 / schedule.rate.steps as f64;
    let makes_whole_periods =
        |steps: &u64| (u128::from(*steps) * u128::from(schedule.step)).is_multiple_of(period.into());
    let shortest_steps = (1..=period).find(makes_whole_periods).unwrap_or(period) as f64;
    let repeats = (seconds * frames_per_second / (shortest_steps * frames_per_step)).round().max(1.0);
    let steps = shortest_steps * repeats;
    let frames = (steps * frames_per_step).round().max(1.0);
    ensure!(
        frames <= Export::MOST_FRAMES.into(),
        "this loop takes {} frames, and the limit is {}",
        grouped(frames),
        grouped(Export::MOST_FRAMES)
    );
    let fitted = ShotSchedule {
        look: motion::fitted_to_loop(&schedule.look, frames / frames_per_second),
        rate: StepRate { steps: steps as u64, frames: frames as u64 },
        loop_frames: Some(frames as u32),
        ..schedule.clone()
    };
    Ok((frames as u32, fitted))
}

/// Whether two pictures are the same to the eye. Rounding in a turn or an echo may move an edge or a dithered pixel
/// here and there.
fn are_alike(first: Image, last: Image) -> bool {
    const CHANNEL_TOLERANCE: u8 = 8;
    const PIXELS_PER_OUTLIER: usize = 20_000;
    let differs =
        |left: &Rgba, right: &Rgba| left.iter().zip(right).any(|(a, b)| a.abs_diff(*b) > CHANNEL_TOLERANCE);
    let outliers = first.pixels.iter().zip(&last.pixels).filter(|(left, right)| differs(left, right)).count();
    outliers <= first.pixels.len() / PIXELS_PER_OUTLIER
}
