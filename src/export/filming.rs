//! Plays cells and draws one frame after another, each with its true ages and trails.

use anyhow::{Result, ensure};

use super::frames::{LeadIn, draw_frame, timecode};
use super::keying::Keying;
use crate::engine::{Backend, Cancel};
use crate::frame::Frame;
use crate::picture::{Blocks, Image, Viewport};
use crate::render::{FramePlan, Look, RenderPipeline, Timecode, motion};
use crate::sim::{Change, Pace, Player, Replay};

/// One frame.
#[derive(Clone)]
pub struct Shot {
    /// What happens to the cells after the frame before.
    pub changes: Vec<Change>,
    pub look: Look,
    pub view: Viewport,
    /// The cells by which the view has followed a ship, if it follows one.
    pub shift: Option<[f64; 2]>,
    pub seconds: f64,
    /// The share of the way to the next generation.
    pub fade: f64,
}

/// What all the frames of an export have in common.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub backend: &'a Backend,
    pub cancel: &'a Cancel,
    pub is_transparent: bool,
    /// How many steps build up ages, trails and echoes.
    pub memory_steps: u32,
    /// Whether the view, or the part of the plane that a warp shows, may change.
    pub moves: bool,
}

pub struct Filming<'a> {
    setup: Setup<'a>,
    player: Player,
    pipeline: RenderPipeline,
    keying: Option<Keying>,
    /// The generations in the last step.
    pace: u128,
    /// The steps that the player has to go to the first frame.
    lead_in: Option<u32>,
    /// The way to the present cells, for the ages and trails of what comes into view.
    past: Option<Replay>,
    blocks: Option<Blocks>,
}

impl<'a> Filming<'a> {
    /// The first frame is at the end of `replay`.
    pub fn new(replay: Replay, pace: u128, setup: Setup<'a>) -> Result<Self> {
        let (mut player, steps) = before_the_end(replay, 0, pace, setup)?;
        let compute = setup.backend.compute.as_ref();
        Ok(Self {
            past: (setup.moves && setup.memory_steps > 0).then(|| player.rest()).transpose()?,
            keying: setup
                .is_transparent
                .then(|| RenderPipeline::new(compute).map(Keying::new))
                .transpose()?,
            pipeline: RenderPipeline::new(compute)?,
            lead_in: Some(steps),
            blocks: None,
            setup,
            player,
            pace,
        })
    }

    /// With the generations that it has to go to the first frame, if that is still to be drawn.
    pub fn player(&mut self) -> (&mut Player, u128) {
        (&mut self.player, u128::from(self.lead_in.unwrap_or(0)) * self.pace)
    }

    /// `progress` hears the share of the lead-in that is done.
    pub fn draw(&mut self, shot: &Shot, progress: &dyn Fn(f32)) -> Result<Image> {
        let cancel = self.setup.cancel;
        if let Some(steps) = self.lead_in {
            let (look, frame_plan) = self.frame_plan(shot)?;
            self.lead_in = None;
            let lead_in =
                LeadIn { look: &look, frame_plan: &frame_plan, steps, pace: self.pace, has_echoes: true };
            lead_in.play(&mut self.player, &mut self.pipeline, cancel, |step| {
                progress(step as f32 / steps.max(1) as f32);
                Ok(())
            })?;
            self.blocks = Some(frame_plan.blocks());
        }
        for change in &shot.changes {
            match change {
                Change::Advance(generations) => self.player.play(*generations, cancel)?,
                change => drop(self.player.universe().apply(change, Pace::Batch, cancel)?),
            }
            self.past.iter_mut().for_each(|past| past.push(change.clone()));
        }
        ensure!(!cancel.is_set(), "the export was cancelled");
        let generations: u128 = shot.changes.iter().map(Change::generations).sum();
        if generations > 0 {
            self.pace = generations;
        }
        let (look, frame_plan) = self.frame_plan(shot)?;
        if self.blocks.replace(frame_plan.blocks()) != Some(frame_plan.blocks()) {
            self.recall(&look, &frame_plan, generations)?;
        }
        let (universe, pipeline) = (self.player.universe(), &mut self.pipeline);
        let picture = Frame::image_of(|frame| {
            draw_frame(universe, &look, &frame_plan, generations > 0, pipeline, frame)
        })?;
        match &mut self.keying {
            Some(keying) => keying.cut_out(picture, &look, &frame_plan),
            None => Ok(picture),
        }
    }

    /// That of the next frame. The cells are counted only for a look that asks.
    pub fn timecode(&mut self, look: &Look, seconds: f64) -> Result<Timecode> {
        if self.lead_in.is_none() || !motion::reads_population(look) {
            return timecode(self.player.universe(), look, seconds);
        }
        let cancel = self.setup.cancel;
        let (player, ahead) = self.player();
        timecode(player.fork_ahead(ahead, cancel)?.universe(), look, seconds)
    }

    /// For the next frame, and so also for the lead-in to it.
    fn frame_plan(&mut self, shot: &Shot) -> Result<(Look, FramePlan)> {
        let timecode = self.timecode(&shot.look, shot.seconds)?;
        let mut look = motion::look_at(&shot.look, timecode);
        look.grid_lines &= !self.setup.is_transparent;
        let mut view = motion::view_at(&look, shot.view, timecode);
        view.centre = [0, 1].map(|axis| view.centre[axis].moved(shot.shift.map_or(0.0, |shift| shift[axis])));
        let frame_plan = FramePlan::new(&look, &view, self.player.last_rule(), shot.seconds)
            .without_edge()
            .fading(&look, shot.fade);
        let frame_plan = if shot.shift.is_some() { frame_plan.without_bold_lines() } else { frame_plan };
        Ok((look, if self.setup.moves { frame_plan.with_margin(self.blocks) } else { frame_plan }))
    }

    /// Builds the ages and trails of new blocks, as they were so many generations ago.
    fn recall(&mut self, look: &Look, frame_plan: &FramePlan, ago: u128) -> Result<()> {
        let Some(past) = self.past.take() else { return Ok(()) };
        let (mut player, steps) = before_the_end(past, ago, self.pace, self.setup)?;
        self.past = Some(player.rest()?);
        let lead_in = LeadIn { look, frame_plan, steps, pace: self.pace, has_echoes: false };
        lead_in.play(&mut player, &mut self.pipeline, self.setup.cancel, |_| Ok(()))
    }
}

/// A player with a lead-in to go, which ends `spared` generations before the replay does, and its steps.
fn before_the_end(replay: Replay, spared: u128, pace: u128, setup: Setup<'_>) -> Result<(Player, u32)> {
    let generations = replay.generations() - spared;
    let steps = (generations / pace).min(setup.memory_steps.into());
    let mut player = Player::new(replay, setup.backend)?;
    player.play(generations - steps * pace, setup.cancel)?;
    ensure!(!setup.cancel.is_set(), "the export was cancelled");
    Ok((player, steps as u32))
}
