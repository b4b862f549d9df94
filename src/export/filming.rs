//! Plays cells and draws one frame after another, each with its true ages and trails.

use anyhow::{Result, ensure};

use super::frames::{LeadIn, draw_frame, timecode};
use super::keying::Keying;
use crate::engine::{Backend, Cancel};
use crate::frame::Frame;
use crate::picture::{Blocks, Image, Viewport};
use crate::render::{FramePlan, Look, RenderPipeline, Timecode, motion};
use crate::sim::{Change, Pace, Player, Replay};

/// What one frame shows.
#[derive(Clone)]
pub struct Shot {
    /// What happens to the cells after the frame before.
    pub changes: Vec<Change>,
    pub look: Look,
    pub view: Viewport,
    /// The cells by which the view has followed a ship, if it follows one.
    pub shift: Option<[f64; 2]>,
    /// The clock of the look.
    pub seconds: f64,
    /// The share of the way to the next generation.
    pub fade: f64,
}

/// What all the frames of an export have in common.
#[derive(Clone, Copy)]
pub struct FilmingSetup<'a> {
    pub backend: &'a Backend,
    pub cancel: &'a Cancel,
    pub is_transparent: bool,
    /// How many steps build up ages, trails and echoes.
    pub memory_steps: u32,
    /// Whether the view, or the part of the plane that a warp shows, may change.
    pub view_moves: bool,
}

/// Draws the shots of one film in order. It owns a player for the cells, and a pipeline that remembers their ages,
/// trails and echoes.
///
/// The player begins some steps before the first frame. That lead-in is played by the first `draw`, because it
/// needs the first shot's look and view. The pipeline remembers only the blocks in view, so when those change,
/// their past is played again from `past`.
pub struct Filming<'a> {
    setup: FilmingSetup<'a>,
    player: Player,
    pipeline: RenderPipeline,
    keying: Option<Keying>,
    /// The generations in the last step.
    pace: u128,
    /// The steps that the player has to go to the first frame, or `None` once it has gone them.
    lead_in: Option<u32>,
    /// The way to the present cells, for the ages and trails of what comes into view.
    past: Option<Replay>,
    /// The blocks whose ages and trails the pipeline holds.
    blocks: Option<Blocks>,
}

impl<'a> Filming<'a> {
    /// The first frame is at the end of `replay`.
    pub fn new(replay: Replay, pace: u128, setup: FilmingSetup<'a>) -> Result<Self> {
        let (mut player, steps) = player_before_end(replay, 0, pace, setup)?;
        let compute = setup.backend.compute.as_ref();
        let needs_past = setup.view_moves && setup.memory_steps > 0;
        let past = if needs_past { Some(player.rest()?) } else { None };
        let keying =
            if setup.is_transparent { Some(Keying::new(RenderPipeline::new(compute)?)) } else { None };
        Ok(Self {
            past,
            keying,
            pipeline: RenderPipeline::new(compute)?,
            lead_in: Some(steps),
            blocks: None,
            setup,
            player,
            pace,
        })
    }

    /// The player, and the generations that it has to go to the first frame if that is still to be drawn.
    pub fn player(&mut self) -> (&mut Player, u128) {
        (&mut self.player, u128::from(self.lead_in.unwrap_or(0)) * self.pace)
    }

    /// Makes the shot's changes to the cells, and draws it. `progress` is told the share of the lead-in that is done.
    pub fn draw(&mut self, shot: &Shot, progress: &dyn Fn(f32)) -> Result<Image> {
        if let Some(steps) = self.lead_in {
            self.play_lead_in(steps, shot, progress)?;
        }
        self.apply_changes(&shot.changes)?;
        let generations: u128 = shot.changes.iter().map(Change::generations).sum();
        let stepped = generations > 0;
        if stepped {
            self.pace = generations;
        }
        let (look, frame_plan) = self.frame_plan(shot)?;
        if self.blocks != Some(frame_plan.blocks()) {
            self.blocks = Some(frame_plan.blocks());
            self.rebuild_memories(&look, &frame_plan, generations)?;
        }
        let universe = self.player.universe();
        let picture = Frame::image_of(|frame| {
            draw_frame(universe, &look, &frame_plan, stepped, &mut self.pipeline, frame)
        })?;
        match &mut self.keying {
            Some(keying) => keying.cut_out(picture, &look, &frame_plan),
            None => Ok(picture),
        }
    }

    fn play_lead_in(&mut self, steps: u32, first_shot: &Shot, progress: &dyn Fn(f32)) -> Result<()> {
        // The plan is made first, while `timecode` still looks ahead to the first frame.
        let (look, frame_plan) = self.frame_plan(first_shot)?;
        self.lead_in = None;
        let lead_in =
            LeadIn { look: &look, frame_plan: &frame_plan, steps, pace: self.pace, has_echoes: true };
        lead_in.play(&mut self.player, &mut self.pipeline, self.setup.cancel, |step| {
            progress(step as f32 / steps.max(1) as f32);
            Ok(())
        })?;
        self.blocks = Some(frame_plan.blocks());
        Ok(())
    }

    fn apply_changes(&mut self, changes: &[Change]) -> Result<()> {
        let cancel = self.setup.cancel;
        for change in changes {
            if let Change::Advance(generations) = change {
                self.player.play(*generations, cancel)?;
            } else {
                self.player.universe().apply(change, Pace::Batch, cancel)?;
            }
            if let Some(past) = &mut self.past {
                past.push(change.clone());
            }
        }
        ensure!(!cancel.is_set(), "the export was cancelled");
        Ok(())
    }

    /// The timecode of the next frame. Before the lead-in, a look that reads the population gets that of a fork
    /// which has gone ahead.
    pub fn timecode(&mut self, look: &Look, seconds: f64) -> Result<Timecode> {
        if self.lead_in.is_none() || !motion::reads_population(look) {
            return timecode(self.player.universe(), look, seconds);
        }
        let cancel = self.setup.cancel;
        let (player, ahead) = self.player();
        timecode(player.fork_ahead(ahead, cancel)?.universe(), look, seconds)
    }

    /// The look as it has moved by the next frame, and the plan for that frame and for any lead-in to it.
    fn frame_plan(&mut self, shot: &Shot) -> Result<(Look, FramePlan)> {
        let timecode = self.timecode(&shot.look, shot.seconds)?;
        let mut look = motion::look_at(&shot.look, timecode);
        look.grid_lines &= !self.setup.is_transparent;
        let mut view = motion::view_at(&look, shot.view, timecode);
        let shift = shot.shift.unwrap_or([0.0; 2]);
        view.centre = [0, 1].map(|axis| view.centre[axis].moved(shift[axis]));
        let mut frame_plan = FramePlan::new(&look, &view, self.player.last_rule(), shot.seconds)
            .without_edge()
            .fading(&look, shot.fade);
        if shot.shift.is_some() {
            frame_plan = frame_plan.without_bold_lines();
        }
        if self.setup.view_moves {
            frame_plan = frame_plan.with_margin(self.blocks);
        }
        Ok((look, frame_plan))
    }

    /// Builds the ages and trails of the plan's blocks, as they were so many generations `ago`.
    fn rebuild_memories(&mut self, look: &Look, frame_plan: &FramePlan, ago: u128) -> Result<()> {
        let Some(past) = self.past.take() else { return Ok(()) };
        let (mut player, steps) = player_before_end(past, ago, self.pace, self.setup)?;
        self.past = Some(player.rest()?);
        let lead_in = LeadIn { look, frame_plan, steps, pace: self.pace, has_echoes: false };
        lead_in.play(&mut player, &mut self.pipeline, self.setup.cancel, |_| Ok(()))
    }
}

/// A player that has only a lead-in to go, and the steps of that lead-in. It ends `spared` generations before the
/// replay does.
fn player_before_end(
    replay: Replay,
    spared: u128,
    pace: u128,
    setup: FilmingSetup<'_>,
) -> Result<(Player, u32)> {
    let generations = replay.generations() - spared;
    let steps = (generations / pace).min(setup.memory_steps.into());
    let mut player = Player::new(replay, setup.backend)?;
    player.play(generations - steps * pace, setup.cancel)?;
    ensure!(!setup.cancel.is_set(), "the export was cancelled");
    Ok((player, steps as u32))
}
