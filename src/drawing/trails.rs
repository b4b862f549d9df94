//! Keeps what a pane shows of the past true, so that a generation looks the same however it was reached.
//!
//! Ages, trails and echoes are carried from frame to frame while each frame shows the next generation in the same
//! view. After anything else they are rebuilt from history or, where that takes too long, dropped.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::engine::{Cancel, is_device_fault};
use crate::export::LeadIn;
use crate::picture::{Blocks, Viewport};
use crate::render::{FramePlan, Look, RenderPipeline};
use crate::sim::{Mark, Player, Replay, Simulation, Timeline};
use crate::task::Throttle;

const MAX_REBUILD_TIME: Duration = Duration::from_millis(300);
/// Cells that take more bytes than this could not even be copied in `MAX_REBUILD_TIME`.
const MAX_REBUILT_BYTES: f64 = 16e6;
/// A run with more generations than this in a frame is not slow. Its trails are those of the frames.
const MAX_GENERATIONS_IN_SLOW_FRAME: u128 = 4;
/// A rebuild that takes longer than this waits for the view to come to rest.
const QUICK_REBUILD_TIME: Duration = Duration::from_millis(25);
const REST_TIME: Duration = Duration::from_millis(150);
const REBUILDS_IN_A_RUN: Throttle = Throttle::one_part_in(8);

/// What the memory is tied to. Echoes are pictures, so they also depend on the look and the exact view.
#[derive(PartialEq)]
struct MemoryKey {
    blocks: Blocks,
    pace: u128,
    echoing: Option<(Look, Viewport)>,
}

/// The frame that is about to be drawn.
#[derive(Clone, Copy)]
pub struct TrailScene<'a> {
    pub look: &'a Look,
    pub view: Viewport,
    pub frame_plan: &'a FramePlan,
    /// Whether the look or the view changes by itself.
    pub moves: bool,
    /// The generations in one step of the ages and trails.
    pub pace: u128,
}

/// Knows how far the memory in a pane's pipeline, that is its ages, trails and echoes, can be trusted.
///
/// `prepare` is called before each frame of cells. It compares that frame with the last, and keeps, rebuilds or clears
/// the memory. Rebuilds are limited in length and spaced out, so that they never hold up a run or a drag for long.
pub struct Trails {
    longest_rebuild: Duration,
    /// The moment and the key of the last frame.
    last: Option<(Mark, MemoryKey)>,
    /// For how many steps back the memory is right.
    true_steps: u32,
    /// The memory holds nothing from before those steps.
    is_clean: bool,
    /// How many frames have added a step to the memory since it was last cleared.
    seen_steps: u32,
    /// The last steps to a mark, for another view of it.
    lead_in: Option<(Mark, Replay)>,
    /// A generation whose past is out of reach, in these blocks.
    failed: Option<(Mark, Blocks)>,
    /// How long the last rebuild took.
    cost: Duration,
    rest_until: Option<Instant>,
    /// A paused picture is waiting for a rebuild.
    awaits_rebuild: bool,
}

impl Default for Trails {
    fn default() -> Self {
        Self::within(MAX_REBUILD_TIME)
    }
}

impl Trails {
    pub fn within(longest_rebuild: Duration) -> Self {
        Self {
            longest_rebuild,
            last: None,
            true_steps: 0,
            is_clean: true,
            seen_steps: 0,
            lead_in: None,
            failed: None,
            cost: Duration::ZERO,
            rest_until: None,
            awaits_rebuild: false,
        }
    }

    /// When the picture should be drawn again, although nothing has changed.
    pub fn due(&self) -> Option<Instant> {
        self.rest_until.filter(|_| self.awaits_rebuild)
    }

    /// For a layer that is out of sight. Its next frame starts afresh.
    pub fn set_aside(&mut self) {
        *self = Self::within(self.longest_rebuild);
    }

    /// Readies the pipeline for a frame of the present cells, and says whether that frame has `stepped`.
    pub fn prepare(
        &mut self,
        simulation: &Simulation,
        scene: TrailScene<'_>,
        pipeline: &mut RenderPipeline,
    ) -> Result<bool> {
        let TrailScene { look, view, frame_plan, moves, pace } = scene;
        let timeline = simulation.timeline();
        let now = Instant::now();
        let is_running = simulation.is_running();
        let mark = timeline.mark();
        let blocks = frame_plan.blocks();
        let key = MemoryKey { blocks, pace, echoing: (look.echo_steps() > 0).then(|| (look.clone(), view)) };
        let last = self.last.take();
        let passed = last.as_ref().and_then(|(last, _)| mark.generation.0.checked_sub(last.generation.0));
        let is_same = last.as_ref().is_some_and(|(last, _)| mark.is_beside(last));
        let is_next = last.as_ref().is_some_and(|(last, _)| mark.follows(last)) && pace == 1;
        let stepped = is_next || (is_running && passed > Some(0));
        let has_other_level = last.as_ref().is_some_and(|(_, last)| last.blocks.level != blocks.level);
        if !(is_same || stepped) || has_other_level {
            self.forget(pipeline);
        } else if (is_same || is_next) && last.is_some_and(|(_, last)| last == key) {
            self.true_steps = self.true_steps.saturating_add(is_next.into());
        } else {
            self.true_steps = 0;
            self.is_clean = false;
        }
        self.last = Some((mark, key));
        self.awaits_rebuild = false;
        self.seen_steps = self.seen_steps.saturating_add(stepped.into());

        let since_start = mark.generation.0 - timeline.history().start().generation.0;
        let steps = (since_start / pace).min(look.memory_steps().into()) as u32;
        let skips_generations = pace > 1 || passed > Some(MAX_GENERATIONS_IN_SLOW_FRAME);
        let is_fast = simulation.progress().is_some() || (is_running && skips_generations);
        // A run keeps what its frames have built up, where history cannot give it back: the echoes of a picture
        // that moves, and trails from before a show cut its history short.
        let has_moving_echoes = self.seen_steps > 0 && look.echo_steps() > 0 && moves;
        let outlasts_history = steps < self.seen_steps.min(look.memory_steps());
        let is_better = is_running && (has_moving_echoes || outlasts_history);
        if self.true_steps >= steps || is_fast || is_better {
            return Ok(stepped);
        }
        if (is_running || is_same) && self.rest_until.is_some_and(|until| now < until) {
            if !is_running {
                self.awaits_rebuild = true;
                self.rest_until = Some(now + REST_TIME);
            }
            return Ok(stepped);
        }
        let has_failed =
            self.failed.is_some_and(|(failed, those)| mark.is_beside(&failed) && those.size == blocks.size);
        if !has_failed && timeline.snapshot_bytes() <= MAX_REBUILT_BYTES {
            let lead_in = LeadIn { look, frame_plan, steps, pace, has_echoes: true };
            let outcome = self.rebuild(timeline, lead_in, pipeline);
            self.cost = now.elapsed();
            let rest = if is_running {
                REBUILDS_IN_A_RUN.period(self.cost)
            } else if self.cost > QUICK_REBUILD_TIME.max(self.longest_rebuild / 12) {
                REST_TIME
            } else {
                Duration::ZERO
            };
            self.rest_until = Some(Instant::now() + rest);
            log::debug!("{steps} steps of trails took {:?}: {outcome:?}", self.cost);
            match outcome {
                Ok(()) => return Ok(false),
                Err(error) if is_device_fault(&error) => return Err(error),
                Err(_) => self.failed = Some((mark, blocks)),
            }
        }
        if !self.is_clean && !is_running {
            self.forget(pipeline);
        }
        Ok(stepped)
    }

    /// The blocks of the last frame.
    pub fn blocks(&self) -> Option<Blocks> {
        self.last.as_ref().map(|(_, key)| key.blocks)
    }

    fn forget(&mut self, pipeline: &mut RenderPipeline) {
        pipeline.forget();
        self.true_steps = 0;
        self.seen_steps = 0;
        self.is_clean = true;
    }

    /// Replays the last steps before the present into the pipeline's memory. Fails if that would take too long.
    fn rebuild(
        &mut self,
        timeline: &Timeline,
        lead_in: LeadIn<'_>,
        pipeline: &mut RenderPipeline,
    ) -> Result<()> {
        let start = Instant::now();
        let mark = timeline.mark();
        let steps = lead_in.steps;
        let generations = u128::from(steps) * lead_in.pace;
        let budget = self.longest_rebuild;
        let cancel = Cancel::default().or_at(start + budget);
        let replay = match self.lead_in.take() {
            Some((known, replay)) if known == mark && replay.generations() >= generations => replay,
            _ => timeline.replay_to(timeline.history().now(), generations),
        };
        let earlier = replay.generations() - generations;
        let mut player = Player::new(replay, timeline.backend())?;
        player.play(earlier, &cancel)?;
        ensure!(!cancel.is_set(), "the way from the last checkpoint is too long");
        self.lead_in = Some((mark, player.rest()?));

        let playing = Instant::now();
        let outcome = lead_in.play(&mut player, pipeline, &cancel, |step| {
            let to_come = playing.elapsed() / (step + 1) * (steps - step);
            ensure!(step < 4 || start.elapsed() + to_come < 2 * budget, "the view is too large");
            Ok(())
        });
        if outcome.is_ok() {
            self.true_steps = steps;
            self.is_clean = true;
        } else {
            self.forget(pipeline);
        }
        outcome
    }
}
