//! Makes a film that repeats without a jump.
//!
//! The period of the cells gives its length. Whether it really closes is then seen from the pictures themselves, and
//! if it does not, its end fades into its start.

use anyhow::{Result, ensure};

use super::filming::Setup;
use super::frames::crossfade;
use super::framing::Scouting;
use super::request::{Export, Looping};
use super::schedule::{Run, Schedule, Ship};
use crate::analysis::{Identity, LONGEST_SEARCH, identify};
use crate::life::{Rect, grouped};
use crate::picture::{Image, Viewport};
use crate::render::{FramePlan, Timecode, motion};
use crate::sim::{Player, Replay};
use crate::task::Control;

/// Cells that take longer than this to settle are filmed for what they do meanwhile.
const LONGEST_SETTLING: u128 = 100;
/// The search for a period looks at about so many cells in all.
const SEARCH_BUDGET: u128 = 50_000_000;
/// What a gun or a puffer leaves is taken to need at most this many generations to cross a cell.
const SLOWEST_STREAM: u128 = 8;
const LONGEST_WARM_UP: u128 = 1 << 20;

/// How the cells repeat.
#[derive(Clone, Copy)]
struct Cycle {
    motion: Ship,
    /// It leaves a stream behind, which must first reach the edge of the picture.
    grows: bool,
}

pub struct Loop<'a> {
    pub frames: u32,
    /// What the user should be told.
    pub remark: Option<String>,
    pub run: Run<'a>,
    /// The frames at the end that fade into those of the second run.
    crossfade: Option<(u32, Run<'a>)>,
    done: u32,
}

impl<'a> Loop<'a> {
    /// `player` is `ahead` generations before the first frame.
    pub fn new(export: &Export, player: &mut Player, ahead: u128, setup: Setup<'a>) -> Result<Self> {
        let (replay, cycle) = (player.rest()?, find_cycle(player, ahead, export.step, setup)?);
        let wanted = wanted_seconds(export);
        let schedule = warmed_up(export, cycle, player, ahead, setup)?;
        let setup = Setup { moves: setup.moves || schedule.ship.is_some(), ..setup };
        let picture = |frame: u32, schedule: &Schedule| {
            Run::from_frame(frame.into(), schedule.clone(), &replay, setup)?.draw(&|_| {})
        };
        if let Some(cycle) = cycle {
            let (frames, closed) = closed(&schedule, cycle.motion.period, wanted)?;
            if are_alike(&picture(0, &closed)?, &picture(frames, &closed)?) {
                let after = cycle.motion.after;
                let remark = (after > 0 && !cycle.grows).then(|| {
                    format!("the loop starts once the pattern has settled, after generation {after}")
                });
                let run = Run::from_frame(0, closed, &replay, setup)?;
                return Ok(Self { frames, remark, run, crossfade: None, done: 0 });
            }
        }
        let wanted = if wanted > 0.0 {
            wanted
        } else {
            f64::from(export.frames) / f64::from(export.frames_per_second)
        };
        let (frames, schedule) = closed(&schedule, cycle.map_or(1, |cycle| cycle.motion.period), wanted)?;
        let cause = match cycle {
            Some(_) => "the picture does not end as it starts",
            None => "the pattern has no period from this generation on",
        };
        Self::crossfaded(frames, schedule, &replay, setup, cause)
    }

    fn crossfaded(
        frames: u32,
        mut schedule: Schedule,
        replay: &Replay,
        setup: Setup<'a>,
        cause: &str,
    ) -> Result<Self> {
        let rate = schedule.frames_per_second;
        let overlap = (frames / 4).min(rate.into());
        // The keys must not start again while the end is still fading out.
        if motion::length(&schedule.look) * f64::from(rate) > f64::from(frames - 1) {
            schedule.look.seconds += (overlap + 1) as f32 / f32::from(rate);
        }
        let start = Run::from_frame(0, schedule.clone(), replay, setup)?;
        Ok(Self {
            frames,
            remark: Some(format!("{cause}, so the loop closes with a crossfade of {overlap} frames")),
            run: Run::from_frame(overlap.into(), schedule, replay, setup)?,
            crossfade: Some((overlap, start)),
            done: 0,
        })
    }

    pub fn draw(&mut self, progress: &dyn Fn(f32)) -> Result<Image> {
        let mut picture = self.run.draw(progress)?;
        self.done += 1;
        if let Some((overlap, start)) = &mut self.crossfade
            && self.done + *overlap > self.frames
        {
            let share = (self.done + *overlap - self.frames) as f32 / (*overlap + 1) as f32;
            crossfade(&mut picture, &start.draw(&|_| {})?, share);
        }
        Ok(picture)
    }
}

/// For a photo, where only the look moves.
pub fn of_still(export: &Export) -> Result<Export> {
    let (frames, closed) =
        closed(&export.schedule_in(Viewport::new(export.size)), 1, wanted_seconds(export))?;
    Ok(Export { frames, look: closed.look, seconds: 0.0, ..export.clone() })
}

fn wanted_seconds(export: &Export) -> f64 {
    match export.looping {
        Looping::Nearest => f64::from(export.frames) / f64::from(export.frames_per_second),
        _ => motion::slowest_turn(&export.look).unwrap_or(0.0),
    }
}

fn find_cycle(player: &mut Player, ahead: u128, step: u64, setup: Setup<'_>) -> Result<Option<Cycle>> {
    let cycle = |after: u128, period: u64, displacement: [i64; 2], grows: bool| {
        Some(Cycle { motion: Ship { after, period, displacement }, grows })
            .filter(|_| grows || after <= LONGEST_SETTLING)
    };
    if step == 0 {
        return Ok(cycle(0, 1, [0; 2], false));
    }
    let mut first = player.fork_ahead(ahead, setup.cancel)?;
    let longest = (SEARCH_BUDGET / first.universe().stats()?.population.0.max(1)).clamp(300, LONGEST_SEARCH);
    let found = identify(&first.universe().snapshot()?, setup.backend, longest, &Control::of(setup.cancel))?;
    ensure!(!setup.cancel.is_set(), "the export was cancelled");
    Ok(match found.identity {
        Identity::Empty { after: 0 } => cycle(0, 1, [0; 2], false),
        Identity::StillLife { after } => cycle(after, 1, [0; 2], false),
        Identity::Oscillator { after, period } => cycle(after, period, [0; 2], false),
        Identity::Spaceship { after, period, displacement } => cycle(after, period, displacement, false),
        Identity::Gun { after, period } => cycle(after, period, [0; 2], true),
        Identity::Puffer { after, period, displacement } => cycle(after, period, displacement, true),
        Identity::Empty { .. } | Identity::Unknown { .. } => None,
    })
}

/// Starts so many whole periods on that the ages, the trails and any stream in view have built up.
fn warmed_up(
    export: &Export,
    cycle: Option<Cycle>,
    player: &mut Player,
    ahead: u128,
    setup: Setup<'_>,
) -> Result<Schedule> {
    let Some(Cycle { motion: flight @ Ship { after, period, displacement }, grows }) = cycle else {
        return Ok(Schedule { seconds: 0.0, ..export.schedule(player, ahead, setup.cancel)? });
    };
    let ship = (displacement != [0; 2]).then_some(flight);
    let rule = player.last_rule().clone();
    let cells =
        player.fork_ahead(ahead, setup.cancel)?.universe().stats()?.bounds.unwrap_or(Rect::centred(1, 1));
    let seen = if grows { (2 * period).max(120) } else { period };
    let stride = seen.div_ceil(512);
    let scouting = Scouting {
        player,
        ahead: ahead + after,
        count: seen / stride,
        step: stride,
        ship,
        cancel: setup.cancel,
    };
    let mut schedule = export.schedule_in(export.framed.view(export.size, &export.look, scouting)?);
    // On a torus the view follows a ship across the edge.
    schedule.look.cells.repeats |= ship.is_some();
    let reach = |share: f64| {
        let timecode = Timecode { seconds: share * motion::length(&export.look), population: 0.0 };
        let view = motion::view_at(&export.look, schedule.view, timecode);
        let blocks =
            FramePlan::new(&motion::look_at(&export.look, timecode), &view, &rule, timecode.seconds).blocks();
        let ((left, right), (top, bottom)) = (blocks.span(0), blocks.span(1));
        let all = Rect { left, top, right, bottom }.union(cells);
        u128::from(all.width().max(all.height()).unsigned_abs())
    };
    let stream = if grows { (0..=32).map(|n| reach(f64::from(n) / 32.0)).max().unwrap_or(0) } else { 0 };
    // Echoes may need their steps twice, once as frames that are drawn.
    let memory = 2 * u128::from(setup.memory_steps) * u128::from(export.step);
    let warm_up = (SLOWEST_STREAM * stream).min(LONGEST_WARM_UP) + memory;
    Ok(Schedule { warm_up: after + warm_up.next_multiple_of(period.into()), ship, seconds: 0.0, ..schedule })
}

/// The whole periods that last about so many seconds, and the look's motion fitted to them.
fn closed(schedule: &Schedule, period: u64, seconds: f64) -> Result<(u32, Schedule)> {
    let ([steps, frames], rate) = (schedule.pace, f64::from(schedule.frames_per_second));
    let frames_per_step = frames as f64 / steps as f64;
    let is_whole =
        |steps: &u64| (u128::from(*steps) * u128::from(schedule.step)).is_multiple_of(period.into());
    let least = (1..=period).find(is_whole).unwrap_or(period) as f64;
    let steps = least * (seconds * rate / (least * frames_per_step)).round().max(1.0);
    let frames = (steps * frames_per_step).round();
    ensure!(
        frames <= Export::MOST_FRAMES.into(),
        "this loop takes {} frames, and the limit is {}",
        grouped(frames),
        grouped(Export::MOST_FRAMES)
    );
    let look = motion::fitted_to_loop(&schedule.look, frames / rate);
    Ok((
        frames as u32,
        Schedule {
            look,
            pace: [steps as u64, frames as u64],
            period: Some(frames as u32),
            ..schedule.clone()
        },
    ))
}

/// Rounding in a turn or an echo may move an edge or a dithered pixel here and there.
fn are_alike(first: &Image, last: &Image) -> bool {
    let differs =
        |(ours, theirs): &(&[u8; 4], &[u8; 4])| ours.iter().zip(*theirs).any(|(a, b)| a.abs_diff(*b) > 8);
    first.pixels.iter().zip(&last.pixels).filter(differs).count() <= first.pixels.len() / 20_000
}
