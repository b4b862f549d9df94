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

const LONGEST_REBUILD: Duration = Duration::from_millis(300);
/// More cells than fit in this could not even be copied in that time.
const LARGEST_REBUILT: f64 = 16e6;
/// A run with more generations than this in a frame is not slow. Its trails are those of the frames.
const MOST_IN_A_SLOW_FRAME: u128 = 4;
/// A rebuild that takes longer than this waits for the view to come to rest.
const FLUENT: Duration = Duration::from_millis(25);
const REST: Duration = Duration::from_millis(150);
const REBUILDS_IN_A_RUN: Throttle = Throttle::one_part_in(8);

/// What the memory is tied to. Echoes are pictures, so they also depend on the look and the exact view.
#[derive(PartialEq)]
struct Sight {
    blocks: Blocks,
    echoing: Option<(Look, Viewport)>,
}

pub struct Trails {
    longest_rebuild: Duration,
    last: Option<(Mark, Sight)>,
    /// For how many steps back the memory is right.
    true_steps: u32,
    /// Before those, it holds nothing.
    is_clean: bool,
    /// The steps that it has seen.
    seen_steps: u32,
    /// The last steps to a mark, for another view of it.
    lead_in: Option<(Mark, Replay)>,
    /// A generation whose past is out of reach, in these blocks.
    failed: Option<(Mark, Blocks)>,
    cost: Duration,
    rest_until: Option<Instant>,
    /// A paused picture is waiting for a rebuild.
    is_owed: bool,
}

impl Default for Trails {
    fn default() -> Self {
        Self::within(LONGEST_REBUILD)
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
            is_owed: false,
        }
    }

    /// When the picture should be drawn again, although nothing has changed.
    pub fn due(&self) -> Option<Instant> {
        self.rest_until.filter(|_| self.is_owed)
    }

    /// Readies the pipeline for a frame of the present cells, and says whether that frame has `stepped`. The picture
    /// `moves` if its look or its view changes by itself.
    pub fn prepare(
        &mut self,
        simulation: &Simulation,
        look: &Look,
        view: &Viewport,
        moves: bool,
        frame_plan: &FramePlan,
        pipeline: &mut RenderPipeline,
    ) -> Result<bool> {
        let (timeline, now, is_running) = (simulation.timeline(), Instant::now(), simulation.is_running());
        let (mark, blocks) = (timeline.mark(), frame_plan.blocks());
        let sight = Sight { blocks, echoing: (look.echo_steps() > 0).then(|| (look.clone(), *view)) };
        let last = self.last.take();
        let passed = last.as_ref().and_then(|(last, _)| mark.generation.0.checked_sub(last.generation.0));
        let is_same = last.as_ref().is_some_and(|(last, _)| mark.is_beside(last));
        let is_next = last.as_ref().is_some_and(|(last, _)| mark.follows(last));
        let stepped = is_next || (is_running && passed > Some(0));
        if !(is_same || stepped) || last.as_ref().is_some_and(|(_, last)| last.blocks.level != blocks.level) {
            self.forget(pipeline);
        } else if (is_same || is_next) && last.is_some_and(|(_, last)| last == sight) {
            self.true_steps = self.true_steps.saturating_add(is_next.into());
        } else {
            (self.true_steps, self.is_clean) = (0, false);
        }
        self.last = Some((mark, sight));
        self.is_owed = false;
        self.seen_steps = self.seen_steps.saturating_add(stepped.into());

        let steps = (mark.generation.0 - timeline.history().start().generation.0)
            .min(look.memory_steps().into()) as u32;
        let is_fast = simulation.progress().is_some() || (is_running && passed > Some(MOST_IN_A_SLOW_FRAME));
        // A run keeps what its frames have built up, where history cannot give it back: the echoes of a picture
        // that moves, and trails from before a show cut its history short.
        let is_better = is_running
            && (self.seen_steps > 0 && look.echo_steps() > 0 && moves
                || steps < self.seen_steps.min(look.memory_steps()));
        if self.true_steps >= steps || is_fast || is_better {
            return Ok(stepped);
        }
        if (is_running || is_same) && self.rest_until.is_some_and(|until| now < until) {
            if !is_running {
                (self.is_owed, self.rest_until) = (true, Some(now + REST));
            }
            return Ok(stepped);
        }
        let has_failed =
            self.failed.is_some_and(|(failed, those)| mark.is_beside(&failed) && those.size == blocks.size);
        if !has_failed && timeline.snapshot_bytes() <= LARGEST_REBUILT {
            let outcome = self.rebuild(
                timeline,
                LeadIn { look, frame_plan, steps, pace: 1, has_echoes: true },
                pipeline,
            );
            self.cost = now.elapsed();
            let rest = if is_running {
                REBUILDS_IN_A_RUN.period(self.cost)
            } else if self.cost > FLUENT.max(self.longest_rebuild / 12) {
                REST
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

    /// Those of the last frame.
    pub fn blocks(&self) -> Option<Blocks> {
        self.last.as_ref().map(|(_, sight)| sight.blocks)
    }

    fn forget(&mut self, pipeline: &mut RenderPipeline) {
        pipeline.forget();
        (self.true_steps, self.seen_steps, self.is_clean) = (0, 0, true);
    }

    fn rebuild(
        &mut self,
        timeline: &Timeline,
        lead_in: LeadIn<'_>,
        pipeline: &mut RenderPipeline,
    ) -> Result<()> {
        let (start, mark, steps) = (Instant::now(), timeline.mark(), lead_in.steps);
        let (budget, cancel) = (self.longest_rebuild, Cancel::default().or_at(start + self.longest_rebuild));
        let known = self
            .lead_in
            .take()
            .filter(|(known, replay)| *known == mark && replay.generations() >= steps.into());
        let replay = known
            .map_or_else(|| timeline.replay_to(timeline.history().now(), steps.into()), |(_, replay)| replay);
        let earlier = replay.generations() - u128::from(steps);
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
            (self.true_steps, self.is_clean) = (steps, true);
        } else {
            self.forget(pipeline);
        }
        outcome
    }
}
